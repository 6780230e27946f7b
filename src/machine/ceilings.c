/* Measuring the ceilings. A ceiling is the best of several trials, since noise only slows one. */
#include "base/arithmetic.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/threads.h"
#include "machine/probes.h"
#include "machine/topology.h"
#include "simd/variants.h"

#include <math.h>
#include <string.h>

TW_DEFINE_VARIANTS(tw_probes);

/* Under a sanitizer or an emulator the figures mean nothing, and take long to measure. */
#ifdef TW_TOKEN_TRIALS
enum { QUICK_TRIALS = 2, FULL_TRIALS = 2, PEAK_ROUNDS = 10000, TRIAL_BYTES = 1 << 20 };
#else
enum { QUICK_TRIALS = 6, FULL_TRIALS = 24, PEAK_ROUNDS = 100000 };
enum { TRIAL_BYTES = 16 << 20 }; /* that each thread reads in a trial, at the least */
#endif

enum {
    CACHE_MULTIPLE = 8 /* data this many times the last cache comes from memory */
};

typedef struct trial {
    const tw_probes *probes;
    char *data;
    int64_t thread_bytes;
    int streams;
    double work; /* done by the team: operations or bytes */
} trial;

static void run_peak(void *context, int thread, int team) {
    trial *t = context;
    double operations = t->probes->multiply_add(PEAK_ROUNDS);
    if (thread == 0)
        t->work = operations * team;
}

static void run_reads(void *context, int thread, int team) {
    trial *t = context;
    int64_t passes = tw_divide_up(TRIAL_BYTES, t->thread_bytes);
    for (int64_t pass = 0; pass < passes; pass++)
        t->probes->read(t->data + thread * t->thread_bytes, t->thread_bytes, t->streams);
    if (thread == 0)
        t->work = (double)(passes * t->thread_bytes * team);
}

/* Each thread touches its own part first, so that the pages lie near it. */
static void fill_data(void *context, int thread, int team) {
    (void)team;
    trial *t = context;
    memset(t->data + thread * t->thread_bytes, 0x3f, t->thread_bytes);
}

static double best_rate(tw_team_body *body, trial *t, int trials) {
    double best = 0;
    for (int i = 0; i < trials; i++) {
        t->streams = i % 2 ? 4 : 1;
        double start = tw_seconds();
        tw_run_team(tw_threads(), body, t);
        best = fmax(best, t->work / (tw_seconds() - start));
    }
    return best;
}

static double measure_peak(tw_isa isa, tw_precision precision, int trials) {
    trial t = {.probes = tw_probes_variants[isa][precision]};
    return best_rate(run_peak, &t, trials);
}

static tw_status measure_reads(tw_isa isa, int64_t bytes, int trials, double *rate) {
    int threads = tw_threads();
    trial t = {.probes = tw_probes_variants[isa][TW_DOUBLE],
               .thread_bytes = tw_round_up(tw_max(bytes / threads, 1), TW_PROBE_READ_UNIT)};
    t.data = tw_allocate(threads, t.thread_bytes);
    if (!t.data)
        return tw_fail_memory("measuring the bandwidth");
    tw_run_team(threads, fill_data, &t);
    *rate = best_rate(run_reads, &t, trials);
    tw_free(t.data);
    return TW_OK;
}

/* The bytes that the threads can hold at one level, in all the instances that they fill. */
static int64_t capacity(const tw_machine *machine, int level) {
    const tw_cache *cache = &machine->caches[level];
    return cache->bytes * tw_divide_up(tw_min(tw_threads(), machine->cores), cache->cores);
}

static int64_t beyond_caches(const tw_machine *machine) {
    return CACHE_MULTIPLE * capacity(machine, machine->cache_levels - 1);
}

/* Well inside one level, and well outside the level below it. */
static int64_t bytes_to_probe(const tw_machine *machine, int level) {
    int64_t half = capacity(machine, level) / 2;
    return level == 0 ? half : tw_min(half, 4 * capacity(machine, level - 1));
}

tw_status tw_machine_describe(tw_machine *machine) {
    tw_isa isa;
    tw_status status = tw_isa_select(&isa);
    *machine = *tw_topology();
    machine->isa = tw_isa_name(isa);
    machine->vector_bytes = tw_probes_variants[isa][TW_DOUBLE]->vector_bytes;
    return status;
}

tw_status tw_machine_measure(tw_ceilings *ceilings) {
    const tw_machine *machine = tw_topology();
    tw_isa isa;
    tw_status status = tw_isa_select(&isa);
    if (status != TW_OK)
        return status;
    *ceilings = (tw_ceilings){.threads = tw_threads(),
                              .flops = {measure_peak(isa, TW_DOUBLE, 4 * FULL_TRIALS),
                                        measure_peak(isa, TW_SINGLE, 4 * FULL_TRIALS)}};
    for (int level = 0; level < machine->cache_levels && status == TW_OK; level++)
        status = measure_reads(isa, bytes_to_probe(machine, level), FULL_TRIALS,
                               &ceilings->cache_bytes_per_second[level]);
    if (status != TW_OK)
        return status;
    return measure_reads(isa, beyond_caches(machine), QUICK_TRIALS,
                         &ceilings->memory_bytes_per_second);
}

static const char *bandwidth_name(const tw_machine *machine, int64_t bytes) {
    static const char *const names[] = {"L1 bandwidth", "L2 bandwidth", "L3 bandwidth",
                                        "L4 bandwidth"};
    for (int level = 0; level < machine->cache_levels; level++)
        if (bytes <= capacity(machine, level))
            return names[level];
    return "memory bandwidth";
}

tw_status tw_machine_limit(int64_t bytes, double operations, tw_precision precision,
                           tw_limit *limit) {
    if (bytes < 0 || !(operations >= 0) || (unsigned)precision > TW_SINGLE)
        return tw_fail(TW_BAD_INPUT, "a limit needs a precision and counts that are not negative");
    const tw_machine *machine = tw_topology();
    tw_isa isa;
    tw_status status = tw_isa_select(&isa);
    /* On data of the work's own size, because caches fade out rather than end. */
    int64_t probed = tw_clamp(bytes, bytes_to_probe(machine, 0), beyond_caches(machine));
    if (status == TW_OK)
        status = measure_reads(isa, probed, probed > TRIAL_BYTES ? QUICK_TRIALS : 3 * FULL_TRIALS,
                               &limit->bytes_per_second);
    if (status != TW_OK)
        return status;
    limit->flops = measure_peak(isa, precision, QUICK_TRIALS);
    double moving = (double)bytes / limit->bytes_per_second;
    double computing = operations / limit->flops;
    limit->seconds = fmax(moving, computing);
    limit->name = computing > moving ? "FMA peak" : bandwidth_name(machine, bytes);
    return TW_OK;
}
