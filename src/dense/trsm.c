/* tw_trsm. */
#include "dense/arguments.h"

tw_status tw_trsm(tw_precision precision, tw_layout layout, tw_side side, tw_triangle_part part,
                  tw_transpose transpose, tw_diagonal_kind diagonal, int64_t m, int64_t n,
                  double alpha, const void *a, int64_t lda, void *b, int64_t ldb) {
    const tw_dense_kernels *kernels = tw_dense_kernels_for(precision, layout);
    TW_REQUIRE(kernels && tw_is_choice("side", side) && tw_is_choice("part", part));
    TW_REQUIRE(tw_is_choice("transpose", transpose) && tw_is_choice("diagonal", diagonal));
    TW_REQUIRE(tw_is_size("m", m) && tw_is_size("n", n));
    const bool by_rows = layout == TW_ROW_MAJOR, left = side == TW_LEFT;
    const bool unread = alpha == 0 || !m || !n;
    const int64_t order = left ? m : n;
    TW_REQUIRE(tw_is_matrix("a", by_rows, order, order, unread ? "" : a, lda));
    TW_REQUIRE(tw_is_matrix("b", by_rows, m, n, b, ldb));
    /* A product of no terms scales. */
    if (alpha != 1)
        kernels->multiply(&(tw_product){
            .m = by_rows ? n : m, .n = by_rows ? m : n, .c = b, .ldc = ldb, .beta = alpha});
    if (unread)
        return TW_OK;
    /* op(A) X = B is X' op(A)' = B'. */
    const bool turned = left != transpose;
    kernels->substitute(
        &(tw_substitution){order, left ? n : m, tw_view_of(a, lda, by_rows != turned),
                           tw_view_of(b, ldb, by_rows != left), (part == TW_UPPER) != turned,
                           diagonal == TW_UNIT_DIAGONAL, NULL});
    return TW_OK;
}
