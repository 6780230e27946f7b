/* LU of a matrix whose columns fit in a few registers.
 *
 * Each step waits for the one before, so what counts is the length of that chain. Swapping rows
 * would lengthen it, as a vector cannot be loaded until scalar stores into it have retired. So rows
 * stay where they are, in a copy. A pivot row goes straight to its place in the result, and then
 * cancels itself in the copy, because its own multiplier is exactly 1. */
#include "dense/kernels/lu.h"

#include "dense/kernels/tile.h"

enum { MOST_VECS = SHORT_ROWS / VEC_LANES };

/* Where the swaps would have put each row, and the reverse. */
typedef struct row_order {
    uint8_t place_of[SHORT_ROWS], row_at[SHORT_ROWS];
} row_order;

/* The first in swapped order among the rows in `candidates` that have not yet been pivots. */
static int first_candidate(const row_order *order, uint64_t candidates, int step, int m) {
    for (int place = step; place < m; place++)
        if (candidates >> order->row_at[place] & 1)
            return order->row_at[place];
    return order->row_at[step];
}

/* Divides `column`, which is also stored at `stored`, by its pivot, and returns the pivot's row. */
TW_INLINE int divide_by_pivot(int vecs, vec *column, const real *stored, const row_order *order,
                              int step, int m) {
    vec largest = vec_zero();
    EACH(i, vecs) largest = vec_max(vec_abs(column[i]), largest);
    largest = vec_largest(largest);
    uint64_t candidates = 0;
    EACH(i, vecs)
    candidates |= (uint64_t)vec_equal_lanes(vec_abs(column[i]), largest) << (i * VEC_LANES);
    if (__builtin_expect(!(candidates & (candidates - 1)) && largest[0] > 0, 1)) {
        /* The magnitude is known long before the row, so the sign comes last. */
        const int row = __builtin_ctzll(candidates);
        const vec_mask sign = (vec_mask)vec_set(stored[row]) & TW_SIGN_BIT;
        EACH(i, vecs) column[i] = (vec)((vec_mask)(column[i] / largest) ^ sign);
        return row;
    }
    const int row = first_candidate(order, candidates, step, m);
    const real divisor = stored[row] == 0 ? 1 : stored[row];
    EACH(i, vecs) {
        column[i] =
            vec_select(vec_lane_numbers() == row - i * VEC_LANES, vec_set(1), column[i] / divisor);
    }
    return row;
}

TW_INLINE void copy_in(int vecs, const tw_factoring *f, real *copy) {
    for (int64_t j = 0; j < f->n; j++) {
        EACH(i, vecs) {
            const int64_t left = f->m - i * VEC_LANES;
            const real *from = element_at(f, i * VEC_LANES, j);
            vec_store(copy + (j * vecs + i) * VEC_LANES,
                      i + 2 < vecs || left >= VEC_LANES
                          ? vec_load(from)
                          : vec_load_first(from, left > 0 ? (int)left : 0));
        }
    }
}

/* Moves a later column's element of the pivot row to `u`, and takes its multiples from the rest. */
TW_INLINE void eliminate(int vecs, const vec *multipliers, real *column, int row, real *u,
                         vec *result) {
    const vec factor = vec_in_register(vec_set(column[row]));
    *u = factor[0];
    EACH(i, vecs) {
        result[i] = vec_fma(-multipliers[i], factor, vec_load(column + i * VEC_LANES));
        vec_store(column + i * VEC_LANES, result[i]);
    }
}

static inline void note_swap(row_order *order, int step, int row, int32_t *pivots) {
    const int place = order->place_of[row], displaced = order->row_at[step];
    order->row_at[place] = (uint8_t)displaced, order->place_of[displaced] = (uint8_t)place;
    pivots[step] = place + 1;
}

/* Puts the first `count` multipliers of a row in their place in the result. */
static inline void copy_out(const tw_factoring *f, int place, const real *row, int ld, int count) {
    for (int j = 0; j < count; j++)
        *element_at(f, place, j) = row[j * ld];
}

TW_INLINE void factor_copy(int vecs, tw_factoring f, real *copy, row_order *order) {
    const int m = (int)f.m, n = (int)f.n, ld = vecs * VEC_LANES;
    copy_in(vecs, &f, copy);
    vec column[MOST_VECS], next[MOST_VECS], unused[MOST_VECS];
    EACH(i, vecs) column[i] = vec_load(copy + i * VEC_LANES);
    int row = divide_by_pivot(vecs, column, copy, order, 0, m);
    for (int step = 0;; step++) {
        real *stored = copy + step * ld, *u = element_at(&f, step, step);
        *u = stored[row];
        EACH(i, vecs) vec_store(stored + i * VEC_LANES, column[i]);
        note_swap(order, step, row, f.pivots);
        if (step + 1 == n)
            break;
        /* The next pivot is sought first, so that the other columns fill the wait for it. */
        eliminate(vecs, column, stored + ld, row, u += f.lda, next);
        const int next_row = divide_by_pivot(vecs, next, stored + ld, order, step + 1, m);
        for (real *later = stored + 2 * ld; later < copy + n * ld; later += ld)
            eliminate(vecs, column, later, row, u += f.lda, unused);
        copy_out(&f, step, copy + row, ld, step);
        EACH(i, vecs) column[i] = next[i];
        row = next_row;
    }
    copy_out(&f, n - 1, copy + row, ld, n - 1);
    for (int place = n; place < m; place++)
        copy_out(&f, place, copy + order->row_at[place], ld, n);
}

void factor_short(const tw_factoring *f) {
    _Alignas(64) real copy[SHORT_ROWS * SHORT_COLS];
    row_order order;
    for (int row = 0; row < SHORT_ROWS; row++)
        order.place_of[row] = order.row_at[row] = (uint8_t)row;
    const int64_t vecs = (f->m + VEC_LANES - 1) / VEC_LANES;
    if (vecs == 1)
        factor_copy(1, *f, copy, &order);
    else if (vecs == 2)
        factor_copy(2, *f, copy, &order);
    else if (vecs == 3)
        factor_copy(3, *f, copy, &order);
    else
        factor_copy(MOST_VECS, *f, copy, &order);
}
