/* How two nodes of a nest lie to each other. */
#ifndef TW_LOOPS_ORDER_H
#define TW_LOOPS_ORDER_H

#include "loops/model/model.h"

/* How many loops are around both. */
static inline int tw_shared_loops(const tw_node *a, const tw_node *b) {
    a = tw_node_ancestor(a, b->depth);
    b = tw_node_ancestor(b, a->depth);
    while (a->parent != b->parent) {
        a = a->parent;
        b = b->parent;
    }
    return a->depth;
}

/* Whether `a` ends before `b` begins in the source. */
static inline bool tw_node_precedes(const tw_node *a, const tw_node *b) {
    int depth = tw_shared_loops(a, b);
    return tw_node_ancestor(a, depth)->position < tw_node_ancestor(b, depth)->position;
}

#endif
