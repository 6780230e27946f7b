/* Skinny products. They are cut into blocks along one long side, so two operands move and the third
 * stays in the cache. While a block is computed, a later one is prefetched. */
#include "dense/kernels/product.h"

#include "base/arithmetic.h"

/* An operand of fewer elements is taken to be in the cache. */
enum { CACHED_REALS = (256 << 10) / TW_REAL_BYTES };

/* The processor follows this many streams of each operand by itself. */
enum { FOLLOWED_STREAMS = 8 };

/* How often the microkernel will look ahead in a block. */
static int64_t looks_in(int64_t m, int64_t n, int64_t k) {
    const int64_t panels = tw_divide_up(m, TILE_ROWS), vecs = tw_divide_up(m, VEC_LANES * panels);
    return panels * tw_divide_up(n, TILE_COLS(vecs)) * tw_divide_up(k, LOOKAHEAD_STEPS);
}

/* The two moving operands: their first blocks, and the elements from one block to the next. */
typedef struct streams {
    lookahead first[LOOKAHEADS];
    int64_t step[LOOKAHEADS];
    int64_t lead; /* in blocks */
} streams;

static void multiply_block(const tw_product *block, const streams *s, int64_t number) {
    lookahead ahead[LOOKAHEADS];
    EACH(i, LOOKAHEADS) ahead[i] = lookahead_moved(s->first[i], (number + s->lead) * s->step[i]);
    const bool prefetches = ahead[0].lines_left || ahead[1].lines_left;
    (block->a.down == 1 ? multiply_tiles : multiply_copied_panels)(block,
                                                                   prefetches ? ahead : NULL);
}

static void stream_down(const tw_product *p, bool fetch_a, bool fetch_c) {
    /* A deep A is best fetched in whole cache lines, few of each column at a time. */
    const bool deep = fetch_a && p->a.down == 1 && p->k > 32;
    const int64_t rows = !deep ? 4 * TILE_ROWS : TILE_ROWS % LINE_REALS ? LINE_REALS : TILE_ROWS;
    const int64_t looks = looks_in(rows, p->n, p->k);
    streams s = {.step = {rows * p->a.down, rows}, .lead = deep ? 2 : 1};
    if (fetch_a)
        s.first[0] = lookahead_over(p->a, rows, p->k, looks);
    if (fetch_c)
        s.first[1] = lookahead_over(view_of_columns(p->c, p->ldc), rows, p->n, looks);
    for (int64_t i = 0, number = 0; i < p->m; i += rows, number++) {
        const tw_product block = product_part(p, i, 0, tw_min(rows, p->m - i), p->n);
        multiply_block(&block, &s, number);
    }
}

void multiply_down(const tw_product *p, int64_t depth) {
    const bool fetch_a = p->m * p->k > CACHED_REALS && p->k > FOLLOWED_STREAMS;
    const bool fetch_c = p->m * p->n > CACHED_REALS && tw_max(p->n, p->k) > FOLLOWED_STREAMS;
    for (int64_t first = 0; first < p->k; first += depth) {
        const tw_product slice = product_slice(p, first, depth);
        stream_down(&slice, fetch_a, fetch_c);
    }
}

static void stream_across(const tw_product *p, bool fetch_b, bool fetch_c) {
    /* Whole tiles of any height. A deep block is narrow, so that it stays in the cache. */
    const int64_t cols = p->k <= 128 ? 48 : VEC_REGISTERS > 16 ? 8 : 12;
    const int64_t looks = looks_in(p->m, cols, p->k);
    streams s = {.step = {cols * p->b.across, cols * p->ldc}, .lead = 1};
    if (fetch_b)
        s.first[0] = lookahead_over(p->b, p->k, cols, looks);
    if (fetch_c)
        s.first[1] = lookahead_over(view_of_columns(p->c, p->ldc), p->m, cols, looks);
    for (int64_t j = 0, number = 0; j < p->n; j += cols, number++) {
        const tw_product block = product_part(p, 0, j, p->m, tw_min(cols, p->n - j));
        multiply_block(&block, &s, number);
    }
}

void multiply_across(const tw_product *p, int64_t depth) {
    /* With one panel, a column-major B is read at an even pace. The processor follows that by
     * itself, unless the widest vectors set it. */
    const bool fetch_b = p->k * p->n > CACHED_REALS &&
                         (p->m > TILE_ROWS || p->b.down != 1 || VEC_BYTES == LINE_BYTES);
    const bool fetch_c = p->m * p->n > CACHED_REALS;
    _Alignas(LINE_BYTES) real local[STACK_REALS];
    const int64_t ld = tw_round_up(p->m, VEC_LANES);
    real *copy = near_room(ld * depth, local);
    if (!copy) {
        multiply_small(p, SMALL_DEPTH);
        return;
    }
    for (int64_t first = 0; first < p->k; first += depth) {
        tw_product slice = product_slice(p, first, depth);
        copy_block(slice.m, slice.k, slice.a, copy, ld);
        slice.a = view_of_columns(copy, ld);
        stream_across(&slice, fetch_b, fetch_c);
    }
}

void multiply_along(const tw_product *p, int64_t depth) {
    const int64_t looks = looks_in(p->m, p->n, depth);
    streams s = {.step = {depth * p->a.across, depth * p->b.down}, .lead = 1};
    s.first[0] = lookahead_over(p->a, p->m, depth, looks);
    s.first[1] = lookahead_over(p->b, depth, p->n, looks);
    for (int64_t first = 0, number = 0; first < p->k; first += depth, number++) {
        const tw_product slice = product_slice(p, first, depth);
        multiply_block(&slice, &s, number);
    }
}
