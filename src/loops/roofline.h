/* How long a nest keeps each resource busy, and how long it takes in all. */
#ifndef TW_LOOPS_ROOFLINE_H
#define TW_LOOPS_ROOFLINE_H

#include "loops/study.h"

/* Those of a typical core with these vectors, wherever `measured` (which may be null) has none. */
tw_ceilings tw_ceilings_for_loops(const tw_ceilings *measured, int vector_bytes);

tw_roofline tw_place_on_roofline(const tw_study *study, const tw_order *order,
                                 const tw_prediction *prediction);

/* The time that it takes to serve these misses. */
double tw_miss_seconds(const tw_analysis *analysis, int level, double misses);

#endif
