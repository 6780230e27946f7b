/* The microkernel: a tile of sums that stays in registers while A's columns and B's rows pass.
 *
 * A tile is `vecs` vectors high and `cols` wide, and both are constants where it is used. Its rows
 * need not fill the vectors. A tile of one vector masks the spare lanes. A higher one moves its
 * last vector up to end at the last row, so that some rows are computed twice, to the same bits.
 * Either way it touches nothing outside its rows. */
#ifndef TW_DENSE_KERNELS_TILE_H
#define TW_DENSE_KERNELS_TILE_H

#include "simd/lanes.h"

enum {
    TILE_VECS = 3,
    TILE_ROWS = TILE_VECS * VEC_LANES,
    TILE_MAX_COLS = 8,
    LINE_REALS = 64 / TW_REAL_BYTES
};

/* As many columns as leave registers for a column of A and an element of B. */
#define TILE_COLS(vecs) (VEC_REGISTERS > 16 || (vecs) == 1 ? TILE_MAX_COLS : 12 / (vecs))

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares i.
#define EACH(i, count) TW_UNROLL for (int i = 0; (i) < (count); (i)++)
#define EACH_SUM(j, i) EACH(j, cols) EACH(i, vecs)

typedef struct tile {
    vec sums[TILE_MAX_COLS][TILE_VECS];
} tile;

TW_INLINE int64_t vector_start(int vecs, int64_t rows, int i) {
    return i + 1 < vecs ? i * VEC_LANES : rows - VEC_LANES;
}

TW_INLINE vec load_rows(int vecs, int64_t rows, const real *column, int i) {
    return vecs == 1 ? vec_load_first(column, (int)rows)
                     : vec_load(column + vector_start(vecs, rows, i));
}

TW_INLINE void store_rows(int vecs, int64_t rows, real *column, int i, vec value) {
    if (vecs == 1)
        vec_store_first(column, value, (int)rows);
    else
        vec_store(column + vector_start(vecs, rows, i), value);
}

TW_INLINE void tile_clear(int vecs, int cols, tile *t) {
    EACH_SUM(j, i) t->sums[j][i] = vec_zero();
}

/* Adds the column at `a` times the row at `b`. */
TW_INLINE void tile_step(int vecs, int cols, tile *t, int64_t rows, const real *a, const real *b,
                         int64_t b_across) {
    vec column[TILE_VECS];
    EACH(i, vecs) column[i] = vec_in_register(load_rows(vecs, rows, a, i));
    EACH(j, cols) {
        const vec factor = vec_set(b[j * b_across]);
        EACH(i, vecs) t->sums[j][i] = vec_fma(column[i], factor, t->sums[j][i]);
    }
}

/* C = alpha * sums + beta * C, which is not read if beta is 0. */
TW_INLINE void tile_finish(int vecs, int cols, tile *t, int64_t rows, real alpha, real beta,
                           real *c, int64_t ldc) {

    /* The update of LU and of triangular solves needs no multiplication. */
    if (alpha == -1 && beta == 1) {
        EACH_SUM(j, i) t->sums[j][i] = load_rows(vecs, rows, c + j * ldc, i) - t->sums[j][i];
    } else {
        if (alpha != 1)
            EACH_SUM(j, i) t->sums[j][i] *= alpha;
        if (beta != 0) {
            EACH_SUM(j, i) {
                const vec old = load_rows(vecs, rows, c + j * ldc, i);
                t->sums[j][i] = vec_fma(vec_set(beta), old, t->sums[j][i]);
            }
        }
    }
    EACH_SUM(j, i) store_rows(vecs, rows, c + j * ldc, i, t->sums[j][i]);
}

#endif
