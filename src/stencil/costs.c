#include "stencil/costs.h"

#include "machine/topology.h"

#include <math.h>

/* In cycles, as on a typical core. A byte's are those to bring it into each level, L1 first. */
static const double BYTE_CYCLES[] = {1.0 / 48, 1.0 / 24, 1.0 / 7};
static const double USE_CYCLES = 0.08, ROW_CYCLES = 30, CALL_CYCLES = 200, PHASE_CYCLES = 4000,
                    EXCHANGE_CYCLES = 30000;

/* Of a cache, since other data and chance conflicts take the rest. */
static const double USABLE_SHARE = 0.6;

static double own_side(const tw_stencil *plan, int axis) {
    return (double)(plan->own.end[axis] - plan->own.first[axis]);
}

static double spread(const tw_lag *lag, int axis) {
    return (double)(lag->low[axis] + lag->high[axis]);
}

/* What a stage covers at a time. */
static double box_side(const tw_stencil *plan, const tw_tiling *tiling, int axis) {
    const double zone = own_side(plan, axis) / tiling->parts[axis];
    return tiling->cut[axis] ? fmin((double)tiling->sides[axis], zone) : zone;
}

/* For each point. A field that is the same along an axis is too small to count. */
static double point_bytes(const tw_stencil *plan, bool with_writing) {
    double bytes = 0;
    for (const tw_planned_field *field = plan->fields; field < plan->fields + plan->field_count;
         field++) {
        bool full = true;
        TW_EACH_AXIS(axis) full &= field->strides[axis] || plan->size[axis] == 1;
        bytes +=
            full * field->level_count * (1 + (with_writing && field->written)) * plan->real_bytes;
    }
    return fmax(bytes, 1);
}

/* Along the wavefront, a tile holds what all its steps are working on. Across it, each step soon
 * leaves behind what the earlier ones used. */
double tw_tile_bytes(const tw_stencil *plan, const tw_tiling *tiling, const tw_lag *lag) {
    double points = 1;
    TW_EACH_AXIS(axis) {
        const double reach = spread(lag, axis) / tiling->steps;
        const double more = !tiling->cut[axis]          ? 0
                            : axis == tiling->wave_axis ? (double)lag->high[axis] + reach
                                                        : 1.5 * reach;
        points *= fmin(box_side(plan, tiling, axis) + more, own_side(plan, axis));
    }
    return points * point_bytes(plan, false);
}

/* How often a time tile loads each point, because tiles and zones overlap in what they use. */
static double visits(const tw_stencil *plan, const tw_tiling *tiling, const tw_lag *lag) {
    double count = 1;
    TW_EACH_AXIS(axis) {
        if (!tiling->cut[axis])
            continue;
        const double side = own_side(plan, axis),
                     wedges = tiling->parts[axis] - !tw_wraps(plan, axis);
        const double tiles = axis == tiling->wave_axis
                                 ? 0
                                 : side / box_side(plan, tiling, axis) - tiling->parts[axis];
        count *= 1 + (wedges * spread(lag, axis) +
                      tiles * ((double)lag->high[axis] + spread(lag, axis) / tiling->steps / 2)) /
                         side;
    }
    return count;
}

static double traffic_cycles(const tw_stencil *plan, const tw_tiling *tiling, const tw_lag *lag,
                             double points) {
    const tw_machine *machine = tw_topology();
    const double tile = tw_tile_bytes(plan, tiling, lag), moved = point_bytes(plan, true);
    double cycles = 0;
    for (int level = 0; level < machine->cache_levels; level++) {
        const tw_cache *cache = &machine->caches[level];
        const bool last = level + 1 == machine->cache_levels;
        const double room =
            USABLE_SHARE * (double)cache->bytes / fmin(cache->cores, tiling->threads);
        if (points * point_bytes(plan, false) / tiling->threads <= room)
            break;
        /* A tile that is too large loses its data by degrees. */
        const double lost = fmin(fmax(tile / room - 1, 0), 1),
                     tiled = visits(plan, tiling, lag) / tiling->steps;
        cycles += moved * BYTE_CYCLES[last ? 2 : level > 0] * (tiled + lost * fmax(1 - tiled, 0));
    }
    return cycles;
}

static double computing_cycles(const tw_stencil *plan, const tw_tiling *tiling) {
    double box = 1, uses = 0;
    TW_EACH_AXIS(axis) box *= box_side(plan, tiling, axis);
    for (const tw_planned_stage *stage = plan->stages; stage < plan->stages + plan->stage_count;
         stage++) {
        TW_EACH_USE(plan, stage->reaches, field, level) {
            uses++;
            TW_EACH_AXIS(axis)
            uses += fmin((double)(stage->reaches[field][level].high[axis] -
                                  stage->reaches[field][level].low[axis]),
                         16);
        }
    }
    return uses * USE_CYCLES * plan->real_bytes / 8 +
           plan->stage_count * (ROW_CYCLES / box_side(plan, tiling, 0) + CALL_CYCLES / box);
}

double tw_tiling_cost(const tw_stencil *plan, const tw_tiling *tiling, const tw_lag *lag) {
    double points = 1, waste = 0, phases = 1;
    TW_EACH_AXIS(axis) {
        points *= own_side(plan, axis);
        phases += tiling->parts[axis] > 1 || (tiling->cut[axis] && tw_wraps(plan, axis));
        /* With one wedge fewer than trapezoids, a thread idles. Halos are computed twice. */
        if ((tiling->parts[axis] > 1 && !tw_wraps(plan, axis)) || axis == plan->partition.axis)
            waste += spread(lag, axis) / 2 / own_side(plan, axis);
    }
    const double waits = (tiling->threads > 1) * phases * PHASE_CYCLES +
                         (plan->partition.axis >= 0) * EXCHANGE_CYCLES + CALL_CYCLES;
    const double work = computing_cycles(plan, tiling) + traffic_cycles(plan, tiling, lag, points);
    return work * (1 + waste) / tiling->threads + waits / (points * tiling->steps);
}
