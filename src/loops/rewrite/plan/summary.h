/* What a tuned plan does, in words. */
#ifndef TW_LOOPS_SUMMARY_H
#define TW_LOOPS_SUMMARY_H

#include "loops/rewrite/plan/plan.h"

const char *tw_summary_of(const tw_planner *planner, tw_plan *plan);

#endif
