#include "solve/direct.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/module.h"
#include "base/random.h"
#include "solve/fill.h"
#include "solve/matching.h"
#include "tilewright/machine.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MODULE_NAME "libtilewright_superlu.so"

/* SuperLU counts in int. It starts with room for 30 times the matrix's entries, and then grows
 * each factor by half at a time. */
static const int64_t MOST_ENTRIES = INT_MAX / 30, MOST_FILL = INT_MAX;
enum { BYTES_PER_FILL = 16 };

/* Against scaled entries of about 1. A few units in the last place are enough to keep pivots from
 * cancelling exactly, which would send SuperLU off the diagonal. */
static const double perturbations[TW_PIVOTING_COUNT] = {0x1p-50, 0x1p-24, 0, 0x1p-33};

struct tw_direct {
    const tw_csr *csr;
    bool is_ordered;
    tw_lu_matrix matrix;
    double *row_scales, *column_scales, *x;
    int32_t *column_places; /* that fill the diagonal */
    int *places;            /* of rows and columns, that keep the factors sparse */
    tw_lu *lu;
};

static const tw_superlu *superlu;
static char load_error[256];

/* The module stays loaded, because SuperLU is bound to its hooks. */
static void load_module(void) {
    void *module = tw_load_module(MODULE_NAME);
    superlu = module ? dlsym(module, "tw_superlu_module") : NULL;
    if (!superlu)
        (void)snprintf(load_error, sizeof load_error, "%s", module ? dlerror() : tw_last_error());
}

static tw_status need_module(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, load_module);
    return superlu ? TW_OK
                   : tw_fail(TW_UNAVAILABLE,
                             "the direct solver is missing: install the package libsuperlu-dev and "
                             "build Tilewright again (%s)",
                             load_error);
}

/* Leaves out stored zeros, but starts every row with a diagonal entry. */
static void copy_entries(const tw_csr *csr, const int32_t *places, tw_lu_matrix *matrix) {
    int count = 0;
    for (int row = 0; row < matrix->size; row++) {
        int diagonal = matrix->starts[row] = count++;
        matrix->columns[diagonal] = row;
        matrix->values[diagonal] = 0;
        for (int64_t at = csr->starts[row]; at < csr->starts[row + 1]; at++) {
            double value = tw_csr_value(csr, at);
            if (value == 0)
                continue;
            int column = places[csr->columns[at]], to = column == row ? diagonal : count++;
            matrix->columns[to] = column;
            matrix->values[to] = value;
        }
    }
    matrix->starts[matrix->size] = count;
}

/* The position of the entry, or -1. */
static int64_t find_entry(const tw_csr *csr, int64_t row, int32_t column) {
    int64_t end = csr->starts[row + 1],
            at = tw_find_column(csr->columns, csr->starts[row], end, column);
    return at < end && csr->columns[at] == column ? at : -1;
}

static double value_of(const tw_csr *csr, int64_t row, int32_t column) {
    int64_t at = find_entry(csr, row, column);
    return at < 0 ? 0 : tw_csr_value(csr, at);
}

/* Pivots on the diagonal pay if most entries have a mirror image. They are likely to cancel where a
 * pair of images outweighs its two diagonal entries. One entry a row is sample enough. */
tw_pivoting tw_direct_first_pivoting(const tw_direct *direct) {
    const tw_csr *csr = direct->csr;
    int64_t missing = 0, lone = 0, outweighed = 0;
    for (int32_t row = 0; row < csr->rows; row++) {
        int64_t start = csr->starts[row], length = csr->starts[row + 1] - start;
        double diagonal = value_of(csr, row, row);
        missing += diagonal == 0;
        int32_t other = length > 0 ? csr->columns[start + row % length] : row;
        if (other == row)
            continue;
        lone += find_entry(csr, other, row) < 0;
        outweighed += value_of(csr, row, other) / diagonal * value_of(csr, other, row) /
                          value_of(csr, other, other) >=
                      1;
    }
    if (lone > csr->rows / 3 || missing > csr->rows / 2)
        return TW_PIVOT_PARTIALLY;
    return missing || outweighed > csr->rows / 100 ? TW_PIVOT_ON_PERTURBED_DIAGONAL
                                                   : TW_PIVOT_ON_DIAGONAL;
}

/* The power of two that brings `largest` near 1, so that scaling rounds nothing. */
static double scale_for(double largest) {
    return largest > 0 ? ldexp(1, (int)tw_clamp(-ilogb(largest), -1000, 1000)) : 1;
}

static void equilibrate(tw_direct *direct) {
    const tw_lu_matrix *m = &direct->matrix;
    double *columns = direct->column_scales;
    memset(columns, 0, m->size * sizeof *columns);
    for (int row = 0; row < m->size; row++) {
        double largest = 0;
        for (int at = m->starts[row]; at < m->starts[row + 1]; at++)
            largest = fmax(largest, fabs(m->values[at]));
        direct->row_scales[row] = scale_for(largest);
        for (int at = m->starts[row]; at < m->starts[row + 1]; at++) {
            m->values[at] *= direct->row_scales[row];
            columns[m->columns[at]] = fmax(columns[m->columns[at]], fabs(m->values[at]));
        }
    }
    for (int column = 0; column < m->size; column++)
        columns[column] = scale_for(columns[column]);
    for (int at = 0; at < m->starts[m->size]; at++)
        m->values[at] *= columns[m->columns[at]];
}

static tw_status check_fill(const tw_direct *direct) {
    tw_machine machine;
    tw_status status = tw_machine_describe(&machine);
    if (status != TW_OK)
        return status;
    int64_t limit = MOST_FILL, size = direct->matrix.size;
    tw_fill fill = {0};
    if (machine.memory_bytes > 0)
        limit = tw_min(limit, machine.memory_bytes / BYTES_PER_FILL);
    if (size * size > limit)
        status = tw_count_fill(&direct->matrix, direct->places, (tw_fill){(double)limit, INFINITY},
                               &fill);
    if (status == TW_OK && fill.entries > (double)limit)
        return tw_fail(TW_UNAVAILABLE,
                       "the matrix is too large for the direct solver: its factors would have more "
                       "than the %" PRId64 " entries that %s",
                       limit, limit == MOST_FILL ? "SuperLU can count" : "fit in memory");
    return status;
}

static tw_direct *allocate(const tw_csr *csr, int64_t entries) {
    int64_t size = csr->rows, doubles = 3 * size + entries, ints = 3 * size + 1 + entries;
    tw_direct *direct =
        tw_allocate(1, sizeof *direct + doubles * sizeof(double) + ints * sizeof(int));
    if (!direct)
        return NULL;
    double *reals = (double *)(direct + 1);
    int *integers = (int *)(reals + doubles);
    *direct = (tw_direct){.csr = csr,
                          .matrix = {.size = (int)size,
                                     .starts = integers + 2 * size,
                                     .columns = integers + 3 * size + 1,
                                     .values = reals + 3 * size},
                          .row_scales = reals,
                          .column_scales = reals + size,
                          .x = reals + 2 * size,
                          .column_places = integers + size,
                          .places = integers};
    return direct;
}

tw_status tw_direct_create(const tw_csr *csr, tw_direct **result) {
    int64_t entries = tw_csr_entries(csr) + csr->rows;
    if (entries > MOST_ENTRIES)
        return tw_fail(TW_UNAVAILABLE,
                       "the matrix is too large for the direct solver, which takes at most %" PRId64
                       " entries and rows together",
                       MOST_ENTRIES);
    tw_status status = need_module();
    if (status != TW_OK)
        return status;
    *result = allocate(csr, entries);
    return *result ? TW_OK : tw_fail_memory("the direct solver's copy of the matrix");
}

/* Zeros move down: they are most often the constraints of a saddle-point problem, which that leaves
 * safe to factor in any order. */
static void perturb_diagonal(const tw_lu_matrix *matrix, double size) {
    uint64_t seed = 0;
    for (int row = 0; row < matrix->size; row++) {
        double *diagonal = &matrix->values[matrix->starts[row]];
        double reference = size < 0x1p-40 ? fabs(*diagonal) : 1;
        *diagonal += (*diagonal > 0 ? size : -size) * reference * (1 + tw_random_unit(&seed));
    }
}

static tw_status order_columns(tw_direct *direct) {
    if (!direct->matrix.pivots_on_diagonal)
        return tw_match_diagonal(direct->csr, direct->column_places);
    for (int column = 0; column < direct->matrix.size; column++)
        direct->column_places[column] = column;
    return TW_OK;
}

tw_status tw_direct_factor(tw_direct *direct, tw_pivoting pivoting) {
    tw_lu_matrix *matrix = &direct->matrix;
    superlu->release(direct->lu);
    direct->lu = NULL;
    bool on_diagonal = pivoting < TW_PIVOT_PARTIALLY;
    bool reorders = !direct->is_ordered || matrix->pivots_on_diagonal != on_diagonal;
    matrix->pivots_on_diagonal = on_diagonal;
    tw_status status = reorders ? order_columns(direct) : TW_OK;
    if (status != TW_OK)
        return status;
    copy_entries(direct->csr, direct->column_places, matrix);
    equilibrate(direct);
    perturb_diagonal(matrix, perturbations[pivoting]);
    if (reorders)
        status = superlu->order(matrix, direct->places);
    if (reorders && status == TW_OK)
        status = check_fill(direct);
    direct->is_ordered = status == TW_OK;
    return status == TW_OK ? superlu->factor(matrix, direct->places, &direct->lu) : status;
}

double tw_direct_count_work(const tw_csr *csr, double guess) {
    tw_direct *direct = NULL;
    if (tw_direct_create(csr, &direct) != TW_OK || !direct)
        return guess;
    tw_lu_matrix *matrix = &direct->matrix;
    matrix->pivots_on_diagonal = true;
    tw_fill fill;
    bool counted =
        tw_direct_first_pivoting(direct) < TW_PIVOT_PARTIALLY && order_columns(direct) == TW_OK;
    if (counted)
        copy_entries(csr, direct->column_places, matrix);
    counted = counted && superlu->order(matrix, direct->places) == TW_OK &&
              tw_count_fill(matrix, direct->places, (tw_fill){INFINITY, guess}, &fill) == TW_OK;
    tw_direct_free(direct);
    return counted ? fmin(fill.elimination, guess) : guess;
}

tw_status tw_direct_solve(tw_direct *direct, const void *b, void *x) {
    for (int i = 0; i < direct->matrix.size; i++)
        direct->x[i] = direct->row_scales[i] * tw_load_real(b, direct->csr->precision, i);
    tw_status status = superlu->solve(direct->lu, direct->x);
    for (int i = 0; i < direct->matrix.size; i++) {
        int place = direct->column_places[i];
        tw_store_real(x, direct->csr->precision, i,
                      direct->column_scales[place] * direct->x[place]);
    }
    return status;
}

void tw_direct_free(tw_direct *direct) {
    if (direct)
        superlu->release(direct->lu);
    tw_free(direct);
}
