#include "cli/matrix.h"

#include "base/clock.h"
#include "base/memory.h"
#include "report/progress.h"
#include "report/text.h"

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
    matrix->given = (tw_sparse_arrays){.format = TW_COO,
                                       .rows = file->rows,
                                       .cols = file->cols,
                                       .entries = entries,
                                       .row_index = rows,
                                       .col_index = cols,
                                       .values = file->dense};
    return TW_OK;
}

tw_status cli_matrix_read(const char *path, tw_read_options options, cli_matrix *matrix) {
    double start = tw_seconds();
    tw_matrix_file file;
    tw_status status = cli_read_file(path, options, &file);
    if (status != TW_OK)
        return status;
    *matrix = (cli_matrix){.name = path, .file = file, .given = file.sparse};
    if (file.is_dense)
        status = list_dense_entries(matrix);
    matrix->read_seconds = tw_seconds() - start;
    return status;
}

static tw_status round_to_single(cli_matrix *matrix) {
    cli_dense values = {
        .rows = matrix->given.entries, .cols = 1, .values = (void *)matrix->given.values};
    tw_status status = cli_dense_convert(matrix->name, &values, TW_SINGLE, &matrix->single_values);
    matrix->arrays.precision = TW_SINGLE;
    matrix->arrays.values = matrix->single_values.values;
    return status;
}

tw_status cli_matrix_build(const cli_matrix_settings *settings, cli_matrix *matrix) {
    tw_progress_show("Building the tiles");
    double start = tw_seconds();
    matrix->arrays = matrix->given;
    tw_status status = settings->precision == TW_SINGLE ? round_to_single(matrix) : TW_OK;
    tw_sparse_options options = {.encoding = settings->encoding};
    if (status == TW_OK)
        status = tw_sparse_create(&matrix->arrays, &options, &matrix->tiled);
    if (status == TW_OK)
        tw_sparse_describe(matrix->tiled, &matrix->info);
    matrix->build_seconds = tw_seconds() - start;
    return status;
}

void cli_matrix_drop_arrays(cli_matrix *matrix) {
    tw_matrix_file_free(&matrix->file);
    tw_free(matrix->dense_places);
    tw_free(matrix->single_values.values);
    matrix->file = (tw_matrix_file){0};
    matrix->dense_places = matrix->single_values.values = NULL;
    matrix->given = matrix->arrays = (tw_sparse_arrays){0};
}

void cli_matrix_free(cli_matrix *matrix) {
    cli_matrix_drop_arrays(matrix);
    tw_sparse_free(matrix->tiled);
}

void cli_matrix_record(const cli_matrix *matrix, json_t *result) {
    const tw_sparse_info *info = &matrix->info;
    tw_json_set_text(result, "matrix", matrix->name);
    tw_json_set_count(result, "rows", info->rows);
    tw_json_set_count(result, "cols", info->cols);
    tw_json_set_count(result, "entries", info->entries);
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
                  tw_text_counted(info->entries, "entry", "entries").text,
                  info->symmetric ? ", symmetric" : "",
                  info->precision == TW_SINGLE ? ", single precision" : "");
}
