#include "stencil/zones.h"

#include "base/arithmetic.h"
#include "base/threads.h"
#include "stencil/sweep.h"

typedef enum slope { UPRIGHT, SHRINKS, GROWS } slope;

typedef struct zone {
    int64_t first, end; /* before the first step */
    slope low, high;
} zone;

/* The order in which an axis's zones are taken. The last wait for a process's halo. */
enum { TRAPEZOIDS, WEDGES, EDGES, KINDS };

typedef struct time_tile {
    const tw_stencil *plan;
    int steps;
    tw_lag lag;
    bool in_halo; /* whether the zones that wait for it are being taken */
    _Atomic int64_t taken[2 * (TW_AXES + 1)]; /* of the products of zones in each phase */
    _Atomic int strayed;
    const tw_sweeper *_Atomic messenger; /* the caller's thread's, while halos travel */
} time_tile;

static bool has_neighbour(const tw_stencil *plan, int axis, int side) {
    return tw_wraps(plan, axis) ||
           (side ? plan->own.end[axis] < plan->size[axis] : plan->own.first[axis] > 0);
}

/* A share so thin that its trapezoid would vanish is one zone with its halos. */
static bool is_thin(const time_tile *t, int axis) {
    return axis == t->plan->partition.axis &&
           t->plan->partition.count < t->lag.low[axis] + t->lag.high[axis];
}

static int zone_count(const time_tile *t, int axis, int kind) {
    const tw_stencil *plan = t->plan;
    const int parts = plan->tiling.parts[axis];
    if (is_thin(t, axis))
        return kind == EDGES;
    if (kind == TRAPEZOIDS)
        return parts;
    if (kind == WEDGES && !t->lag.low[axis] && !t->lag.high[axis])
        return 0;
    if (axis == plan->partition.axis)
        return kind == WEDGES ? parts - 1 : 2;
    return kind == WEDGES ? parts - 1 + (plan->tiling.cut[axis] && tw_wraps(plan, axis)) : 0;
}

static zone zone_of(const time_tile *t, int axis, int kind, int number) {
    const tw_stencil *plan = t->plan;
    const int64_t first = plan->own.first[axis], end = plan->own.end[axis];
    if (!plan->tiling.cut[axis])
        return (zone){first, end, UPRIGHT, UPRIGHT};
    const bool below = has_neighbour(plan, axis, 0), above = has_neighbour(plan, axis, 1);
    if (kind == EDGES) {
        const int64_t low = first - t->lag.low[axis], high = end + t->lag.high[axis];
        if (is_thin(t, axis))
            return (zone){low, high, SHRINKS, SHRINKS};
        if (number ? above : below)
            return number ? (zone){end, high, GROWS, SHRINKS} : (zone){low, first, SHRINKS, GROWS};
        return (zone){first, first, UPRIGHT, UPRIGHT};
    }
    const int parts = plan->tiling.parts[axis];
    const int64_t start = first + (end - first) * number / parts,
                  next = first + (end - first) * (number + 1) / parts;
    if (kind == WEDGES)
        return (zone){next, next, GROWS, GROWS};
    return (zone){start, next, number || below ? SHRINKS : UPRIGHT,
                  number + 1 < parts || above ? SHRINKS : UPRIGHT};
}

static int64_t first_of(const zone *z, const tw_lag *lag, int axis) {
    return z->first + (z->low == SHRINKS ? lag->low[axis] : z->low == GROWS ? -lag->high[axis] : 0);
}

static int64_t end_of(const zone *z, const tw_lag *lag, int axis) {
    return z->end + (z->high == SHRINKS ? -lag->high[axis] : z->high == GROWS ? lag->low[axis] : 0);
}

/* Most MPI libraries move a large message only while they are being called. */
static void keep_messages_moving(const time_tile *t, const tw_sweeper *sweeper) {
    if (sweeper == t->messenger)
        t->plan->partition.continue_exchange(t->plan->partition.context);
}

/* Each stage's box leans back from the tile by its lag, so that it needs only earlier tiles. */
static void run_tile(const time_tile *t, tw_sweeper *sweeper, const zone zones[TW_AXES],
                     const tw_box *tile) {
    const tw_stencil *plan = t->plan;
    const tw_lag *lag = plan->lags;
    for (int step = 0; step < t->steps; step++) {
        for (int stage = 0; stage < plan->stage_count; stage++, lag++) {
            tw_box box = *tile;
            bool empty = false;
            TW_EACH_AXIS(axis) {
                if (plan->tiling.cut[axis]) {
                    box.first[axis] = tw_max(tile->first[axis] - lag->high[axis],
                                             first_of(&zones[axis], lag, axis));
                    box.end[axis] =
                        tw_min(tile->end[axis] - lag->high[axis], end_of(&zones[axis], lag, axis));
                }
                empty |= box.first[axis] >= box.end[axis];
            }
            if (!empty)
                tw_sweep(sweeper, stage, step, box);
        }
        keep_messages_moving(t, sweeper);
    }
}

static void walk_tiles(const time_tile *t, tw_sweeper *sweeper, const zone zones[TW_AXES],
                       tw_box *tile, int axis) {
    if (axis == TW_AXES) {
        run_tile(t, sweeper, zones, tile);
        return;
    }
    const tw_tiling *tiling = &t->plan->tiling;
    const zone *z = &zones[axis];
    int64_t end = z->end, side = z->end - z->first;
    if (tiling->cut[axis]) {
        end += (z->high != SHRINKS) * t->lag.high[axis] + (z->high == GROWS) * t->lag.low[axis];
        side = tw_divide_up(end - z->first,
                            tw_max(1, tw_divide_up(end - z->first, tiling->sides[axis])));
    }
    for (int64_t first = z->first; first < end; first += side) {
        tile->first[axis] = first, tile->end[axis] = first + side;
        walk_tiles(t, sweeper, zones, tile, axis + 1);
    }
}

/* The kinds of zone along each axis, as the digits of `choice`. Returns how many products there are
 * of them in this phase. Those with as many wedges cannot depend on one another. */
static int64_t products_of(const time_tile *t, int choice, int phase, int kinds[TW_AXES]) {
    int64_t products = 1;
    int wedges = 0;
    bool in_halo = false;
    TW_EACH_AXIS(axis) {
        kinds[axis] = choice % KINDS, choice /= KINDS;
        products *= zone_count(t, axis, kinds[axis]);
        wedges += kinds[axis] == WEDGES, in_halo |= kinds[axis] == EDGES;
    }
    return wedges == phase && in_halo == t->in_halo ? products : 0;
}

static void run_phase(time_tile *t, tw_sweeper *sweeper, int phase) {
    _Atomic int64_t *taken = &t->taken[phase + t->in_halo * (TW_AXES + 1)];
    int64_t passed = 0, number = (*taken)++;
    for (int choice = 0; choice < KINDS * KINDS * KINDS; choice++) {
        int kinds[TW_AXES];
        const int64_t products = products_of(t, choice, phase, kinds);
        for (; number < passed + products; number = (*taken)++) {
            zone zones[TW_AXES];
            int64_t rest = number - passed;
            TW_EACH_AXIS(axis) {
                const int count = zone_count(t, axis, kinds[axis]);
                zones[axis] = zone_of(t, axis, kinds[axis], (int)(rest % count)), rest /= count;
            }
            walk_tiles(t, sweeper, zones, &(tw_box){0}, 0);
        }
        passed += products;
    }
}

static void run_phases(void *context, int thread, int team) {
    time_tile *t = context;
    tw_sweeper sweeper;
    tw_sweeper_start(&sweeper, t->plan, thread);
    if (!thread && t->plan->partition.axis >= 0 && !t->in_halo)
        t->messenger = &sweeper;
    int phases = 1;
    TW_EACH_AXIS(axis)
    phases += zone_count(t, axis, WEDGES) && !(t->in_halo && axis == t->plan->partition.axis);
    for (int phase = 0; phase < phases; phase++) {
        if (phase)
            tw_team_barrier(team);
        run_phase(t, &sweeper, phase);
    }
    if (sweeper.strayed)
        t->strayed = sweeper.strayed;
}

int tw_run_time_tile(const tw_stencil *plan, int steps, bool exchange_all) {
    const tw_partition *partition = &plan->partition;
    const int threads = (int)tw_min(plan->tiling.threads, tw_threads());
    time_tile t = {.plan = plan, .steps = steps, .lag = tw_lag_after(plan, steps)};
    if (partition->axis >= 0)
        partition->begin_exchange(partition->context, plan,
                                  tw_max(t.lag.low[partition->axis], t.lag.high[partition->axis]),
                                  exchange_all);
    tw_run_team(threads, run_phases, &t);
    if (partition->axis >= 0) {
        partition->end_exchange(partition->context, plan);
        t.in_halo = true, t.messenger = NULL;
        tw_run_team(threads, run_phases, &t);
    }
    return t.strayed;
}
