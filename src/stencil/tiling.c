/* Choosing the tiling: the cheapest, by the machine model, of those that the scheme allows. */
#include "stencil/costs.h"

#include "base/arithmetic.h"

#include <math.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* 0 is the whole axis. Those along x are in bytes. */
static const int64_t X_SIDES[] = {0, 16384, 8192, 4096, 2048};
static const int64_t Y_SIDES[] = {0, 128, 96, 64, 48, 32, 24, 16, 12, 8, 4};
static const int64_t WAVE_SIDES[] = {1, 2, 4, 8, 16, 64, 256};
static const int STEPS[] = {1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 24, 32, 48, 64, 128};

typedef struct search {
    const tw_stencil *plan;
    tw_costs costs;
    tw_lag lag; /* of the steps being tried */
    tw_tiling best;
    double least_cost;
} search;

/* The most trapezoids along an axis whose wedges do not meet. */
static int64_t most_parts(const search *s, int axis) {
    const tw_stencil *plan = s->plan;
    const int64_t side = plan->own.end[axis] - plan->own.first[axis];
    return plan->whole[axis] ? 0 : side / tw_max(1, s->lag.low[axis] + s->lag.high[axis]);
}

/* A periodic axis that is cut has a wedge, unless a halo stands in for it. */
static bool may_cut(const search *s, int axis) {
    return !s->plan->whole[axis] &&
           (!tw_wraps(s->plan, axis) || axis == s->plan->partition.axis || most_parts(s, axis));
}

/* Takes sides of 0, and those that cannot be had, as whole. */
static void consider(search *s, int steps, const int64_t sides[TW_AXES], const int parts[TW_AXES]) {
    const tw_stencil *plan = s->plan;
    tw_tiling t = {.steps = steps, .threads = 1};
    TW_EACH_AXIS(axis) {
        if (parts[axis] > 1 && parts[axis] > most_parts(s, axis))
            return;
        const bool tiled = sides[axis] && sides[axis] < plan->size[axis];
        t.cut[axis] =
            may_cut(s, axis) && (tiled || parts[axis] > 1 || axis == plan->partition.axis);
        t.sides[axis] = tiled ? sides[axis] : TW_ANYWHERE;
        t.parts[axis] = parts[axis], t.threads *= parts[axis];
        t.wave_axis = t.cut[axis] ? axis : t.wave_axis;
    }
    /* Whoever sets the tile also gets all the threads that fit. */
    const double cost = plan->options.tile_steps ? -t.threads - 1e-3 * parts[2] - 1e-6 * parts[1]
                                                 : tw_tiling_cost(&s->costs, &t, &s->lag);
    if (cost < s->least_cost) {
        t.bytes = (int64_t)tw_tile_bytes(&s->costs, &t, &s->lag);
        s->best = t, s->least_cost = cost;
    }
}

static void try_sides(search *s, int steps, const int parts[TW_AXES]) {
    const tw_stencil *plan = s->plan;
    if (plan->options.tile_steps) {
        consider(s, steps, plan->options.tile, parts);
        return;
    }
    const bool waves_in_z = may_cut(s, 2);
    const int64_t *y_sides = waves_in_z ? Y_SIDES : WAVE_SIDES;
    const size_t y_count = plan->whole[1] ? 1
                           : waves_in_z   ? COUNT_OF(Y_SIDES)
                                          : COUNT_OF(WAVE_SIDES);
    for (size_t x = 0; x < COUNT_OF(X_SIDES); x++) {
        for (size_t y = 0; y < y_count && X_SIDES[x] < plan->size[0] * plan->real_bytes; y++) {
            for (size_t z = 0; z < (waves_in_z ? 4 : 1) && y_sides[y] < tw_max(plan->size[1], 2);
                 z++)
                consider(s, steps,
                         (int64_t[]){X_SIDES[x] / plan->real_bytes, y_sides[y], WAVE_SIDES[z]},
                         parts);
        }
    }
}

/* All the threads, half of them, and so on, shared in every way between two axes. */
static void try_threads(search *s, int steps) {
    int axes[2] = {0, 0};
    TW_EACH_AXIS(axis) {
        if (!s->plan->whole[axis])
            axes[1] = axes[0], axes[0] = axis;
    }
    s->lag = tw_lag_after(s->plan, steps);
    for (int threads = tw_threads(); threads > 0; threads /= 2) {
        for (int first = threads; first > 0; first--) {
            int parts[TW_AXES] = {1, 1, 1};
            parts[axes[0]] = first, parts[axes[1]] *= threads / first;
            if (threads % first == 0 && (first == threads || axes[0] != axes[1]))
                try_sides(s, steps, parts);
        }
    }
}

static int64_t halo_for(const tw_stencil *plan, int steps) {
    const tw_lag lag = tw_lag_after(plan, steps);
    const int axis = plan->partition.axis;
    return axis < 0 ? 0 : tw_max(lag.low[axis], lag.high[axis]);
}

static tw_tiling cheapest(const tw_stencil *plan, int steps) {
    search s = {.plan = plan, .costs = tw_costs_of(plan), .least_cost = INFINITY};
    if (steps) {
        while (halo_for(plan, steps) > plan->partition.halo)
            steps--;
        try_threads(&s, steps);
    }
    for (size_t at = 0; !steps && at < COUNT_OF(STEPS); at++) {
        const int tried = (int)tw_min(STEPS[at], plan->most_steps);
        if (halo_for(plan, tried) > plan->partition.halo)
            break;
        try_threads(&s, tried);
        if (tried == plan->most_steps)
            break;
    }
    return s.best;
}

static tw_status check_halo(const tw_stencil *plan) {
    const tw_partition *p = &plan->partition;
    if (plan->whole[p->axis])
        return tw_fail(TW_BAD_INPUT,
                       "the scheme needs all of %c at once, so the grid cannot be shared along it",
                       TW_AXIS_NAME(p->axis));
    if (halo_for(plan, 1) > p->halo)
        return tw_fail(TW_BAD_INPUT, "the halo has %lld planes, but one step needs %lld",
                       (long long)p->halo, (long long)halo_for(plan, 1));
    return TW_OK;
}

tw_status tw_choose_tiling(tw_stencil *plan) {
    const tw_partition *p = &plan->partition;
    const tw_status status = p->axis < 0 ? TW_OK : check_halo(plan);
    if (status == TW_OK)
        plan->tiling = cheapest(plan, (int)tw_min(plan->options.tile_steps, plan->most_steps));
    if (p->axis < 0)
        return TW_OK;
    /* Processes exchange their halos in step. */
    int64_t fewest = -plan->tiling.steps;
    p->agree(p->context, &fewest, 1);
    if (fewest && -fewest < plan->tiling.steps)
        plan->tiling = cheapest(plan, (int)-fewest);
    return status;
}
