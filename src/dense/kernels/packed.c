/* Large products. A block of A is packed to stay in the second-level cache while strips of B pass
 * it, each prefetched during the one before. Threads share no buffers, so they never wait. */
#include "dense/kernels/product.h"

#include "base/arithmetic.h"
#include "dense/kernels/pack.h"
#include "dense/workspace.h"
#include "machine/topology.h"

/* A column-major B is already in strips. Only for this many rows of A do the pages that they
 * span cost more than a copy. */
enum { ROWS_THAT_REPAY_B = 1000 };

/* In elements: half of a core's share. */
static int64_t half_share_of(const tw_cache *cache) {
    return cache->bytes / cache->cores / 2 / TW_REAL_BYTES;
}

/* The elements in a block of A. The workspace also needs room to round its rows up. */
static int64_t block_reals(void) {
    return tw_min(half_share_of(&tw_topology()->caches[1]), TW_NEAR_BYTES * 3 / 4 / TW_REAL_BYTES);
}

/* A deep block visits C seldom, and a high one B. Seven panels are high enough. */
int64_t packed_depth(void) { return tw_clamp(block_reals() / (7 * TILE_ROWS), 64, 384); }

static int64_t block_rows(int64_t m, int64_t k) {
    return even_part(m, tw_max(2, block_reals() / (k * TILE_ROWS)) * TILE_ROWS, TILE_ROWS);
}

/* B should stay in the last-level cache, but each further cut through it has A packed again. */
static int64_t block_cols(int64_t n, int64_t k, bool packed) {
    const tw_machine *machine = tw_topology();
    const int64_t cached = half_share_of(&machine->caches[machine->cache_levels - 1]) / k;
    const int64_t room = packed ? TW_FAR_BYTES / TW_REAL_BYTES / k - 2 * STRIP_COLS : n;
    return even_part(n, tw_min(tw_max(cached, 1024), room), STRIP_COLS);
}

/* Multiplies a packed block, whose first `whole_rows` are in whole panels, by one strip. */
static void multiply_strip(const tw_product *p, int64_t whole_rows, lookahead *ahead) {
    tw_product part = *p;
    part.m = p->n == STRIP_COLS ? whole_rows : 0;
    multiply_packed_tiles(&part, ahead);
    for (int64_t i = part.m; i < p->m; i += part.m) {
        part.m = panel_rows(p->m - i), part.c = (real *)p->c + i;
        part.a =
            view_of_columns((const real *)p->a.data + i * p->k, tw_round_up(part.m, VEC_LANES));
        multiply_tiles(&part, ahead);
    }
}

/* `b_step` elements lie between the strips of B. */
static void multiply_block(const tw_product *p, int64_t b_step, real *packed_a) {
    pack_panels(p->m, p->k, &p->a, packed_a);
    const int64_t looks =
        tw_divide_up(p->m, TILE_ROWS) * tw_divide_up(p->k, PACKED_LOOKAHEAD_STEPS);
    const lookahead first_strip = lookahead_over(p->b, p->k, STRIP_COLS, looks);
    const bool prefetches = p->k * p->n > block_reals() / 2;
    tw_product strip = *p;
    strip.a.data = packed_a;
    for (int64_t j = 0, b_at = 0; j < p->n; j += STRIP_COLS, b_at += b_step) {
        strip.n = tw_min(STRIP_COLS, p->n - j);
        strip.b.data = (const real *)p->b.data + b_at, strip.c = (real *)p->c + j * p->ldc;
        lookahead ahead[LOOKAHEADS] = {lookahead_moved(first_strip, b_at + b_step)};
        multiply_strip(&strip, rows_in_whole_panels(p->m), prefetches ? ahead : NULL);
    }
}

/* Points the product at a copy of its B whose strips are contiguous, and returns their distance. */
static int64_t pack_b(tw_product *p, real *to) {
    const tw_view b = p->b;
    if (b.down != 1) {
        pack_strips(p->k, p->n, b, to);
        p->b = (tw_view){to, STRIP_COLS, 1};
    } else {
        copy_block(p->k, p->n, b, to, p->k);
        p->b = view_of_columns(to, p->k);
    }
    return STRIP_COLS * p->k;
}

static void multiply_slice(const tw_product *p, tw_workspace *workspace) {
    const int64_t rows = block_rows(p->m, p->k);
    const bool packs_b = p->b.down != 1 || (p->m > ROWS_THAT_REPAY_B && p->b.across != p->k);
    const int64_t cols = block_cols(p->n, p->k, packs_b);
    for (int64_t j = 0; j < p->n; j += cols) {
        tw_product band = product_part(p, 0, j, p->m, tw_min(cols, p->n - j));
        const int64_t b_step =
            packs_b ? pack_b(&band, (real *)workspace->far) : STRIP_COLS * p->b.across;
        for (int64_t i = 0; i < p->m; i += rows) {
            const tw_product block = product_part(&band, i, 0, tw_min(rows, p->m - i), band.n);
            multiply_block(&block, b_step, (real *)workspace->near);
        }
    }
}

void multiply_packed(const tw_product *p, int64_t depth) {
    tw_workspace *workspace = tw_thread_workspace();
    if (!workspace) {
        multiply_small(p, SMALL_DEPTH);
        return;
    }
    for (int64_t first = 0; first < p->k; first += depth) {
        const tw_product slice = product_slice(p, first, depth);
        multiply_slice(&slice, workspace);
    }
}
