/* What a core takes for each instance of a kernel's leader, with its fringes and its packing. */
#ifndef TW_LOOPS_LEADERS_H
#define TW_LOOPS_LEADERS_H

#include "loops/rewrite/plan/estimate.h"

/* `tile` is the box of the whole kernel, and `row` that of its innermost loop. */
double tw_leader_cycles(const tw_planner *planner, tw_plan *kernel, int block, const tw_box *tile,
                        const tw_box *row);

#endif
