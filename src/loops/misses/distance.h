/* Reuse distances: how many other lines are touched between two touches of one. A fully associative
 * cache of no more lines than that misses. */
#ifndef TW_LOOPS_DISTANCE_H
#define TW_LOOPS_DISTANCE_H

#include "loops/misses/crowd.h"
#include "loops/misses/survey.h"

/* To within about a tenth, up to 2^25 lines. A good guess saves time. */
double tw_reuse_distance(const tw_trace *trace, const tw_witness *witness, double guess,
                         tw_crowd *crowd);

/* Whether the distance reaches the lines of a cache. Exact for a small one, else to about 1%. */
bool tw_exceeds_capacity(const tw_trace *trace, const tw_witness *witness, const tw_cache *cache,
                         tw_crowd *crowd);

#endif
