/* The axes along which some blocks may run, and the dependences that restrict them. */
#ifndef TW_LOOPS_AXES_H
#define TW_LOOPS_AXES_H

#include "loops/rewrite/plan/basis.h"

/* A convex part of a dependence. */
typedef struct tw_link {
    const tw_dependence *dependence;
    isl_map *pairs;
} tw_link;

/* Some blocks within one iteration of some loops, and the dependences that those leave open. */
typedef struct tw_task {
    tw_bits blocks;
    tw_axes fixed;
    int link_count;
    tw_link *links;
} tw_task;

tw_task tw_whole_task(tw_planner *planner);
tw_task tw_task_part(tw_planner *planner, const tw_task *task, tw_bits blocks);
/* One iteration of a loop along an axis that was made for this task. */
tw_task tw_task_inside(tw_planner *planner, const tw_task *task, const tw_axis *axis);
void tw_fixed_basis(const tw_planner *planner, const tw_task *task, int block, tw_basis *basis);

/* The task's cycles of dependences, in an order in which they may run. Returns how many. */
int tw_find_cycles(const tw_task *task, tw_bits cycles[TW_MAX_BLOCKS]);

/* The user's loops around all the blocks, but for those that are fixed. */
tw_axes tw_source_axes(tw_planner *planner, const tw_task *task);
/* Permutable axes from isl's scheduler, which skews and shifts as it must. There may be none. */
tw_axes tw_scheduled_axes(tw_planner *planner, const tw_task *task);
const tw_axis *tw_axis_sum(tw_planner *planner, const tw_task *task, const tw_axis *a,
                           const tw_axis *b);

/* An inner loop of the source that may come outermost if it runs the other way, or null. */
const tw_axis *tw_reversed_axis(tw_planner *planner, const tw_task *task, tw_axes source);

#endif
