/* Random column-major matrices, and plain loops to judge results by. */
#ifndef TW_TESTS_BLAS_SYSTEMS_H
#define TW_TESTS_BLAS_SYSTEMS_H

#include <stdint.h>

/* Scalars by address, as Fortran takes them. */
#define INT(value) (&(int){value})
#define REAL(value) (&(double){value})

/* Values in [-1, 1) that depend only on the seed. The caller frees them. */
double *random_values(int count, uint64_t seed);

/* The largest ||b - A x|| / (||A|| ||x|| epsilon) of any column, by rows' sums; Inf for a NaN.
 * A stable solve keeps it below about n. */
double backward_error(int n, int count, const double *a, int lda, const double *b, int ldb,
                      const double *x, int ldx);

#endif
