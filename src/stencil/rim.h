#ifndef TW_STENCIL_RIM_H
#define TW_STENCIL_RIM_H

#include "stencil/plan.h"

/* Points that no stage writes keep their values, so each level of a field must have them. This
 * copies them from the present level to the others. */
void tw_copy_rims(const tw_stencil *plan);

#endif
