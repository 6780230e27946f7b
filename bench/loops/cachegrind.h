/* The misses of a kernel's function, counted by cachegrind. */
#ifndef TW_BENCH_LOOPS_CACHEGRIND_H
#define TW_BENCH_LOOPS_CACHEGRIND_H

#include "loops/workshop.h"
#include "tilewright/machine.h"

enum { TW_SIMULATED_LEVELS = 2 };

/* Of data, reads and writes together. */
typedef struct tw_counts {
    double accesses, misses[TW_SIMULATED_LEVELS];
} tw_counts;

/* Refuses what cachegrind cannot simulate. */
tw_status tw_check_simulated_cache(const tw_cache *cache);

/* Builds the kernel and calls it with cold caches, unless its counts have been kept. */
tw_status tw_count_misses(tw_workshop *workshop, const tw_kernel *kernel,
                          const tw_cache caches[TW_SIMULATED_LEVELS], tw_counts *counts);

/* "32K,8,64" */
tw_text tw_cache_name(const tw_cache *cache);

#endif
