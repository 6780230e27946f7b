#ifndef TW_STENCIL_KEEPER_H
#define TW_STENCIL_KEEPER_H

#include "stencil/plan.h"

extern const tw_update tw_keep_rim;

/* The plan's stages must have room for one more for each field. */
tw_status tw_add_keepers(tw_stencil *plan);

#endif
