#include "dense/kernels/pack.h"

#include "base/arithmetic.h"
#include "dense/kernels/tiles.h"

void copy_columns(int64_t rows, int64_t cols, const real *from, int64_t across, real *to,
                  int64_t ld) {
    for (int64_t j = 0; j < cols; j++, from += across, to += ld) {
        if (rows < VEC_LANES) {
            vec_store_first(to, vec_load_first(from, (int)rows), (int)rows);
            continue;
        }
        for (int64_t i = 0; i < rows - VEC_LANES; i += VEC_LANES)
            vec_store(to + i, vec_load(from + i));
        vec_store(to + rows - VEC_LANES, vec_load(from + rows - VEC_LANES));
    }
}

TW_INLINE void transpose_piece(const real *from, int64_t down, real *to, int64_t ld) {
    vec columns[VEC_PIECE];
    vec_load_transposed(from, down, columns);
    EACH(j, VEC_PIECE) vec_store(to + j * ld, columns[j]);
}

/* Ragged edges are covered by pieces that overlap the ones before. */
void copy_rows(int64_t rows, int64_t cols, const real *from, int64_t down, real *to, int64_t ld) {
    if (rows < VEC_LANES || cols < VEC_PIECE) {
        for (int64_t i = 0; i < rows; i++)
            for (int64_t j = 0; j < cols; j++)
                to[i + j * ld] = from[i * down + j];
        return;
    }
    for (int64_t next = 0; next < rows; next += VEC_LANES) {
        const int64_t i = tw_min(next, rows - VEC_LANES), last = cols - VEC_PIECE;
        for (int64_t j = 0; j < last; j += VEC_PIECE)
            transpose_piece(from + i * down + j, down, to + i + j * ld, ld);
        transpose_piece(from + i * down + last, down, to + i + last * ld, ld);
    }
}

/* Deals `lines` contiguous lines out to `groups` groups of `width` elements each. It takes a few
 * lines at a time, so that both sides move whole cache lines, and reads ahead of itself. */
TW_INLINE void deal_lines(int width, int64_t groups, int64_t lines, const real *from, int64_t step,
                          real *to) {
    enum { AT_A_TIME = 8 };
    for (int64_t first = 0; first < lines; first += AT_A_TIME) {
        const int64_t count = tw_min(AT_A_TIME, lines - first);
        for (int64_t group = 0; group < groups; group++) {
            const real *source = from + first * step + group * width;
            real *target = to + (group * lines + first) * width;
            for (int64_t line = 0; line < count; line++, source += step, target += width) {
                for (int i = 0; i < width; i += LINE_REALS)
                    __builtin_prefetch(source + AT_A_TIME * step + i);
                EACH(i, width / VEC_LANES) {
                    vec_store(target + i * VEC_LANES, vec_load(source + i * VEC_LANES));
                }
                const int done = width / VEC_LANES * VEC_LANES;
                memcpy(target + done, source + done, (width - done) * sizeof(real));
            }
        }
    }
}

void pack_panels(int64_t m, int64_t k, const tw_view *from, real *to) {
    const tw_view a = *from;
    int64_t i = 0;
    if (a.down == 1) {
        i = rows_in_whole_panels(m);
        deal_lines(TILE_ROWS, i / TILE_ROWS, k, a.data, a.across, to);
    }
    for (int64_t rows; i < m; i += rows) {
        rows = panel_rows(m - i);
        copy_block(rows, k, view_from(a, i, 0), to + i * k, tw_round_up(rows, VEC_LANES));
    }
}

void pack_strips(int64_t k, int64_t n, tw_view b, real *to) {
    const int64_t whole = n / STRIP_COLS * STRIP_COLS;
    deal_lines(STRIP_COLS, whole / STRIP_COLS, k, b.data, b.down, to);
    if (whole < n)
        copy_block(n - whole, k, tw_view_transposed(view_from(b, 0, whole)), to + whole * k,
                   STRIP_COLS);
}

void transpose_square(int64_t n, real *a, int64_t lda) {
    enum { SIDE = 32 };
    real saved[SIDE * SIDE];
    const tw_view transposed = {a, lda, 1};
    for (int64_t j = 0; j < n; j += SIDE) {
        for (int64_t i = j; i < n; i += SIDE) {
            const int64_t rows = tw_min(SIDE, n - i), cols = tw_min(SIDE, n - j);
            copy_block(cols, rows, view_from(transposed, j, i), saved, SIDE);
            if (i != j)
                copy_block(rows, cols, view_from(transposed, i, j), a + i + j * lda, lda);
            copy_block(cols, rows, view_of_columns(saved, SIDE), a + j + i * lda, lda);
        }
    }
}
