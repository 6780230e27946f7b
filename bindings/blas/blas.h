/* All that libtilewright_blas exports. Programs keep the declarations that they already have, so
 * this header is not installed.
 *
 * Fortran passes the length of each string after the last argument, and most C callers do not.
 * The routines here declare no lengths, and so suit both. */
#ifndef TW_BLAS_BLAS_H
#define TW_BLAS_BLAS_H

#include "tilewright/base.h"

enum {
    CBLAS_ROW_MAJOR = 101,
    CBLAS_COLUMN_MAJOR,
    CBLAS_NO_TRANSPOSE = 111,
    CBLAS_TRANSPOSE,
    CBLAS_CONJUGATE_TRANSPOSE,
    CBLAS_CONJUGATE, /* only OpenBLAS's header has it */
    CBLAS_UPPER = 121,
    CBLAS_LOWER,
    CBLAS_STORED_DIAGONAL = 131,
    CBLAS_UNIT_DIAGONAL,
    CBLAS_LEFT = 141,
    CBLAS_RIGHT
};

TW_API void sgemm_(const char *transpose_a, const char *transpose_b, const int *m, const int *n,
                   const int *k, const float *alpha, const float *a, const int *lda, const float *b,
                   const int *ldb, const float *beta, float *c, const int *ldc);
TW_API void dgemm_(const char *transpose_a, const char *transpose_b, const int *m, const int *n,
                   const int *k, const double *alpha, const double *a, const int *lda,
                   const double *b, const int *ldb, const double *beta, double *c, const int *ldc);
TW_API void cblas_sgemm(int layout, int transpose_a, int transpose_b, int m, int n, int k,
                        float alpha, const float *a, int lda, const float *b, int ldb, float beta,
                        float *c, int ldc);
TW_API void cblas_dgemm(int layout, int transpose_a, int transpose_b, int m, int n, int k,
                        double alpha, const double *a, int lda, const double *b, int ldb,
                        double beta, double *c, int ldc);

TW_API void strsm_(const char *side, const char *part, const char *transpose, const char *diagonal,
                   const int *m, const int *n, const float *alpha, const float *a, const int *lda,
                   float *b, const int *ldb);
TW_API void dtrsm_(const char *side, const char *part, const char *transpose, const char *diagonal,
                   const int *m, const int *n, const double *alpha, const double *a, const int *lda,
                   double *b, const int *ldb);
TW_API void cblas_strsm(int layout, int side, int part, int transpose, int diagonal, int m, int n,
                        float alpha, const float *a, int lda, float *b, int ldb);
TW_API void cblas_dtrsm(int layout, int side, int part, int transpose, int diagonal, int m, int n,
                        double alpha, const double *a, int lda, double *b, int ldb);

TW_API void sgetrf_(const int *m, const int *n, float *a, const int *lda, int *pivots, int *info);
TW_API void dgetrf_(const int *m, const int *n, double *a, const int *lda, int *pivots, int *info);
TW_API void sgetrs_(const char *transpose, const int *n, const int *count, const float *a,
                    const int *lda, const int *pivots, float *b, const int *ldb, int *info);
TW_API void dgetrs_(const char *transpose, const int *n, const int *count, const double *a,
                    const int *lda, const int *pivots, double *b, const int *ldb, int *info);
TW_API void sgesv_(const int *n, const int *count, float *a, const int *lda, int *pivots, float *b,
                   const int *ldb, int *info);
TW_API void dgesv_(const int *n, const int *count, double *a, const int *lda, int *pivots,
                   double *b, const int *ldb, int *info);
TW_API void dsgesv_(const int *n, const int *count, double *a, const int *lda, int *pivots,
                    const double *b, const int *ldb, double *x, const int *ldx, double *work,
                    float *single_work, int *iterations, int *info);

/* Is told of each illegal argument, by its position. `routine` need not end in a null. */
TW_API void xerbla_(const char *routine, const int *position, size_t length);

#endif
