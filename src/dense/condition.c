/* Norms, and the condition estimate of Hager and Higham: ||A^-1 x|| is convex, so its maximum over
 * the unit ball of the 1-norm lies at a unit vector, and the gradient points to a better one. */
#include "base/arithmetic.h"
#include "base/real.h"
#include "dense/arguments.h"
#include "dense/factors.h"

#include <math.h>

enum { MOST_CLIMBS = 4 };

double tw_largest_sum(const double *sums, int64_t count) {
    double largest = 0;
    for (int64_t j = 0; j < count; j++)
        largest = sums[j] > largest || isnan(sums[j]) ? sums[j] : largest;
    return largest;
}

tw_status tw_dense_norm(tw_precision precision, tw_layout layout, int64_t m, int64_t n,
                        const void *a, int64_t lda, double *norm) {
    enum { AT_A_TIME = 512 };
    const tw_dense_kernels *kernels = tw_dense_kernels_for(precision, layout);
    TW_REQUIRE(kernels && tw_is_size("m", m) && tw_is_size("n", n) && tw_is_given("norm", norm));
    TW_REQUIRE(tw_is_matrix("a", layout == TW_ROW_MAJOR, m, n, a, lda));
    /* The first place keeps the largest so far. */
    double sums[1 + AT_A_TIME];
    sums[0] = 0;
    for (int64_t first = 0; first < n && m; first += AT_A_TIME) {
        tw_survey s = {m, tw_min(AT_A_TIME, n - first), tw_view_of(a, lda, layout == TW_ROW_MAJOR),
                       .sums = sums + 1};
        s.a.data = tw_advance(a, precision, first * s.a.across);
        kernels->survey(&s);
        sums[0] = tw_largest_sum(sums, 1 + s.n);
    }
    *norm = sums[0];
    return TW_OK;
}

/* Replaces `count` vectors by A^-1 times them, and gives the norm of each. */
static void apply_inverse(const tw_factors *f, int64_t count, void *x, double *norms) {
    const tw_view vectors = tw_view_of(x, f->n, false);
    tw_factors_solve(f, false, count, vectors);
    f->kernels->survey(&(tw_survey){f->n, count, vectors, .sums = norms});
}

/* From x = A^-1 v, the unit vector towards which ||A^-1 v|| grows fastest. */
static int64_t steepest_corner(const tw_factors *f, void *x, double scale) {
    for (int64_t i = 0; i < f->n; i++)
        tw_store_real(x, f->precision, i, copysign(scale, tw_load_real(x, f->precision, i)));
    tw_factors_solve(f, true, 1, tw_view_of(x, f->n, false));
    int64_t corner = 0;
    for (int64_t i = 1; i < f->n; i++)
        if (fabs(tw_load_real(x, f->precision, i)) > fabs(tw_load_real(x, f->precision, corner)))
            corner = i;
    return corner;
}

double tw_factors_reciprocal_condition(const tw_factors *f, double norm, void *x) {
    const int64_t n = f->n;
    /* Vectors of this size keep both them and their images far from overflow and underflow. */
    const double scale = sqrt(norm);
    /* The second vector, of alternating signs, catches matrices that fool the climb. */
    for (int64_t i = 0; i < n; i++) {
        const double ramp = 1 + (double)i / (double)tw_max(n - 1, 1);
        tw_store_real(x, f->precision, i, scale / n);
        tw_store_real(x, f->precision, n + i, (i % 2 ? -scale : scale) * ramp / (1.5 * n));
    }
    double found[2 + MOST_CLIMBS] = {0};
    apply_inverse(f, 2, x, found);
    double height = found[0];
    for (int64_t climb = 0, last = -1; climb < MOST_CLIMBS; climb++) {
        const int64_t corner = steepest_corner(f, x, scale);
        if (corner == last)
            break;
        for (int64_t i = 0; i < n; i++)
            tw_store_real(x, f->precision, i, i == corner ? scale : 0);
        apply_inverse(f, 1, x, &found[2 + climb]);
        if (!(found[2 + climb] > height))
            break;
        height = found[2 + climb], last = corner;
    }
    const double condition = tw_largest_sum(found, 2 + MOST_CLIMBS) * scale;
    return condition > 0 ? fmin(1 / condition, 1) : 0;
}

tw_status tw_lu_reciprocal_condition(tw_precision precision, tw_layout layout, int64_t n,
                                     const void *factors, int64_t lda, double norm,
                                     double *reciprocal_condition) {
    const tw_factors f = {tw_dense_kernels_for(precision, layout), precision, n,
                          tw_view_of(factors, lda, layout == TW_ROW_MAJOR), NULL};
    TW_REQUIRE(f.kernels && tw_is_size("n", n) &&
               tw_is_matrix("a", layout == TW_ROW_MAJOR, n, n, factors, lda));
    TW_REQUIRE(tw_is_given("reciprocal_condition", reciprocal_condition));
    TW_REQUIRE(norm >= 0 || tw_refuse("norm is %g, which no matrix of numbers has", norm));
    *reciprocal_condition = n ? 0 : 1;
    if (!n || tw_factors_zero_pivot(&f))
        return TW_OK;
    double local[TW_CONDITION_VECTORS * 128];
    void *scratch =
        n <= 128 ? local : tw_allocate(n * TW_CONDITION_VECTORS, tw_precision_bytes(precision));
    if (!scratch)
        return tw_fail_memory("the condition estimate");
    *reciprocal_condition = tw_factors_reciprocal_condition(&f, norm, scratch);
    if (scratch != local)
        tw_free(scratch);
    return TW_OK;
}
