/* ?gemm. Each name gets its own copy of the checks, so that the arguments are moved only once. */
#include "blas/errors.h"
#include "blas/options.h"
#include "tilewright/dense.h"

#define INLINE static inline __attribute__((always_inline))

enum { A_POSITION = 7 };

INLINE int find_illegal(int transpose_a, int transpose_b, int m, int n, int k, int lda, int ldb,
                        int ldc) {
    if (transpose_a == ILLEGAL_OPTION)
        return 1;
    if (transpose_b == ILLEGAL_OPTION)
        return 2;
    if (m < 0)
        return 3;
    if (n < 0)
        return 4;
    if (k < 0)
        return 5;
    if (is_too_short(lda, transpose_a ? k : m))
        return 8;
    if (is_too_short(ldb, transpose_b ? n : k))
        return 10;
    return is_too_short(ldc, m) ? 13 : 0;
}

INLINE void multiply(tw_precision precision, int transpose_a, int transpose_b, int m, int n, int k,
                     double alpha, const void *a, int lda, const void *b, int ldb, double beta,
                     void *c, int ldc) {
    int illegal = find_illegal(transpose_a, transpose_b, m, n, k, lda, ldb, ldc);
    if (illegal) {
        tw_blas_reject(precision, "GEMM", illegal);
        return;
    }
    if (m == 0 || n == 0 || ((k == 0 || alpha == 0) && beta == 1))
        return;
    if (tw_gemm(precision, TW_COLUMN_MAJOR, transpose_a, transpose_b, m, n, k, alpha, a, lda, b,
                ldb, beta, c, ldc) != TW_OK)
        tw_blas_pass_on_refusal(precision, "GEMM", A_POSITION);
}

/* A row-major product is the column-major C' = B' A'. Handlers of errors expect the positions in
 * that call, so it is turned before it is checked. */
INLINE void multiply_in_layout(tw_precision precision, int layout, int transpose_a, int transpose_b,
                               int m, int n, int k, double alpha, const void *a, int lda,
                               const void *b, int ldb, double beta, void *c, int ldc) {
    int turn_a = decode_transpose(transpose_a), turn_b = decode_transpose(transpose_b);
    if (layout == CBLAS_COLUMN_MAJOR)
        multiply(precision, turn_a, turn_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    else if (layout == CBLAS_ROW_MAJOR)
        multiply(precision, turn_b, turn_a, n, m, k, alpha, b, ldb, a, lda, beta, c, ldc);
    else
        tw_blas_reject(precision, "GEMM", LAYOUT_POSITION);
}

void sgemm_(const char *transpose_a, const char *transpose_b, const int *m, const int *n,
            const int *k, const float *alpha, const float *a, const int *lda, const float *b,
            const int *ldb, const float *beta, float *c, const int *ldc) {
    multiply(TW_SINGLE, decode_transpose_letter(transpose_a), decode_transpose_letter(transpose_b),
             *m, *n, *k, *alpha, a, *lda, b, *ldb, *beta, c, *ldc);
}

void dgemm_(const char *transpose_a, const char *transpose_b, const int *m, const int *n,
            const int *k, const double *alpha, const double *a, const int *lda, const double *b,
            const int *ldb, const double *beta, double *c, const int *ldc) {
    multiply(TW_DOUBLE, decode_transpose_letter(transpose_a), decode_transpose_letter(transpose_b),
             *m, *n, *k, *alpha, a, *lda, b, *ldb, *beta, c, *ldc);
}

void cblas_sgemm(int layout, int transpose_a, int transpose_b, int m, int n, int k, float alpha,
                 const float *a, int lda, const float *b, int ldb, float beta, float *c, int ldc) {
    multiply_in_layout(TW_SINGLE, layout, transpose_a, transpose_b, m, n, k, alpha, a, lda, b, ldb,
                       beta, c, ldc);
}

void cblas_dgemm(int layout, int transpose_a, int transpose_b, int m, int n, int k, double alpha,
                 const double *a, int lda, const double *b, int ldb, double beta, double *c,
                 int ldc) {
    multiply_in_layout(TW_DOUBLE, layout, transpose_a, transpose_b, m, n, k, alpha, a, lda, b, ldb,
                       beta, c, ldc);
}
