/* Bounds on the values that an expression takes in a nest. They ignore guards, so they may be
 * wider than the truth. */
#ifndef TW_LOOPS_FRONT_RANGES_H
#define TW_LOOPS_FRONT_RANGES_H

#include "loops/model/model.h"

typedef struct range {
    double low, high;
} range;

/* The sizes' values, and the range of the counter at each depth. */
typedef struct range_scope {
    const tw_size *sizes;
    range counters[TW_MAX_LOOP_DEPTH];
} range_scope;

/* Inside the loops around a node. */
range_scope range_scope_at(const tw_size *sizes, const tw_node *node);

range range_of(const range_scope *scope, const tw_expr *e);

/* The same, but tighter where one loop's bounds use another's counter: with j < n - i, it finds
 * that i + j < n. `scope` is that at the node. */
range range_at(tw_arena *arena, const range_scope *scope, const tw_node *node, const tw_expr *e);

#endif
