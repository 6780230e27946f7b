/* Making the nodes of a plan. Each starts in the order of its axes, with no tiles and no jam. */
#ifndef TW_LOOPS_NODES_H
#define TW_LOOPS_NODES_H

#include "loops/rewrite/plan/axes.h"

tw_plan *tw_new_node(tw_planner *planner, tw_plan_kind kind, tw_bits blocks, tw_axes axes);
/* A choice or a sequence. */
tw_plan *tw_new_group(tw_planner *planner, tw_plan_kind kind, tw_bits blocks);
/* Heavy blocks lead, unless they take turns along the axes. */
tw_plan *tw_new_kernel(tw_planner *planner, const tw_task *task, tw_axes axes);
/* Gives the parent. The child may be null. */
tw_plan *tw_adopt(tw_planner *planner, tw_plan *parent, tw_plan *child);

/* Whether each value of the axes is just one of the block's instances. */
bool tw_pins_down(const tw_planner *planner, const tw_task *task, tw_axes axes, int block,
                  tw_basis *basis);

#endif
