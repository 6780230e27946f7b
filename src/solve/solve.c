/* The public entry: checks the request, runs the strategy's steps, and words the result. */
#include "tilewright/solve.h"

#include "base/arithmetic.h"
#include "base/clock.h"
#include "base/memory.h"
#include "solve/attempt.h"
#include "solve/strategy.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { DEFAULT_RESTART = 30, NOTE_BYTES = 400 };

typedef struct solver {
    tw_solve_options options;
    tw_system system;
    tw_solve_report *report;
    tw_outcome outcome;      /* of the latest attempt that ran */
    const tw_attempt *last;  /* that attempt */
    tw_status set_up_status; /* of the latest attempt that could not run */
    char set_up_error[NOTE_BYTES];
} solver;

const char *tw_method_name(tw_method method) {
    static const char *const names[] = {"auto", "cg", "minres", "bicgstab", "gmres", "direct"};
    return (unsigned)method < TW_METHOD_COUNT ? names[method] : "unknown";
}

const char *tw_preconditioner_name(tw_preconditioner preconditioner) {
    static const char *const names[] = {"auto", "none", "jacobi", "ic", "ilu", "user"};
    return (unsigned)preconditioner < TW_PRECONDITIONER_COUNT ? names[preconditioner] : "unknown";
}

static tw_status check_options(const tw_solve_options *options) {
    if ((unsigned)options->method >= TW_METHOD_COUNT)
        return tw_fail(TW_BAD_INPUT, "there is no method number %d", (int)options->method);
    if ((unsigned)options->preconditioner >= TW_PRECONDITIONER_COUNT)
        return tw_fail(TW_BAD_INPUT, "there is no preconditioner number %d",
                       (int)options->preconditioner);
    if (!(options->tolerance >= 0 && isfinite(options->tolerance)))
        return tw_fail(TW_BAD_INPUT, "the tolerance must be a positive number");
    if (options->max_iterations < 0)
        return tw_fail(TW_BAD_INPUT, "the iteration limit must not be negative");
    if (options->restart < 0 || options->restart > TW_MAX_RESTART)
        return tw_fail(TW_BAD_INPUT, "the restart length is %d, but must lie between 1 and %d",
                       options->restart, TW_MAX_RESTART);
    if (options->preconditioner == TW_PRECONDITIONER_USER && !options->precondition)
        return tw_fail(TW_BAD_INPUT, "the user preconditioner needs a `precondition` callback");
    return TW_OK;
}

static tw_status check_system(const tw_operator *a, const void *b, const void *x) {
    if (a->rows != a->cols)
        return tw_fail(TW_BAD_INPUT,
                       "the matrix is %" PRId64 " x %" PRId64 ", but solving needs a square one",
                       a->rows, a->cols);
    if (a->rows > 0 && (!b || !x))
        return tw_fail(TW_BAD_INPUT, "%s is null", b ? "x" : "b");
    uintptr_t bytes = a->rows * tw_precision_bytes(a->precision);
    if ((uintptr_t)b - (uintptr_t)x < bytes || (uintptr_t)x - (uintptr_t)b < bytes)
        return tw_fail(TW_BAD_INPUT, "b and x overlap");
    return TW_OK;
}

static void fill_in_defaults(const tw_operator *a, tw_solve_options *options) {
    if (options->tolerance == 0)
        options->tolerance = a->precision == TW_SINGLE ? 1e-5 : 1e-8;
    options->restart =
        (int)tw_clamp(a->rows, 1, options->restart ? options->restart : DEFAULT_RESTART);
    if (options->precondition && options->preconditioner == TW_PRECONDITIONER_AUTO)
        options->preconditioner = TW_PRECONDITIONER_USER;
}

static tw_status run_step(solver *s, tw_strategy *strategy, tw_outcome *outcome) {
    const tw_step *step = &strategy->step;
    tw_solve_report *report = s->report;
    tw_attempt *attempt = &report->attempts[report->attempt_count++];
    double before = s->system.residual;
    *attempt = (tw_attempt){
        .method = step->method, .preconditioner = step->preconditioner, .residual = before};
    int64_t limit = s->options.max_iterations ? s->options.max_iterations - report->iterations
                                              : 10000 + 10 * s->system.space.a->rows;
    tw_monitor monitor = {.options = &s->options,
                          .attempt = attempt,
                          .started = tw_seconds(),
                          .b_norm = s->system.b_norm,
                          .target = s->options.tolerance,
                          .limit = limit,
                          .drought = step->drought,
                          .budget = step->budget,
                          .revise_budget =
                              step->revision_cost > 0 ? tw_strategy_revise_budget : NULL,
                          .revision_context = strategy,
                          .revision_cost = step->revision_cost};
    tw_status status = tw_attempt_run(&s->system, &monitor);
    *outcome = monitor.outcome;
    attempt->outcome = tw_outcome_name(monitor.outcome);
    attempt->residual = s->system.residual;
    attempt->seconds = tw_seconds() - monitor.started;
    report->iterations += attempt->iterations;
    if (attempt->residual < before || report->attempt_count == 1) {
        report->method = step->method;
        report->preconditioner = step->preconditioner;
    }
    if (status == TW_OK) {
        s->outcome = monitor.outcome;
        s->last = attempt;
    } else {
        s->set_up_status = status;
        (void)snprintf(s->set_up_error, sizeof s->set_up_error, "%s", tw_last_error());
    }
    return status;
}

/* A stronger method gains little on a residual that rounding alone explains. */
static bool is_out_of_reach(const solver *s) {
    return s->outcome == TW_OUTCOME_AT_ROUNDING_LEVEL &&
           s->system.residual > 10 * s->options.tolerance &&
           s->system.residual < sqrt(tw_space_epsilon(&s->system.space));
}

static tw_status run_steps(solver *s) {
    tw_strategy strategy;
    tw_status status = tw_strategy_start(&s->system, &s->options, &strategy);
    while (status == TW_OK && strategy.step.method != TW_METHOD_AUTO &&
           s->report->attempt_count < TW_MAX_ATTEMPTS) {
        tw_outcome outcome;
        if (run_step(s, &strategy, &outcome) == TW_NO_MEMORY)
            return TW_NO_MEMORY;
        if (outcome == TW_OUTCOME_CONVERGED || is_out_of_reach(s))
            break;
        status = tw_strategy_advance(&strategy, outcome);
    }
    return status;
}

static const char *describe_end(const solver *s) {
    switch (s->outcome) {
    case TW_OUTCOME_OUT_OF_ITERATIONS:
        return "reached the iteration limit";
    case TW_OUTCOME_INDEFINITE:
        return "found that the matrix or the preconditioner is not definite";
    case TW_OUTCOME_AT_ROUNDING_LEVEL:
        return "reached the level of rounding errors, which is above the tolerance for this system";
    case TW_OUTCOME_TOO_SLOW:
        return "was too slow";
    default:
        return tw_outcome_name(s->outcome);
    }
}

static tw_status explain_failure(const solver *s) {
    const tw_attempt *last = s->last;
    double residual = s->system.residual;
    if (s->system.out_of_memory)
        return tw_fail_memory("checking the solution");
    if (!last)
        return tw_fail(s->set_up_status, "%s", s->set_up_error);
    if (s->outcome == TW_OUTCOME_CANCELLED)
        return tw_fail(TW_CANCELLED, "a callback cancelled the solve");
    if (s->outcome == TW_OUTCOME_SINGULAR)
        return tw_fail(TW_SINGULAR,
                       "the matrix is singular to working precision, and no x was found for this "
                       "right-hand side: the best residual is %.2g",
                       residual);
    bool misfit = (last->method == TW_METHOD_CG || last->method == TW_METHOD_MINRES) &&
                  tw_operator_need_symmetry(s->system.space.a) == TW_OK &&
                  !s->system.space.a->is_symmetric;
    bool plain = last->preconditioner == TW_PRECONDITIONER_NONE;
    return tw_fail(TW_NOT_CONVERGED,
                   "not converged: the residual is %.2g after %" PRId64
                   " iterations, and the tolerance is %.2g; %s%s%s %s%s%s%s",
                   residual, s->report->iterations, s->options.tolerance,
                   tw_method_name(last->method), plain ? "" : " with ",
                   plain ? "" : tw_preconditioner_name(last->preconditioner), describe_end(s),
                   misfit ? "; this method needs a symmetric matrix, and this one is not" : "",
                   *s->set_up_error ? "; " : "", s->set_up_error);
}

static tw_status solve(solver *s, tw_operator *a, const void *b, void *x) {
    tw_status status = check_options(&s->options);
    if (status == TW_OK)
        status = check_system(a, b, x);
    if (status != TW_OK)
        return status;
    fill_in_defaults(a, &s->options);
    status = tw_system_create(a, b, x, &s->options, &s->system);
    if (status == TW_OK && s->system.residual > s->options.tolerance)
        status = run_steps(s);
    if (status == TW_OK && s->system.residual > s->options.tolerance)
        status = explain_failure(s);
    s->report->residual = s->system.residual;
    tw_system_free(&s->system);
    return status;
}

/* The matrix comes from whichever of `matrix` and `arrays` is not null. */
static tw_status solve_either(const tw_sparse *matrix, const tw_sparse_arrays *arrays,
                              const void *b, void *x, const tw_solve_options *options,
                              tw_solve_report *report) {
    double started = tw_seconds();
    tw_solve_report unwanted;
    solver s = {.options = options ? *options : (tw_solve_options){0},
                .report = report ? report : &unwanted};
    *s.report =
        (tw_solve_report){.method = s.options.method, .preconditioner = s.options.preconditioner};
    if (!matrix && !arrays)
        return tw_fail(TW_BAD_INPUT, "the matrix is null");
    tw_operator a = matrix ? tw_operator_from_matrix(matrix) : (tw_operator){0};
    tw_status status = matrix ? TW_OK : tw_operator_from_arrays(arrays, &a);
    if (status == TW_OK)
        status = solve(&s, &a, b, x);
    tw_operator_free(&a);
    s.report->seconds = tw_seconds() - started;
    return status;
}

tw_status tw_sparse_solve(const tw_sparse *a, const void *b, void *x,
                          const tw_solve_options *options, tw_solve_report *report) {
    return solve_either(a, NULL, b, x, options, report);
}

tw_status tw_sparse_solve_arrays(const tw_sparse_arrays *a, const void *b, void *x,
                                 const tw_solve_options *options, tw_solve_report *report) {
    return solve_either(NULL, a, b, x, options, report);
}
