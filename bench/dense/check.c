/* Two matrices are compared through their products with a random vector (Freivalds's test).
 *
 * Rounding errors are taken to add up as random ones do, with a wide margin. The worst-case bounds
 * would let nearly anything pass in single precision. */
#include "dense/check.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/real.h"

#include <float.h>
#include <inttypes.h>

typedef enum part { WHOLE = 0, BELOW_DIAGONAL, UPPER_TRIANGLE } part;

/* A part of a matrix, as it is after any transposition. */
typedef struct view {
    const char *data;
    tw_precision precision;
    int64_t rows, cols, ld;
    tw_transpose transpose;
    part part;
} view;

/* x is random and the rest start as zeros. Each is as long as the greatest side. */
typedef struct vectors {
    double *x, *between, *expected, *found;
} vectors;

void tw_fill_inputs(const tw_call *call, uint64_t seed) {
    tw_precision precision = call->shape.precision;
    int64_t count = (int64_t)(call->input_bytes / tw_precision_bytes(precision));
    for (int64_t i = 0; i < count; i++)
        tw_store_real(call->memory, precision, i, 2 * tw_random_unit(&seed) - 1);
}

/* y += A x. Returns the greatest magnitude in A. */
static double add_product(view a, const double *x, double *y) {
    int64_t stored_rows = a.transpose ? a.cols : a.rows;
    int64_t stored_cols = a.transpose ? a.rows : a.cols;
    double greatest = 0;
    for (int64_t j = 0; j < stored_cols; j++) {
        int64_t end = a.part == UPPER_TRIANGLE ? tw_min(j + 1, stored_rows) : stored_rows;
        for (int64_t i = a.part == BELOW_DIAGONAL ? j + 1 : 0; i < end; i++) {
            double value = tw_load_real(a.data, a.precision, i + j * a.ld);
            y[a.transpose ? j : i] += value * x[a.transpose ? i : j];
            greatest = fabs(value) > greatest ? fabs(value) : greatest;
        }
    }
    return greatest;
}

static view target_view(const tw_call *call, const char *data, part which) {
    const tw_shape *s = &call->shape;
    return (view){data, s->precision, s->m, s->n, call->ld, TW_NO_TRANSPOSE, which};
}

static view original_view(const tw_call *call) {
    return target_view(call, call->memory + call->originals, WHOLE);
}

static double epsilon(const tw_call *call) {
    return call->shape.precision == TW_SINGLE ? FLT_EPSILON : DBL_EPSILON;
}

/* The test is strict, so that an infinite tolerance lets no infinite error pass. */
static tw_status compare(const tw_call *call, vectors v, double tolerance, const char *what) {
    for (int64_t row = 0; row < call->shape.m; row++)
        if (!(fabs(v.found[row] - v.expected[row]) < tolerance))
            return tw_fail(TW_NOT_CONVERGED, "row %" PRId64 " of %s is %.17g, not %.17g", row + 1,
                           what, v.found[row], v.expected[row]);
    return TW_OK;
}

static tw_status check_product(const tw_call *call, const char *c, vectors v) {
    const tw_shape *s = &call->shape;
    view a = {call->memory + call->a, s->precision, s->m, s->k, call->lda, s->transpose_a, WHOLE};
    view b = {call->memory + call->b, s->precision, s->k, s->n, call->ldb, s->transpose_b, WHOLE};
    add_product(b, v.x, v.between);
    add_product(a, v.between, v.expected);
    if (s->beta)
        add_product(original_view(call), v.x, v.expected);
    add_product(target_view(call, c, WHOLE), v.x, v.found);
    /* The first term is the rival's rounding, and the second is this test's own. */
    double terms = s->k + 2, error = epsilon(call) * terms * sqrt(s->n);
    return compare(call, v, 2 * (error + DBL_EPSILON * s->n * sqrt(terms)), "C x");
}

static tw_status apply_pivots(const tw_shape *shape, const int *pivots, double *y) {
    for (int step = 0; step < tw_shape_least_side(shape); step++) {
        if (pivots[step] <= step || pivots[step] > shape->m)
            return tw_fail(TW_NOT_CONVERGED, "pivot %d is row %d", step + 1, pivots[step]);
        double displaced = y[step];
        y[step] = y[pivots[step] - 1];
        y[pivots[step] - 1] = displaced;
    }
    return TW_OK;
}

static tw_status check_factors(const tw_call *call, const int *pivots, const char *lu, vectors v) {
    add_product(original_view(call), v.x, v.expected);
    tw_status status = apply_pivots(&call->shape, pivots, v.expected);
    if (status != TW_OK)
        return status;
    double growth = add_product(target_view(call, lu, UPPER_TRIANGLE), v.x, v.between);
    double multiplier = add_product(target_view(call, lu, BELOW_DIAGONAL), v.between, v.found);
    /* Multiplying by a pivot's reciprocal can round to just above 1. */
    if (multiplier > 1 + 4 * epsilon(call))
        return tw_fail(TW_NOT_CONVERGED, "L holds %g, so a pivot was not the largest", multiplier);
    for (int64_t row = 0; row < call->shape.m; row++)
        v.found[row] += v.between[row];
    return compare(call, v, 4 * epsilon(call) * (growth + 1) * (call->shape.n + 1), "L U x");
}

/* dsgesv stops once the residual is below sqrt(n) half-epsilons of ||A|| ||x||, in the maximum
 * norm. Here ||A|| is about n / 2. */
static tw_status check_solution(const tw_call *call, const char *target, vectors v) {
    const tw_shape *s = &call->shape;
    double size = 0;
    for (int64_t i = 0; i < s->n; i++) {
        v.x[i] = tw_load_real(target + call->last_column, s->precision, i);
        v.expected[i] = tw_load_real(original_view(call).data + call->last_column, s->precision, i);
        size = fmax(size, fabs(v.x[i]));
    }
    add_product(original_view(call), v.x, v.found);
    return compare(call, v, epsilon(call) * (sqrt(s->n) + 2) * s->n * size, "A x");
}

static tw_status check_with(const tw_call *call, const char *result, vectors v) {
    /* No element is near 0, where it would hide a column. */
    uint64_t state = 0;
    for (int64_t i = 0; i < call->shape.n; i++) {
        double value = tw_random_unit(&state) - 0.5;
        v.x[i] = value + copysign(0.5, value);
    }
    const char *target = result + (call->targets - call->pivots);
    if (call->shape.routine == TW_GEMM)
        return check_product(call, target, v);
    if (call->shape.routine == TW_GETRF)
        return check_factors(call, (const void *)result, target, v);
    return check_solution(call, target, v);
}

tw_status tw_check_result(const tw_call *call, const char *result) {
    int64_t length = tw_shape_greatest_side(&call->shape);
    double *all = tw_allocate_zeroed(4 * length, sizeof *all);
    if (!all)
        return tw_fail_memory("checking a result");
    tw_status status =
        check_with(call, result, (vectors){all, all + length, all + 2 * length, all + 3 * length});
    tw_free(all);
    return status;
}
