/* The microkernel's loops over the tiles of a product whose A is column-major.
 *
 * `ahead` is null, or LOOKAHEADS of them, which advance once in LOOKAHEAD_STEPS of each tile. */
#ifndef TW_DENSE_KERNELS_TILES_H
#define TW_DENSE_KERNELS_TILES_H

#include "dense/kernels/lookahead.h"
#include "dense/kernels/tile.h"

enum {
    LOOKAHEADS = 2,
    LOOKAHEAD_STEPS = 16,
    PACKED_LOOKAHEAD_STEPS = 32,
    STRIP_COLS = TILE_COLS(TILE_VECS)
};

/* The rows of the next panel, when `left` are left. No panel of one vector follows another. */
static inline int64_t panel_rows(int64_t left) {
    if (left <= TILE_ROWS)
        return left;
    return left <= TILE_ROWS + VEC_LANES ? 2 * VEC_LANES : TILE_ROWS;
}

/* The rows, of m, in the panels of TILE_ROWS with which they start. */
static inline int64_t rows_in_whole_panels(int64_t m) {
    const int64_t spare = m % TILE_ROWS;
    return m > TILE_ROWS && spare && spare <= VEC_LANES ? m - spare - TILE_ROWS : m - spare;
}

/* Panel by panel, and along each from left to right. */
#define multiply_tiles TW_VARIANT(tw_multiply_tiles)
void multiply_tiles(const tw_product *p, lookahead *ahead);

/* Down a strip of STRIP_COLS, for an A of whole packed panels and a B that is column-major or
 * packed. Only the first of `ahead` advances, once in PACKED_LOOKAHEAD_STEPS. */
#define multiply_packed_tiles TW_VARIANT(tw_multiply_packed_tiles)
void multiply_packed_tiles(const tw_product *p, lookahead *ahead);

#endif
