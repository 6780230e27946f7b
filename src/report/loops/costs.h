/* A nest's references and arrays, ranked by the time that their misses take. */
#ifndef TW_REPORT_LOOPS_COSTS_H
#define TW_REPORT_LOOPS_COSTS_H

#include "tilewright/loops.h"

typedef struct tw_cost {
    const tw_reference_report *reference; /* of an array, its first */
    int reference_count;
    double accesses, misses[TW_MAX_CACHE_LEVELS];
    double seconds;
} tw_cost;

typedef struct tw_costs {
    tw_cost *items; /* the costliest first; free it */
    int count;      /* 0 if memory is short */
    double seconds; /* of all of them */
} tw_costs;

tw_costs tw_costs_of_references(const tw_analysis *analysis, const tw_nest_report *nest);
tw_costs tw_costs_of_arrays(const tw_analysis *analysis, const tw_nest_report *nest);

/* The time to fetch the lines that each level misses from the next. */
double tw_seconds_of_misses(const tw_analysis *analysis, const double *misses);

#endif
