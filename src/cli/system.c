#include "cli/system.h"

#include "base/clock.h"
#include "base/memory.h"
#include "matrices/generate.h"
#include "report/progress.h"
#include "report/text.h"

#include <math.h>

enum { DEMO_ENTRIES = 4000000, DEMO_SEED = 1 };

static const tw_read_options finite_only = {.finite_only = true};

static tw_status generate_demo(cli_matrix *a) {
    tw_progress_show("Generating the matrix");
    double start = tw_seconds();
    a->name = "built in: diffusion on an unstructured 3-D mesh";
    tw_status status = tw_generate("mesh", DEMO_ENTRIES, DEMO_SEED, &a->given);
    a->read_seconds = tw_seconds() - start;
    return status;
}

static tw_status read_a(const char *path, cli_matrix *a) {
    tw_status status = cli_matrix_read(path, finite_only, a);
    if (status != TW_OK || a->given.rows == a->given.cols)
        return status;
    return tw_fail(TW_BAD_INPUT, "%s is %s x %s, but solve needs a square matrix", path,
                   tw_text_count(a->given.rows).text, tw_text_count(a->given.cols).text);
}

static tw_status read_b(const char *path, cli_system *s) {
    double start = tw_seconds();
    tw_status status = cli_dense_read(path, finite_only, s->a.given.rows, &s->b);
    s->a.read_seconds += tw_seconds() - start;
    if (status == TW_OK && s->b.cols == 0)
        return tw_fail(TW_BAD_INPUT, "%s has no columns, so there is nothing to solve for", path);
    return status;
}

static tw_status multiply_by_ones(const tw_sparse *a, int64_t rows, cli_dense *b) {
    cli_dense ones;
    tw_status status = cli_dense_create("a vector", rows, 1, TW_DOUBLE, &ones);
    if (status == TW_OK)
        status = cli_dense_create("a vector", rows, 1, TW_DOUBLE, b);
    for (int64_t row = 0; status == TW_OK && row < rows; row++)
        cli_dense_set(&ones, row, 1);
    if (status == TW_OK)
        status = tw_sparse_multiply(a, TW_NO_TRANSPOSE, 1, ones.values, 0, b->values);
    tw_free(ones.values);
    for (int64_t row = 0; status == TW_OK && row < rows; row++)
        if (!isfinite(cli_dense_get(b, row)))
            return tw_fail(TW_BAD_INPUT, "A times ones overflows in row %s; give a file for B",
                           tw_text_count(row + 1).text);
    return status;
}

/* From the arrays of A, and B if it was given, to everything else. */
static tw_status build(const char *b_path, const cli_matrix_settings *settings, cli_system *s) {
    bool single = settings->precision == TW_SINGLE;
    int64_t rows = s->a.given.rows;
    tw_status status = cli_matrix_build(settings, &s->a);
    if (status == TW_OK && single)
        status = tw_sparse_create(&s->a.given, NULL, &s->exact_a);
    if (status == TW_OK && !b_path)
        status = multiply_by_ones(single ? s->exact_a : s->a.tiled, rows, &s->b);
    if (status == TW_OK && single) {
        s->exact_b = s->b;
        status = cli_dense_convert(b_path ? b_path : "A times ones", &s->exact_b, TW_SINGLE, &s->b);
    }
    if (status != TW_OK)
        return status;
    return cli_dense_create("the solution", rows, s->b.cols, s->b.precision, &s->x);
}

tw_status cli_system_create(const char *a_path, const char *b_path,
                            const cli_matrix_settings *settings, cli_system *system) {
    tw_status status = a_path ? read_a(a_path, &system->a) : generate_demo(&system->a);
    if (status == TW_OK && b_path)
        status = read_b(b_path, system);
    if (status == TW_OK)
        status = build(b_path, settings, system);
    if (!a_path)
        tw_generated_free(&system->a.given);
    cli_matrix_drop_arrays(&system->a);
    return status;
}

tw_status cli_system_exact_residual(const cli_system *system, int64_t col, double *residual) {
    int64_t rows = system->x.rows;
    double *x = tw_allocate(2 * rows, sizeof *x);
    if (!x)
        return tw_fail_memory("checking the solution");
    double *product = x + rows;
    const double *b = cli_dense_column(&system->exact_b, col);
    for (int64_t row = 0; row < rows; row++)
        x[row] = cli_dense_get(&system->x, col * rows + row);
    tw_status status = tw_sparse_multiply(system->exact_a, TW_NO_TRANSPOSE, 1, x, 0, product);
    double error_norm = 0, b_norm = 0;
    for (int64_t row = 0; status == TW_OK && row < rows; row++) {
        error_norm = hypot(error_norm, b[row] - product[row]);
        b_norm = hypot(b_norm, b[row]);
    }
    *residual = b_norm > 0 ? error_norm / b_norm : error_norm;
    tw_free(x);
    return status;
}

void cli_system_free(cli_system *system) {
    cli_matrix_free(&system->a);
    tw_sparse_free(system->exact_a);
    tw_free(system->b.values);
    tw_free(system->x.values);
    tw_free(system->exact_b.values);
}
