#ifndef TW_STENCIL_KEEPER_H
#define TW_STENCIL_KEEPER_H

#include "stencil/plan.h"

/* Whether it is a user's stage that writes the field over a range. Stages on single points only add
 * to what others write. */
bool tw_writes_range(const tw_planned_stage *stage, int field);

/* The plan's stages must have room for one more for each field. */
tw_status tw_add_keepers(tw_stencil *plan);

#endif
