/* A nest's misses when threads share out its OpenMP loops. */
#ifndef TW_LOOPS_PARALLEL_H
#define TW_LOOPS_PARALLEL_H

#include "loops/study.h"

/* Fills in the report's `parallel`, and each reference's false sharing. */
void tw_study_threads(tw_study *study);

#endif
