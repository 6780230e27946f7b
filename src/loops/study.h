/* What the parts of one nest's analysis share. */
#ifndef TW_LOOPS_STUDY_H
#define TW_LOOPS_STUDY_H

#include "loops/misses/misses.h"

typedef struct tw_study {
    const tw_analysis *analysis; /* for its caches and ceilings */
    int threads, vector_bytes;
    int64_t allowance; /* of work, for the misses of the nest as written */
    tw_splitter splitter;
    const tw_placement *placements;
    double *runs;                    /* by statement */
    tw_loop_report *loops;           /* by number */
    tw_reference_report *references; /* by number; scalars' stay empty */
    int shared_line_bytes;           /* of the cache by which false sharing is judged */
    tw_nest_report *report;
} tw_study;

/* The nest as written, with a share of the study's allowance. */
static inline tw_trial tw_plain_trial(const tw_study *study, double share, double precision) {
    return (tw_trial){.placements = study->placements,
                      .levels = study->analysis->cache_levels,
                      .caches = study->analysis->caches,
                      .allowance = (int64_t)(share * study->allowance),
                      .precision = precision};
}

void tw_add_note(const tw_study *study, const char *note);

/* Fills in the report but for its advice, unless the splitter refuses. */
void tw_study_nest(tw_study *study);

#endif
