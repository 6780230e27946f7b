/* A tuned plan as C. */
#ifndef TW_LOOPS_EMIT_H
#define TW_LOOPS_EMIT_H

#include "loops/rewrite/plan/plan.h"

/* Below so many instances, the checks and the set-up cost more than any order gains. */
enum { TW_FEWEST_INSTANCES = 4000 };

/* Fills in all but the reason and the gain. */
tw_new_loops tw_emit(tw_planner *planner, tw_plan *plan);

#endif
