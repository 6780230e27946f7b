/* New values on the same pattern. No map from the caller's arrays to the slots is kept, as it would
 * be half as large as the matrix; each slot looks its entry up instead. */
#include "sparse/schedule.h"
#include "sparse/survey.h"
#include "sparse/visit.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>

enum { ENTRY_CYCLES = 12 };

typedef struct update {
    const tw_csr *csr;
    bool shares_values;
    _Atomic bool nonfinite, sharing_broke;
} update;

/* Entries mostly come row by row, so the one after the last is tried first. */
static inline double new_value(const tw_csr *csr, const tw_entry *entry, int64_t *at) {
    int64_t begin = csr->starts[entry->row], end = csr->starts[entry->row + 1];
    *at = *at >= begin && *at < end - 1 ? *at + 1 : begin;
    if (csr->columns[*at] != entry->col)
        *at = tw_find_column(csr->columns, begin, end - 1, entry->col);
    return tw_unlike_hole(tw_csr_value(csr, *at));
}

static void write_values(void *context, const tw_panel *panel, const tw_entry *entries, int count,
                         bool mirrored) {
    (void)mirrored;
    update *u = context;
    const tw_csr csr = *u->csr;
    bool finite = true;
    int64_t at = 0;
    for (const tw_entry *entry = entries; entry < entries + count; entry++) {
        double value = new_value(&csr, entry, &at);
        tw_store_real(panel->values, csr.precision, entry->slot, value);
        finite &= isfinite(value) != 0;
    }
    if (!finite)
        u->nonfinite = true;
}

/* A shared slot holds the last value written to it, which must suit all its entries. */
static void verify_values(void *context, const tw_panel *panel, const tw_entry *entries, int count,
                          bool mirrored) {
    (void)mirrored;
    update *u = context;
    const tw_csr csr = *u->csr;
    uint64_t differences = 0;
    int64_t at = 0;
    for (const tw_entry *entry = entries; entry < entries + count; entry++)
        differences |= tw_bits_of(new_value(&csr, entry, &at)) ^
                       tw_bits_of(tw_load_real(panel->values, csr.precision, entry->slot));
    if (differences)
        u->sharing_broke = true;
}

static void update_panel(void *context, const tw_panel *panel) {
    update *u = context;
    if (!u->sharing_broke)
        tw_visit_panel(panel, u->csr->precision, write_values, u);
    if (!u->sharing_broke && u->shares_values)
        tw_visit_panel(panel, u->csr->precision, verify_values, u);
}

static tw_status encode_again(tw_sparse *matrix, const tw_csr *csr, tw_sparse_options options) {
    tw_sparse *built;
    tw_status status = tw_sparse_build(csr, &options, &built);
    if (status != TW_OK)
        return status;
    tw_sparse old = *matrix;
    *matrix = *built;
    *built = old;
    matrix->transposed = atomic_exchange(&built->transposed, NULL);
    tw_sparse_free(built);
    return TW_OK;
}

static tw_status update_values(tw_sparse *matrix, const tw_csr *csr) {
    bool symmetric;
    tw_status status = tw_survey_symmetry(csr, &symmetric);
    if (status != TW_OK)
        return status;
    tw_sparse_options options = matrix->options;
    if (matrix->info.one_triangle && !symmetric) {
        options.one_triangle = TW_NEVER;
        return encode_again(matrix, csr, options);
    }
    update u = {.csr = csr, .shares_values = matrix->info.shares_values};
    double cycles = (double)matrix->info.entries * ENTRY_CYCLES;
    tw_schedule_run(matrix, &(tw_panel_job){.work = update_panel, .context = &u, .cycles = cycles});
    matrix->info.symmetric = symmetric;
    matrix->finite = !u.nonfinite;
    options.share_values = TW_NEVER;
    return u.sharing_broke ? encode_again(matrix, csr, options) : TW_OK;
}

/* The transpose can always be made again, so it is dropped rather than left stale. */
static void update_transposed(tw_sparse *matrix, const tw_sparse_arrays *arrays, tw_status status) {
    if (!matrix->transposed)
        return;
    tw_csr csr = {0};
    if (status != TW_OK || matrix->info.symmetric ||
        tw_csr_from_arrays(arrays, TW_TRANSPOSE, &csr) != TW_OK ||
        update_values(matrix->transposed, &csr) != TW_OK)
        tw_sparse_free(atomic_exchange(&matrix->transposed, NULL));
    tw_csr_free(&csr);
}

static tw_status check_same_pattern(const tw_sparse *matrix, const tw_csr *csr) {
    const tw_sparse_info *info = &matrix->info;
    if (csr->precision != info->precision)
        return tw_fail(TW_BAD_INPUT, "the new values have another precision than the matrix");
    if (csr->rows != info->rows || csr->cols != info->cols || tw_csr_entries(csr) != info->entries)
        return tw_fail(TW_BAD_INPUT,
                       "the new values need the matrix's pattern, %" PRId64 " x %" PRId64
                       " with %" PRId64 " entries, but are %" PRId64 " x %" PRId64 " with %" PRId64,
                       info->rows, info->cols, info->entries, csr->rows, csr->cols,
                       tw_csr_entries(csr));
    if (tw_survey_pattern_hash(csr) != matrix->pattern_hash)
        return tw_fail(TW_BAD_INPUT, "the new values need the matrix's pattern, but some of their "
                                     "entries are in other places");
    return TW_OK;
}

tw_status tw_sparse_update(tw_sparse *matrix, const tw_sparse_arrays *arrays) {
    if (!matrix)
        return tw_fail(TW_BAD_INPUT, "the matrix is null");
    tw_csr csr;
    tw_status status = tw_csr_from_arrays(arrays, TW_NO_TRANSPOSE, &csr);
    if (status == TW_OK)
        status = check_same_pattern(matrix, &csr);
    bool accepted = status == TW_OK;
    if (accepted)
        status = update_values(matrix, &csr);
    tw_csr_free(&csr);
    if (accepted)
        update_transposed(matrix, arrays, status);
    return status;
}
