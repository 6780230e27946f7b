/* Choosing the way to compute a product. */
#include "dense/kernels/product.h"

#include "base/arithmetic.h"
#include "dense/workspace.h"

enum {
    SMALL_SIDE = 100, /* up to which the operands are read where they lie */
    SKINNY_SIDE = 40, /* up to which a side is too short to repay packing the other operand */
    MOST_DOTS = 3,    /* for each line of the large operand */
    SHALLOW = 6,      /* terms, up to which moving C is most of the work */
    STREAMED_DEPTH = 128,
    LEAST_TURNED_DEPTH = 64, /* below which turning C costs more than it saves */
    TURNED_LENGTH = 4096
};

static way way_down(const tw_product *p) {
    if (p->a.down == 1 && p->n <= FEW_COLS && p->k > 2 * FEW_COLS)
        return (way){.run = multiply_by_columns};
    return (way){multiply_down, even_part(p->k, p->a.down == 1 ? STREAMED_DEPTH : SMALL_DEPTH, 1),
                 false};
}

/* The longer the runs in a column-major B, the better, while A stays in the second-level cache. */
static way way_across(const tw_product *p) {
    const int64_t deepest = (128 << 10) / TW_REAL_BYTES / tw_round_up(p->m, VEC_LANES);
    return (way){multiply_across, even_part(p->k, p->b.down == 1 ? deepest : STREAMED_DEPTH, 8),
                 false};
}

static way way_along(const tw_product *p) {
    const int64_t depth = tw_clamp(16384 / TW_REAL_BYTES / tw_max(p->m, p->n), 32,
                                   p->a.down == 1 ? 256 : SMALL_DEPTH);
    return (way){multiply_along, depth / LOOKAHEAD_STEPS * LOOKAHEAD_STEPS, false};
}

/* C' = B' A', without alpha and beta. */
static tw_product turned(const tw_product *p, real *c) {
    return (tw_product){p->n, p->m, p->k, tw_view_transposed(p->b), tw_view_transposed(p->a), c,
                        p->n, 1,    0};
}

/* Whether so many lines of the large operand would compete for one set of the second-level cache
 * that a panel could not wait there. */
static bool panels_collide(const tw_product *p) {
    return p->a.down == 1 && p->a.across % (4096 / TW_REAL_BYTES) == 0 && p->k > 32 && p->n > 12;
}

static way choose_skinny_way(const tw_product *p) {
    const bool wide = p->m < p->n;
    const tw_view large = wide ? p->b : p->a;
    const bool turn = large.down != 1 && (p->k > LEAST_TURNED_DEPTH || p->m < VEC_LANES);
    const tw_product q = turn ? turned(p, NULL) : *p;
    /* With few terms it is C that streams, and best a few columns at a time. */
    const bool shallow = !wide && p->k <= SHALLOW && p->n > 2 * SHALLOW;
    if (shallow || (wide == turn && panels_collide(&q)))
        return (way){multiply_packed, even_part(p->k, packed_depth(), 1), false};
    way how = wide == turn ? way_down(&q) : way_across(&q);
    how.turned = turn;
    return how;
}

way choose_way(const tw_product *p) {
    const int64_t m = p->m, n = p->n, k = p->k;
    if (k >= 8 * VEC_LANES &&
        ((p->a.across == 1 && n <= MOST_DOTS) || (p->b.down == 1 && m <= MOST_DOTS)))
        return (way){multiply_by_dots,
                     even_part(k, STACK_REALS / (dots_are_turned(p) ? m : n) / 16 * 16, 16), false};
    if (m <= SMALL_SIDE && n <= SMALL_SIDE)
        return k <= 4 * SMALL_SIDE
                   ? (way){multiply_small, even_part(k, SMALL_DEPTH, 1), tiles_are_better_turned(p)}
                   : way_along(p);
    if (tw_min(m, n) <= SKINNY_SIDE)
        return choose_skinny_way(p);
    return (way){multiply_packed, even_part(k, packed_depth(), 1), false};
}

static void multiply_turned_in(real *room, way how, const tw_product *p) {
    const tw_product t = turned(p, room);
    how.run(&t, how.depth);
    add_to_c(p, (tw_view){room, t.ldc, 1}, (real)p->alpha, (real)p->beta);
}

__attribute__((noinline)) static void multiply_turned(way how, const tw_product *p) {
    _Alignas(LINE_BYTES) real local[STACK_REALS / 4];
    if (p->m * p->n <= STACK_REALS / 4) {
        multiply_turned_in(local, how, p);
        return;
    }
    tw_workspace *workspace = tw_thread_workspace();
    if (!workspace) {
        multiply_small(p, SMALL_DEPTH);
        return;
    }
    const int64_t rows = even_part(p->m, TURNED_LENGTH, 1),
                  cols = even_part(p->n, TURNED_LENGTH, 1);
    for (int64_t j = 0; j < p->n; j += cols) {
        for (int64_t i = 0; i < p->m; i += rows) {
            const tw_product part =
                product_part(p, i, j, tw_min(rows, p->m - i), tw_min(cols, p->n - j));
            multiply_turned_in((real *)workspace->far, how, &part);
        }
    }
}

void multiply_by(way how, const tw_product *p) {
    if (how.turned)
        multiply_turned(how, p);
    else
        how.run(p, how.depth);
}
