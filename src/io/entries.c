#include "io/entries.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/random.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* Whoever uses a matrix allocates by rows and columns, so a file must back its sides with entries.
 */
enum { FREE_SIDE = 50000000, SIDE_PER_ENTRY = 16 };

enum { ENTRY_BYTES = 2 * sizeof(int32_t) + sizeof(double), GROWTH = 4 };

void tw_triplets_append(tw_triplets *to, const tw_triplets *from) {
    if (!from->values)
        return;
    if (to->rows && from->rows) {
        memcpy(to->rows + to->count, from->rows, from->count * sizeof *to->rows);
        memcpy(to->cols + to->count, from->cols, from->count * sizeof *to->cols);
    }
    memcpy(to->values + to->count, from->values, from->count * sizeof *to->values);
    to->count += from->count;
}

void tw_triplets_free(tw_triplets *triplets) {
    tw_free(triplets->rows);
    tw_free(triplets->cols);
    tw_free(triplets->values);
    *triplets = (tw_triplets){0};
}

tw_status tw_triplets_resize(tw_triplets *triplets, int64_t room, bool is_dense) {
    tw_triplets resized = {.rows = is_dense ? NULL : tw_allocate(room, sizeof(int32_t)),
                           .cols = is_dense ? NULL : tw_allocate(room, sizeof(int32_t)),
                           .values = tw_allocate(room, sizeof(double)),
                           .room = room};
    if (!resized.values || (!is_dense && (!resized.rows || !resized.cols))) {
        tw_triplets_free(&resized);
        return tw_fail_memory("the entries");
    }
    tw_triplets_append(&resized, triplets);
    tw_triplets_free(triplets);
    *triplets = resized;
    return TW_OK;
}

static bool gets_mirrored(const tw_entries *entries, const tw_text *text) {
    const tw_matrix_file *matrix = &entries->matrix;
    return matrix->symmetry != TW_GENERAL && !matrix->is_dense && !text->options->as_stored;
}

static int64_t dense_entries(const tw_matrix_file *matrix) {
    if (matrix->symmetry == TW_GENERAL)
        return matrix->rows * matrix->cols;
    return matrix->rows * (matrix->rows + (matrix->symmetry == TW_SYMMETRIC ? 1 : -1)) / 2;
}

static tw_status check_memory(const tw_entries *entries, const tw_text *text) {
    const tw_matrix_file *matrix = &entries->matrix;
    double bytes = matrix->is_dense ? (double)(matrix->rows * matrix->cols) * sizeof(double)
                                    : (double)entries->declared * ENTRY_BYTES;
    bytes *= 1 + gets_mirrored(entries, text);
    double memory = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (bytes <= memory)
        return TW_OK;
    return tw_fail(TW_BAD_INPUT,
                   "%" PRId64
                   " entries are too many: they need %.0f GiB, and this machine has %.0f",
                   entries->declared, bytes * 0x1p-30, memory * 0x1p-30);
}

tw_status tw_entries_check_size(tw_entries *entries, const tw_text *text) {
    const tw_matrix_file *matrix = &entries->matrix;
    int64_t rows = matrix->rows, cols = matrix->cols, side = tw_max(rows, cols);
    entries->size_line = text->line;
    if (side > TW_SPARSE_MAX_SIDE)
        return tw_fail(TW_BAD_INPUT,
                       "%" PRId64 " x %" PRId64 " is too large: a side may be at most %" PRId64,
                       rows, cols, TW_SPARSE_MAX_SIDE);
    if (matrix->symmetry != TW_GENERAL && rows != cols)
        return tw_fail(TW_BAD_INPUT,
                       "a matrix with symmetry must be square, not %" PRId64 " x %" PRId64, rows,
                       cols);
    if (matrix->is_dense)
        entries->declared = dense_entries(matrix);
    if ((side - FREE_SIDE) / SIDE_PER_ENTRY > entries->declared)
        return tw_fail(TW_BAD_INPUT,
                       "%" PRId64 " x %" PRId64 " is too large for an entry count of %" PRId64
                       ": a side may be at most %d, plus %d for each entry",
                       rows, cols, entries->declared, FREE_SIDE, SIDE_PER_ENTRY);
    return check_memory(entries, text);
}

/* Even compressed, an entry takes more than a byte in all but contrived files. So an honest file
 * gets all its room at once, while a pipe or a false count gets it step by step. */
int64_t tw_entries_room(const tw_text *text, int64_t needed, int64_t declared) {
    return tw_min(declared, tw_max(GROWTH * needed, tw_stream_size(text->source->stream)));
}

tw_status tw_entries_reserve(tw_entries *entries, const tw_text *text, int64_t needed) {
    int64_t copies = 1 + gets_mirrored(entries, text);
    if (entries->stored.values && copies * needed <= entries->stored.room)
        return TW_OK;
    int64_t room = copies * tw_entries_room(text, needed, entries->declared);
    return tw_triplets_resize(&entries->stored, room, entries->matrix.is_dense);
}

tw_status tw_entries_check_diagonal(const tw_entries *entries, int32_t row, int32_t col,
                                    double value) {
    if (entries->matrix.symmetry != TW_SKEW_SYMMETRIC || row != col || value == 0)
        return TW_OK;
    return tw_fail(TW_BAD_INPUT,
                   "entry (%d, %d) is not zero, but a skew-symmetric matrix has a zero diagonal",
                   row + 1, col + 1);
}

/* The slot of an off-diagonal place in an open hash table, where 0 marks a free one. */
static uint64_t *find_slot(uint64_t *table, int64_t slots, uint64_t place) {
    int64_t at = (int64_t)(tw_mix(place) % (uint64_t)slots);
    while (table[at] != 0 && table[at] != place)
        at = at + 1 < slots ? at + 1 : 0;
    return &table[at];
}

static uint64_t place_of(int32_t row, int32_t col) { return (uint64_t)row << 32 | (uint64_t)col; }

/* An entry may stand in either triangle. If its mirror image stands in the other, nothing tells
 * whether the two are one entry or add up. */
static tw_status refuse_pairs(const tw_entries *entries, tw_text *text) {
    const int32_t *rows = entries->stored.rows, *cols = entries->stored.cols;
    int64_t count = entries->stored.count, upper = 0, lower = 0;
    for (int64_t k = 0; k < count; k++) {
        upper += rows[k] < cols[k];
        lower += rows[k] > cols[k];
    }
    if (upper == 0 || lower == 0)
        return TW_OK;
    uint64_t *table = tw_allocate_zeroed(2 * upper, sizeof *table);
    if (!table)
        return tw_fail_memory("comparing the triangles");
    for (int64_t k = 0; k < count; k++)
        if (rows[k] < cols[k])
            *find_slot(table, 2 * upper, place_of(rows[k], cols[k])) = place_of(rows[k], cols[k]);
    int64_t k = 0;
    while (k < count &&
           (rows[k] <= cols[k] || !*find_slot(table, 2 * upper, place_of(cols[k], rows[k]))))
        k++;
    tw_free(table);
    if (k == count)
        return TW_OK;
    text->line = entries->symmetry_line;
    return tw_fail(TW_BAD_INPUT,
                   "the symmetry declared here means that one triangle is stored, but the file "
                   "has both (%d, %d) and (%d, %d); keep one triangle, or declare a general matrix",
                   rows[k] + 1, cols[k] + 1, cols[k] + 1, rows[k] + 1);
}

static void mirror(tw_triplets *stored, bool negate) {
    int64_t end = stored->count;
    for (int64_t k = 0; k < stored->count; k++) {
        if (stored->rows[k] == stored->cols[k])
            continue;
        stored->rows[end] = stored->cols[k];
        stored->cols[end] = stored->rows[k];
        stored->values[end++] = negate ? -stored->values[k] : stored->values[k];
    }
    stored->count = end;
}

static tw_status finish_sparse(tw_entries *entries, tw_text *text) {
    tw_matrix_file *matrix = &entries->matrix;
    tw_triplets *stored = &entries->stored;
    tw_status status = matrix->symmetry == TW_GENERAL ? TW_OK : refuse_pairs(entries, text);
    if (status != TW_OK)
        return status;
    if (gets_mirrored(entries, text))
        mirror(stored, matrix->symmetry == TW_SKEW_SYMMETRIC);
    matrix->sparse = (tw_sparse_arrays){.format = TW_COO,
                                        .rows = matrix->rows,
                                        .cols = matrix->cols,
                                        .entries = stored->count,
                                        .row_index = stored->rows,
                                        .col_index = stored->cols,
                                        .values = stored->values};
    *stored = (tw_triplets){0};
    return TW_OK;
}

/* The file holds the lower triangle column by column; a skew one leaves out the diagonal. */
static tw_status unpack_triangle(tw_matrix_file *matrix, const double *packed) {
    int64_t n = matrix->rows;
    bool skew = matrix->symmetry == TW_SKEW_SYMMETRIC;
    double *dense = matrix->dense = tw_allocate(n * n, sizeof *dense);
    if (!dense)
        return tw_fail_memory("the matrix");
    for (int64_t col = 0; col < n; col++) {
        dense[col + col * n] = skew ? 0 : *packed++;
        for (int64_t row = col + 1; row < n; row++, packed++) {
            dense[row + col * n] = *packed;
            dense[col + row * n] = skew ? -*packed : *packed;
        }
    }
    return TW_OK;
}

tw_status tw_entries_finish(tw_entries *entries, tw_text *text) {
    tw_matrix_file *matrix = &entries->matrix;
    /* Even a matrix with no entries gets arrays. */
    tw_status status = tw_entries_reserve(entries, text, entries->stored.count);
    if (status != TW_OK)
        return status;
    if (!matrix->is_dense)
        return finish_sparse(entries, text);
    if (matrix->symmetry != TW_GENERAL)
        return unpack_triangle(matrix, entries->stored.values);
    matrix->dense = entries->stored.values;
    entries->stored = (tw_triplets){0};
    return TW_OK;
}
