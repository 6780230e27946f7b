/* The shapes that a plan may take. */
#ifndef TW_LOOPS_DESIGN_H
#define TW_LOOPS_DESIGN_H

#include "loops/rewrite/plan/plan.h"

/* All that are worth weighing, as a tree with choices. */
tw_plan *tw_design(tw_planner *planner);

/* The nest as the user wrote it. It serves only to be weighed. */
tw_plan *tw_source_plan(tw_planner *planner);

#endif
