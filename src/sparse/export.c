/* From the tiled format back to CSR. */
#include "base/arithmetic.h"
#include "base/memory.h"
#include "sparse/fused.h"
#include "sparse/schedule.h"
#include "sparse/visit.h"

/* Reading an entry back takes about this long, whatever its encoding. */
enum { ENTRY_CYCLES = 8 };

typedef struct reading {
    tw_precision precision;
    const int32_t *numbers;
    tw_entry_reader *read;
    bool transposed;
    int64_t *next; /* in each row: first its count of entries, then where its next one goes */
    int32_t *columns;
    void *values;
} reading;

static void count_entries(void *context, const tw_panel *panel, const tw_entry *entries, int count,
                          bool mirrored) {
    (void)panel;
    const reading *r = context;
    for (const tw_entry *e = entries; e < entries + count; e++) {
        r->next[r->transposed ? e->col : e->row]++;
        if (mirrored)
            r->next[e->col]++;
    }
}

static inline void place_entry(const reading *r, int32_t row, int32_t col, double value) {
    int64_t at = r->next[row]++;
    r->columns[at] = col;
    tw_store_real(r->values, r->precision, at, value);
}

static void place_entries(void *context, const tw_panel *panel, const tw_entry *entries, int count,
                          bool mirrored) {
    const reading r = *(const reading *)context;
    for (const tw_entry *e = entries; e < entries + count; e++) {
        double value = tw_load_real(panel->values, r.precision, e->slot);
        if (!r.transposed)
            place_entry(&r, e->row, e->col, value);
        if (r.transposed || mirrored)
            place_entry(&r, e->col, e->row, value);
    }
}

static void pick_diagonal(void *context, const tw_panel *panel, const tw_entry *entries, int count,
                          bool mirrored) {
    (void)mirrored;
    const reading *r = context;
    for (const tw_entry *e = entries; e < entries + count; e++)
        if (e->row == e->col)
            tw_store_real(r->values, r->precision, e->row,
                          tw_load_real(panel->values, r->precision, e->slot));
}

static void read_panel(void *context, const tw_panel *panel) {
    const reading *r = context;
    tw_panel part = *panel;
    if (r->read == pick_diagonal) /* mirrored runs never hold the diagonal */
        part.run_count = part.own_runs;
    tw_visit_panel(&part, r->precision, r->numbers, r->read, context);
}

/* The schedule keeps threads off each other's rows, but not off each other's columns. */
static void read_matrix(const tw_sparse *matrix, reading *r, tw_entry_reader *read) {
    r->precision = matrix->info.precision;
    r->numbers = tw_sparse_outer_numbers(matrix);
    r->read = read;
    double cycles = r->transposed ? 0 : (double)matrix->info.entries * ENTRY_CYCLES;
    tw_schedule_run(matrix, &(tw_panel_job){.work = read_panel, .context = r, .cycles = cycles});
}

static tw_status fill_csr(const tw_sparse *matrix, bool transposed, const tw_csr *csr) {
    reading r = {.transposed = transposed,
                 .next = csr->starts + 1,
                 .columns = csr->own_columns,
                 .values = csr->own_values};
    memset(csr->starts, 0, (csr->rows + 1) * sizeof *csr->starts);
    read_matrix(matrix, &r, count_entries);
    tw_counts_to_starts(r.next, csr->rows);
    read_matrix(matrix, &r, place_entries);
    return tw_csr_sort_rows(csr);
}

static tw_status make_csr(const tw_sparse *matrix, bool transposed, tw_csr *csr) {
    const tw_sparse_info *info = &matrix->info;
    *csr = (tw_csr){.rows = transposed ? info->cols : info->rows,
                    .cols = transposed ? info->rows : info->cols,
                    .precision = info->precision};
    csr->starts = tw_allocate(csr->rows + 1, sizeof *csr->starts);
    tw_status status = csr->starts ? tw_csr_allocate_entries(csr, info->entries)
                                   : tw_fail_memory("the matrix's rows");
    if (status == TW_OK)
        status = fill_csr(matrix, transposed && !info->symmetric, csr);
    if (status != TW_OK)
        tw_csr_free(csr);
    return status;
}

tw_status tw_csr_from_matrix(const tw_sparse *matrix, tw_csr *csr) {
    return make_csr(matrix, false, csr);
}

tw_status tw_csr_from_transpose(const tw_sparse *matrix, tw_csr *csr) {
    return make_csr(matrix, true, csr);
}

tw_status tw_sparse_export(const tw_sparse *matrix, int64_t *row_starts, int32_t *columns,
                           void *values) {
    if (!matrix || !row_starts || (matrix->info.entries > 0 && (!columns || !values)))
        return tw_fail(TW_BAD_INPUT, "the matrix or one of the arrays is null");
    const tw_sparse_info *info = &matrix->info;
    tw_csr csr = {.rows = info->rows,
                  .cols = info->cols,
                  .precision = info->precision,
                  .starts = row_starts,
                  .columns = columns,
                  .values = values,
                  .own_columns = columns,
                  .own_values = values};
    return fill_csr(matrix, false, &csr);
}

void tw_sparse_diagonal(const tw_sparse *matrix, void *diagonal) {
    matrix->kernels->scale(diagonal, 0, tw_min(matrix->info.rows, matrix->info.cols), 0);
    read_matrix(matrix, &(reading){.values = diagonal}, pick_diagonal);
}
