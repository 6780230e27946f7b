/* What the analyser and the rewriter do alike: settle on a machine, and work through the nests. */
#ifndef TW_LOOPS_JOBS_H
#define TW_LOOPS_JOBS_H

#include "tilewright/loops.h"

typedef struct tw_setting {
    int threads, vector_bytes;
} tw_setting;

/* Checks the options, and sets the analysis's caches and ceilings. A `vector_bytes` of 0 is this
 * machine's. */
tw_status tw_choose_setting(const tw_analysis_options *options, int vector_bytes,
                            tw_setting *setting, tw_analysis *analysis);

/* Runs `work` for each nest, on several threads, and reports progress. Work can fail only for lack
 * of memory. `what` names the whole in a message: "the analysis". */
tw_status tw_run_nests(const tw_analysis_options *options, const char *what, int count,
                       tw_status (*work)(void *context, int nest), void *context);

#endif
