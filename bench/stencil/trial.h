/* A grid with its random start and the result that it should give. */
#ifndef TW_BENCH_STENCIL_TRIAL_H
#define TW_BENCH_STENCIL_TRIAL_H

#include "stencil/grid.h"

typedef struct tw_trial {
    tw_grid grid;
    simulation padded, packed;
    char *patterns; /* see pattern.h */
    char *expected; /* the plain loop's result: the latest level of each unknown, packed */
    int64_t pattern_bytes, result_bytes;
} tw_trial;

/* Free it after a failure too. */
tw_status tw_trial_create(tw_trial *trial, const tw_grid *grid, uint64_t seed);
void tw_trial_free(tw_trial *trial);

/* These take one of the trial's two simulations. A run plans anew and counts its steps from 0, but
 * goes on from the values that the last one left. */
void tw_trial_reset(const tw_trial *trial, const simulation *s);
tw_status tw_trial_run(const tw_trial *trial, simulation *s);
void tw_trial_store(const tw_trial *trial, const simulation *s, char *result);

/* TW_NOT_CONVERGED unless the result is as expected: exactly, or else to within rounding. */
tw_status tw_trial_check(const tw_trial *trial, const char *result, bool exactly);

#endif
