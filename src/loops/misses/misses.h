/* The misses of a nest, as written or with another order or layout. docs/loop-model.md gives the
 * method. */
#ifndef TW_LOOPS_MISSES_H
#define TW_LOOPS_MISSES_H

#include "loops/misses/layout.h"
#include "loops/misses/schedule.h"

typedef struct tw_trial {
    const tw_placement *placements;
    tw_order order;
    int levels;
    const tw_cache *caches;
    int64_t allowance; /* in the splitter's units of work */
    double precision;  /* the standard error at which to stop sooner */
    bool detailed;     /* asks for conflict misses and the curve */
} tw_trial;

typedef struct tw_prediction {
    tw_misses misses[TW_MAX_CACHE_LEVELS];
    double errors[TW_MAX_CACHE_LEVELS];
    double narrow_hits[TW_MAX_CACHE_LEVELS];
    tw_misses (*by_reference)[TW_MAX_CACHE_LEVELS]; /* by number */
    tw_curve_point curve[TW_CURVE_POINTS];
} tw_prediction;

/* Look at the splitter's refusal afterwards. */
tw_prediction tw_predict_misses(tw_splitter *splitter, const tw_trial *trial);

#endif
