/* Expressions as C. Their names must be of type long long, and their divisors positive. The text
 * may use tiled_min, tiled_max and tiled_floor. */
#ifndef TW_LOOPS_PRINT_H
#define TW_LOOPS_PRINT_H

#include "loops/model/expr.h"
#include "loops/model/terms.h"

tw_term tw_term_of_expr(tw_arena *arena, const tw_expr *e, const char *const *size_names);

/* A number comes as a sum or tighter, and a condition is fit to stand beside &&. */
const char *tw_c_of_expr(tw_arena *arena, const tw_expr *e, const char *const *size_names);

/* A sum or tighter, whatever it is. `counter_names` go by depth, and may be null if it has none. */
const char *tw_c_of_term(tw_arena *arena, const tw_expr *e, const char *const *size_names,
                         const char *const *counter_names);

/* The same, but a name, a number that is not negative, a call, or in brackets. */
const char *tw_c_of_factor(tw_arena *arena, const tw_expr *e, const char *const *size_names);

#endif
