#ifndef TW_STENCIL_RIM_H
#define TW_STENCIL_RIM_H

#include "stencil/plan.h"

/* Points that no stage writes keep their values, so each level of a field must have them. This
 * copies them from the present level to the others. */
void tw_copy_rims(const tw_stencil *plan);

/* Refuses single points that write to a rim, where each level would get only some of the writes. */
tw_status tw_check_rims(tw_stencil *plan);

#endif
