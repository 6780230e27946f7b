/* The machine model's estimate of what a tiling costs. */
#ifndef TW_STENCIL_COSTS_H
#define TW_STENCIL_COSTS_H

#include "stencil/plan.h"

/* The bytes that a thread's tile keeps in use. `lag` is that of the tiling's steps. */
double tw_tile_bytes(const tw_stencil *plan, const tw_tiling *tiling, const tw_lag *lag);

/* In cycles of one core, for a step of one point. Only comparisons mean anything. */
double tw_tiling_cost(const tw_stencil *plan, const tw_tiling *tiling, const tw_lag *lag);

#endif
