/* When a statement runs: a list of expressions, compared as words are. */
#ifndef TW_LOOPS_SCHEDULE_H
#define TW_LOOPS_SCHEDULE_H

#include "loops/dependences/band.h"
#include "loops/misses/cases.h"

enum { TW_MAX_TIME = 3 * TW_MAX_LOOP_DEPTH + 6 };

/* The order in which a nest runs. Zero is the source's, on one thread. */
typedef struct tw_order {
    tw_band band; /* to be reordered, if it has an innermost loop */
    tw_reordering reordering;
    int threads; /* above 1, they share out OpenMP loops, and advance in step */
    int sharers; /* the threads to one cache; a time then starts with the cache's number */
} tw_order;

/* Statements with no loop between them share a schedule, and run in the source's order. */
typedef struct tw_schedule {
    int length;
    const tw_expr *parts[TW_MAX_TIME];
    const tw_expr *thread; /* null outside a parallel loop */
    int thread_depth;      /* of that loop */
} tw_schedule;

tw_schedule tw_schedule_of(tw_splitter *splitter, const tw_order *order, const tw_node *statement);

/* The outermost loop around a node that threads share out, or null. */
const tw_node *tw_parallel_loop_around(const tw_node *node);

#endif
