/* The sizes for which new loops are predicted to gain, as C in the sizes' copies. */
#ifndef TW_LOOPS_WORTH_H
#define TW_LOOPS_WORTH_H

#include "loops/rewrite/plan/plan.h"

/* Below so many instances, the checks and the set-up cost more than any order gains. */
enum { TW_FEWEST_INSTANCES = 4000 };

/* Just that there are some number of them. */
const char *tw_test_of_work(tw_planner *planner, int instances);

/* Also that the loops are long enough, and the data large enough unless threads gain anyway. It
 * weighs the plans anew, which changes their `threaded` axes. */
const char *tw_test_of_worth(tw_planner *planner, tw_plan *source, tw_plan *plan,
                             bool gains_threads);

#endif
