/* Settling a plan's choices, orders and sizes by its estimated time. */
#ifndef TW_LOOPS_TUNE_H
#define TW_LOOPS_TUNE_H

#include "loops/rewrite/plan/estimate.h"

/* It also lays out the expanded arrays, and leaves `threaded` set in the nodes that are picked. */
tw_time tw_tune(tw_planner *planner, tw_plan *plan);

#endif
