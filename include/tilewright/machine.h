/* The machine model: its caches and instruction set, and the ceilings that bound every kernel. */
#ifndef TILEWRIGHT_MACHINE_H
#define TILEWRIGHT_MACHINE_H

#include "base.h"

enum { TW_MAX_CACHE_LEVELS = 4 };

typedef struct tw_cache {
    int64_t bytes; /* of one instance */
    int line_bytes;
    int ways;  /* 0 where unknown */
    int cores; /* that share one instance */
} tw_cache;

typedef struct tw_machine {
    char processor[128];
    /* The kernels in use: "avx512", "avx2", "neon" or "portable". It is the widest set that the
     * processor has, unless the environment variable TILEWRIGHT_ISA names another. */
    const char *isa;
    int vector_bytes;
    int cores;
    int64_t memory_bytes;
    int cache_levels;
    tw_cache caches[TW_MAX_CACHE_LEVELS]; /* data caches, L1 first */
} tw_machine;

/* Describes the machine, without measuring anything. Fails if TILEWRIGHT_ISA names a set that is
 * unknown or that this processor lacks. */
TW_API tw_status tw_machine_describe(tw_machine *machine);

/* Measured ceilings of all the threads together. */
typedef struct tw_ceilings {
    int threads;
    double flops[2];                                    /* multiply-add peak, by tw_precision */
    double cache_bytes_per_second[TW_MAX_CACHE_LEVELS]; /* reading */
    double memory_bytes_per_second;
} tw_ceilings;

/* Measures every ceiling on tw_threads() threads. Takes about half a second. */
TW_API tw_status tw_machine_measure(tw_ceilings *ceilings);

/* The roofline at one point: the least time that a piece of work can take. */
typedef struct tw_limit {
    double seconds;
    const char *name; /* the ceiling that sets it: "FMA peak", "L2 bandwidth", ... */
    double bytes_per_second;
    double flops;
} tw_limit;

/* The limit, on tw_threads() threads, of work that is repeated and each time passes once over
 * `bytes` of data and does `operations` floating-point operations. Measures the two ceilings that
 * apply, which takes from a few milliseconds in cache to a few tenths of a second beyond it. */
TW_API tw_status tw_machine_limit(int64_t bytes, double operations, tw_precision precision,
                                  tw_limit *limit);

#endif
