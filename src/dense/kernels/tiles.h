/* The microkernel's two loops: along a row of tiles, and down a column of them. */
#ifndef TW_DENSE_KERNELS_TILES_H
#define TW_DENSE_KERNELS_TILES_H

#include "dense/kernels/lookahead.h"
#include "dense/kernels/tile.h"

/* The tile of large products. */
#ifndef PV
#define PV 3
#endif
enum { PACKED_VECS = PV, PACKED_ROWS = PV * VEC_LANES, PACKED_COLS = TILE_COLS(PV) };

enum { LOOKAHEADS = 2 };

/* C = alpha A B + beta C, for m x k and k x n operands where they lie. */
typedef struct tile_job {
    int64_t m, n, k;
    const real *a; /* column-major */
    int64_t lda;
    const real *b;
    int64_t b_down, b_across;
    real *c;
    int64_t ldc;
    real alpha, beta;
    lookahead *ahead; /* null, or LOOKAHEADS of them */
} tile_job;

/* The rows of the next panel, when `left` are left. No panel of one vector follows another. */
static inline int64_t panel_rows(int64_t left) {
    if (left <= PACKED_ROWS || (PV == 2 && left <= TILE_ROWS))
        return left;
    return left <= PACKED_ROWS + VEC_LANES ? 2 * VEC_LANES : PACKED_ROWS;
}

/* For a panel: m is at most TILE_ROWS. */
#define multiply_tile_row TW_VARIANT(tw_multiply_tile_row)
void multiply_tile_row(const tile_job *job);

/* For n = PACKED_COLS, and an A of whole packed panels: m is a multiple of PACKED_ROWS. */
#define multiply_tile_column TW_VARIANT(tw_multiply_tile_column)
void multiply_tile_column(const tile_job *job);

#endif
