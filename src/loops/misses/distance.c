/* A long distance is measured on one line in so many: the crowd in one set of an imagined cache. */
#include "loops/misses/distance.h"

#include "base/random.h"

#include <math.h>

enum { ROUGH_COUNT = 24, FINE_COUNT = 300, LEAST_THINNING = 17, MOST_THINNING = 1 << 20 };

typedef struct interval {
    const tw_trace *trace;
    tw_bounds line;
    tw_touch previous;
    tw_time now;
    tw_crowd *crowd;
} interval;

static bool find_interval(interval *v, const tw_witness *witness, int line_bytes) {
    memcpy(v->now.at, witness->time, (v->trace->slot_index + 1) * sizeof(int64_t));
    v->line = tw_line_at(witness->line, line_bytes);
    return tw_nearest_touch(v->trace, v->line, &v->now, -1, &v->previous);
}

static int64_t thinning_near(const interval *v, double wanted) {
    if (wanted < LEAST_THINNING / 3.0)
        return 1;
    uint64_t seed = v->line.low;
    int64_t most = tw_min(MOST_THINNING, (INT64_C(1) << 30) / tw_bounds_size(v->line));
    return tw_thinning_from(fmin(fmax(wanted, LEAST_THINNING), most) *
                            (1 + tw_random_unit(&seed) / 4));
}

static int count_lines(const interval *v, int64_t thinning, int enough) {
    tw_set set = {tw_bounds_size(v->line), thinning, tw_mix(v->line.low) % thinning};
    return tw_gather_crowd(v->trace, set, &v->previous.time, &v->now, v->line.low, enough,
                           v->crowd);
}

double tw_reuse_distance(const tw_trace *trace, const tw_witness *witness, double guess,
                         tw_crowd *crowd) {
    interval v = {.trace = trace, .crowd = crowd};
    if (!find_interval(&v, witness, trace->line_bytes))
        return INFINITY;
    double distance = guess;
    for (int trial = 0; trial < 12; trial++) {
        int64_t thinning = thinning_near(&v, guess / ROUGH_COUNT);
        int enough = thinning == 1 ? 6 * ROUGH_COUNT : 2 * ROUGH_COUNT;
        int count = count_lines(&v, thinning, enough);
        distance = (double)count * thinning;
        if (count == enough && guess < (double)ROUGH_COUNT * MOST_THINNING)
            guess = 4 * distance;
        else if (count < ROUGH_COUNT / 2 && guess > 2 * ROUGH_COUNT * LEAST_THINNING)
            guess = distance + thinning / 2.0;
        else if (count < ROUGH_COUNT / 6 && thinning > 1)
            guess = 0;
        else
            break;
    }
    return distance;
}

bool tw_exceeds_capacity(const tw_trace *trace, const tw_witness *witness, const tw_cache *cache,
                         tw_crowd *crowd) {
    interval v = {.trace = trace, .crowd = crowd};
    if (!find_interval(&v, witness, cache->line_bytes))
        return true;
    double lines = (double)cache->bytes / cache->line_bytes;
    int64_t thinning = thinning_near(&v, lines / ROUGH_COUNT);
    int full = (int)fmin(ceil(lines / thinning), TW_LARGEST_CROWD / 2.0);
    int count = count_lines(&v, thinning, 3 * full / 2 + 1);
    if (thinning == 1 || count > 3 * full / 2 || count < 2 * full / 3)
        return count >= full;
    thinning =
        lines <= TW_LARGEST_CROWD ? 1 : thinning_near(&v, fmax(lines / FINE_COUNT, LEAST_THINNING));
    full = (int)fmin(round(lines / thinning), TW_LARGEST_CROWD);
    return count_lines(&v, thinning, full) >= full;
}
