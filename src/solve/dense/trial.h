/* A solution on trial: it stays apart from the caller's X until it has been checked.
 *
 * Random right-hand sides, the probes, are solved beside the caller's. They cost next to nothing,
 * and show what a benign B would hide: a nearly singular A makes their solutions huge, and unstable
 * factors make their residuals large. */
#ifndef TW_SOLVE_DENSE_TRIAL_H
#define TW_SOLVE_DENSE_TRIAL_H

#include "dense/factors.h"
#include "solve/dense/system.h"

#include <float.h>

typedef struct tw_trial {
    const tw_dense_system *system;
    const tw_dense_kernels *kernels;
    int64_t columns;    /* the caller's, and then the probes */
    int64_t checked;    /* the first of the columns whose residuals are computed */
    void *x, *residual; /* column-major with n rows; the residuals start with column `checked` */
    double *a_sums;     /* of the magnitudes in each column */
    double *b_sums, *x_sums, *residual_sums;
    double norm; /* of A */
} tw_trial;

/* Hands out the parts of one block. With a null start it only adds up their sizes. */
typedef struct tw_room {
    char *start;
    int64_t used;
} tw_room;

void *tw_room_take(tw_room *room, int64_t count, size_t element_bytes);

/* Checks all columns, or the probes alone. */
tw_trial tw_trial_in(tw_room *room, const tw_dense_system *system, int probes, bool check_all);

/* Copies A, for factoring, and B and the probes into x. Returns whether all norms are finite. */
bool tw_trial_load(tw_trial *trial, void *copy, int64_t ld, bool narrow);

/* Computes the residuals and the sums. Returns the largest backward error in the 1-norm, or NaN if
 * something overflowed. */
double tw_trial_check(tw_trial *trial);

/* After a check: whether the probes show that the reciprocal condition is above epsilon. That is
 * wrong for fewer than one singular matrix in a million. */
bool tw_trial_is_clearly_regular(const tw_trial *trial);

/* Writes the caller's X. */
void tw_trial_accept(const tw_trial *trial);

static inline double tw_epsilon(tw_precision precision) {
    return precision == TW_SINGLE ? FLT_EPSILON : DBL_EPSILON;
}

/* For a copy: columns start on cache lines, and do not share cache sets. */
static inline int64_t tw_padded_rows(int64_t n) { return n <= 32 ? n : ((n + 15) / 16 | 1) * 16; }

#endif
