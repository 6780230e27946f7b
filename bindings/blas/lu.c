/* ?getrf, ?getrs, ?gesv and dsgesv. The functions here return LAPACK's INFO. */
#include "blas/errors.h"
#include "blas/options.h"
#include "solve/dense/refine.h"
#include "tilewright/dense.h"

#include <string.h>

static int factor(tw_precision precision, const char *routine, int m, int n, void *a, int lda,
                  int *pivots) {
    enum { A_POSITION = 3 };
    if (m == 0 || n == 0)
        return 0;
    int64_t zero_pivot = 0;
    tw_status status = tw_lu_factor(precision, TW_COLUMN_MAJOR, m, n, a, lda, pivots, &zero_pivot);
    if (status != TW_OK && status != TW_SINGULAR)
        return tw_blas_pass_on_refusal(precision, routine, A_POSITION);
    return (int)zero_pivot;
}

static int substitute(tw_precision precision, const char *routine, int transpose, int n, int count,
                      const void *factors, int lda, const int *pivots, void *b, int ldb) {
    enum { PIVOTS_OR_B_POSITION = 6 }; /* in ?getrs, and in the drivers */
    if (n == 0 || count == 0)
        return 0;
    if (tw_lu_solve(precision, TW_COLUMN_MAJOR, transpose, n, count, factors, lda, pivots, b,
                    ldb) != TW_OK)
        return tw_blas_pass_on_refusal(precision, routine, PIVOTS_OR_B_POSITION);
    return 0;
}

/* All these routines start with two sizes, A and its leading dimension. */
static int find_illegal_start(int rows, int other_size, int lda) {
    if (rows < 0)
        return 1;
    if (other_size < 0)
        return 2;
    return is_too_short(lda, rows) ? 4 : 0;
}

static int find_illegal_in_system(int n, int count, int lda, int ldb) {
    int illegal = find_illegal_start(n, count, lda);
    return !illegal && is_too_short(ldb, n) ? 7 : illegal;
}

static int getrf(tw_precision precision, int m, int n, void *a, int lda, int *pivots) {
    int illegal = find_illegal_start(m, n, lda);
    if (illegal)
        return tw_blas_reject(precision, "GETRF", illegal);
    return factor(precision, "GETRF", m, n, a, lda, pivots);
}

static int getrs(tw_precision precision, const char *letter, int n, int count, const void *factors,
                 int lda, const int *pivots, void *b, int ldb) {
    int transpose = decode_transpose_letter(letter);
    if (transpose == ILLEGAL_OPTION)
        return tw_blas_reject(precision, "GETRS", 1);
    int illegal = find_illegal_in_system(n, count, lda, ldb);
    if (illegal) /* the letter moves the others along */
        return tw_blas_reject(precision, "GETRS", illegal + 1);
    return substitute(precision, "GETRS", transpose, n, count, factors, lda, pivots, b, ldb);
}

static int gesv(tw_precision precision, int n, int count, void *a, int lda, int *pivots, void *b,
                int ldb) {
    int illegal = find_illegal_in_system(n, count, lda, ldb);
    if (illegal)
        return tw_blas_reject(precision, "GESV", illegal);
    int info = factor(precision, "GESV", n, n, a, lda, pivots);
    return info ? info
                : substitute(precision, "GESV", TW_NO_TRANSPOSE, n, count, a, lda, pivots, b, ldb);
}

/* LAPACK's ITER: the number of steps, or why A was factored in double precision. */
static int iteration_code(tw_refinement refinement) {
    switch (refinement.outcome) {
    case TW_REFINED:
        return refinement.steps;
    case TW_REFINEMENT_NOT_TRIED:
        return -1;
    case TW_REFINEMENT_OVERFLOW:
        return -2;
    case TW_REFINEMENT_ZERO_PIVOT:
        return -3;
    case TW_REFINEMENT_STALLED:
    case TW_REFINEMENT_ILL_CONDITIONED:
        break;
    }
    return -31; /* LAPACK finds these out by using up its 30 steps */
}

static int dsgesv(int n, int count, double *a, int lda, int *pivots, const double *b, int ldb,
                  double *x, int ldx, float *single_factors, int *iterations) {
    *iterations = 0;
    int illegal = find_illegal_in_system(n, count, lda, ldb);
    if (illegal || is_too_short(ldx, n))
        return tw_blas_reject(TW_DOUBLE, "SGESV", illegal ? illegal : 9);
    if (n == 0)
        return 0;
    tw_dense_system system = {.precision = TW_DOUBLE,
                              .layout = TW_COLUMN_MAJOR,
                              .n = n,
                              .count = count,
                              .a = a,
                              .b = b,
                              .x = x,
                              .lda = lda,
                              .ldb = ldb,
                              .ldx = ldx};
    *iterations = iteration_code(tw_refine(&system, single_factors, pivots));
    if (*iterations >= 0)
        return 0;
    int info = factor(TW_DOUBLE, "SGESV", n, n, a, lda, pivots);
    if (info)
        return info;
    for (int64_t j = 0; j < count; j++)
        memcpy(x + j * ldx, b + j * ldb, n * sizeof *x);
    return substitute(TW_DOUBLE, "SGESV", TW_NO_TRANSPOSE, n, count, a, lda, pivots, x, ldx);
}

void sgetrf_(const int *m, const int *n, float *a, const int *lda, int *pivots, int *info) {
    *info = getrf(TW_SINGLE, *m, *n, a, *lda, pivots);
}

void dgetrf_(const int *m, const int *n, double *a, const int *lda, int *pivots, int *info) {
    *info = getrf(TW_DOUBLE, *m, *n, a, *lda, pivots);
}

void sgetrs_(const char *transpose, const int *n, const int *count, const float *a, const int *lda,
             const int *pivots, float *b, const int *ldb, int *info) {
    *info = getrs(TW_SINGLE, transpose, *n, *count, a, *lda, pivots, b, *ldb);
}

void dgetrs_(const char *transpose, const int *n, const int *count, const double *a, const int *lda,
             const int *pivots, double *b, const int *ldb, int *info) {
    *info = getrs(TW_DOUBLE, transpose, *n, *count, a, *lda, pivots, b, *ldb);
}

void sgesv_(const int *n, const int *count, float *a, const int *lda, int *pivots, float *b,
            const int *ldb, int *info) {
    *info = gesv(TW_SINGLE, *n, *count, a, *lda, pivots, b, *ldb);
}

void dgesv_(const int *n, const int *count, double *a, const int *lda, int *pivots, double *b,
            const int *ldb, int *info) {
    *info = gesv(TW_DOUBLE, *n, *count, a, *lda, pivots, b, *ldb);
}

void dsgesv_(const int *n, const int *count, double *a, const int *lda, int *pivots,
             const double *b, const int *ldb, double *x, const int *ldx, double *work,
             float *single_work, int *iterations, int *info) {
    (void)work;
    *info = dsgesv(*n, *count, a, *lda, pivots, b, *ldb, x, *ldx, single_work, iterations);
}
