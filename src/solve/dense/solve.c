/* tw_dense_solve and its batch form: the order of tries, and the words for their failures. */
#include "base/clock.h"
#include "base/threads.h"
#include "dense/arguments.h"
#include "dense/batch.h"
#include "solve/dense/direct.h"
#include "solve/dense/refine.h"
#include "solve/dense/trial.h"

#include <math.h>
#include <stdio.h>

static bool is_finite(const tw_dense_system *s, const char *name, const void *matrix, int64_t ld,
                      int64_t cols) {
    for (int64_t j = 0; j < cols; j++) {
        for (int64_t i = 0; i < s->n; i++) {
            const double value = tw_dense_element(s, matrix, ld, i, j);
            if (!isfinite(value))
                return tw_refuse("%s holds %s in row %lld, column %lld, counting from 1", name,
                                 isnan(value) ? "NaN" : "Inf", (long long)i + 1, (long long)j + 1);
        }
    }
    return true;
}

static tw_status explain(const tw_dense_system *s, tw_direct_outcome outcome,
                         const tw_dense_solve_report *report) {
    switch (outcome) {
    case TW_DIRECT_SOLVED:
        return TW_OK;
    case TW_DIRECT_NO_MEMORY:
        return tw_fail_memory("a copy of the matrix to factor");
    case TW_DIRECT_ZERO_PIVOT:
        return tw_fail_zero_pivot(report->zero_pivot);
    case TW_DIRECT_NOT_FINITE:
        return tw_fail(TW_BAD_INPUT, "the solution overflows %s precision",
                       s->precision == TW_SINGLE ? "single" : "double");
    case TW_DIRECT_ILL_CONDITIONED:
        return tw_fail(
            TW_SINGULAR,
            "the matrix is singular to working precision: its reciprocal condition is about %.1e, "
            "and epsilon is %.1e. If its rows or columns differ widely in size, scale them",
            report->reciprocal_condition, tw_epsilon(s->precision));
    default:
        return tw_fail(TW_NOT_CONVERGED, "the factors grew too much: the backward error is %.1e",
                       report->backward_error);
    }
}

static tw_status solve_directly(const tw_dense_system *s, bool full_report,
                                tw_dense_solve_report *report) {
    const tw_direct_outcome outcome = tw_solve_as_given(s, full_report, report);
    if (outcome != TW_DIRECT_NOT_FINITE && outcome != TW_DIRECT_UNSTABLE)
        return explain(s, outcome, report);
    TW_REQUIRE(is_finite(s, "A", s->a, s->lda, s->n) && is_finite(s, "B", s->b, s->ldb, s->count));
    return explain(s, tw_solve_rescaled(s, full_report, report), report);
}

static tw_status solve(const tw_dense_system *s, bool full_report, tw_dense_solve_report *report) {
    static const char *const fallbacks[] = {[TW_REFINEMENT_OVERFLOW] = "overflow",
                                            [TW_REFINEMENT_ZERO_PIVOT] = "zero pivot",
                                            [TW_REFINEMENT_STALLED] = "stalled",
                                            [TW_REFINEMENT_ILL_CONDITIONED] = "ill-conditioned"};
    *report = (tw_dense_solve_report){.factored_in = s->precision, .reciprocal_condition = !s->n};
    if (!s->n)
        return TW_OK;
    const tw_refinement refined = tw_refine_in_own_room(s, full_report);
    report->refinements = refined.steps, report->fallback = fallbacks[refined.outcome];
    if (refined.outcome != TW_REFINED)
        return solve_directly(s, full_report, report);
    report->factored_in = TW_SINGLE;
    report->reciprocal_condition = refined.reciprocal_condition;
    report->backward_error = refined.backward_error;
    return TW_OK;
}

static bool is_system(const tw_dense_system *s) {
    /* Far beyond any memory, and small enough that no count of bytes overflows. */
    enum { MOST = 1 << 28 };
    const bool by_rows = s->layout == TW_ROW_MAJOR;
    return tw_dense_kernels_for(s->precision, s->layout) && tw_is_size("n", s->n) &&
           tw_is_size("count", s->count) && tw_is_matrix("a", by_rows, s->n, s->n, s->a, s->lda) &&
           tw_is_matrix("b", by_rows, s->n, s->count, s->b, s->ldb) &&
           tw_is_matrix("x", by_rows, s->n, s->count, s->x, s->ldx) &&
           ((double)s->n * ((double)s->n + (double)s->count) <= (double)MOST * MOST ||
            tw_refuse("the system is larger than any memory"));
}

tw_status tw_dense_solve(tw_precision precision, tw_layout layout, int64_t n, int64_t count,
                         const void *a, int64_t lda, const void *b, int64_t ldb, void *x,
                         int64_t ldx, tw_dense_solve_report *report) {
    const tw_dense_system s = {precision, layout, n, count, a, b, x, lda, ldb, ldx};
    TW_REQUIRE(is_system(&s));
    if (!report)
        return solve(&s, false, &(tw_dense_solve_report){0});
    const double start = tw_seconds();
    const tw_status status = solve(&s, true, report);
    report->seconds = tw_seconds() - start;
    return status;
}

typedef struct system_batch {
    tw_dense_system first;
    int64_t stride_a, stride_b, stride_x;
    tw_status *statuses;
    tw_spin_lock lock; /* over the rest, which tell of the first failure */
    int64_t failed;
    tw_status status;
    char message[256];
} system_batch;

static void solve_range(void *context, int64_t begin, int64_t end) {
    system_batch *batch = context;
    for (int64_t item = begin; item < end; item++) {
        tw_dense_system s = batch->first;
        s.a = tw_advance(s.a, s.precision, item * batch->stride_a);
        s.b = tw_advance(s.b, s.precision, item * batch->stride_b);
        s.x = tw_advance(s.x, s.precision, item * batch->stride_x);
        const tw_status status = solve(&s, false, &(tw_dense_solve_report){0});
        if (batch->statuses)
            batch->statuses[item] = status;
        if (status == TW_OK)
            continue;
        tw_spin_acquire(&batch->lock);
        if (item < batch->failed) {
            batch->failed = item, batch->status = status;
            (void)snprintf(batch->message, sizeof batch->message, "%s", tw_last_error());
        }
        tw_spin_release(&batch->lock);
    }
}

tw_status tw_dense_solve_batch(tw_precision precision, tw_layout layout, int64_t n, int64_t count,
                               const void *a, int64_t lda, int64_t stride_a, const void *b,
                               int64_t ldb, int64_t stride_b, void *x, int64_t ldx,
                               int64_t stride_x, int64_t batch, tw_status *statuses) {
    system_batch work = {{precision, layout, n, count, a, b, x, lda, ldb, ldx},
                         stride_a,
                         stride_b,
                         stride_x,
                         statuses,
                         .failed = batch};
    TW_REQUIRE(tw_is_size("batch", batch));
    if (!batch)
        return TW_OK;
    TW_REQUIRE(is_system(&work.first) &&
               (!n || !count || tw_is_output_stride("stride_x", stride_x, batch)));
    /* A small solve is as slow as a product with some 3000 more operations for each row. */
    tw_run_batch(batch, ((double)n * (n + 2.0 * count) + 3000) * n, solve_range, &work);
    if (work.failed == batch)
        return TW_OK;
    return tw_fail(work.status, "system %lld of %lld: %s", (long long)work.failed + 1,
                   (long long)batch, work.message);
}
