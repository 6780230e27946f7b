/* What the analyser says of a kernel's function, summed over its nests. */
#ifndef TW_BENCH_LOOPS_PREDICTION_H
#define TW_BENCH_LOOPS_PREDICTION_H

#include "loops/suites.h"

typedef struct tw_prediction {
    double analysis_seconds;
    tw_text fault; /* why some or all of the function is missing from the figures; else empty */
    double accesses, flops, run_seconds;
    tw_misses misses[TW_MAX_CACHE_LEVELS];
    /* Wolfe's, of the last loop at each depth, and its share of the first cache. */
    double footprint_bytes[TW_MAX_LOOP_DEPTH], cache_share[TW_MAX_LOOP_DEPTH];
} tw_prediction;

/* What the options below point to. */
typedef struct tw_kernel_question {
    const char *function, *flags[TW_MAX_KERNEL_SIZES + 1]; /* the caller may add one */
    tw_text macros[TW_MAX_KERNEL_SIZES];
    tw_parameter parameters[TW_MAX_KERNEL_SIZES];
} tw_kernel_question;

/* Gives the options the function, its macros and its sizes. One named "tile" is a loop's step, and
 * is told in any case. */
void tw_ask_about(const tw_kernel *kernel, bool tells_sizes, tw_kernel_question *question,
                  tw_analysis_options *options);

/* `options` gives all but the function, its sizes and the flags. */
tw_prediction tw_predict(const tw_loops_bench *bench, const tw_kernel *kernel,
                         tw_analysis_options options);

#endif
