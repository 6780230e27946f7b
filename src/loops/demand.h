/* What a nest asks of a core, in a given order of its loops. */
#ifndef TW_LOOPS_DEMAND_H
#define TW_LOOPS_DEMAND_H

#include "loops/study.h"

typedef struct tw_demand {
    double flops[2];   /* by precision */
    double loads;      /* and stores, each of a vector or of less */
    double arithmetic; /* cycles, for what is done on vectors and what is not */
    double slow;       /* cycles, for divisions and calls */
    double waiting;    /* cycles, for the results of the iteration before */
    /* By level: the misses, with more weight on those that no prefetcher sees coming. */
    double fetches[TW_MAX_CACHE_LEVELS];
} tw_demand;

tw_demand tw_demand_of(const tw_study *study, const tw_order *order,
                       const tw_prediction *prediction);

#endif
