/* Small and skinny products, which use each element too few times to repay packing whole blocks.
 * The microkernel reads B where it lies, and A too unless a panel of it needs a copy. */
#include "dense/kernels/product.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "dense/kernels/pack.h"

/* Columns whose distance is a multiple of this share few sets of the first-level cache. */
enum { ALIASING_REALS = 512 / TW_REAL_BYTES };

static bool needs_copy(const tw_product *p) {
    if (p->a.down != 1)
        return true;
    const int64_t spacing = tw_min(p->a.across & -p->a.across, 4096 / TW_REAL_BYTES);
    return p->n >= KNOB(CN, 24) && spacing * p->k > KNOB(CA, 8192) / TW_REAL_BYTES;
}

static void multiply_panels_in_place(const tw_product *p, lookahead *ahead) {
    tile_job job = job_of(p);
    job.ahead = ahead;
    for (int64_t left = p->m; left > 0; left -= job.m, job.a += job.m, job.c += job.m) {
        job.m = panel_rows(left);
        multiply_tile_row(&job);
    }
}

/* Not inlined, so that only those who need its buffer have it on their stack. */
__attribute__((noinline)) static void multiply_copied_panels(const tw_product *p,
                                                             lookahead *ahead) {
    _Alignas(LINE_BYTES) real panel[STACK_REALS];
    const int64_t most = p->k * TILE_ROWS <= STACK_REALS ? TILE_ROWS : VEC_LANES;
    tile_job job = job_of(p);
    job.a = panel, job.ahead = ahead;
    for (int64_t i = 0; i < p->m; i += job.m, job.c += job.m) {
        job.m = tw_min(panel_rows(p->m - i), most);
        job.lda = tw_round_up(job.m, VEC_LANES);
        pack_panels(job.m, p->k, view_from(p->a, i, 0), panel);
        multiply_tile_row(&job);
    }
}

TW_INLINE void multiply_panels(const tw_product *p, lookahead *ahead) {
    if (needs_copy(p))
        multiply_copied_panels(p, ahead);
    else
        multiply_panels_in_place(p, ahead);
}

void multiply_small(const tw_product *p, int64_t depth) {
    if (p->k <= depth) {
        multiply_panels(p, NULL);
        return;
    }
    for (int64_t first = 0; first < p->k; first += depth) {
        const tw_product slice = product_slice(p, first, depth);
        multiply_panels(&slice, NULL);
    }
}

/* A place in the walk over blocks, in which k runs fastest and j slowest. */
typedef struct position {
    int64_t i, j, k;
} position;

static position next_block(const tw_product *p, position at, position size) {
    if (at.k + size.k < p->k)
        return (position){at.i, at.j, at.k + size.k};
    if (at.i + size.i < p->m)
        return (position){at.i + size.i, at.j, 0};
    return (position){0, at.j + size.j, 0};
}

static tw_product block_at(const tw_product *p, position at, position size) {
    const tw_product part =
        product_part(p, at.i, at.j, tw_min(size.i, p->m - at.i), tw_min(size.j, p->n - at.j));
    return product_slice(&part, at.k, size.k);
}

int64_t streaming_depth(const tw_product *p) { return even_part(p->k, KNOB(SK, 32), 8); }

/* Blocks are long in the direction in which the large operand is contiguous. */
static position block_size(const tw_product *p, int64_t depth) {
    if (p->m >= p->n) {
        const int64_t rows =
            p->a.down == 1 ? KNOB(SI, 16) * PACKED_ROWS : KNOB(SIT, 1) * PACKED_ROWS;
        return (position){p->m <= 64 ? p->m : even_part(p->m, rows, PACKED_ROWS), p->n, depth};
    }
    return (position){
        p->m,
        p->n <= 64 ? p->n : even_part(p->n, p->b.down == 1 ? KNOB(SJ, 24) : KNOB(SJT, 192), 12),
        depth};
}

void multiply_streaming(const tw_product *p, int64_t depth) {
    const position size = block_size(p, depth);
    const int64_t tiles =
        tw_divide_up(size.i, PACKED_ROWS) *
        tw_divide_up(size.j, TILE_COLS(tw_min(tw_divide_up(size.i, VEC_LANES), PACKED_VECS)));
    const int64_t big = KNOB(BIG, 200000) / TW_REAL_BYTES;
    const bool fetch_a = p->m * p->k > big, fetch_b = p->k * p->n > big,
               fetch_c = p->m * p->n > big && p->k <= depth;
    position far = {0};
    for (int lead = 0; lead < KNOB(LEAD, 1); lead++)
        far = next_block(p, far, size);
    for (position at = {0}; at.j < p->n;
         at = next_block(p, at, size), far = next_block(p, far, size)) {
        lookahead ahead[LOOKAHEADS + 1] = {0}, *spare = ahead;
        if (far.j < p->n) {
            const tw_product next = block_at(p, far, size);
            if (fetch_a)
                *spare++ = lookahead_over(next.a, next.m, next.k, tiles);
            if (fetch_b)
                *spare++ = lookahead_over(next.b, next.k, next.n, tiles);
            if (fetch_c)
                *spare = lookahead_over(view_of_columns(next.c, next.ldc), next.m, next.n, tiles);
        }
        const tw_product block = block_at(p, at, size);
        multiply_panels(&block, ahead);
    }
}
