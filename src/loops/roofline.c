#include "loops/roofline.h"

#include <math.h>

/* A core of 3 GHz that, in a cycle, loads two vectors and does two multiply-adds on vectors. */
static const double TYPICAL_HERTZ = 3e9;
static const double TYPICAL_BYTES_A_CYCLE[] = {0, 32, 20, 12};
static const double TYPICAL_MEMORY_BYTES_A_CYCLE = 5;

/* Starting and ending an innermost loop costs about as much as this many loads. */
static const double LOADS_A_LOOP = 8;

tw_ceilings tw_ceilings_for_loops(const tw_ceilings *measured, int vector_bytes) {
    double bytes_per_second = 2 * vector_bytes * TYPICAL_HERTZ;
    tw_ceilings ceilings = {
        .threads = 1,
        .flops = {2 * bytes_per_second / sizeof(double), 2 * bytes_per_second / sizeof(float)},
        .memory_bytes_per_second = TYPICAL_MEMORY_BYTES_A_CYCLE * TYPICAL_HERTZ};
    if (measured)
        ceilings = *measured;
    for (int level = 0; level < TW_MAX_CACHE_LEVELS; level++)
        if (!(ceilings.cache_bytes_per_second[level] > 0))
            ceilings.cache_bytes_per_second[level] =
                level ? TYPICAL_BYTES_A_CYCLE[level] * TYPICAL_HERTZ : bytes_per_second;
    return ceilings;
}

double tw_miss_seconds(const tw_analysis *analysis, int level, double misses) {
    const tw_ceilings *ceilings = &analysis->ceilings;
    return misses * analysis->caches[level].line_bytes /
           (level + 1 < analysis->cache_levels ? ceilings->cache_bytes_per_second[level + 1]
                                               : ceilings->memory_bytes_per_second);
}

/* Over two steps, for the sake of i / 2, and away from the boundaries of most loops. */
double tw_stride_in(const tw_study *study, const tw_reference *reference, const tw_node *loop) {
    const tw_size *sizes = study->splitter.nest->sizes;
    int64_t here[TW_MAX_LOOP_DEPTH], there[TW_MAX_LOOP_DEPTH], step = 1;
    for (int depth = 0; depth < TW_MAX_LOOP_DEPTH; depth++)
        here[depth] = there[depth] = 8;
    tw_expr_evaluate(loop->loop.step, sizes, NULL, &step);
    there[loop->depth] += 2 * step;
    double bytes = 0;
    for (int d = 0; d < reference->rank; d++) {
        int64_t from, to;
        if (tw_expr_evaluate(reference->subscripts[d].index, sizes, here, &from) &&
            tw_expr_evaluate(reference->subscripts[d].index, sizes, there, &to))
            bytes += ((double)to - from) * study->placements[reference->number].strides[d];
    }
    return fabs(bytes / 2);
}

/* Neighbours share a vector's load, and what does not move stays in a register. */
static double loads_and_stores(const tw_study *study, const tw_order *order, int s) {
    const tw_node *node = study->splitter.nest->statements[s], *loop = node->parent;
    double trips = study->loops[loop->loop.number].trips;
    if (loop == order->band.innermost) {
        loop = tw_node_ancestor(node, order->reordering.order[loop->depth]);
        int64_t tile = order->reordering.tile[loop->depth];
        trips = fmin(study->loops[loop->loop.number].trips, tile ? (double)tile : INFINITY);
    }
    double loads = node->position ? 0 : study->runs[s] * LOADS_A_LOOP / fmax(trips, 1);
    for (int r = 0; r < node->statement.reference_count; r++) {
        const tw_reference *reference = &node->statement.references[r];
        double accesses = study->references[reference->number].accesses;
        double stride = accesses ? tw_stride_in(study, reference, loop) : 0;
        loads += accesses * (stride <= reference->bytes ? stride / study->vector_bytes : 1);
    }
    return loads;
}

static void use_resource(tw_roofline *roofline, double *longest, const char *name, double seconds) {
    roofline->seconds += seconds;
    if (seconds > *longest) {
        *longest = seconds;
        roofline->limit = name;
    }
}

tw_roofline tw_place_on_roofline(const tw_study *study, const tw_order *order,
                                 const tw_misses *misses) {
    static const char *const sources[] = {"L2 bandwidth", "L3 bandwidth", "L4 bandwidth"};
    const tw_nest *nest = study->splitter.nest;
    const tw_analysis *analysis = study->analysis;
    const tw_ceilings *ceilings = &analysis->ceilings;
    double flops[2] = {0, 0}, loads = 0, longest = -1;
    for (int s = 0; s < nest->statement_count; s++) {
        const tw_statement *statement = &nest->statements[s]->statement;
        flops[statement->precision] += statement->flops * study->runs[s];
        loads += loads_and_stores(study, order, s);
    }
    int last = analysis->cache_levels - 1;
    tw_roofline roofline = {.flops = flops[TW_DOUBLE] + flops[TW_SINGLE],
                            .precision =
                                flops[TW_SINGLE] > flops[TW_DOUBLE] ? TW_SINGLE : TW_DOUBLE,
                            .memory_bytes = misses[last].total * analysis->caches[last].line_bytes};
    use_resource(&roofline, &longest, "FMA peak",
                 flops[TW_DOUBLE] / ceilings->flops[TW_DOUBLE] +
                     flops[TW_SINGLE] / ceilings->flops[TW_SINGLE]);
    use_resource(&roofline, &longest, "loads and stores",
                 loads * study->vector_bytes / ceilings->cache_bytes_per_second[0]);
    for (int level = 0; level <= last; level++)
        use_resource(&roofline, &longest, level < last ? sources[level] : "memory bandwidth",
                     tw_miss_seconds(analysis, level, misses[level].total));
    roofline.intensity = roofline.memory_bytes > 0 ? roofline.flops / roofline.memory_bytes : 0;
    roofline.flops_per_second = longest > 0 ? roofline.flops / longest : 0;
    return roofline;
}
