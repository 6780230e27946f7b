/* tw_gemm and tw_gemm_batch. */
#include "dense/arguments.h"
#include "dense/batch.h"

/* Checks the arguments, and states them with a column-major C. */
static inline __attribute__((always_inline)) tw_status
state_product(tw_layout layout, tw_transpose transpose_a, tw_transpose transpose_b, int64_t m,
              int64_t n, int64_t k, double alpha, const void *a, int64_t lda, const void *b,
              int64_t ldb, double beta, void *c, int64_t ldc, tw_product *p) {
    TW_REQUIRE(tw_is_choice("transpose_a", transpose_a) &&
               tw_is_choice("transpose_b", transpose_b));
    TW_REQUIRE(tw_is_size("m", m) && tw_is_size("n", n) && tw_is_size("k", k));
    const bool by_rows = layout == TW_ROW_MAJOR;
    const bool a_by_rows = by_rows != transpose_a, b_by_rows = by_rows != transpose_b;
    /* An operand that is not read may be null. */
    const bool unread = alpha == 0 || !m || !n;
    TW_REQUIRE(tw_is_matrix("a", a_by_rows, m, k, unread ? "" : a, lda));
    TW_REQUIRE(tw_is_matrix("b", b_by_rows, k, n, unread ? "" : b, ldb));
    TW_REQUIRE(tw_is_matrix("c", by_rows, m, n, c, ldc));
    /* A row-major C is the transpose of a column-major one, and (A B)' = B' A'. */
    if (by_rows)
        *p = (tw_product){
            n,   m,     k,   tw_view_of(b, ldb, transpose_b), tw_view_of(a, lda, transpose_a), c,
            ldc, alpha, beta};
    else
        *p = (tw_product){
            m,   n,     k,   tw_view_of(a, lda, transpose_a), tw_view_of(b, ldb, transpose_b), c,
            ldc, alpha, beta};
    return TW_OK;
}

tw_status tw_gemm(tw_precision precision, tw_layout layout, tw_transpose transpose_a,
                  tw_transpose transpose_b, int64_t m, int64_t n, int64_t k, double alpha,
                  const void *a, int64_t lda, const void *b, int64_t ldb, double beta, void *c,
                  int64_t ldc) {
    const tw_dense_kernels *kernels = tw_dense_kernels_for(precision, layout);
    tw_product p;
    TW_REQUIRE(kernels && state_product(layout, transpose_a, transpose_b, m, n, k, alpha, a, lda, b,
                                        ldb, beta, c, ldc, &p) == TW_OK);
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
    TW_REQUIRE(state_product(layout, transpose_a, transpose_b, m, n, k, alpha, a, lda, b, ldb, beta,
                             c, ldc, &work.first) == TW_OK);
    if (!m || !n)
        return TW_OK;
    TW_REQUIRE(tw_is_output_stride("stride_c", stride_c, batch));
    tw_run_batch(batch, 2.0 * m * n * k, multiply_range, &work);
    return TW_OK;
}
