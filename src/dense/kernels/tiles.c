#include "dense/kernels/tiles.h"

TW_INLINE void look_ahead(const tile_job *job) {
    if (job->ahead)
        EACH(i, LOOKAHEADS) lookahead_advance(&job->ahead[i]);
}

TW_INLINE void multiply_tile(int vecs, int cols, const tile_job *job, int64_t first) {
    const real *a = job->a, *b = job->b + first * job->b_across;
    tile t;
    tile_clear(vecs, cols, &t);
    int64_t steps = job->k;
    do {
        tile_step(vecs, cols, &t, job->m, a, b, job->b_across);
        a += job->lda, b += job->b_down;
    } while (--steps);
    tile_finish(vecs, cols, &t, job->m, job->alpha, job->beta, job->c + first * job->ldc, job->ldc);
}

/* Each shape is a function of its own, so that the compiler keeps its loop in registers. */
typedef void tile_function(const tile_job *job, int64_t first);

#define DEFINE_TILE(vecs, cols)                                                                    \
    static void tile_##vecs##x##cols(const tile_job *job, int64_t first) {                         \
        if ((cols) <= TILE_COLS(vecs))                                                             \
            multiply_tile(vecs, cols, job, first);                                                 \
    }
#define NAME_TILE(vecs, cols) tile_##vecs##x##cols,
#define EACH_WIDTH(apply, vecs)                                                                    \
    apply(vecs, 1) apply(vecs, 2) apply(vecs, 3) apply(vecs, 4) apply(vecs, 5) apply(vecs, 6)      \
        apply(vecs, 7) apply(vecs, 8)

EACH_WIDTH(DEFINE_TILE, 1)
EACH_WIDTH(DEFINE_TILE, 2)
EACH_WIDTH(DEFINE_TILE, 3)

static tile_function *const tiles[TILE_VECS][TILE_MAX_COLS] = {
    {EACH_WIDTH(NAME_TILE, 1)}, {EACH_WIDTH(NAME_TILE, 2)}, {EACH_WIDTH(NAME_TILE, 3)}};

void multiply_tile_row(const tile_job *job) {
    const int vecs = (int)(((uint64_t)job->m + VEC_LANES - 1) / VEC_LANES);
    const int64_t widest = vecs == 1 ? TILE_COLS(1) : vecs == 2 ? TILE_COLS(2) : TILE_COLS(3);
    tile_function *const *by_width = tiles[vecs - 1];
    for (int64_t first = 0, left = job->n, cols; left > 0; first += cols, left -= cols) {
        /* The last two tiles share their columns evenly, as a narrow one would wait on its sums. */
        cols = left <= widest ? left : left >= 2 * widest ? widest : (left + 1) >> 1;
        look_ahead(job);
        by_width[cols - 1](job, first);
    }
}

/* The loop over k is not unrolled: compilers then run out of registers, and it gains nothing. */
void multiply_tile_column(const tile_job *job) {
    const real *a = job->a;
    const int64_t b_down = job->b_down, b_across = job->b_across;
    for (real *c = job->c; c < job->c + job->m; c += PACKED_ROWS) {
        EACH(j, PACKED_COLS) {
            for (int i = 0; i < PACKED_ROWS + LINE_REALS - 1; i += LINE_REALS)
                __builtin_prefetch(c + j * job->ldc + (i < PACKED_ROWS ? i : PACKED_ROWS - 1), 1);
        }
        look_ahead(job);
        tile t;
        tile_clear(PACKED_VECS, PACKED_COLS, &t);
        const real *b = job->b;
        int64_t steps = job->k;
        do {
            tile_step(PACKED_VECS, PACKED_COLS, &t, PACKED_ROWS, a, b, b_across);
            a += PACKED_ROWS, b += b_down;
        } while (--steps);
        tile_finish(PACKED_VECS, PACKED_COLS, &t, PACKED_ROWS, job->alpha, job->beta, c, job->ldc);
    }
}
