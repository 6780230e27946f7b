/* Iterative refinement: x += M^-1 (b - A x), where M is A factored in single precision, which takes
 * half the time, and the residual is computed in double precision. */
#include "solve/dense/refine.h"

#include "base/float_mode.h"
#include "dense/arguments.h"
#include "solve/dense/row_errors.h"

#include <fenv.h>
#include <math.h>

/* The steps cost more than single precision saves for a smaller order, or for more right-hand sides
 * than one for every ORDER_A_SIDE rows. */
enum { LEAST_ORDER = 200, ORDER_A_SIDE = 50, MOST_STEPS = 30 };

/* Nearer to epsilon than this, only factors in double precision can tell whether A is singular. */
static const double LEAST_RECIPROCAL_CONDITION = 1e-13;

typedef struct refinement {
    tw_trial trial;
    tw_factors factors;
    float *corrections;
    double *row_room;
    bool estimate;
} refinement;

/* r.factors says where the factors go; a null there takes room for them too. */
static refinement lay_out(tw_room *room, const tw_dense_system *s, refinement r) {
    if (!r.factors.lu.data) {
        r.factors.lu.data = tw_room_take(room, r.factors.lu.across * s->n, sizeof(float));
        r.factors.pivots = tw_room_take(room, s->n, sizeof(int32_t));
    }
    r.trial = tw_trial_in(room, s, 1, true);
    r.corrections = tw_room_take(room, s->n * r.trial.columns, sizeof(float));
    r.row_room = tw_room_take(room, 2 * s->n * s->count, sizeof(double));
    return r;
}

/* The refinement makes up for what is lost by flushing subnormal numbers. */
static void factor_quickly(const tw_factors *f) {
    const uint64_t mode = tw_float_mode();
    tw_set_float_mode(mode | TW_FLUSH_SUBNORMALS);
    f->kernels->factor(
        &(tw_factoring){f->n, f->n, (void *)f->lu.data, f->lu.across, (int32_t *)f->pivots});
    tw_set_float_mode(mode);
}

/* x = keep * x + M^-1 v, for vectors with these norms. Each is scaled into the range of floats. */
static void correct(const refinement *r, const double *v, const double *norms, double keep) {
    const int64_t n = r->factors.n, columns = r->trial.columns;
    const double size = sqrt(r->trial.norm);
    double *x = r->trial.x;
    for (int64_t j = 0; j < columns; j++)
        for (int64_t at = j * n; at < (j + 1) * n; at++)
            r->corrections[at] = norms[j] > 0 ? (float)(v[at] / norms[j] * size) : 0;
    tw_factors_solve(&r->factors, false, columns, tw_view_of(r->corrections, n, false));
    for (int64_t j = 0; j < columns; j++)
        for (int64_t at = j * n; at < (j + 1) * n; at++)
            x[at] = keep * x[at] + r->corrections[at] / size * norms[j];
}

/* The largest ||r|| / (|| |A| |x| || + ||b||). Like the error that LU leaves, it does not change
 * when columns are scaled, whereas ||A|| ||x|| would then let a poor x pass. */
static double column_error(const refinement *r) {
    const tw_trial *t = &r->trial;
    const int64_t n = t->system->n;
    const double *x = t->x;
    double worst = 0;
    for (int64_t j = 0; j < t->columns; j++) {
        double size = t->b_sums[j];
        for (int64_t i = 0; i < n; i++)
            size += t->a_sums[i] * fabs(x[i + j * n]);
        worst = fmax(worst, t->residual_sums[j] / size);
    }
    return worst;
}

/* Refines until `error_of` is at most `enough`, or has stopped falling at or below `noise`. The
 * trial has been checked, both before and after. */
static void iterate(refinement *r, double (*error_of)(const refinement *), double enough,
                    double noise, tw_refinement *result) {
    for (double last = INFINITY; result->outcome == TW_REFINED; result->steps++) {
        if (isnan(result->backward_error)) {
            result->outcome = TW_REFINEMENT_OVERFLOW;
            return;
        }
        const double error = error_of(r), rate = error / last;
        const bool hopeless = rate > 0.5 || result->steps >= MOST_STEPS ||
                              error * pow(rate, MOST_STEPS - result->steps) > noise;
        if (hopeless && error > noise)
            result->outcome = TW_REFINEMENT_STALLED;
        if (hopeless || error <= enough)
            return;
        correct(r, r->trial.residual, r->trial.residual_sums, 1);
        result->backward_error = tw_trial_check(&r->trial), last = error;
    }
}

/* What rounding can leave in a residual, that of LU's solution included: on average, and in the
 * worst row. */
static const double COLUMN_NOISE = 1.5 * DBL_EPSILON;
static double row_noise(const refinement *r) {
    return (2 + sqrt((double)r->factors.n) / 8) * DBL_EPSILON;
}

static double row_error(const refinement *r) {
    return tw_worst_row_error(&r->trial, row_noise(r), r->row_room);
}

/* First by the norm, which costs nothing to watch. Then row by row, which usually passes at once,
 * and finds what a norm overlooks: parts of x that are too small for floats to carry beside the
 * rest. */
static tw_refinement converge(refinement *r) {
    correct(r, r->trial.x, r->trial.b_sums, 0);
    tw_refinement result = {.backward_error = tw_trial_check(&r->trial)};
    iterate(r, column_error, DBL_EPSILON, COLUMN_NOISE, &result);
    iterate(r, row_error, row_noise(r), row_noise(r), &result);
    return result;
}

static tw_refinement refine(refinement *r) {
    tw_trial *trial = &r->trial;
    if (!tw_trial_load(trial, (void *)r->factors.lu.data, r->factors.lu.across, true) ||
        trial->norm > FLT_MAX)
        return (tw_refinement){.outcome = TW_REFINEMENT_OVERFLOW};
    factor_quickly(&r->factors);
    if (tw_factors_zero_pivot(&r->factors))
        return (tw_refinement){.outcome = TW_REFINEMENT_ZERO_PIVOT};
    tw_refinement result = converge(r);
    if (result.outcome == TW_REFINED && (r->estimate || !tw_trial_is_clearly_regular(trial))) {
        result.reciprocal_condition =
            tw_factors_reciprocal_condition(&r->factors, trial->norm, r->corrections);
        if (result.reciprocal_condition < LEAST_RECIPROCAL_CONDITION)
            result.outcome = TW_REFINEMENT_ILL_CONDITIONED;
    }
    if (result.outcome == TW_REFINED)
        tw_trial_accept(trial);
    return result;
}

static tw_refinement try_refining(const tw_dense_system *s, tw_view lu, const int32_t *pivots,
                                  bool estimate) {
    tw_refinement result = {.outcome = TW_REFINEMENT_NOT_TRIED};
    if (s->precision != TW_DOUBLE || s->n < LEAST_ORDER || !s->count ||
        s->count > s->n / ORDER_A_SIDE)
        return result;
    refinement r = {
        .factors = {tw_dense_kernels_for(TW_SINGLE, s->layout), TW_SINGLE, s->n, lu, pivots},
        .estimate = estimate};
    tw_room room = {0};
    (void)lay_out(&room, s, r);
    room = (tw_room){r.factors.kernels ? tw_allocate(room.used, 1) : NULL, 0};
    if (room.start) {
        r = lay_out(&room, s, r);
        /* Overflow is expected here, and is no reason to trap or to leave a flag. */
        fenv_t environment;
        (void)feholdexcept(&environment);
        result = refine(&r);
        (void)fesetenv(&environment);
    }
    tw_free(room.start);
    return result;
}

tw_refinement tw_refine(const tw_dense_system *system, float *factors, int32_t *pivots) {
    return try_refining(system, tw_view_of(factors, system->n, false), pivots, false);
}

tw_refinement tw_refine_in_own_room(const tw_dense_system *system, bool estimate) {
    return try_refining(system, tw_view_of(NULL, tw_padded_rows(system->n), false), NULL, estimate);
}
