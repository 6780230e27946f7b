#include "solve/incomplete.h"

#include "base/memory.h"
#include "solve/diagonal.h"
#include "solve/parts.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

TW_DEFINE_VARIANTS(tw_elimination_kernels);

enum { LEAST_LENGTH_FOR_NODES = 20 };
static const double FIRST_SHIFT = 1e-3, SHIFT_GROWTH = 4, LAST_SHIFT = 1e12;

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
    const tw_factors *f = e->factors;
    tw_diagonal_find(f->csr, (tw_diagonal){f->inverse_pivots, f->lower_lengths, f->upper_lengths});
    if (!cholesky) {
        kernels->lu(e);
        return TW_OK;
    }
    for (int64_t row = 0; row < f->csr->rows; row++)
        if (tw_load_real(f->inverse_pivots, f->csr->precision, row) == 0)
            return tw_fail(TW_BAD_INPUT,
                           "incomplete Cholesky needs a diagonal without zeros, but row %" PRId64
                           " (counting from 1) has one",
                           row + 1);
    return factor_cholesky(kernels, e);
}

tw_status tw_factors_create(const tw_csr *csr, tw_isa isa, bool cholesky, tw_factors *f) {
    int64_t rows = csr->rows, entries = tw_csr_entries(csr);
    size_t real_bytes = tw_precision_bytes(csr->precision);
    *f = (tw_factors){.csr = csr};
    tw_elimination e = {.factors = f, .has_nodes = entries >= LEAST_LENGTH_FOR_NODES * rows};
    int64_t work = (e.has_nodes ? 1 + TW_NODE_ROWS : 1) * rows;
    f->block =
        tw_allocate_parts((const tw_part[]){{&f->values, entries, real_bytes},
                                            {&f->inverse_pivots, rows, real_bytes},
                                            {&f->lower_lengths, rows, sizeof(int32_t)},
                                            {&f->upper_lengths, rows, sizeof(int32_t)},
                                            {&e.work, work, real_bytes},
                                            {&e.upper_ends, cholesky ? rows : 0, sizeof(int64_t)},
                                            {0}});
    if (!f->block)
        return tw_fail_memory("the incomplete factors");
    memset(e.work, 0, work * real_bytes);
    return eliminate(tw_elimination_kernels_variants[isa][csr->precision], &e, cholesky);
}

void tw_factors_free(tw_factors *factors) {
    tw_free(factors->block);
    *factors = (tw_factors){0};
}
