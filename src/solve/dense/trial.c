#include "solve/dense/trial.h"

#include "base/arithmetic.h"
#include "base/random.h"
#include "base/real.h"
#include "dense/arguments.h"

#include <math.h>

void *tw_room_take(tw_room *room, int64_t count, size_t element_bytes) {
    void *part = room->start ? room->start + room->used : NULL;
    room->used += tw_round_up(count * (int64_t)element_bytes, TW_ALIGNMENT);
    return part;
}

tw_trial tw_trial_in(tw_room *room, const tw_dense_system *system, int probes, bool check_all) {
    const size_t bytes = tw_precision_bytes(system->precision);
    tw_trial t = {system, tw_dense_kernels_for(system->precision, system->layout),
                  system->count + probes, .checked = check_all ? 0 : system->count};
    t.x = tw_room_take(room, system->n * t.columns, bytes);
    t.residual = tw_room_take(room, system->n * (t.columns - t.checked), bytes);
    t.a_sums = tw_room_take(room, system->n, sizeof(double));
    t.b_sums = tw_room_take(room, t.columns, sizeof(double));
    t.x_sums = tw_room_take(room, t.columns, sizeof(double));
    t.residual_sums = tw_room_take(room, t.columns - t.checked, sizeof(double));
    return t;
}

static tw_view view_of(const tw_trial *t, const void *data, int64_t ld) {
    return tw_view_of(data, ld, t->system->layout == TW_ROW_MAJOR);
}

static void sum_columns(const tw_trial *t, const void *vectors, int64_t count, double *sums) {
    const int64_t n = t->system->n;
    t->kernels->survey(&(tw_survey){n, count, tw_view_of(vectors, n, false), .sums = sums});
}

/* Uniform in (-s, s), where s squared is A's norm, so that neither they nor x leave the range. */
static void write_probes(const tw_trial *t, void *to) {
    const tw_dense_system *s = t->system;
    const double scale = sqrt(t->norm);
    uint64_t state = (uint64_t)s->n;
    for (int64_t at = 0; at < s->n * (t->columns - s->count); at++)
        tw_store_real(to, s->precision, at, scale * (2 * tw_random_unit(&state) - 1));
}

bool tw_trial_load(tw_trial *t, void *copy, int64_t ld, bool narrow) {
    const tw_dense_system *s = t->system;
    t->kernels->survey(
        &(tw_survey){s->n, s->n, view_of(t, s->a, s->lda), copy, ld, narrow, t->a_sums});
    t->norm = tw_largest_sum(t->a_sums, s->n);
    if (s->count)
        t->kernels->survey(
            &(tw_survey){s->n, s->count, view_of(t, s->b, s->ldb), t->x, s->n, false, t->b_sums});
    void *probes = tw_advance(t->x, s->precision, s->n * s->count);
    write_probes(t, probes);
    sum_columns(t, probes, t->columns - s->count, t->b_sums + s->count);
    return isfinite(t->norm) && isfinite(tw_largest_sum(t->b_sums, s->count));
}

/* Summing in slices keeps the rounding of the residual below that of a solve. Rows that are
 * contiguous are summed in many parts anyway. */
static void subtract_products(const tw_trial *t, const void *x, int64_t count) {
    const tw_dense_system *s = t->system;
    const int64_t depth = s->layout == TW_ROW_MAJOR ? s->n : 384;
    for (int64_t first = 0; first < s->n; first += depth) {
        tw_view a = view_of(t, s->a, s->lda);
        a.data = tw_advance(s->a, s->precision, first * a.across);
        const tw_view slice = tw_view_of(tw_advance(x, s->precision, first), s->n, false);
        t->kernels->multiply(&(tw_product){s->n, count, tw_min(depth, s->n - first), a, slice,
                                           t->residual, s->n, -1, 1});
    }
}

double tw_trial_check(tw_trial *t) {
    const tw_dense_system *s = t->system;
    const int64_t n = s->n, own = s->count - t->checked, count = t->columns - t->checked;
    if (own)
        t->kernels->copy(n, own, view_of(t, s->b, s->ldb), t->residual, n);
    write_probes(t, tw_advance(t->residual, s->precision, n * own));
    subtract_products(t, tw_advance(t->x, s->precision, n * t->checked), count);
    sum_columns(t, t->x, t->columns, t->x_sums);
    sum_columns(t, t->residual, count, t->residual_sums);
    if (!isfinite(tw_largest_sum(t->x_sums, t->columns)) ||
        !isfinite(tw_largest_sum(t->residual_sums, count)))
        return NAN;
    double worst = 0;
    for (int64_t j = t->checked; j < t->columns; j++) {
        const double residual = t->residual_sums[j - t->checked];
        if (residual > 0)
            worst = fmax(worst, residual / (t->norm * t->x_sums[j] + t->b_sums[j]));
    }
    return worst;
}

/* For a probe b uniform in (-1, 1), ||A^-1 b|| < d ||A^-1|| has a chance of about d at most. */
bool tw_trial_is_clearly_regular(const tw_trial *t) {
    const int64_t probes = t->columns - t->system->count;
    const double condition = tw_largest_sum(t->x_sums + t->system->count, probes) * sqrt(t->norm);
    return condition * tw_epsilon(t->system->precision) < (probes > 1 ? 5e-4 : 5e-7);
}

void tw_trial_accept(const tw_trial *t) {
    const tw_dense_system *s = t->system;
    if (!s->count)
        return;
    if (s->layout == TW_ROW_MAJOR)
        t->kernels->copy(s->count, s->n, tw_view_of(t->x, s->n, true), s->x, s->ldx);
    else
        t->kernels->copy(s->n, s->count, tw_view_of(t->x, s->n, false), s->x, s->ldx);
}
