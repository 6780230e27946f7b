/* Whether code needs the value that a variable has when it starts. */
#ifndef TW_LOOPS_FRONT_SCRIPT_LIVENESS_H
#define TW_LOOPS_FRONT_SCRIPT_LIVENESS_H

#include "loops/front/syntax.h"

typedef enum first_use {
    USE_NONE,  /* it does not need the value, and may leave it */
    USE_READS, /* it may need it */
    USE_SETS   /* it surely sets the whole variable first */
} first_use;

/* By the variable's name alone. `code` may be null. */
first_use first_use_of(const syntax *code, const c_variable *variable);

/* In any way, through pointers too. If in doubt, it is. */
bool is_live_after(const c_function *function, const syntax *statement, const c_variable *variable);

#endif
