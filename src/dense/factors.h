/* LU factors of a square matrix, for the solvers that are built on them. Nothing is checked. */
#ifndef TW_DENSE_FACTORS_H
#define TW_DENSE_FACTORS_H

#include "dense/kernels.h"

typedef struct tw_factors {
    const tw_dense_kernels *kernels;
    tw_precision precision;
    int64_t n;
    tw_view lu;
    const int32_t *pivots; /* null leaves the rows in the factors' order */
} tw_factors;

/* The position of the first zero on U's diagonal, counting from 1, or 0. */
int64_t tw_factors_zero_pivot(const tw_factors *factors);

#define tw_fail_zero_pivot(position)                                                               \
    tw_fail(TW_SINGULAR, "the matrix is singular: pivot %lld is zero", (long long)(position))

/* Overwrites the n x count matrix B with op(A)^-1 B. */
void tw_factors_solve(const tw_factors *factors, bool transposed, int64_t count, tw_view b);

/* The norm, from the sums of a survey. NaN if one is. */
double tw_largest_sum(const double *sums, int64_t count);

/* Estimates 1 / (norm * ||A^-1||) in the 1-norm, for factors with no zero pivot. `x` is room
 * for n * TW_CONDITION_VECTORS elements. */
enum { TW_CONDITION_VECTORS = 2 };
double tw_factors_reciprocal_condition(const tw_factors *factors, double norm, void *x);

#endif
