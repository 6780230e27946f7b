/* tw_gemm and tw_gemm_batch. */
#include "dense/arguments.h"
#include "dense/batch.h"

/* With a column-major C. A row-major one is the transpose of that, and (A B)' = B' A'. */
static inline tw_product product_of(tw_layout layout, tw_transpose transpose_a,
                                    tw_transpose transpose_b, int64_t m, int64_t n, int64_t k,
                                    double alpha, const void *a, int64_t lda, const void *b,
                                    int64_t ldb, double beta, void *c, int64_t ldc) {
    const tw_view a_view = tw_view_of(a, lda, transpose_a),
                  b_view = tw_view_of(b, ldb, transpose_b);
    if (layout == TW_ROW_MAJOR)
        return (tw_product){n, m, k, b_view, a_view, c, ldc, alpha, beta};
    return (tw_product){m, n, k, a_view, b_view, c, ldc, alpha, beta};
}

static bool is_product(tw_layout layout, tw_transpose transpose_a, tw_transpose transpose_b,
                       int64_t m, int64_t n, int64_t k, double alpha, const void *a, int64_t lda,
                       const void *b, int64_t ldb, void *c, int64_t ldc) {
    const bool by_rows = layout == TW_ROW_MAJOR;
    /* An operand that is not read may be null. */
    const bool unread = alpha == 0 || !m || !n;
    return tw_is_choice("transpose_a", transpose_a) && tw_is_choice("transpose_b", transpose_b) &&
           tw_is_size("m", m) && tw_is_size("n", n) && tw_is_size("k", k) &&
           tw_is_matrix("a", by_rows != transpose_a, m, k, unread ? "" : a, lda) &&
           tw_is_matrix("b", by_rows != transpose_b, k, n, unread ? "" : b, ldb) &&
           tw_is_matrix("c", by_rows, m, n, c, ldc);
}

tw_status tw_gemm(tw_precision precision, tw_layout layout, tw_transpose transpose_a,
                  tw_transpose transpose_b, int64_t m, int64_t n, int64_t k, double alpha,
                  const void *a, int64_t lda, const void *b, int64_t ldb, double beta, void *c,
                  int64_t ldc) {
    /* The usual call passes this one test. The batch form looks closer at any other, and says why.
     */
    const tw_dense_kernels *kernels = tw_dense_kernels_in_use[precision & 1];
    const bool usual = kernels && (precision | layout | transpose_a | transpose_b) < 2 &&
                       (m | n | k) >= 0 && lda >= (layout ^ transpose_a ? k : m) &&
                       ldb >= (layout ^ transpose_b ? n : k) && ldc >= (layout ? n : m) && a && b &&
                       c;
    if (__builtin_expect(!usual, 0))
        return tw_gemm_batch(precision, layout, transpose_a, transpose_b, m, n, k, alpha, a, lda, 0,
                             b, ldb, 0, beta, c, ldc, 0, 1);
    const tw_product p =
        product_of(layout, transpose_a, transpose_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    kernels->multiply(&p);
    return TW_OK;
}

typedef struct product_batch {
    const tw_dense_kernels *kernels;
    tw_precision precision;
    tw_product first;
    int64_t stride_a, stride_b, stride_c;
} product_batch;

static void multiply_range(void *context, int64_t begin, int64_t end) {
    const product_batch *batch = context;
    tw_product p = batch->first;
    for (int64_t item = begin; item < end; item++) {
        p.a.data = tw_advance(batch->first.a.data, batch->precision, item * batch->stride_a);
        p.b.data = tw_advance(batch->first.b.data, batch->precision, item * batch->stride_b);
        p.c = tw_advance(batch->first.c, batch->precision, item * batch->stride_c);
        batch->kernels->multiply(&p);
    }
}

tw_status tw_gemm_batch(tw_precision precision, tw_layout layout, tw_transpose transpose_a,
                        tw_transpose transpose_b, int64_t m, int64_t n, int64_t k, double alpha,
                        const void *a, int64_t lda, int64_t stride_a, const void *b, int64_t ldb,
                        int64_t stride_b, double beta, void *c, int64_t ldc, int64_t stride_c,
                        int64_t batch) {
    const bool swapped = layout == TW_ROW_MAJOR;
    product_batch work = {tw_dense_kernels_for(precision, layout), precision,
                          .stride_a = swapped ? stride_b : stride_a,
                          .stride_b = swapped ? stride_a : stride_b, .stride_c = stride_c};
    TW_REQUIRE(work.kernels && tw_is_size("batch", batch));
    if (!batch)
        return TW_OK;
    TW_REQUIRE(
        is_product(layout, transpose_a, transpose_b, m, n, k, alpha, a, lda, b, ldb, c, ldc));
    work.first =
        product_of(layout, transpose_a, transpose_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
    if (!m || !n)
        return TW_OK;
    TW_REQUIRE(tw_is_output_stride("stride_c", stride_c, batch));
    tw_run_batch(batch, 2.0 * m * n * k, multiply_range, &work);
    return TW_OK;
}
