/* tw_lu_factor and tw_lu_solve. */
#include "base/arithmetic.h"
#include "base/real.h"
#include "dense/arguments.h"
#include "dense/factors.h"

int64_t tw_factors_zero_pivot(const tw_factors *factors) {
    const tw_view lu = factors->lu;
    for (int64_t i = 0; i < factors->n; i++)
        if (tw_load_real(lu.data, factors->precision, i * (lu.down + lu.across)) == 0)
            return i + 1;
    return 0;
}

void tw_factors_solve(const tw_factors *factors, bool transposed, int64_t count, tw_view b) {
    const tw_dense_kernels *kernels = factors->kernels;
    /* L U X = B is X' U' L' = B', and U' L' X = B is X' L U = B'. Either way an upper triangle
     * comes first. */
    tw_substitution s = {factors->n,
                         count,
                         transposed ? factors->lu : tw_view_transposed(factors->lu),
                         tw_view_transposed(b),
                         .upper = true,
                         .unit = !transposed};
    if (factors->pivots && !transposed)
        kernels->permute(b, count, factors->pivots, factors->n, false);
    kernels->substitute(&s);
    s.upper = false, s.unit = transposed;
    kernels->substitute(&s);
    if (factors->pivots && transposed)
        kernels->permute(b, count, factors->pivots, factors->n, true);
}

static tw_status factor_row_major(const tw_dense_kernels *kernels, tw_precision precision,
                                  tw_factoring f) {
    if (f.m == f.n) {
        kernels->transpose_square(f.n, f.a, f.lda);
        kernels->factor(&f);
        kernels->transpose_square(f.n, f.a, f.lda);
        return TW_OK;
    }
    void *copy = tw_allocate(f.m * f.n, tw_precision_bytes(precision));
    if (!copy)
        return tw_fail_memory("a column-major copy of the matrix");
    kernels->copy(f.m, f.n, tw_view_of(f.a, f.lda, true), copy, f.m);
    kernels->factor(&(tw_factoring){f.m, f.n, copy, f.m, f.pivots});
    kernels->copy(f.n, f.m, tw_view_of(copy, f.m, true), f.a, f.lda);
    tw_free(copy);
    return TW_OK;
}

tw_status tw_lu_factor(tw_precision precision, tw_layout layout, int64_t m, int64_t n, void *a,
                       int64_t lda, int32_t *pivots, int64_t *zero_pivot) {
    const tw_dense_kernels *kernels = tw_dense_kernels_for(precision, layout);
    const bool by_rows = layout == TW_ROW_MAJOR;
    if (zero_pivot)
        *zero_pivot = 0;
    TW_REQUIRE(kernels && tw_is_size("m", m) && tw_is_size("n", n));
    TW_REQUIRE(m <= INT32_MAX ||
               tw_refuse("m is %lld, but pivots can count only 2^31 - 1 rows", (long long)m));
    TW_REQUIRE(tw_is_matrix("a", by_rows, m, n, a, lda));
    if (!m || !n)
        return TW_OK;
    TW_REQUIRE(tw_is_given("pivots", pivots));
    const tw_factoring f = {m, n, a, lda, pivots};
    if (!by_rows)
        kernels->factor(&f);
    else if (factor_row_major(kernels, precision, f) != TW_OK)
        return TW_NO_MEMORY;
    const int64_t zero = tw_factors_zero_pivot(
        &(tw_factors){kernels, precision, tw_min(m, n), tw_view_of(a, lda, by_rows), pivots});
    if (zero_pivot)
        *zero_pivot = zero;
    return zero ? tw_fail_zero_pivot(zero) : TW_OK;
}

static bool are_pivots(const int32_t *pivots, int64_t n) {
    for (int64_t i = 0; i < n; i++)
        if (pivots[i] < 1 || pivots[i] > n)
            return tw_refuse("pivots[%lld] is %d, but rows count from 1 to %lld", (long long)i,
                             pivots[i], (long long)n);
    return true;
}

tw_status tw_lu_solve(tw_precision precision, tw_layout layout, tw_transpose transpose, int64_t n,
                      int64_t count, const void *factors, int64_t lda, const int32_t *pivots,
                      void *b, int64_t ldb) {
    const tw_dense_kernels *kernels = tw_dense_kernels_for(precision, layout);
    const bool by_rows = layout == TW_ROW_MAJOR;
    TW_REQUIRE(kernels && tw_is_choice("transpose", transpose));
    TW_REQUIRE(tw_is_size("n", n) && tw_is_size("count", count));
    TW_REQUIRE(tw_is_matrix("a", by_rows, n, n, factors, lda) &&
               tw_is_matrix("b", by_rows, n, count, b, ldb));
    if (!n || !count)
        return TW_OK;
    TW_REQUIRE(tw_is_given("pivots", pivots) && are_pivots(pivots, n));
    tw_factors_solve(
        &(tw_factors){kernels, precision, n, tw_view_of(factors, lda, by_rows), pivots}, transpose,
        count, tw_view_of(b, ldb, by_rows));
    return TW_OK;
}
