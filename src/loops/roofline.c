#include "loops/roofline.h"

#include "loops/motion.h"

#include <math.h>

/* A core of 3 GHz that, in a cycle, loads two vectors and does two multiply-adds on vectors. */
static const double TYPICAL_HERTZ = 3e9;
static const double TYPICAL_BYTES_A_CYCLE[] = {0, 32, 20, 12};
static const double TYPICAL_MEMORY_BYTES_A_CYCLE = 5;

/* Starting and ending an innermost loop costs about as much as this many loads. */
static const double LOADS_A_LOOP = 8;

/* The core starts on the next run of a short loop while the last one still waits for results. That
 * is too uncertain to advise tiles for. */
static const double CYCLES_AN_OPERATION = 4, OVERLAPPED_TRIPS = 8;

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

typedef struct demand {
    double flops[2]; /* by precision */
    double loads;    /* and stores, each of a vector or of less */
    double waits;    /* for the result of an operation */
} demand;

/* Neighbours share a vector's load, and what does not move stays in a register. */
static double loads_of(const tw_study *study, const tw_statement *statement, const tw_node *loop,
                       bool vectors) {
    double loads = 0;
    for (int r = 0; r < statement->reference_count; r++) {
        const tw_reference *reference = &statement->references[r];
        double accesses = study->references[reference->number].accesses;
        double stride = accesses ? tw_stride_in(study, reference, loop) : 0;
        loads += accesses * (vectors && stride <= reference->bytes ? stride / study->vector_bytes
                                                                   : stride > 0);
    }
    return loads;
}

/* What the statements directly in a loop ask for. */
static void add_demand(const tw_study *study, const tw_order *order, int number, demand *sum) {
    const tw_nest *nest = study->splitter.nest;
    const tw_node *body = nest->loops[number], *loop = body;
    double tile = 0, iterations = 0;
    if (body == order->band.innermost) {
        loop = tw_node_ancestor(body, order->reordering.order[body->depth]);
        tile = order->reordering.tile[loop->depth];
    }
    double trips = fmax(study->loops[loop->loop.number].trips, 1);
    double chain = tw_chain_length(study, body, loop);
    for (int s = 0; s < nest->statement_count; s++) {
        const tw_statement *statement = &nest->statements[s]->statement;
        if (nest->statements[s]->parent != body)
            continue;
        iterations = fmax(iterations, study->runs[s]);
        sum->flops[statement->precision] += statement->flops * study->runs[s];
        sum->loads += loads_of(study, statement, loop, chain == 0);
    }
    sum->loads += iterations * LOADS_A_LOOP / (tile ? fmin(tile, trips) : trips);
    sum->waits += iterations * chain * trips / (trips + OVERLAPPED_TRIPS);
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
    demand sum = {0};
    for (int k = 0; k < nest->loop_count; k++)
        add_demand(study, order, k, &sum);
    const double *flops = sum.flops;
    double longest = -1;
    int last = analysis->cache_levels - 1;
    tw_roofline roofline = {.flops = flops[TW_DOUBLE] + flops[TW_SINGLE],
                            .precision =
                                flops[TW_SINGLE] > flops[TW_DOUBLE] ? TW_SINGLE : TW_DOUBLE,
                            .memory_bytes = misses[last].total * analysis->caches[last].line_bytes};
    use_resource(&roofline, &longest, "FMA peak",
                 flops[TW_DOUBLE] / ceilings->flops[TW_DOUBLE] +
                     flops[TW_SINGLE] / ceilings->flops[TW_SINGLE]);
    use_resource(&roofline, &longest, "loads and stores",
                 sum.loads * study->vector_bytes / ceilings->cache_bytes_per_second[0]);
    for (int level = 0; level <= last; level++)
        use_resource(&roofline, &longest, level < last ? sources[level] : "memory bandwidth",
                     tw_miss_seconds(analysis, level, misses[level].total));
    /* All else can go on during these waits. */
    double waiting = sum.waits * CYCLES_AN_OPERATION / TYPICAL_HERTZ;
    double seconds = fmax(roofline.seconds, waiting);
    use_resource(&roofline, &longest, "the latency of a recurrence", waiting);
    roofline.seconds = seconds;
    roofline.intensity = roofline.memory_bytes > 0 ? roofline.flops / roofline.memory_bytes : 0;
    roofline.flops_per_second = longest > 0 ? roofline.flops / longest : 0;
    return roofline;
}
