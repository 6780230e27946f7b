/* Dense matrices: products, triangular solves and LU factors. solve.h has the one-call solve.
 *
 * The arguments are those of CBLAS and LAPACK, after the precision of the arrays. A leading
 * dimension (lda, ...) is the distance, in elements, between columns (column-major) or rows
 * (row-major). An output must not overlap an input. Any size may be 0. */
#ifndef TILEWRIGHT_DENSE_H
#define TILEWRIGHT_DENSE_H

#include "base.h"

/* C = alpha * op(A) * op(B) + beta * C, where op(A) is m x k, op(B) is k x n and C is m x n.
 * beta = 0 never reads C, and alpha = 0 reads neither A nor B. Only a bad argument can fail. */
TW_API tw_status tw_gemm(tw_precision precision, tw_layout layout, tw_transpose transpose_a,
                         tw_transpose transpose_b, int64_t m, int64_t n, int64_t k, double alpha,
                         const void *a, int64_t lda, const void *b, int64_t ldb, double beta,
                         void *c, int64_t ldc);

/* The same for `batch` products, whose matrices start a stride (in elements) after one another.
 * A stride of 0 uses one A or one B for all. The C's must not overlap. */
TW_API tw_status tw_gemm_batch(tw_precision precision, tw_layout layout, tw_transpose transpose_a,
                               tw_transpose transpose_b, int64_t m, int64_t n, int64_t k,
                               double alpha, const void *a, int64_t lda, int64_t stride_a,
                               const void *b, int64_t ldb, int64_t stride_b, double beta, void *c,
                               int64_t ldc, int64_t stride_c, int64_t batch);

typedef enum tw_side { TW_LEFT = 0, TW_RIGHT } tw_side;
typedef enum tw_triangle_part { TW_LOWER = 0, TW_UPPER } tw_triangle_part;
typedef enum tw_diagonal_kind { TW_STORED_DIAGONAL = 0, TW_UNIT_DIAGONAL } tw_diagonal_kind;

/* Overwrites the m x n matrix B with the X of op(A) X = alpha B (left) or X op(A) = alpha B
 * (right). Only the named triangle of A is used. As in BLAS, a zero on the diagonal gives Inf or
 * NaN, and only a bad argument can fail. */
TW_API tw_status tw_trsm(tw_precision precision, tw_layout layout, tw_side side,
                         tw_triangle_part part, tw_transpose transpose, tw_diagonal_kind diagonal,
                         int64_t m, int64_t n, double alpha, const void *a, int64_t lda, void *b,
                         int64_t ldb);

/* Overwrites the m x n matrix A with L and U, where A = P L U, by partial pivoting. The factors
 * and the min(m, n) pivots are LAPACK's: counting from 1, step i swapped rows i and pivots[i - 1].
 *
 * TW_SINGULAR means that U has an exact zero on its diagonal; the factors are still complete.
 * `zero_pivot`, which may be null, gets the position of the first, counting from 1, or else 0.
 * Only a row-major matrix that is not square is copied, and so can give TW_NO_MEMORY. */
TW_API tw_status tw_lu_factor(tw_precision precision, tw_layout layout, int64_t m, int64_t n,
                              void *a, int64_t lda, int32_t *pivots, int64_t *zero_pivot);

/* Overwrites the n x count matrix B with the X of op(A) X = B, from the factors of an n x n A. */
TW_API tw_status tw_lu_solve(tw_precision precision, tw_layout layout, tw_transpose transpose,
                             int64_t n, int64_t count, const void *factors, int64_t lda,
                             const int32_t *pivots, void *b, int64_t ldb);

/* The 1-norm of an m x n matrix: the largest sum of magnitudes in a column. NaN if it holds one. */
TW_API tw_status tw_dense_norm(tw_precision precision, tw_layout layout, int64_t m, int64_t n,
                               const void *a, int64_t lda, double *norm);

/* Estimates 1 / (||A|| ||A^-1||) in the 1-norm, from the factors and the tw_dense_norm that A had
 * before them. It is 0 for a singular matrix. Up to rounding it is never too small, and it is
 * seldom more than 3 times too large. It costs about five solves with one vector. */
TW_API tw_status tw_lu_reciprocal_condition(tw_precision precision, tw_layout layout, int64_t n,
                                            const void *factors, int64_t lda, double norm,
                                            double *reciprocal_condition);

#endif
