/* Small products, which use each element too few times to repay packing whole blocks. */
#include "dense/kernels/product.h"

#include "base/arithmetic.h"

void multiply_copied_panels(const tw_product *p, lookahead *ahead) {
    _Alignas(LINE_BYTES) real copy[STACK_REALS];
    /* Shallow panels go several at a time, while they fill at most half of the room. */
    const int64_t several = p->k * TILE_ROWS * 8 <= STACK_REALS   ? 4
                            : p->k * TILE_ROWS * 4 <= STACK_REALS ? 2
                                                                  : 1;
    tw_product part = *p;
    for (int64_t i = 0; i < p->m; i += part.m) {
        const int64_t left = p->m - i, most = several * TILE_ROWS;
        part.m = left <= most ? left : most - TILE_ROWS + panel_rows(left - most + TILE_ROWS);
        part.a = view_of_columns(copy, tw_round_up(part.m, VEC_LANES)), part.c = (real *)p->c + i;
        copy_block(part.m, p->k, view_from(p->a, i, 0), copy, part.a.across);
        multiply_tiles(&part, ahead);
    }
}

void multiply_small(const tw_product *p, int64_t depth) {
    for (int64_t first = 0; first < p->k; first += depth) {
        const tw_product slice = product_slice(p, first, depth);
        (needs_copied_panels(&slice) ? multiply_copied_panels : multiply_tiles)(&slice, NULL);
    }
}
