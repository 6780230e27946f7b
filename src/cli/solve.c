/* tilewright solve */
#include "tilewright/solve.h"
#include "base/memory.h"
#include "cli/dense_solve.h"
#include "report/progress.h"
#include "report/text.h"

#include <math.h>

static struct {
    const char *output;
    double tolerance;
    int method, preconditioner;
    int64_t max_iterations;
    bool demo;
    cli_matrix_settings matrix;
} settings;

typedef struct outcome {
    int64_t columns; /* that have been tried */
    int64_t iterations;
    double seconds;
    tw_solve_report worst; /* of the column that failed, or else that has the largest residual */
    int64_t worst_column;
    double distance_from_ones; /* NaN if B was given */
    tw_dense_solve_report dense;
    cli_speed speed;
} outcome;

static const char *method_name(int value) {
    return value < TW_METHOD_COUNT ? tw_method_name(value) : NULL;
}

/* The user's own preconditioner is a callback, which a command line cannot give. */
static const char *preconditioner_name(int value) {
    return value < TW_PRECONDITIONER_USER ? tw_preconditioner_name(value) : NULL;
}

static tw_text describe_method(tw_method method, tw_preconditioner preconditioner) {
    if (method == TW_METHOD_DIRECT)
        return tw_text_of("direct (sparse LU)");
    if (preconditioner == TW_PRECONDITIONER_NONE || preconditioner == TW_PRECONDITIONER_AUTO)
        return tw_text_of("%s", tw_method_name(method));
    return tw_text_of("%s with %s", tw_method_name(method), tw_preconditioner_name(preconditioner));
}

static tw_text describe_iterations(int64_t iterations) {
    return tw_text_counted(iterations, "iteration", "iterations");
}

static bool show_progress(void *column_label, const tw_attempt *attempt) {
    const char *label = column_label;
    /* A factorisation makes no calls while it runs, so its start must not be skipped. */
    if (attempt->method == TW_METHOD_DIRECT)
        tw_progress_show("Solving%s: direct (sparse LU)", label);
    else if (tw_progress_due())
        tw_progress_show("Solving%s: %s, %s, residual %.1e", label,
                         describe_method(attempt->method, attempt->preconditioner).text,
                         describe_iterations(attempt->iterations).text, attempt->residual);
    return true;
}

static tw_status judge_rounded_answer(const cli_system *s, int64_t col, tw_solve_report *report) {
    tw_status status = cli_system_residual(s, col, 1, &report->residual);
    if (status != TW_OK || report->residual <= settings.tolerance)
        return status;
    return tw_fail(TW_NOT_CONVERGED,
                   "rounding the system to single precision leaves a residual of %.2e, above the "
                   "tolerance of %g; use --precision double",
                   report->residual, settings.tolerance);
}

static tw_status solve_column(const cli_system *s, int64_t col, tw_solve_report *report) {
    tw_text label = {""};
    if (s->b.cols > 1)
        label = tw_text_of(" column %s of %s", tw_text_count(col + 1).text,
                           tw_text_count(s->b.cols).text);
    tw_solve_options options = {.method = settings.method,
                                .preconditioner = settings.preconditioner,
                                .tolerance = settings.tolerance,
                                .max_iterations = settings.max_iterations,
                                .progress = show_progress,
                                .context = label.text};
    tw_status status = tw_sparse_solve(s->a.tiled, cli_dense_column(&s->b, col),
                                       cli_dense_column(&s->x, col), &options, report);
    if (status == TW_OK && s->b.precision == TW_SINGLE)
        status = judge_rounded_answer(s, col, report);
    if (status != TW_OK && s->b.cols > 1)
        tw_set_error("column %s: %s", tw_text_count(col + 1).text, tw_last_error());
    return status;
}

static tw_status solve_columns(const cli_system *s, outcome *o) {
    tw_status status = TW_OK;
    tw_progress_show("Solving");
    for (; status == TW_OK && o->columns < s->b.cols; o->columns++) {
        tw_solve_report report = {0};
        status = solve_column(s, o->columns, &report);
        o->iterations += report.iterations;
        o->seconds += report.seconds;
        if (status != TW_OK || o->columns == 0 || report.residual > o->worst.residual) {
            o->worst = report;
            o->worst_column = o->columns;
        }
    }
    return status;
}

static tw_status solve_dense(const cli_system *s, outcome *o) {
    tw_progress_show("Solving: dense LU");
    tw_status status = cli_dense_solve(s, settings.tolerance, &o->dense, &o->worst);
    o->iterations = o->worst.iterations;
    o->seconds = o->worst.seconds;
    return status;
}

static double distance_from_ones(const cli_dense *x) {
    double distance = 0;
    for (int64_t row = 0; row < x->rows; row++)
        distance = fmax(distance, fabs(cli_dense_get(x, row) - 1));
    return distance;
}

/* On the first column, with b's place taking the product, as b is no longer needed. */
static tw_status measure_product(const cli_system *s, cli_speed *speed) {
    cli_dense x = s->x, y = s->b;
    x.cols = y.cols = 1;
    return cli_speed_of_product(&s->a, &x, &y, INFINITY, speed);
}

static void record(const cli_system *s, const outcome *o, bool solved, json_t *result) {
    cli_matrix_record(&s->a, result);
    tw_json_set_count(result, "right_hand_sides", s->b.cols);
    tw_json_set_text(result, "method", tw_method_name(o->worst.method));
    tw_json_set_text(result, "preconditioner", tw_preconditioner_name(o->worst.preconditioner));
    tw_json_set_count(result, "iterations", o->iterations);
    tw_json_set_number(result, "residual", o->worst.residual);
    tw_json_set_number(result, "tolerance", settings.tolerance);
    tw_json_set_number(result, "distance_from_ones", o->distance_from_ones);
    tw_json_set_number(result, "seconds", o->seconds);
    json_t *attempts = tw_json_add_array(result, "attempts");
    for (int i = 0; i < o->worst.attempt_count; i++) {
        const tw_attempt *attempt = &o->worst.attempts[i];
        json_t *item = tw_json_append_object(attempts);
        tw_json_set_text(item, "method", tw_method_name(attempt->method));
        tw_json_set_text(item, "preconditioner", tw_preconditioner_name(attempt->preconditioner));
        tw_json_set_count(item, "iterations", attempt->iterations);
        tw_json_set_number(item, "residual", attempt->residual);
        tw_json_set_number(item, "seconds", attempt->seconds);
        tw_json_set_text(item, "outcome", attempt->outcome);
    }
    if (s->a.is_dense)
        cli_dense_solve_record(&o->dense, &o->worst, result);
    if (solved)
        cli_speed_record(&o->speed, result);
    tw_json_set_text(result, "output", solved ? settings.output : NULL);
}

static void add_attempts(const tw_solve_report *report, bool solved, tw_table *table) {
    for (int i = 0; i < report->attempt_count; i++) {
        const tw_attempt *attempt = &report->attempts[i];
        tw_text what = describe_method(attempt->method, attempt->preconditioner);
        if (attempt->method != TW_METHOD_DIRECT)
            what = tw_text_of("%s, %s", what.text, describe_iterations(attempt->iterations).text);
        if (solved && i == report->attempt_count - 1)
            tw_table_row(table, "Method", what.text);
        else
            tw_table_rowf(table, i ? "" : "Tried", "%s: %s (residual %.1e)", what.text,
                          attempt->outcome, attempt->residual);
    }
    if (solved && report->attempt_count == 0)
        tw_table_row(table, "Method", "none was needed");
}

static void add_sparse_rows(const cli_system *s, const outcome *o, bool solved, tw_table *table) {
    if (s->b.cols > 1)
        tw_table_rowf(table, "Columns",
                      "%s, with %s in all; column %s %s:", tw_text_count(s->b.cols).text,
                      describe_iterations(o->iterations).text,
                      tw_text_count(o->worst_column + 1).text, solved ? "is the worst" : "failed");
    add_attempts(&o->worst, solved, table);
}

static void add_residual(const outcome *o, tw_table *table) {
    tw_text tolerance = {""};
    if (!isnan(settings.tolerance))
        tolerance = tw_text_of(" (tolerance %g)", settings.tolerance);
    tw_table_rowf(table, "Residual", "%.2e, recomputed as ||b-Ax||/||b||%s", o->worst.residual,
                  tolerance.text);
    if (o->distance_from_ones > 0 && o->worst.attempt_count == 0)
        tw_table_row(table, "", "b is A times ones, which is zero: A is singular, and x is zero");
    else if (!isnan(o->distance_from_ones))
        tw_table_rowf(table, "", "b is A times ones, and x is within %.1e of ones",
                      o->distance_from_ones);
}

static void print(const cli_system *s, const outcome *o, bool solved, FILE *stream) {
    tw_table table = {0};
    cli_matrix_add_rows(&s->a, &table);
    if (s->a.is_dense)
        cli_dense_solve_add_rows(s, &o->dense, &o->worst, &table);
    else
        add_sparse_rows(s, o, solved, &table);
    if (!s->a.is_dense || !isnan(o->worst.residual))
        add_residual(o, &table);
    cli_matrix_add_time(&s->a, o->seconds, "solving", settings.demo ? "generating" : "reading",
                        &table);
    if (solved)
        cli_speed_add_rows(&o->speed, &table);
    if (solved && settings.output)
        tw_table_row(&table, "Output", settings.output);
    tw_progress_clear();
    tw_table_print(&table, stream);
}

static tw_status solve(const cli_system *s, cli_job *job) {
    outcome o = {.distance_from_ones = NAN};
    tw_status status = s->a.is_dense ? solve_dense(s, &o) : solve_columns(s, &o);
    if (status == TW_OK && job->operand_count < 2)
        o.distance_from_ones = distance_from_ones(&s->x);
    if (status == TW_OK && settings.output)
        status = cli_dense_write(settings.output, &s->x);
    if (status == TW_OK)
        status = s->a.is_dense ? cli_dense_solve_speed(s, &o.dense, &o.speed)
                               : measure_product(s, &o.speed);
    if (status != TW_OK && status != TW_NOT_CONVERGED && status != TW_SINGULAR)
        return status;
    record(s, &o, status == TW_OK, job->result);
    if (!job->json)
        print(s, &o, status == TW_OK, job->text);
    return status;
}

/* These options mean something only to the sparse solvers, which take a dense file too. */
static bool asks_for_sparse_solver(void) {
    return (settings.method != TW_METHOD_AUTO && settings.method != TW_METHOD_DIRECT) ||
           settings.preconditioner != TW_PRECONDITIONER_AUTO || settings.max_iterations > 0 ||
           settings.matrix.encoding != TW_ENCODING_AUTO;
}

/* A dense solve has none: it leaves as small a residual as the matrix's condition allows. */
static double default_tolerance(const cli_matrix *a) {
    if (a->is_dense)
        return NAN;
    return settings.matrix.precision == TW_SINGLE ? 1e-5 : 1e-8;
}

static tw_status run(cli_job *job) {
    if (settings.demo && job->operand_count > 0)
        return tw_fail(TW_BAD_INPUT, "--demo brings its own matrix, so it takes no files");
    if (!settings.demo && job->operand_count == 0)
        return tw_fail(TW_BAD_INPUT, "solve needs a matrix file, or --demo for a built-in problem");
    if (settings.method == TW_METHOD_DIRECT && settings.preconditioner > TW_PRECONDITIONER_NONE)
        return tw_fail(TW_BAD_INPUT, "--method direct takes no preconditioner");
    if (settings.tolerance >= 1)
        return tw_fail(TW_BAD_INPUT, "--tol must be below 1, which x = 0 already meets");
    cli_system s = {0};
    tw_status status = cli_dense_prepare_output(&settings.output, job);
    if (status == TW_OK)
        status = cli_system_create(job->operand_count > 0 ? job->operands[0] : NULL,
                                   job->operand_count > 1 ? job->operands[1] : NULL,
                                   &settings.matrix, !asks_for_sparse_solver(), &s);
    if (settings.tolerance == 0)
        settings.tolerance = default_tolerance(&s.a);
    if (status == TW_OK)
        status = solve(&s, job);
    cli_system_free(&s);
    return status;
}

static const cli_option options[] = {
    {"output", 'o', "X.mtx", "write X as Matrix Market, or as .npy; .gz gzips",
     .text = &settings.output},
    {"tol", 0, "NUMBER", "on the residual (if sparse: 1e-8, 1e-5 in single)",
     .positive = &settings.tolerance},
    {"method", 0, "NAME", "default: auto, which moves on if one stalls", .choice = &settings.method,
     .choice_name = method_name},
    {"preconditioner", 0, "NAME", "default: auto, which suits the method",
     .choice = &settings.preconditioner, .choice_name = preconditioner_name},
    {"max-iterations", 0, "N", "for each column of B, over all attempts",
     .count = &settings.max_iterations},
    {CLI_PRECISION_OPTION(settings.matrix)},
    {CLI_ENCODING_OPTION(settings.matrix)},
    {"demo", 0, NULL, "solve a built-in 3-D problem instead of a file", .flag = &settings.demo},
    {0},
};

const cli_command cli_solve_command = {
    .name = "solve",
    .summary = "solve a linear system A X = B",
    .operands = "A [B]",
    .most_operands = 2,
    .details = "Solves A X = B. A is a square matrix and B has one or more columns; both are\n"
               "Matrix Market, Harwell-Boeing or NumPy .npy files, plain or compressed. B\n"
               "defaults to A times ones. A sparse solve succeeds when the recomputed\n"
               "||b-Ax||/||b|| meets the tolerance. A dense A is factored, unless an option asks\n"
               "for iteration, and fails only if it is singular to working precision or misses\n"
               "a --tol that you give. A failure has exit status 1, and writes nothing.\n",
    .examples = "  tilewright solve A.mtx.gz b.mtx -o x.mtx\n"
                "  tilewright solve A.npy B.npy -o X.npy\n"
                "  tilewright solve A.mtx.gz --method cg --preconditioner ic --tol 1e-10\n"
                "  tilewright solve --demo\n",
    .options = options,
    .run = run,
};
