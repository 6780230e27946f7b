/* The time that a plan takes, from its innermost loops and its misses. */
#ifndef TW_LOOPS_ESTIMATE_H
#define TW_LOOPS_ESTIMATE_H

#include "loops/rewrite/plan/footprint.h"

/* What the loops around a node have settled. */
typedef struct tw_outlook {
    tw_box box;
    /* The levels whose misses are counted: all that runs in here fits in them. */
    unsigned settled;
    double fetching[TW_MAX_CACHE_LEVELS]; /* the cycles that those misses cost each instance */
    tw_bits homeless;                     /* expanded arrays whose storage lies further in */
    double threads; /* how many are at work, on average; 0 outside their loop */
} tw_outlook;

/* Cycles. */
typedef struct tw_time {
    double alone, threaded;
    double clutter; /* what the plan's length is taken to cost, so that no gain is too small */
} tw_time;

/* The least work, in instances, for which threads are started. */
enum { TW_THREADED_INSTANCES = 100000 };

/* The nest's data, as a multiple of what would stay in the last cache from one pass to the next. */
double tw_cache_pressure(const tw_planner *planner);
tw_outlook tw_top_outlook(const tw_planner *planner);

/* Moves the outlook into a node's children, and gives the time of the node's own loops. It also
 * sets which of them is `threaded`. */
tw_time tw_enter(tw_planner *planner, tw_plan *node, tw_outlook *outlook);

tw_time tw_estimate(tw_planner *planner, tw_plan *node, const tw_outlook *outlook);

/* How many values an axis takes in a box. */
double tw_extent_along(const tw_planner *planner, tw_bits blocks, const tw_box *box,
                       const tw_axis *axis);

#endif
