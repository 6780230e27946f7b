#include "loops/roofline.h"

#include "loops/clock.h"
#include "loops/demand.h"

#include <math.h>

/* A core that, in a cycle, loads two vectors and does two multiply-adds on vectors. */
static const double TYPICAL_BYTES_A_CYCLE[] = {0, 32, 20, 12};
static const double TYPICAL_MEMORY_BYTES_A_CYCLE = 5;

/* Computing and fetching go on at once, but for this share of the shorter. */
static const double UNHIDDEN = 0.3;

tw_ceilings tw_ceilings_for_loops(const tw_ceilings *measured, int vector_bytes) {
    double bytes_per_second = 2 * vector_bytes * TW_TYPICAL_HERTZ;
    tw_ceilings ceilings = {
        .threads = 1,
        .flops = {2 * bytes_per_second / sizeof(double), 2 * bytes_per_second / sizeof(float)},
        .memory_bytes_per_second = TYPICAL_MEMORY_BYTES_A_CYCLE * TW_TYPICAL_HERTZ};
    if (measured)
        ceilings = *measured;
    for (int level = 0; level < TW_MAX_CACHE_LEVELS; level++)
        if (!(ceilings.cache_bytes_per_second[level] > 0))
            ceilings.cache_bytes_per_second[level] =
                level ? TYPICAL_BYTES_A_CYCLE[level] * TW_TYPICAL_HERTZ : bytes_per_second;
    return ceilings;
}

double tw_miss_seconds(const tw_analysis *analysis, int level, double misses) {
    const tw_ceilings *ceilings = &analysis->ceilings;
    return misses * analysis->caches[level].line_bytes /
           (level + 1 < analysis->cache_levels ? ceilings->cache_bytes_per_second[level + 1]
                                               : ceilings->memory_bytes_per_second);
}

typedef struct limit {
    const char *name;
    double seconds;
} limit;

static void keep_longer(limit *longest, const char *name, double seconds) {
    if (seconds > longest->seconds)
        *longest = (limit){name, seconds};
}

tw_roofline tw_place_on_roofline(const tw_study *study, const tw_order *order,
                                 const tw_prediction *prediction) {
    static const char *const sources[][2] = {{"L2 bandwidth", "L2 latency"},
                                             {"L3 bandwidth", "L3 latency"},
                                             {"L4 bandwidth", "L4 latency"},
                                             {"memory bandwidth", "memory latency"}};
    const tw_analysis *analysis = study->analysis;
    const tw_ceilings *ceilings = &analysis->ceilings;
    tw_demand demand = tw_demand_of(study, order, prediction);
    const double *flops = demand.flops;
    double loading = demand.loads * study->vector_bytes / ceilings->cache_bytes_per_second[0];
    limit longest = {"FMA peak", flops[TW_DOUBLE] / ceilings->flops[TW_DOUBLE] +
                                     flops[TW_SINGLE] / ceilings->flops[TW_SINGLE]};
    keep_longer(&longest, "loads and stores", loading);
    keep_longer(&longest, "divisions and calls", demand.slow / TW_TYPICAL_HERTZ);
    keep_longer(&longest, "the latency of a recurrence", demand.waiting / TW_TYPICAL_HERTZ);
    double computing =
        fmax(longest.seconds, loading + (demand.arithmetic + demand.slow) / TW_TYPICAL_HERTZ);
    double fetching = 0;
    int last = analysis->cache_levels - 1;
    for (int level = 0; level <= last; level++) {
        double seconds = tw_miss_seconds(analysis, level, demand.fetches[level]);
        bool scattered = demand.fetches[level] > 2 * prediction->misses[level].total;
        keep_longer(&longest, sources[level < last ? level : TW_MAX_CACHE_LEVELS - 1][scattered],
                    seconds);
        fetching += seconds;
    }
    double all = flops[TW_DOUBLE] + flops[TW_SINGLE];
    double bytes = prediction->misses[last].total * analysis->caches[last].line_bytes;
    return (tw_roofline){.flops = all,
                         .precision = flops[TW_SINGLE] > flops[TW_DOUBLE] ? TW_SINGLE : TW_DOUBLE,
                         .memory_bytes = bytes,
                         .intensity = bytes > 0 ? all / bytes : 0,
                         .flops_per_second = longest.seconds > 0 ? all / longest.seconds : 0,
                         .limit = longest.name,
                         .seconds =
                             fmax(computing, fetching) + UNHIDDEN * fmin(computing, fetching)};
}
