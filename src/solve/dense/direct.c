#include "solve/dense/direct.h"

#include "base/memory.h"
#include "solve/dense/trial.h"

#include <math.h>

enum { PROBES = 2, STACK_BYTES = 16 << 10 };

typedef struct direct_solve {
    tw_trial trial;
    tw_factoring factoring;
    void *scratch;
} direct_solve;

static direct_solve lay_out(tw_room *room, const tw_dense_system *s, bool check_all) {
    const size_t bytes = tw_precision_bytes(s->precision);
    direct_solve d = {
        tw_trial_in(room, s, PROBES, check_all), {s->n, s->n, .lda = tw_padded_rows(s->n)}, NULL};
    d.factoring.a = tw_room_take(room, d.factoring.lda * s->n, bytes);
    d.factoring.pivots = tw_room_take(room, s->n, sizeof(int32_t));
    d.scratch = tw_room_take(room, s->n * TW_CONDITION_VECTORS, bytes);
    return d;
}

static tw_direct_outcome solve(direct_solve *d, bool full_report, tw_dense_solve_report *report) {
    tw_trial *trial = &d->trial;
    const tw_dense_system *s = trial->system;
    const tw_factoring *f = &d->factoring;
    if (!tw_trial_load(trial, f->a, f->lda, false))
        return TW_DIRECT_NOT_FINITE;
    trial->kernels->factor(f);
    const tw_factors factors = {trial->kernels, s->precision, s->n, {f->a, 1, f->lda}, f->pivots};
    report->zero_pivot = tw_factors_zero_pivot(&factors);
    if (report->zero_pivot)
        return TW_DIRECT_ZERO_PIVOT;
    tw_factors_solve(&factors, false, trial->columns, (tw_view){trial->x, 1, s->n});
    report->backward_error = tw_trial_check(trial);
    if (isnan(report->backward_error))
        return TW_DIRECT_NOT_FINITE;
    /* Stable factors leave a few epsilons, which grow more slowly than n. */
    if (report->backward_error > (8 + (double)s->n / 2) * tw_epsilon(s->precision))
        return TW_DIRECT_UNSTABLE;
    if (full_report || !tw_trial_is_clearly_regular(trial)) {
        report->reciprocal_condition =
            tw_factors_reciprocal_condition(&factors, trial->norm, d->scratch);
        if (report->reciprocal_condition < tw_epsilon(s->precision))
            return TW_DIRECT_ILL_CONDITIONED;
    }
    tw_trial_accept(trial);
    return TW_DIRECT_SOLVED;
}

tw_direct_outcome tw_solve_as_given(const tw_dense_system *system, bool full_report,
                                    tw_dense_solve_report *report) {
    _Alignas(TW_ALIGNMENT) char local[STACK_BYTES];
    tw_room room = {0};
    (void)lay_out(&room, system, full_report);
    room = (tw_room){room.used <= STACK_BYTES ? local : tw_allocate(room.used, 1), 0};
    if (!room.start)
        return TW_DIRECT_NO_MEMORY;
    direct_solve d = lay_out(&room, system, full_report);
    const tw_direct_outcome outcome = solve(&d, full_report, report);
    if (room.start != local)
        tw_free(room.start);
    return outcome;
}
