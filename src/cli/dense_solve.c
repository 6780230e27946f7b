#include "cli/dense_solve.h"

#include "base/memory.h"
#include "report/text.h"

#include <math.h>

static tw_status call_library(const cli_system *s, tw_dense_solve_report *report) {
    int64_t stride = cli_dense_stride(&s->b);
    return tw_dense_solve(s->b.precision, TW_COLUMN_MAJOR, s->b.rows, s->b.cols, s->a.arrays.values,
                          stride, s->b.values, stride, s->x.values, stride, report);
}

static tw_status check_tolerance(tw_precision precision, double residual, double tolerance) {
    if (isnan(tolerance) || residual <= tolerance)
        return TW_OK;
    return tw_fail(TW_NOT_CONVERGED,
                   "rounding leaves a residual of %.2e, above the tolerance of %g; %s", residual,
                   tolerance,
                   precision == TW_SINGLE ? "use --precision double" : "raise or leave out --tol");
}

static tw_solve_report summarise(const tw_dense_solve_report *report, double residual,
                                 tw_status status) {
    const char *failure = status == TW_SINGULAR ? "singular" : "inaccurate";
    tw_attempt attempt = {.method = TW_METHOD_DIRECT,
                          .preconditioner = TW_PRECONDITIONER_NONE,
                          .iterations = report->refinements,
                          .residual = residual,
                          .seconds = report->seconds,
                          .outcome = status == TW_OK ? "converged" : failure};
    return (tw_solve_report){.method = attempt.method,
                             .preconditioner = attempt.preconditioner,
                             .iterations = attempt.iterations,
                             .residual = residual,
                             .seconds = attempt.seconds,
                             .attempt_count = 1,
                             .attempts = {attempt}};
}

tw_status cli_dense_solve(const cli_system *system, double tolerance, tw_dense_solve_report *report,
                          tw_solve_report *summary) {
    double residual = NAN;
    tw_status status = call_library(system, report);
    if (status == TW_OK)
        status = cli_system_residual(system, 0, system->b.cols, &residual);
    if (status == TW_OK)
        status = check_tolerance(system->b.precision, residual, tolerance);
    *summary = summarise(report, residual, status);
    return status;
}

static tw_status solve_again(const void *system) { return call_library(system, NULL); }

tw_status cli_dense_solve_speed(const cli_system *system, const tw_dense_solve_report *report,
                                cli_speed *speed) {
    const cli_dense *b = &system->b;
    double n = (double)b->rows;
    *speed = (cli_speed){.label = "Speed",
                         .seconds = report->seconds,
                         .operations = 2 * n * n * (n / 3 + (double)b->cols),
                         .bytes = system->a.info.bytes +
                                  2 * b->rows * b->cols * (int64_t)tw_precision_bytes(b->precision),
                         .precision = report->factored_in};
    return cli_speed_measure(solve_again, system, speed);
}

void cli_dense_solve_record(const tw_dense_solve_report *report, const tw_solve_report *summary,
                            json_t *result) {
    tw_json_set_number(result, "backward_error",
                       isnan(summary->residual) ? NAN : report->backward_error);
    tw_json_set_number(result, "reciprocal_condition", report->reciprocal_condition);
    tw_json_set_text(result, "factored_in", cli_precision_name(report->factored_in));
    tw_json_set_text(result, "fallback", report->fallback);
    json_object_set_new(result, "zero_pivot",
                        report->zero_pivot ? json_integer(report->zero_pivot) : json_null());
}

static void add_method(const cli_system *system, const tw_dense_solve_report *report,
                       tw_table *table) {
    if (report->factored_in == system->b.precision)
        tw_table_rowf(table, "Method", "direct (dense LU in %s precision)",
                      cli_precision_name(report->factored_in));
    else
        tw_table_rowf(table, "Method", "direct (dense LU in single precision, refined in %s)",
                      tw_text_counted(report->refinements, "step", "steps").text);
    if (report->fallback)
        tw_table_rowf(table, "", "after single precision was given up: %s", report->fallback);
}

void cli_dense_solve_add_rows(const cli_system *system, const tw_dense_solve_report *report,
                              const tw_solve_report *summary, tw_table *table) {
    if (system->b.cols > 1)
        tw_table_rowf(table, "Columns", "%s; the errors are those of the worst",
                      tw_text_count(system->b.cols).text);
    add_method(system, report, table);
    if (report->zero_pivot)
        tw_table_rowf(table, "Condition", "infinite: pivot %s is zero",
                      tw_text_count(report->zero_pivot).text);
    else
        tw_table_rowf(table, "Condition", "about %.1e, in the 1-norm",
                      1 / report->reciprocal_condition);
    if (!isnan(summary->residual))
        tw_table_rowf(table, "Error", "%.2e backward, as ||b-Ax||/(||A|| ||x|| + ||b||)",
                      report->backward_error);
}
