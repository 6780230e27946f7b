#include "solve/rows.h"

#include "simd/quad.h"

TW_INLINE real dot(const real *values, const int32_t *columns, int64_t count, const real *x) {
    int64_t at = 0;
    real sum = 0;
    if (count >= 4) {
        quad sums = quad_zero();
        for (; at + 4 <= count; at += 4) {
            const int32_t *c = columns + at;
            quad picked = quad_load((const real[]){x[c[0]], x[c[1]], x[c[2]], x[c[3]]}, 4);
            sums = quad_fma(quad_load(values + at, 4), picked, sums);
        }
        real lanes[4];
        quad_store(lanes, sums, 4);
        sum = (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
    }
    for (; at < count; at++)
        sum += values[at] * x[columns[at]];
    return sum;
}

static void multiply(const tw_csr *a, const void *x, void *y, int64_t begin, int64_t end) {
    const real *values = a->values;
    for (int64_t row = begin; row < end; row++) {
        int64_t at = a->starts[row];
        ((real *)y)[row] = dot(values + at, a->columns + at, a->starts[row + 1] - at, x);
    }
}

/* The entry nearest the diagonal usually needs the row just before. So it is taken last, and from
 * a register: waiting for the store would double the time of a short row. */
TW_INLINE real nearest(const real *z, int64_t column, int64_t previous_row, real previous) {
    if (__builtin_expect(column == previous_row, 1))
        return previous;
    return z[column];
}

static void substitute(const tw_factors *f, const void *r, void *result) {
    const int64_t *starts = f->csr->starts;
    const int32_t *columns = f->csr->columns;
    const real *values = f->values, *inverse_pivots = f->inverse_pivots;
    real *z = result, previous = 0;
    for (int64_t row = 0; row < f->csr->rows; row++) {
        int64_t at = starts[row], others = f->lower_lengths[row] - 1;
        real sum = ((const real *)r)[row] - dot(values + at, columns + at, others, z);
        if (others >= 0)
            sum -= values[at + others] * nearest(z, columns[at + others], row - 1, previous);
        z[row] = previous = sum;
    }
    for (int64_t row = f->csr->rows - 1; row >= 0; row--) {
        int64_t others = f->upper_lengths[row] - 1, at = starts[row + 1] - others - 1;
        real sum = z[row] * inverse_pivots[row];
        if (others >= 0)
            sum = sum - dot(values + at + 1, columns + at + 1, others, z) -
                  values[at] * nearest(z, columns[at], row + 1, previous);
        z[row] = previous = sum;
    }
}

const tw_row_kernels TW_VARIANT(tw_row_kernels) = {multiply, substitute};
