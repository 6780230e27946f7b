#include "sparse/inputs.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "matrices/families.h"
#include "report/progress.h"
#include "sparse/csr.h"
#include "tilewright/io.h"
#include "tilewright/machine.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { LEAST_DEFAULT_ENTRIES = 8000000, MOST_DEFAULT_ENTRIES = 100000000 };

static tw_input file_input(const char *path, int64_t position) {
    const char *name = basename(path), *suffix = strstr(name, ".mtx");
    int length = suffix ? (int)(suffix - name) : (int)strlen(name);
    return (tw_input){tw_text_of("%.*s", length, name), tw_half_of(position), .path = path};
}

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

static tw_status visit_in_folder(tw_board *board, const char *folder, const char *name,
                                 int64_t position, tw_input_visitor *visit) {
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    tw_input input = file_input(path, position);
    input.is_in_folder = true;
    return visit(board, &input);
}

tw_status tw_visit_files(tw_board *board, tw_input_visitor *visit) {
    tw_status status = TW_OK;
    int64_t position = 0;
    for (int p = 0; p < board->settings->operand_count && status == TW_OK; p++) {
        const char *path = board->settings->operands[p];
        struct dirent **entries;
        int count = scandir(path, &entries, is_visible, alphasort);
        if (count < 0 && errno != ENOTDIR)
            return tw_fail(TW_IO_ERROR, "%s: %s", path, strerror(errno));
        if (count < 0) {
            tw_input input = file_input(path, position++);
            status = visit(board, &input);
            continue;
        }
        for (int i = 0; i < count; i++) {
            if (status == TW_OK)
                status = visit_in_folder(board, path, entries[i]->d_name, position++, visit);
            free(entries[i]);
        }
        free(entries);
    }
    return status;
}

/* Even at 4 bytes an entry, as one triangle of bare values, that is 1.5 times the cache. */
static int64_t default_entries(int threads) {
    tw_machine machine;
    (void)tw_machine_describe(&machine);
    const tw_cache *last = &machine.caches[machine.cache_levels - 1];
    int64_t bytes = last->bytes * tw_divide_up(tw_min(threads, machine.cores), last->cores);
    return tw_clamp(bytes * 3 / 8, LEAST_DEFAULT_ENTRIES, MOST_DEFAULT_ENTRIES);
}

tw_status tw_visit_generated(tw_board *board, int divisor, tw_input_visitor *visit) {
    const tw_settings *settings = board->settings;
    int64_t entries = settings->size ? settings->size : default_entries(settings->threads);
    tw_status status = TW_OK;
    for (int i = 0; tw_generators[i].name && status == TW_OK; i++) {
        tw_input input = {tw_text_of("%s", tw_generators[i].name), tw_half_of(i),
                          .generator = &tw_generators[i],
                          .entries = tw_max(entries / divisor, TW_MIN_GENERATED_ENTRIES)};
        status = visit(board, &input);
    }
    return status;
}

bool tw_input_is_selected(const tw_board *board, const tw_input *input, const char *case_name) {
    const char *only = board->settings->only;
    return tw_is_selected(only, case_name) || tw_is_selected(only, input->name.text) ||
           tw_is_selected(only, input->half);
}

static tw_status copy_rows(const tw_csr *csr, tw_sparse_arrays *matrix) {
    tw_draft draft;
    tw_status status = tw_draft_start(&draft, csr->rows, tw_csr_entries(csr));
    if (status != TW_OK)
        return status;
    for (int64_t row = 0; row < csr->rows; row++) {
        for (int64_t at = csr->starts[row]; at < csr->starts[row + 1]; at++)
            tw_draft_add(&draft, csr->columns[at], tw_csr_value(csr, at));
        tw_draft_end_row(&draft);
    }
    *matrix = tw_draft_finish(&draft);
    matrix->cols = csr->cols;
    return TW_OK;
}

static tw_status read_file(const char *path, tw_sparse_arrays *matrix) {
    tw_matrix_file file;
    tw_status status = tw_matrix_file_read(path, &(tw_read_options){.finite_only = true}, &file);
    if (status != TW_OK)
        return status;
    tw_csr csr;
    if (file.is_dense || file.sparse.entries == 0)
        status = tw_fail(TW_BAD_INPUT, "%s has no sparse entries", path);
    else if (file.sparse.entries > INT32_MAX)
        status = tw_fail(TW_BAD_INPUT, "%s has more entries than the peers can index", path);
    else
        status = tw_csr_from_arrays(&file.sparse, TW_NO_TRANSPOSE, &csr);
    if (status == TW_OK) {
        status = copy_rows(&csr, matrix);
        tw_csr_free(&csr);
    }
    tw_matrix_file_free(&file);
    return status;
}

static tw_status narrow_values(tw_sparse_arrays *matrix) {
    float *narrow = tw_allocate(matrix->entries, sizeof *narrow);
    if (!narrow) {
        tw_generated_free(matrix);
        return tw_fail_memory("a matrix in single precision");
    }
    for (int64_t i = 0; i < matrix->entries; i++)
        narrow[i] = (float)((const double *)matrix->values)[i];
    tw_free((void *)matrix->values);
    matrix->values = narrow;
    matrix->precision = TW_SINGLE;
    return TW_OK;
}

tw_status tw_input_load(tw_board *board, const tw_input *input, tw_precision precision,
                        tw_sparse_arrays *matrix) {
    *matrix = (tw_sparse_arrays){0};
    tw_progress_show("%s: %s", input->name.text, input->path ? "reading" : "generating");
    tw_status status = input->path ? read_file(input->path, matrix)
                                   : tw_generate(input->generator->name, input->entries,
                                                 board->settings->seed, matrix);
    if (status == TW_OK)
        return precision == TW_SINGLE ? narrow_values(matrix) : TW_OK;
    if (!input->is_in_folder || status == TW_NO_MEMORY)
        return status;
    tw_record_skip(board, input->name.text, tw_last_error());
    return TW_OK;
}
