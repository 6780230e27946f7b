/* Row by row, in a dense work row w that starts as row i of A:
 *
 *     for each k < i in the pattern:  l_ik = w_k / d_k;  w_j -= w_k u_kj for each j in row k of U
 *     d_i = w_i;  u_ij = w_j / d_i
 *
 * Updates that fall outside the pattern are made too, and never read: that is cheaper than testing
 * for them. Cholesky appends l_ik to row k of U as it goes, so it does half of the updates. */
#include "solve/incomplete.h"

#include "base/memory.h"

#include <inttypes.h>
#include <math.h>

/* A pivot that has shrunk to this share of its diagonal entry is mostly rounding error. */
static const double LEAST_PIVOT = 1e-12;
static const double FIRST_SHIFT = 1e-3, SHIFT_GROWTH = 2, LAST_SHIFT = 1e12;

typedef struct elimination {
    tw_factors *factors;
    double *w;
    int64_t *upper_ends; /* Cholesky: of the part of each row of U that is known so far */
} elimination;

static void find_diagonals(const tw_factors *f) {
    const tw_csr *csr = f->csr;
    for (int64_t row = 0; row < csr->rows; row++) {
        int64_t at = csr->starts[row], end = csr->starts[row + 1];
        while (at < end && csr->columns[at] < row)
            at++;
        f->lower_ends[row] = at;
        f->upper_begins[row] = at + (at < end && csr->columns[at] == row);
    }
}

static double diagonal_entry(const tw_factors *f, int64_t row) {
    return f->lower_ends[row] < f->upper_begins[row] ? tw_csr_value(f->csr, f->lower_ends[row]) : 0;
}

static inline void load_row(const tw_csr *csr, int64_t begin, int64_t end, double *w) {
    for (int64_t at = begin; at < end; at++)
        w[csr->columns[at]] = tw_csr_value(csr, at);
}

static inline void subtract_row(const tw_factors *f, int64_t begin, int64_t end, double factor,
                                double *restrict w) {
    const int32_t *columns = f->csr->columns;
    const double *values = f->values;
    for (int64_t at = begin; at < end; at++)
        w[columns[at]] -= factor * values[at];
}

/* The size of the row stands in for a pivot that has vanished, which leaves the row harmless. */
static double stand_in_pivot(const tw_csr *csr, int64_t row) {
    double largest = 0;
    for (int64_t at = csr->starts[row]; at < csr->starts[row + 1]; at++)
        largest = fmax(largest, fabs(tw_csr_value(csr, at)));
    return isnormal(largest) ? largest : 1;
}

static void factor_lu(const elimination *e) {
    const tw_factors *f = e->factors;
    const tw_csr *csr = f->csr;
    double *w = e->w;
    for (int64_t row = 0; row < csr->rows; row++) {
        w[row] = 0;
        load_row(csr, csr->starts[row], csr->starts[row + 1], w);
        double diagonal = w[row];
        for (int64_t at = csr->starts[row]; at < f->lower_ends[row]; at++) {
            int32_t k = csr->columns[at];
            f->values[at] = w[k] * f->inverse_pivots[k];
            subtract_row(f, f->upper_begins[k], csr->starts[k + 1], w[k], w);
        }
        bool sound = isnormal(w[row]) && fabs(w[row]) > LEAST_PIVOT * fabs(diagonal);
        double inverse = f->inverse_pivots[row] = 1 / (sound ? w[row] : stand_in_pivot(csr, row));
        for (int64_t at = f->upper_begins[row]; at < csr->starts[row + 1]; at++)
            f->values[at] = w[csr->columns[at]] * inverse;
    }
}

/* False if a pivot vanishes or changes sign. */
static bool try_cholesky(const elimination *e, double shift) {
    const tw_factors *f = e->factors;
    const tw_csr *csr = f->csr;
    double *w = e->w;
    for (int64_t row = 0; row < csr->rows; row++) {
        load_row(csr, csr->starts[row], f->lower_ends[row], w);
        double diagonal = diagonal_entry(f, row), pivot = diagonal * (1 + shift);
        for (int64_t at = csr->starts[row]; at < f->lower_ends[row]; at++) {
            int32_t k = csr->columns[at];
            double entry = w[k], multiplier = entry * f->inverse_pivots[k];
            int64_t mirror = e->upper_ends[k]++;
            subtract_row(f, f->upper_begins[k], mirror, entry, w);
            f->values[at] = f->values[mirror] = multiplier;
            pivot -= entry * multiplier;
        }
        if (!(pivot / diagonal > LEAST_PIVOT))
            return false;
        f->inverse_pivots[row] = 1 / pivot;
        e->upper_ends[row] = f->upper_begins[row];
    }
    return true;
}

static tw_status check_for_cholesky(const elimination *e, bool is_symmetric) {
    const tw_factors *f = e->factors;
    const tw_csr *csr = f->csr;
    bool mirrored = true;
    for (int64_t row = 0; row < csr->rows; row++) {
        if (diagonal_entry(f, row) == 0)
            return tw_fail(TW_BAD_INPUT,
                           "incomplete Cholesky needs a diagonal without zeros, but row %" PRId64
                           " (counting from 1) has one",
                           row + 1);
        e->upper_ends[row] = f->upper_begins[row];
        for (int64_t at = csr->starts[row]; !is_symmetric && at < f->lower_ends[row]; at++) {
            int32_t k = csr->columns[at];
            int64_t mirror = e->upper_ends[k]++;
            mirrored &= mirror < csr->starts[k + 1] && csr->columns[mirror] == row;
        }
    }
    for (int64_t row = 0; !is_symmetric && row < csr->rows; row++)
        mirrored &= e->upper_ends[row] == csr->starts[row + 1];
    return mirrored ? TW_OK : tw_fail(TW_BAD_INPUT, "incomplete Cholesky needs a symmetric matrix");
}

static tw_status factor_cholesky(const elimination *e, bool is_symmetric) {
    tw_status status = check_for_cholesky(e, is_symmetric);
    if (status != TW_OK)
        return status;
    double shift = 0;
    while (!try_cholesky(e, shift)) {
        shift = fmax(FIRST_SHIFT, SHIFT_GROWTH * shift);
        if (shift > LAST_SHIFT)
            return tw_fail(TW_BAD_INPUT, "incomplete Cholesky broke down: the matrix is far from "
                                         "positive definite");
    }
    const tw_factors *f = e->factors;
    for (int64_t row = 0; row < f->csr->rows; row++)
        f->inverse_pivots[row] = fabs(f->inverse_pivots[row]);
    return TW_OK;
}

tw_status tw_factors_create(const tw_csr *csr, bool cholesky, bool is_symmetric,
                            tw_factors *factors) {
    int64_t rows = csr->rows;
    *factors = (tw_factors){.csr = csr,
                            .values = tw_allocate(tw_csr_entries(csr), sizeof(double)),
                            .inverse_pivots = tw_allocate(rows, sizeof(double)),
                            .lower_ends = tw_allocate(rows, sizeof(int64_t)),
                            .upper_begins = tw_allocate(rows, sizeof(int64_t))};
    elimination e = {.factors = factors,
                     .w = tw_allocate_zeroed(rows, sizeof(double)),
                     .upper_ends = tw_allocate(cholesky ? rows : 0, sizeof(int64_t))};
    tw_status status = TW_OK;
    if (factors->values && factors->inverse_pivots && factors->lower_ends &&
        factors->upper_begins && e.w && e.upper_ends) {
        find_diagonals(factors);
        if (cholesky)
            status = factor_cholesky(&e, is_symmetric);
        else
            factor_lu(&e);
    } else {
        status = tw_fail_memory("the incomplete factors");
    }
    tw_free(e.w);
    tw_free(e.upper_ends);
    return status;
}

void tw_factors_free(tw_factors *factors) {
    tw_free(factors->values);
    tw_free(factors->inverse_pivots);
    tw_free(factors->lower_ends);
    tw_free(factors->upper_begins);
}
