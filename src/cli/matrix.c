#include "cli/matrix.h"

#include "base/arithmetic.h"
#include "base/clock.h"
#include "base/memory.h"
#include "report/progress.h"
#include "report/text.h"
#include "tilewright/dense.h"

const char *cli_precision_name(int value) {
    static const char *const names[] = {[TW_DOUBLE] = "double", [TW_SINGLE] = "single", NULL};
    return names[value];
}

const char *cli_encoding_name(int value) {
    return value < TW_ENCODING_COUNT ? tw_encoding_name(value) : NULL;
}

static tw_status list_dense_entries(cli_matrix *matrix) {
    const tw_matrix_file *file = &matrix->file;
    int64_t entries = file->rows * file->cols;
    matrix->dense_places = tw_allocate(2 * entries, sizeof(int32_t));
    if (!matrix->dense_places)
        return tw_fail_memory(matrix->name);
    int32_t *rows = matrix->dense_places, *cols = rows + entries;
    for (int64_t at = 0; at < entries; at++) {
        rows[at] = (int32_t)(at % file->rows);
        cols[at] = (int32_t)(at / file->rows);
    }
    matrix->given.row_index = rows;
    matrix->given.col_index = cols;
    return TW_OK;
}

tw_status cli_matrix_read(const char *path, tw_read_options options, bool may_stay_dense,
                          cli_matrix *matrix) {
    double start = tw_seconds();
    tw_matrix_file file;
    tw_status status = cli_read_file(path, options, &file);
    if (status != TW_OK)
        return status;
    *matrix = (cli_matrix){.name = path,
                           .is_dense = file.is_dense && may_stay_dense,
                           .file = file,
                           .given = file.sparse};
    if (file.is_dense)
        matrix->given = (tw_sparse_arrays){.format = TW_COO,
                                           .rows = file.rows,
                                           .cols = file.cols,
                                           .entries = file.rows * file.cols,
                                           .values = file.dense};
    if (file.is_dense && !may_stay_dense)
        status = list_dense_entries(matrix);
    matrix->read_seconds = tw_seconds() - start;
    return status;
}

void cli_matrix_transpose(cli_matrix *matrix) {
    tw_sparse_arrays before = matrix->given;
    matrix->given.rows = before.cols;
    matrix->given.cols = before.rows;
    matrix->given.row_index = before.col_index;
    matrix->given.col_index = before.row_index;
    matrix->is_transposed = !matrix->is_transposed;
}

static tw_status round_to_single(cli_matrix *matrix) {
    cli_dense values = {
        .rows = matrix->given.entries, .cols = 1, .values = (void *)matrix->given.values};
    tw_status status = cli_dense_convert(matrix->name, &values, TW_SINGLE, &matrix->single_values);
    matrix->arrays.precision = TW_SINGLE;
    matrix->arrays.values = matrix->single_values.values;
    return status;
}

/* A few columns at a time, so that their mirror images share cache lines. */
static bool is_symmetric(const double *values, int64_t n) {
    enum { WIDTH = 16 };
    for (int64_t first = 0; first < n; first += WIDTH)
        for (int64_t row = first; row < n; row++)
            for (int64_t col = first; col < tw_min(first + WIDTH, row); col++)
                if (values[row + col * n] != values[col + row * n])
                    return false;
    return true;
}

static void describe_dense(cli_matrix *matrix) {
    const tw_sparse_arrays *given = &matrix->given;
    matrix->info = (tw_sparse_info){
        .rows = given->rows,
        .cols = given->cols,
        .entries = given->entries,
        .precision = matrix->arrays.precision,
        .bytes = given->entries * (int64_t)tw_precision_bytes(matrix->arrays.precision),
        .symmetric = given->rows == given->cols && is_symmetric(given->values, given->rows)};
}

static tw_status build_tiles(tw_encoding encoding, cli_matrix *matrix) {
    tw_progress_show("Building the tiles");
    tw_sparse_options options = {.encoding = encoding};
    tw_status status = tw_sparse_create(&matrix->arrays, &options, &matrix->tiled);
    if (status == TW_OK)
        tw_sparse_describe(matrix->tiled, &matrix->info);
    return status;
}

tw_status cli_matrix_build(const cli_matrix_settings *settings, cli_matrix *matrix) {
    double start = tw_seconds();
    matrix->arrays = matrix->given;
    tw_status status = settings->precision == TW_SINGLE ? round_to_single(matrix) : TW_OK;
    if (matrix->is_dense)
        describe_dense(matrix);
    else if (status == TW_OK)
        status = build_tiles(settings->encoding, matrix);
    matrix->build_seconds = tw_seconds() - start;
    return status;
}

tw_status cli_matrix_keep_unrounded(cli_matrix *matrix) {
    return matrix->is_dense ? TW_OK : tw_sparse_create(&matrix->given, NULL, &matrix->unrounded);
}

tw_status cli_matrix_multiply(const cli_matrix *a, const cli_dense *x, const cli_dense *y) {
    bool as_built = x->precision == a->info.precision;
    if (!a->is_dense)
        return tw_sparse_multiply_many(as_built ? a->tiled : a->unrounded, TW_NO_TRANSPOSE,
                                       TW_COLUMN_MAJOR, x->cols, 1, x->values, cli_dense_stride(x),
                                       0, y->values, cli_dense_stride(y));
    return tw_gemm(x->precision, TW_COLUMN_MAJOR, a->is_transposed ? TW_TRANSPOSE : TW_NO_TRANSPOSE,
                   TW_NO_TRANSPOSE, y->rows, y->cols, x->rows, 1,
                   as_built ? a->arrays.values : a->given.values, tw_max(a->file.rows, 1),
                   x->values, cli_dense_stride(x), 0, y->values, cli_dense_stride(y));
}

static void free_arrays(cli_matrix *matrix) {
    tw_matrix_file_free(&matrix->file);
    tw_free(matrix->dense_places);
    tw_free(matrix->single_values.values);
    matrix->dense_places = matrix->single_values.values = NULL;
    matrix->given = matrix->arrays = (tw_sparse_arrays){0};
}

void cli_matrix_drop_arrays(cli_matrix *matrix) {
    if (!matrix->is_dense)
        free_arrays(matrix);
}

void cli_matrix_free(cli_matrix *matrix) {
    free_arrays(matrix);
    tw_sparse_free(matrix->tiled);
    tw_sparse_free(matrix->unrounded);
}

void cli_matrix_record(const cli_matrix *matrix, json_t *result) {
    const tw_sparse_info *info = &matrix->info;
    tw_json_set_text(result, "matrix", matrix->name);
    tw_json_set_count(result, "rows", info->rows);
    tw_json_set_count(result, "cols", info->cols);
    tw_json_set_count(result, "entries", info->entries);
    tw_json_set_flag(result, "dense", matrix->is_dense);
    tw_json_set_flag(result, "symmetric", info->symmetric);
    tw_json_set_text(result, "precision", cli_precision_name(info->precision));
    tw_json_set_number(result, "read_seconds", matrix->read_seconds);
    tw_json_set_number(result, "build_seconds", matrix->build_seconds);
}

void cli_matrix_add_rows(const cli_matrix *matrix, tw_table *table) {
    const tw_sparse_info *info = &matrix->info;
    tw_table_row(table, "Matrix", matrix->name);
    tw_table_rowf(table, "", "%s x %s, %s%s%s", tw_text_count(info->rows).text,
                  tw_text_count(info->cols).text,
                  matrix->is_dense ? "dense"
                                   : tw_text_counted(info->entries, "entry", "entries").text,
                  info->symmetric ? ", symmetric" : "",
                  info->precision == TW_SINGLE ? ", single precision" : "");
}

void cli_matrix_add_time(const cli_matrix *matrix, double seconds, const char *work,
                         const char *origin, tw_table *table) {
    tw_text building = {""};
    if (!matrix->is_dense)
        building = tw_text_of(" and %s building", tw_text_seconds(matrix->build_seconds).text);
    tw_table_rowf(table, "Time", "%s %s, after %s %s%s", tw_text_seconds(seconds).text, work,
                  tw_text_seconds(matrix->read_seconds).text, origin, building.text);
}
