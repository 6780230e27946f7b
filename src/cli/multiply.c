/* tilewright multiply */
#include "base/clock.h"
#include "base/memory.h"
#include "cli/speed.h"
#include "report/progress.h"
#include "report/text.h"

#include <math.h>

enum { DEVICE_CPU, DEVICE_OPENCL };

static struct {
    const char *output;
    bool transpose;
    int device;
    cli_matrix_settings matrix;
} settings;

typedef struct product {
    cli_matrix a;
    cli_dense b, c;
    double seconds;
    cli_speed speed;
} product;

static const char *device_name(int value) {
    static const char *const names[] = {[DEVICE_CPU] = "cpu", [DEVICE_OPENCL] = "opencl", NULL};
    return names[value];
}

static tw_status read_b(const char *path, product *p) {
    double start = tw_seconds();
    tw_status status = cli_dense_read(path, (tw_read_options){0}, p->a.given.cols, &p->b);
    if (status == TW_OK && settings.matrix.precision == TW_SINGLE) {
        cli_dense wide = p->b;
        status = cli_dense_convert(path, &wide, TW_SINGLE, &p->b);
        tw_free(wide.values);
    }
    p->a.read_seconds += tw_seconds() - start;
    return status;
}

static tw_status prepare(const cli_job *job, product *p) {
    bool may_stay_dense = settings.matrix.encoding == TW_ENCODING_AUTO;
    tw_status status =
        cli_matrix_read(job->operands[0], (tw_read_options){0}, may_stay_dense, &p->a);
    if (settings.transpose)
        cli_matrix_transpose(&p->a);
    if (status == TW_OK)
        status = read_b(job->operands[1], p);
    if (status == TW_OK)
        status = cli_matrix_build(&settings.matrix, &p->a);
    cli_matrix_drop_arrays(&p->a);
    if (status != TW_OK)
        return status;
    status = cli_dense_create("the product", p->a.info.rows, p->b.cols, p->b.precision, &p->c);
    p->c.is_vector = p->b.is_vector;
    return status;
}

static double largest_magnitude(const cli_dense *dense) {
    double largest = 0;
    for (int64_t at = 0; at < dense->rows * dense->cols && !isnan(largest); at++) {
        double size = fabs(cli_dense_get(dense, at));
        largest = size <= largest ? largest : size;
    }
    return largest;
}

static void report(const product *p, cli_job *job) {
    double largest = largest_magnitude(&p->c);
    cli_matrix_record(&p->a, job->result);
    tw_json_set_flag(job->result, "transposed", settings.transpose);
    tw_json_set_text(job->result, "device", device_name(settings.device));
    tw_json_set_count(job->result, "vectors", p->b.cols);
    tw_json_set_number(job->result, "largest", largest);
    tw_json_set_number(job->result, "seconds", p->seconds);
    cli_speed_record(&p->speed, job->result);
    tw_json_set_text(job->result, "output", settings.output);
    if (job->json)
        return;
    tw_table table = {0};
    cli_matrix_add_rows(&p->a, &table);
    if (settings.transpose)
        tw_table_row(&table, "", "(after transposing)");
    tw_table_rowf(&table, "Result", "%s x %s, largest magnitude %g", tw_text_count(p->c.rows).text,
                  tw_text_count(p->c.cols).text, largest);
    cli_matrix_add_time(&p->a, p->seconds, "multiplying", "reading", &table);
    cli_speed_add_rows(&p->speed, &table);
    tw_table_row(&table, "Output", settings.output ? settings.output : "none; -o FILE keeps it");
    tw_progress_clear();
    tw_table_print(&table, job->text);
}

static tw_status run(cli_job *job) {
    if (settings.device == DEVICE_OPENCL)
        return tw_fail(TW_UNAVAILABLE, "this build has no OpenCL back end; use --device cpu");
    product p = {0};
    tw_status status = cli_dense_prepare_output(&settings.output, job);
    if (status == TW_OK)
        status = prepare(job, &p);
    if (status == TW_OK) {
        tw_progress_show("Multiplying");
        double start = tw_seconds();
        status = cli_matrix_multiply(&p.a, &p.b, &p.c);
        p.seconds = tw_seconds() - start;
    }
    if (status == TW_OK)
        status = cli_speed_of_product(&p.a, &p.b, &p.c, p.seconds, &p.speed);
    if (status == TW_OK && settings.output)
        status = cli_dense_write(settings.output, &p.c);
    if (status == TW_OK)
        report(&p, job);
    cli_matrix_free(&p.a);
    tw_free(p.b.values);
    tw_free(p.c.values);
    return status;
}

static const cli_option options[] = {
    {"output", 'o', "C.mtx", "write C as Matrix Market, or as .npy; .gz gzips",
     .text = &settings.output},
    {"transpose", 0, NULL, "multiply by the transpose of A", .flag = &settings.transpose},
    {CLI_PRECISION_OPTION(settings.matrix)},
    {CLI_ENCODING_OPTION(settings.matrix)},
    {"device", 0, "NAME", "where to multiply (default: cpu)", .choice = &settings.device,
     .choice_name = device_name},
    {0},
};

const cli_command cli_multiply_command = {
    .name = "multiply",
    .summary = "multiply a matrix by vectors or by a dense matrix",
    .operands = "A B",
    .least_operands = 2,
    .most_operands = 2,
    .details = "Computes C = A B. A is sparse or dense. B has one or more columns and is held\n"
               "dense, as is C. Both are Matrix Market, Harwell-Boeing or NumPy .npy files.\n",
    .examples = "  tilewright multiply A.mtx x.mtx -o y.mtx\n"
                "  tilewright multiply A.npy B.npy -o C.npy\n"
                "  tilewright multiply A.mtx B.mtx --transpose --encoding cbcoo --json\n",
    .options = options,
    .run = run,
};
