/* LU of a few long columns. One pass a step scales the pivot's column, updates the others, and
 * finds the largest magnitude in the next.
 *
 * A finished row is set aside and replaced by zeros, so that every pass can run over whole vectors
 * from the top. */
#include "dense/kernels/lu.h"

#include "dense/kernels/pack.h"
#include "dense/kernels/tile.h"

#include <float.h>

static real largest_magnitude(const real *column, int64_t m) {
    vec largest = vec_max(vec_abs(vec_load(column + m - VEC_LANES)), vec_zero());
    for (int64_t i = 0; i < m - VEC_LANES; i += VEC_LANES)
        largest = vec_max(vec_abs(vec_load(column + i)), largest);
    return vec_largest(largest)[0];
}

/* The first row with a magnitude that the column is known to have. */
TW_INLINE int64_t find_magnitude(const real *column, int64_t m, real magnitude) {
    enum { VECS = 4 };
    const vec wanted = vec_set(magnitude);
    for (int64_t next = 0;; next += VECS * VEC_LANES) {
        const int64_t first = next < m - VECS * VEC_LANES ? next : m - VECS * VEC_LANES;
        uint64_t found = 0;
        EACH(i, VECS) {
            const vec magnitudes = vec_abs(vec_load(column + first + i * VEC_LANES));
            found |= (uint64_t)vec_equal_lanes(magnitudes, wanted) << (i * VEC_LANES);
        }
        if (found)
            return first + __builtin_ctzll(found);
    }
}

/* One vector of rows: the multipliers, and then the `later` columns. */
TW_INLINE void eliminate_rows(int later, const real *from, int64_t lda, real *to, int64_t ld,
                              const vec *factors, vec *largest) {
    const vec multipliers = vec_load(from) * factors[0];
    vec results[NARROW_COLS] = {multipliers};
    EACH(j, later)
    results[j + 1] = vec_fma(-multipliers, factors[j + 1], vec_load(from + (j + 1) * lda));
    EACH(j, later + 1) vec_store(to + j * ld, results[j]);
    if (later)
        *largest = vec_max(vec_abs(results[1]), *largest);
}

TW_INLINE real eliminate(int later, real *column, int64_t lda, int64_t m, real scale,
                         const real *u) {
    vec factors[NARROW_COLS] = {vec_set(scale)}, largest = vec_zero();
    EACH(j, later) factors[j + 1] = vec_set(u[j + 1]);
    /* The last vector may overlap the one before, so it is read first and written last. */
    real last[NARROW_COLS * VEC_LANES], *const bottom = column + m - VEC_LANES;
    eliminate_rows(later, bottom, lda, last, VEC_LANES, factors, &largest);
    for (; column < bottom; column += VEC_LANES)
        eliminate_rows(later, column, lda, column, lda, factors, &largest);
    EACH(j, later + 1) vec_store(bottom + j * lda, vec_load(last + j * VEC_LANES));
    return vec_largest(largest)[0];
}

/* What to multiply the column by. Where a reciprocal would lose digits, this divides instead. */
TW_INLINE real scale_for(real pivot, real magnitude, real *column, int64_t m) {
    const real least = TW_REAL_BYTES == 8 ? DBL_MIN : FLT_MIN;
    if (__builtin_expect(magnitude >= least && magnitude <= 1 / least, 1)) {
        const real reciprocal = 1 / magnitude;
        return pivot < 0 ? -reciprocal : reciprocal;
    }
    for (int64_t i = 0; i < m && pivot != 0; i++)
        column[i] /= pivot;
    return 1;
}

void factor_narrow(const tw_factoring *f) {
    const int64_t m = f->m, n = f->n, lda = f->lda;
    real *const a = f->a, finished[NARROW_COLS][NARROW_COLS];
    real magnitude = largest_magnitude(a, m);
    for (int64_t step = 0; step < n; step++) {
        real *column = a + step * lda;
        const int64_t row = magnitude > 0 ? find_magnitude(column, m, magnitude) : step;
        f->pivots[step] = (int32_t)row + 1;
        for (int64_t j = 0; j < n; j++) {
            finished[step][j] = a[row + j * lda];
            a[row + j * lda] = a[step + j * lda];
            a[step + j * lda] = 0;
        }
        const real *u = &finished[step][step];
        const real scale = scale_for(u[0], magnitude, column, m);
        EACH(later, NARROW_COLS) {
            if (later == n - 1 - step)
                magnitude = eliminate(later, column, lda, m, scale, u);
        }
    }
    copy_block(n, n, (tw_view){finished, NARROW_COLS, 1}, a, lda);
}
