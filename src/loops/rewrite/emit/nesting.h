/* The loops around a kernel's rows, over single values, tiles or wavefronts, and their threads. */
#ifndef TW_LOOPS_NESTING_H
#define TW_LOOPS_NESTING_H

#include "loops/rewrite/emit/scope.h"

/* Starts with just a scope. Each loop replaces that by the one inside it. */
typedef struct tw_nesting {
    tw_scope *scope;
    int count;
} tw_nesting;

/* Over `step` values of one of a node's axes at a time. It gives the first of them. */
isl_pw_aff *tw_open_loop(tw_nesting *loops, const tw_plan *node, const tw_axis *axis, int step);
/* Over the tiles of the axes at a place and the next, one diagonal after the other. */
void tw_open_waves(tw_nesting *loops, const tw_plan *node, int place);
void tw_close_loops(const tw_nesting *loops);

/* C for about how many values some of a block's coordinates take in a scope, as a double. */
const char *tw_work_text(const tw_scope *scope, int block, unsigned coordinates);

#endif
