#include "stencil/costs.h"

#include "machine/topology.h"

/* In cycles, as on a typical core. A byte's are those to bring it into a cache: the first, a middle
 * one, and the last. A use is a load or store of one byte, and in a row it needs its address. */
static const double BYTE_CYCLES[] = {1.0 / 64, 1.0 / 64, 1.0 / 9};
static const double USE_CYCLES = 0.01, ROW_CYCLES = 40, ROW_USE_CYCLES = 6, CALL_CYCLES = 400;
/* A piece of a row does not follow on from the last, so the prefetcher starts anew in each array.
 */
static const double RESTART_CYCLES = 130;
static const double PHASE_CYCLES = 4000, EXCHANGE_CYCLES = 30000;

/* Of a cache. Other data and chance conflicts take the rest, and other programs too if it is
 * shared. */
static const double OWN_SHARE = 0.6, SHARED_SHARE = 0.3;

static double smaller(double a, double b) { return a < b ? a : b; }
static double larger(double a, double b) { return a > b ? a : b; }

static double own_side(const tw_stencil *plan, int axis) {
    return (double)(plan->own.end[axis] - plan->own.first[axis]);
}

static double spread(const tw_lag *lag, int axis) {
    return (double)(lag->low[axis] + lag->high[axis]);
}

static double count_uses(const tw_stencil *plan, const tw_planned_stage *stage) {
    enum { LONGEST = 16 };
    double uses = 0;
    TW_EACH_USE(plan, stage->reaches, field, level) {
        const tw_reach *reach = &stage->reaches[field][level];
        uses++;
        TW_EACH_AXIS(axis) uses += smaller((double)(reach->high[axis] - reach->low[axis]), LONGEST);
    }
    return stage->given->update->at_points ? 0 : uses;
}

tw_costs tw_costs_of(const tw_stencil *plan) {
    tw_costs costs = {.plan = plan, .points = 1};
    TW_EACH_AXIS(axis) costs.points *= own_side(plan, axis);
    for (const tw_planned_field *field = plan->fields; field < plan->fields + plan->field_count;
         field++) {
        /* A field that is the same along an axis is too small to count. */
        double bytes = field->level_count * plan->real_bytes;
        TW_EACH_AXIS(axis) bytes *= field->strides[axis] || plan->size[axis] == 1;
        costs.held_bytes += bytes, costs.moved_bytes += bytes * (1 + field->written);
    }
    for (const tw_planned_stage *stage = plan->stages; stage < plan->stages + plan->stage_count;
         stage++) {
        costs.uses += count_uses(plan, stage);
        TW_EACH_AXIS(axis)
        costs.reach[axis] = larger(
            costs.reach[axis], smaller((double)(stage->margins[axis][0] + stage->margins[axis][1]),
                                       own_side(plan, axis)));
    }
    return costs;
}

/* What a stage covers at a time. */
static double box_side(const tw_stencil *plan, const tw_tiling *tiling, int axis) {
    const double zone = own_side(plan, axis) / tiling->parts[axis];
    return tiling->cut[axis] ? smaller((double)tiling->sides[axis], zone) : zone;
}

/* Along the wavefront, a tile holds what all its steps are working on. Across it, each step soon
 * leaves behind what the earlier ones used. */
double tw_tile_bytes(const tw_costs *costs, const tw_tiling *tiling, const tw_lag *lag) {
    double points = 1;
    TW_EACH_AXIS(axis) {
        const double reach = costs->reach[axis];
        const double more = !tiling->cut[axis]          ? 0
                            : axis == tiling->wave_axis ? (double)lag->high[axis] + reach
                                                        : 1.5 * reach;
        points *= smaller(box_side(costs->plan, tiling, axis) + more, own_side(costs->plan, axis));
    }
    return points * costs->held_bytes;
}

/* How often a time tile loads each point, because tiles and zones overlap in what they use. */
static double visits(const tw_costs *costs, const tw_tiling *tiling, const tw_lag *lag) {
    const tw_stencil *plan = costs->plan;
    double count = 1;
    TW_EACH_AXIS(axis) {
        if (!tiling->cut[axis])
            continue;
        const double side = own_side(plan, axis),
                     wedges = tiling->parts[axis] - !tw_wraps(plan, axis);
        const double seams = axis == tiling->wave_axis
                                 ? 0
                                 : side / box_side(plan, tiling, axis) - tiling->parts[axis];
        const double seam = (double)lag->high[axis] + costs->reach[axis] / 2;
        count *= 1 + (wedges * spread(lag, axis) + seams * seam) / side;
    }
    return count;
}

static double traffic_cycles(const tw_costs *costs, const tw_tiling *tiling, const tw_lag *lag) {
    const tw_machine *machine = tw_topology();
    const double tile = tw_tile_bytes(costs, tiling, lag),
                 tiled = visits(costs, tiling, lag) / tiling->steps;
    const double side = box_side(costs->plan, tiling, 0);
    const bool in_pieces = side < own_side(costs->plan, 0) && tiling->wave_axis > 0;
    const double restarts = in_pieces * costs->held_bytes / costs->plan->real_bytes / side;
    double cycles = 0;
    for (int level = 0; level < machine->cache_levels; level++) {
        const tw_cache *cache = &machine->caches[level];
        const bool last = level + 1 == machine->cache_levels;
        const double room = (last ? SHARED_SHARE : OWN_SHARE) * (double)cache->bytes /
                            smaller(cache->cores, tiling->threads);
        if (costs->points * costs->held_bytes / tiling->threads <= room)
            break;
        /* A tile that is too large loses its data by degrees. */
        const double lost = smaller(larger(tile / room - 1, 0), 1);
        cycles += (costs->moved_bytes * BYTE_CYCLES[last ? 2 : level > 0] +
                   (level > 0) * restarts * RESTART_CYCLES) *
                  (tiled + lost * larger(1 - tiled, 0));
    }
    return cycles;
}

static double computing_cycles(const tw_costs *costs, const tw_tiling *tiling) {
    const tw_stencil *plan = costs->plan;
    double box = 1, rims = 0;
    TW_EACH_AXIS(axis) {
        box *= box_side(plan, tiling, axis);
        /* The rows around a box are loaded for it and again for its neighbour. */
        rims += axis && tiling->cut[axis] && axis != tiling->wave_axis
                    ? costs->reach[axis] / box_side(plan, tiling, axis)
                    : 0;
    }
    const double row = plan->stage_count * ROW_CYCLES + costs->uses * ROW_USE_CYCLES;
    return plan->real_bytes * (costs->uses * USE_CYCLES + rims * BYTE_CYCLES[1]) +
           row / box_side(plan, tiling, 0) + plan->stage_count * CALL_CYCLES / box;
}

double tw_tiling_cost(const tw_costs *costs, const tw_tiling *tiling, const tw_lag *lag) {
    const tw_stencil *plan = costs->plan;
    double waste = 0, phases = 1;
    TW_EACH_AXIS(axis) {
        phases += spread(lag, axis) &&
                  (tiling->parts[axis] > 1 || (tiling->cut[axis] && tw_wraps(plan, axis)));
        /* With one wedge fewer than trapezoids, a thread idles. Halos are computed twice. */
        if ((tiling->parts[axis] > 1 && !tw_wraps(plan, axis)) || axis == plan->partition.axis)
            waste += spread(lag, axis) / 2 / own_side(plan, axis);
    }
    const double waits = (tiling->threads > 1) * phases * PHASE_CYCLES +
                         (plan->partition.axis >= 0) * EXCHANGE_CYCLES + 4 * CALL_CYCLES;
    const double work = computing_cycles(costs, tiling) + traffic_cycles(costs, tiling, lag);
    return work * (1 + waste) / tiling->threads + waits / (costs->points * tiling->steps);
}
