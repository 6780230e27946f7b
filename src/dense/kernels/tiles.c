#include "dense/kernels/tiles.h"

TW_INLINE void multiply_tile(int vecs, int cols, const tw_product *p, int64_t rows, const real *a,
                             const real *b, real *c, lookahead *ahead) {
    const int64_t lda = p->a.across, b_down = p->b.down, b_across = p->b.across;
    tile t;
    tile_clear(vecs, cols, &t);
    int64_t left = p->k;
    do {
        int64_t steps = left;
        if (__builtin_expect(ahead != NULL, 0)) {
            EACH(i, LOOKAHEADS) lookahead_advance(&ahead[i]);
            steps = left < LOOKAHEAD_STEPS ? left : LOOKAHEAD_STEPS;
        }
        left -= steps;
        do {
            tile_step(vecs, cols, &t, rows, a, b, b_across);
            a += lda, b += b_down;
        } while (--steps);
    } while (left);
    tile_finish(vecs, cols, &t, rows, (real)p->alpha, (real)p->beta, c, p->ldc);
}

/* Each shape is a function of its own, so that the compiler keeps its loop in registers. */
typedef void tile_function(const tw_product *p, int64_t rows, const real *a, const real *b, real *c,
                           lookahead *ahead);

#define DEFINE_TILE(vecs, cols)                                                                    \
    static void tile_##vecs##x##cols(const tw_product *p, int64_t rows, const real *a,             \
                                     const real *b, real *c, lookahead *ahead) {                   \
        if ((cols) <= TILE_COLS(vecs))                                                             \
            multiply_tile(vecs, cols, p, rows, a, b, c, ahead);                                    \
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
static const uint8_t widest_tiles[TILE_VECS] = {TILE_COLS(1), TILE_COLS(2), TILE_COLS(3)};

__attribute__((noinline)) static void multiply_many_tiles(const tw_product *p, lookahead *ahead) {
    for (int64_t i = 0, rows; i < p->m; i += rows) {
        rows = panel_rows(p->m - i);
        const uint64_t height = (uint64_t)(rows - 1) / VEC_LANES;
        const int64_t widest = widest_tiles[height];
        const real *b = p->b.data;
        real *c = (real *)p->c + i;
        for (int64_t left = p->n, cols; left > 0; left -= cols) {
            /* The last two share their columns evenly, as a narrow tile would wait on its sums. */
            cols = left <= widest ? left : left >= 2 * widest ? widest : (left + 1) >> 1;
            tiles[height][cols - 1](p, rows, (const real *)p->a.data + i, b, c, ahead);
            b += cols * p->b.across, c += cols * p->ldc;
        }
    }
}

void multiply_tiles(const tw_product *p, lookahead *ahead) {
    const uint64_t height = (uint64_t)(p->m - 1) / VEC_LANES;
    if (height < TILE_VECS && p->n <= widest_tiles[height])
        tiles[height][p->n - 1](p, p->m, p->a.data, p->b.data, p->c, ahead);
    else
        multiply_many_tiles(p, ahead);
}

/* A packed A comes from the second-level cache. With narrow vectors the processor keeps up by
 * itself. */
enum { LINES_AHEAD = 8, PREFETCHED_LINES = VEC_BYTES == LINE_BYTES ? TILE_VECS : 0 };

/* With B's steps known, and unrolled, a step is little more than its loads and multiplications.
 * That counts where the processor issues few instructions at once, or shares them with a sibling.
 */
TW_INLINE void multiply_packed_tile(const tw_product *p, const real *a, int64_t b_down,
                                    int64_t b_across, real *c, lookahead *ahead) {
    const real *b = p->b.data;
    tile t;
    tile_clear(TILE_VECS, STRIP_COLS, &t);
    for (int64_t left = p->k, steps; left > 0; left -= steps) {
        if (ahead)
            lookahead_advance(ahead);
        steps = ahead && left > PACKED_LOOKAHEAD_STEPS ? PACKED_LOOKAHEAD_STEPS : left;
        const real *const b_end = b + steps * b_down;
        TW_UNROLL_BY_FOUR
        for (; b != b_end; a += TILE_ROWS, b += b_down) {
            EACH(line, PREFETCHED_LINES) __builtin_prefetch(a + (LINES_AHEAD + line) * LINE_REALS);
            tile_step(TILE_VECS, STRIP_COLS, &t, TILE_ROWS, a, b, b_across);
        }
    }
    tile_finish(TILE_VECS, STRIP_COLS, &t, TILE_ROWS, (real)p->alpha, (real)p->beta, c, p->ldc);
}

void multiply_packed_tiles(const tw_product *p, lookahead *ahead) {
    /* A deep tile has time to fetch its own part of C, whose first line the tile before fetched.
     * A shallow one fetches for a later tile. */
    const int64_t lead = p->k > 64 ? LINE_REALS - 1 : 3 * TILE_ROWS;
    EACH(j, STRIP_COLS) __builtin_prefetch((real *)p->c + j * p->ldc, 1);
    for (int64_t i = 0; i < p->m; i += TILE_ROWS) {
        real *c = (real *)p->c + i;
        EACH(j, STRIP_COLS) {
            EACH(line, (TILE_ROWS + LINE_REALS - 1) / LINE_REALS) {
                __builtin_prefetch(c + j * p->ldc + lead + line * LINE_REALS, 1);
            }
        }
        const real *a = (const real *)p->a.data + i * p->k;
        if (p->b.down == 1)
            multiply_packed_tile(p, a, 1, p->b.across, c, ahead);
        else
            multiply_packed_tile(p, a, STRIP_COLS, 1, c, ahead);
    }
}
