/* Which settings a node may have. */
#ifndef TW_LOOPS_ALLOWED_H
#define TW_LOOPS_ALLOWED_H

#include "loops/rewrite/plan/plan.h"

/* Whether those of tiles or a kernel keep every dependence, and a body of a bearable size. */
bool tw_is_allowed(const tw_planner *planner, const tw_plan *node);

#endif
