/* The machine model's estimate of what a tiling costs. */
#ifndef TW_STENCIL_COSTS_H
#define TW_STENCIL_COSTS_H

#include "stencil/plan.h"

/* What is the same for all tilings. */
typedef struct tw_costs {
    const tw_stencil *plan;
    double points;
    double held_bytes, moved_bytes; /* for each point: in all arrays, and with writing back */
    double uses;                    /* roughly, the loads and stores for each point */
    double reach[TW_AXES];          /* of the widest stage, down and up together */
} tw_costs;

tw_costs tw_costs_of(const tw_stencil *plan);

/* The bytes that a thread's tile keeps in use. `lag` is that of the tiling's steps. */
double tw_tile_bytes(const tw_costs *costs, const tw_tiling *tiling, const tw_lag *lag);

/* In cycles of one core, for a step of one point. Only comparisons mean anything. */
double tw_tiling_cost(const tw_costs *costs, const tw_tiling *tiling, const tw_lag *lag);

#endif
