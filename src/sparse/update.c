/* New values on the same pattern. The first update finds the slot of each entry, and keeps the map
 * for later ones; a matrix that is never updated does not pay for it. */
#include "base/memory.h"
#include "sparse/schedule.h"
#include "sparse/survey.h"
#include "sparse/visit.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>

enum { MAPPING_CYCLES = 12, WRITING_CYCLES = 2 }; /* for an entry */

/* Of an entry above the diagonal that its image stands for. */
#define NO_SLOT UINT32_MAX

typedef struct update {
    const tw_csr *csr;
    const int32_t *numbers; /* see tw_sparse_outer_numbers */
    uint32_t *slots;
    bool shares_values;
    _Atomic bool nonfinite, sharing_broke;
} update;

/* Entries mostly come row by row and in order, so the one after the last is tried first. */
static void map_entries(void *context, const tw_panel *panel, const tw_entry *entries, int count,
                        bool mirrored) {
    (void)panel, (void)mirrored;
    const update *u = context;
    const tw_csr *csr = u->csr;
    int64_t at = 0;
    for (const tw_entry *entry = entries; entry < entries + count; entry++, at++) {
        int64_t begin = csr->starts[entry->row], last = csr->starts[entry->row + 1] - 1;
        at = at < begin || at > last ? begin : at;
        if (csr->columns[at] != entry->col)
            at = tw_find_column(csr->columns, begin, last, entry->col);
        u->slots[at] = entry->slot;
    }
}

typedef void range_step(update *u, void *values, int64_t begin, int64_t end);

/* A panel's entries are one range of the CSR, or one for each row if they were renumbered. */
static void for_each_range(update *u, const tw_panel *panel, range_step *step) {
    const int64_t *starts = u->csr->starts, end_row = panel->first_row + panel->rows;
    if (!u->numbers)
        step(u, panel->values, starts[panel->first_row], starts[end_row]);
    for (int64_t row = panel->first_row; u->numbers && row < end_row; row++)
        step(u, panel->values, starts[u->numbers[row]], starts[u->numbers[row] + 1]);
}

static void clear_slots(update *u, void *values, int64_t begin, int64_t end) {
    (void)values;
    memset(u->slots + begin, 0xff, (end - begin) * sizeof *u->slots);
}

static void map_panel(void *context, const tw_panel *panel) {
    update *u = context;
    for_each_range(u, panel, clear_slots);
    tw_visit_panel(panel, u->csr->precision, u->numbers, map_entries, context);
}

static void write_range(update *u, void *values, int64_t begin, int64_t end) {
    const tw_csr csr = *u->csr;
    const uint32_t *slots = u->slots;
    bool finite = true;
    for (int64_t at = begin; at < end; at++) {
        double value = tw_unlike_hole(tw_csr_value(&csr, at));
        finite &= isfinite(value) != 0;
        if (slots[at] != NO_SLOT)
            tw_store_real(values, csr.precision, slots[at], value);
    }
    if (!finite)
        u->nonfinite = true;
}

/* A shared slot holds the last value written to it, which must suit all its entries. */
static void check_sharing(update *u, void *values, int64_t begin, int64_t end) {
    const tw_csr csr = *u->csr;
    const uint32_t *slots = u->slots;
    uint64_t differences = 0;
    for (int64_t at = begin; at < end; at++)
        if (slots[at] != NO_SLOT)
            differences |= tw_bits_of(tw_unlike_hole(tw_csr_value(&csr, at))) ^
                           tw_bits_of(tw_load_real(values, csr.precision, slots[at]));
    if (differences)
        u->sharing_broke = true;
}

static void write_panel(void *context, const tw_panel *panel) {
    update *u = context;
    for_each_range(u, panel, write_range);
    if (u->shares_values)
        for_each_range(u, panel, check_sharing);
}

static void run_step(const tw_sparse *matrix, tw_panel_step *step, update *u, double entry_cycles) {
    double cycles = (double)matrix->info.entries * entry_cycles;
    tw_schedule_run(matrix, &(tw_panel_job){.work = step, .context = u, .cycles = cycles});
}

static tw_status write_values(tw_sparse *matrix, update *u) {
    u->slots = matrix->slots ? matrix->slots : tw_allocate(matrix->info.entries, sizeof *u->slots);
    if (!u->slots)
        return tw_fail_memory("updating the matrix");
    if (!matrix->slots) {
        run_step(matrix, map_panel, u, MAPPING_CYCLES);
        matrix->slots = u->slots;
        matrix->info.update_bytes = matrix->info.entries * (int64_t)sizeof *u->slots;
    }
    run_step(matrix, write_panel, u, WRITING_CYCLES);
    return TW_OK;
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
    update u = {.csr = csr,
                .numbers = tw_sparse_outer_numbers(matrix),
                .shares_values = matrix->info.shares_values};
    status = write_values(matrix, &u);
    if (status != TW_OK)
        return status;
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
