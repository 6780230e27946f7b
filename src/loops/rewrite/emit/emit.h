/* A tuned plan as C. */
#ifndef TW_LOOPS_EMIT_H
#define TW_LOOPS_EMIT_H

#include "loops/rewrite/plan/plan.h"

/* Fills in the text, and what it needs. */
tw_new_loops tw_emit(tw_planner *planner, tw_plan *plan);

#endif
