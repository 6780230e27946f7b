/* The fastest loops that can be found for a region. */
#ifndef TW_LOOPS_REWRITE_LOOPS_H
#define TW_LOOPS_REWRITE_LOOPS_H

#include "loops/rewrite/region/region.h"

typedef struct tw_target {
    int cache_levels;
    tw_cache caches[TW_MAX_CACHE_LEVELS];
    tw_ceilings ceilings;
    int vector_bytes;
    int threads;
    bool has_openmp; /* so threads alone are a reason to rewrite */
} tw_target;

/* Predicted for the likely sizes; 0 without a prediction. */
typedef struct tw_forecast {
    double before, after; /* cycles on one thread, of the source's loops and of the best found */
    double threaded;      /* of the best found, with the threads that the flags allow */
} tw_forecast;

typedef struct tw_new_loops {
    const char *text;   /* lines, indented by tabs; null if the nest is to stay as it is */
    const char *reason; /* what was done, or why not: "tiled i and j by 64 and 256; ..." */
    double gain;
    tw_forecast cycles;
    bool is_parallel;
    /* Null, or C in the sizes' copies that is true where the new loops are likely to be faster. */
    const char *worthwhile;
    /* Null, or the name of a `char *` that the text needs, aligned to 64 bytes, and how many bytes
     * it must lead to, as C of type double so that it cannot overflow. */
    const char *scratch, *scratch_bytes;
    const tw_names *names; /* the region's, and all that the text declares */
} tw_new_loops;

/* The text may rely on the region's context, and on the script's setup. */
tw_new_loops tw_write_loops(const tw_region *region, const tw_target *target);

#endif
