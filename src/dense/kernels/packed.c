/* Large products. A block of A is packed to stay in the second-level cache, and a strip of B stays
 * in the first while the block passes it. A column-major B is already in strips, and is read where
 * it lies, one strip ahead. So threads share no buffers and never wait for one another. */
#include "dense/kernels/product.h"

#include "base/arithmetic.h"
#include "dense/kernels/pack.h"
#include "dense/workspace.h"
#include "machine/topology.h"

int64_t packed_depth(void) { return KNOB(KC, 256); }

static int64_t block_rows(int64_t m, int64_t k) {
    const tw_cache *cache = &tw_topology()->caches[1];
    const int64_t bytes =
        tw_min(cache->bytes / cache->cores * KNOB(L2, 50) / 100, TW_NEAR_BYTES - (64 << 10));
    const int64_t panels = tw_max(2, bytes / (k * PACKED_ROWS * TW_REAL_BYTES));
    return even_part(m, panels * PACKED_ROWS, PACKED_ROWS);
}

/* Multiplies a packed block, whose first `whole_rows` are in whole panels, by one strip. */
static void multiply_strip(tile_job job, int64_t whole_rows) {
    const int64_t m = job.m;
    int64_t i = 0;
    if (job.n == PACKED_COLS) {
        job.m = i = whole_rows;
        multiply_tile_column(&job);
    }
    job.a += i * job.k, job.c += i;
    for (; i < m; i += job.m, job.a += job.m * job.k, job.c += job.m) {
        job.m = panel_rows(m - i);
        job.lda = tw_round_up(job.m, VEC_LANES);
        multiply_tile_row(&job);
    }
}

static void multiply_block(const tw_product *p, real *packed_a, const real *packed_b) {
    pack_panels(p->m, p->k, p->a, packed_a);
    int64_t whole_rows = 0;
    while (whole_rows < p->m && panel_rows(p->m - whole_rows) == PACKED_ROWS)
        whole_rows += PACKED_ROWS;
    tile_job job = job_of(p);
    job.a = packed_a;
    if (packed_b)
        job.b = packed_b, job.b_down = PACKED_COLS, job.b_across = 1;
    const int64_t tiles = tw_divide_up(p->m, PACKED_ROWS);
    const int64_t strip_step = PACKED_COLS * (packed_b ? p->k : job.b_across);
    for (int64_t j = 0; j < p->n; j += PACKED_COLS) {
        job.n = tw_min(PACKED_COLS, p->n - j);
        const int64_t next = tw_min(PACKED_COLS, p->n - j - job.n);
        lookahead ahead[LOOKAHEADS] = {0};
        if (next) {
            const tw_view strip = {job.b + strip_step, job.b_down, job.b_across};
            if (KNOB(PB, 1))
                ahead[0] = lookahead_over(strip, p->k, next, tiles);
            if (KNOB(PC, 0))
                ahead[1] = lookahead_over(view_of_columns(job.c + PACKED_COLS * job.ldc, job.ldc),
                                          p->m, next, tiles);
        }
        job.ahead = ahead;
        multiply_strip(job, whole_rows);
        job.b += strip_step, job.c += PACKED_COLS * job.ldc;
    }
}

static void multiply_slice(const tw_product *p, tw_workspace *workspace) {
    real *packed_b = p->b.down == 1 ? NULL : (real *)workspace->far;
    const int64_t room = TW_FAR_BYTES / TW_REAL_BYTES / p->k - 2 * PACKED_COLS;
    const int64_t cols = packed_b ? even_part(p->n, room, PACKED_COLS) : p->n;
    const int64_t rows = block_rows(p->m, p->k);
    for (int64_t j = 0; j < p->n; j += cols) {
        const int64_t n = tw_min(cols, p->n - j);
        if (packed_b)
            pack_strips(p->k, n, view_from(p->b, 0, j), packed_b);
        for (int64_t i = 0; i < p->m; i += rows) {
            const tw_product block = product_part(p, i, j, tw_min(rows, p->m - i), n);
            multiply_block(&block, (real *)workspace->near, packed_b);
        }
    }
}

void multiply_packed(const tw_product *p, int64_t depth) {
    tw_workspace *workspace = tw_thread_workspace();
    if (!workspace) {
        multiply_small(p, depth);
        return;
    }
    for (int64_t first = 0; first < p->k; first += depth) {
        const tw_product slice = product_slice(p, first, depth);
        multiply_slice(&slice, workspace);
    }
}
