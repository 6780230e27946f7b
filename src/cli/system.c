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

static tw_status read_a(const char *path, bool may_stay_dense, cli_matrix *a) {
    tw_status status = cli_matrix_read(path, finite_only, may_stay_dense, a);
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

static tw_status multiply_by_ones(const cli_matrix *a, int64_t rows, cli_dense *b) {
    cli_dense ones;
    tw_status status = cli_dense_create("a vector", rows, 1, TW_DOUBLE, &ones);
    if (status == TW_OK)
        status = cli_dense_create("a vector", rows, 1, TW_DOUBLE, b);
    for (int64_t row = 0; status == TW_OK && row < rows; row++)
        cli_dense_set(&ones, row, 1);
    if (status == TW_OK)
        status = cli_matrix_multiply(a, &ones, b);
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
        status = cli_matrix_keep_unrounded(&s->a);
    if (status == TW_OK && !b_path)
        status = multiply_by_ones(&s->a, rows, &s->b);
    if (status == TW_OK && single) {
        s->unrounded_b = s->b;
        status =
            cli_dense_convert(b_path ? b_path : "A times ones", &s->unrounded_b, TW_SINGLE, &s->b);
    }
    if (status == TW_OK)
        status = cli_dense_create("the solution", rows, s->b.cols, s->b.precision, &s->x);
    s->x.is_vector = !b_path || s->b.is_vector;
    return status;
}

tw_status cli_system_create(const char *a_path, const char *b_path,
                            const cli_matrix_settings *settings, bool may_stay_dense,
                            cli_system *system) {
    tw_status status =
        a_path ? read_a(a_path, may_stay_dense, &system->a) : generate_demo(&system->a);
    if (status == TW_OK && b_path)
        status = read_b(b_path, system);
    if (status == TW_OK)
        status = build(b_path, settings, system);
    if (!a_path)
        tw_generated_free(&system->a.given);
    cli_matrix_drop_arrays(&system->a);
    return status;
}

/* Scaled by b's largest element, so that the squares neither overflow nor vanish. */
static double relative_distance(const double *b, const double *product, int64_t rows) {
    double scale = 0, error = 0, size = 0;
    for (int64_t row = 0; row < rows; row++)
        scale = fabs(b[row]) > scale ? fabs(b[row]) : scale;
    scale = scale > 0 ? scale : 1;
    for (int64_t row = 0; row < rows; row++) {
        double difference = (b[row] - product[row]) / scale, element = b[row] / scale;
        error += difference * difference;
        size += element * element;
    }
    return sqrt(size > 0 ? error / size : error);
}

tw_status cli_system_residual(const cli_system *system, int64_t first, int64_t count,
                              double *residual) {
    static const char what[] = "checking the solution";
    const cli_dense *b = system->b.precision == TW_SINGLE ? &system->unrounded_b : &system->b;
    cli_dense columns = system->x, x, product = {0};
    columns.cols = count;
    columns.values = cli_dense_column(&system->x, first);
    tw_status status = cli_dense_convert(what, &columns, TW_DOUBLE, &x);
    if (status == TW_OK)
        status = cli_dense_create(what, x.rows, count, TW_DOUBLE, &product);
    if (status == TW_OK)
        status = cli_matrix_multiply(&system->a, &x, &product);
    *residual = 0;
    for (int64_t col = 0; status == TW_OK && col < count && !isnan(*residual); col++) {
        double distance = relative_distance(cli_dense_column(b, first + col),
                                            cli_dense_column(&product, col), x.rows);
        *residual = distance <= *residual ? *residual : distance;
    }
    tw_free(x.values);
    tw_free(product.values);
    return status;
}

void cli_system_free(cli_system *system) {
    cli_matrix_free(&system->a);
    tw_free(system->b.values);
    tw_free(system->x.values);
    tw_free(system->unrounded_b.values);
}
