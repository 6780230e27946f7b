#include "solve/incomplete.h"

#include "base/memory.h"

#include <inttypes.h>
#include <math.h>

TW_DEFINE_VARIANTS(tw_elimination_kernels);

enum { LEAST_LENGTH_FOR_NODES = 20 };
static const double FIRST_SHIFT = 1e-3, SHIFT_GROWTH = 2, LAST_SHIFT = 1e12;

/* Returns the first row whose diagonal entry is zero, or else -1. */
static int64_t find_diagonals(const tw_factors *f) {
    const tw_csr *csr = f->csr;
    int64_t first_zero = -1;
    for (int64_t row = 0; row < csr->rows; row++) {
        int64_t start = csr->starts[row], end = csr->starts[row + 1];
        int64_t at = tw_find_column(csr->columns, start, end, row);
        bool stored = at < end && csr->columns[at] == row;
        f->lower_lengths[row] = (int32_t)(at - start);
        f->upper_lengths[row] = (int32_t)(end - at - stored);
        if (first_zero < 0 && !(stored && tw_csr_value(csr, at) != 0))
            first_zero = row;
    }
    return first_zero;
}

static tw_status factor_cholesky(const tw_elimination_kernels *kernels, tw_elimination *e) {
    tw_elimination_end end;
    while ((end = kernels->cholesky(e)) == TW_PIVOT_VANISHED && e->shift < LAST_SHIFT)
        e->shift = fmax(FIRST_SHIFT, SHIFT_GROWTH * e->shift);
    if (end == TW_PATTERN_UNSYMMETRIC)
        return tw_fail(TW_BAD_INPUT, "incomplete Cholesky needs a symmetric matrix");
    if (end == TW_PIVOT_VANISHED)
        return tw_fail(TW_BAD_INPUT,
                       "incomplete Cholesky broke down: the matrix is far from positive definite");
    return TW_OK;
}

static tw_status eliminate(const tw_elimination_kernels *kernels, tw_elimination *e,
                           bool cholesky) {
    int64_t first_zero = find_diagonals(e->factors);
    if (!cholesky) {
        kernels->lu(e);
        return TW_OK;
    }
    if (first_zero >= 0)
        return tw_fail(TW_BAD_INPUT,
                       "incomplete Cholesky needs a diagonal without zeros, but row %" PRId64
                       " (counting from 1) has one",
                       first_zero + 1);
    return factor_cholesky(kernels, e);
}

tw_status tw_factors_create(const tw_csr *csr, tw_isa isa, bool cholesky, tw_factors *f) {
    int64_t rows = csr->rows, entries = tw_csr_entries(csr);
    size_t real_bytes = tw_precision_bytes(csr->precision);
    *f = (tw_factors){.csr = csr,
                      .values = tw_allocate(entries, real_bytes),
                      .inverse_pivots = tw_allocate(rows, real_bytes),
                      .lower_lengths = tw_allocate(2 * rows, sizeof(int32_t))};
    bool has_nodes = entries >= LEAST_LENGTH_FOR_NODES * rows;
    tw_elimination e = {.factors = f,
                        .work = tw_allocate_zeroed(rows, real_bytes),
                        .node_work = has_nodes ? tw_allocate_zeroed(4 * rows, real_bytes) : NULL,
                        .upper_ends = tw_allocate(cholesky ? rows : 0, sizeof(int64_t))};
    tw_status status;
    if (f->values && f->inverse_pivots && f->lower_lengths && e.work && e.upper_ends &&
        (e.node_work || !has_nodes)) {
        f->upper_lengths = f->lower_lengths + rows;
        status = eliminate(tw_elimination_kernels_variants[isa][csr->precision], &e, cholesky);
    } else {
        status = tw_fail_memory("the incomplete factors");
    }
    tw_free(e.work);
    tw_free(e.node_work);
    tw_free(e.upper_ends);
    return status;
}

void tw_factors_free(tw_factors *factors) {
    tw_free(factors->values);
    tw_free(factors->inverse_pivots);
    tw_free(factors->lower_lengths);
    *factors = (tw_factors){0};
}
