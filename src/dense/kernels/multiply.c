/* Choosing the way to compute a product, and sharing it among threads. */
#include "dense/kernels/product.h"

#include "base/arithmetic.h"
#include "base/threads.h"
#include "dense/kernels/pack.h"
#include "dense/workspace.h"

enum {
    SMALL_SIDE = 100, /* up to which the operands are read where they lie */
    SKINNY_SIDE = 40, /* up to which a side is too short to repay packing the other operand */
    MOST_SLICES = 64
};

typedef void way_function(const tw_product *p, int64_t depth);

typedef struct way {
    way_function *run;
    int64_t depth;
} way;

static void scale_columns(int64_t m, int64_t n, real beta, real *c, int64_t ldc) {
    for (int64_t j = 0; j < n && beta != 1; j++)
        for (int64_t i = 0; i < m; i++)
            c[i + j * ldc] = beta == 0 ? 0 : beta * c[i + j * ldc];
}

/* For few rows of C and a row-major B: C' = B' A' has whole vectors. */
static void multiply_turned(const tw_product *p, int64_t depth) {
    _Alignas(LINE_BYTES) real turned[STACK_REALS];
    const int64_t cols = even_part(p->n, STACK_REALS / p->m, 1);
    for (int64_t first = 0; first < p->n; first += cols) {
        const int64_t n = tw_min(cols, p->n - first);
        const tw_product t = {n,
                              p->m,
                              p->k,
                              tw_view_transposed(view_from(p->b, 0, first)),
                              tw_view_transposed(p->a),
                              turned,
                              n,
                              p->alpha,
                              0};
        multiply_streaming(&t, depth);
        real *c = (real *)p->c + first * p->ldc;
        scale_columns(p->m, n, (real)p->beta, c, p->ldc);
        for (int64_t i = 0; i < p->m; i++)
            for (int64_t j = 0; j < n; j++)
                c[i + j * p->ldc] += turned[j + i * n];
    }
}

static way choose_way(const tw_product *p) {
    const int64_t m = p->m, n = p->n, k = p->k;
    const bool long_dots = k >= 8 * VEC_LANES;
    if (long_dots && ((p->a.across == 1 && n <= KNOB(DN, 4)) ||
                      (p->b.down == 1 && m <= KNOB(DM, VEC_LANES - 1))))
        return (way){multiply_by_dots,
                     even_part(k, STACK_REALS / (dots_are_turned(p) ? m : n) / 16 * 16, 16)};
    if (m < VEC_LANES && p->b.across == 1 && n >= 8 * VEC_LANES && k > VEC_LANES)
        return (way){multiply_turned, streaming_depth(p)};
    if (m <= KNOB(SM, SMALL_SIDE) && n <= KNOB(SM, SMALL_SIDE) && k <= 4 * SMALL_SIDE)
        return (way){multiply_small, even_part(k, SMALL_DEPTH, 1)};
    if (m <= KNOB(SS, SKINNY_SIDE) || n <= KNOB(SS, SKINNY_SIDE))
        return (way){multiply_streaming, streaming_depth(p)};
    return (way){multiply_packed, even_part(k, packed_depth(), 1)};
}

/* A product cut into parts of C, or into slices of k with a C of their own. */
typedef struct cut_product {
    const tw_product *p;
    way way;
    int64_t rows, cols, row_parts, slice_depth;
    real *partial_sums;
} cut_product;

static void multiply_part(void *context, int64_t task, int thread) {
    (void)thread;
    const cut_product *cut = context;
    const tw_product *p = cut->p;
    const int64_t i = task % cut->row_parts * cut->rows, j = task / cut->row_parts * cut->cols;
    const tw_product part =
        product_part(p, i, j, tw_min(cut->rows, p->m - i), tw_min(cut->cols, p->n - j));
    cut->way.run(&part, cut->way.depth);
}

/* Each cut through the columns has A packed once more, and each through the rows has B read once
 * more, or packed if it is row-major. */
static int cheapest_row_parts(const tw_product *p, int threads) {
    const int64_t b_cost = p->b.down == 1 ? 1 : 4;
    int best = 1;
    for (int parts = 2; parts <= threads; parts++)
        if (threads % parts == 0 && threads / parts * 3 * p->m + parts * b_cost * p->n <
                                        threads / best * 3 * p->m + best * b_cost * p->n)
            best = parts;
    return best;
}

static void multiply_in_parts(const tw_product *p, way how, int threads) {
    int64_t row_parts = p->m >= p->n ? threads : 1;
    if (how.run == multiply_packed || how.run == multiply_small)
        row_parts = cheapest_row_parts(p, threads);
    const int64_t col_parts = threads / row_parts;
    if (how.run == multiply_packed && p->b.down == 1)
        row_parts *= tw_max(1, p->m / row_parts / KNOB(TR, 1000000));
    cut_product cut = {p,
                       how,
                       tw_round_up(tw_divide_up(p->m, row_parts), KNOB(RU, LINE_REALS)),
                       tw_round_up(tw_divide_up(p->n, col_parts), PACKED_COLS),
                       0,
                       0,
                       NULL};
    cut.row_parts = tw_divide_up(p->m, cut.rows);
    tw_run_tasks(threads, cut.row_parts * tw_divide_up(p->n, cut.cols), multiply_part, &cut);
}

static void multiply_slice(void *context, int64_t task, int thread) {
    (void)thread;
    const cut_product *cut = context;
    tw_product slice = product_slice(cut->p, task * cut->slice_depth, cut->slice_depth);
    slice.ldc = tw_round_up(slice.m, LINE_REALS), slice.beta = 0;
    slice.c = cut->partial_sums + task * slice.ldc * slice.n;
    cut->way.run(&slice, cut->way.depth);
}

/* For a small C. The slices do not depend on the threads, and are added in order. */
static bool multiply_in_slices(const tw_product *p, way how, int64_t slices, int threads) {
    tw_workspace *workspace = tw_thread_workspace();
    if (!workspace)
        return false;
    cut_product cut = {p, how, .slice_depth = tw_round_up(tw_divide_up(p->k, slices), 64),
                       .partial_sums = (real *)workspace->far};
    slices = tw_divide_up(p->k, cut.slice_depth);
    tw_run_tasks(threads, slices, multiply_slice, &cut);
    real *c = p->c;
    scale_columns(p->m, p->n, (real)p->beta, c, p->ldc);
    const int64_t ld = tw_round_up(p->m, LINE_REALS);
    for (int64_t slice = 0; slice < slices; slice++)
        for (int64_t j = 0; j < p->n; j++)
            for (int64_t i = 0; i < p->m; i++)
                c[i + j * p->ldc] += cut.partial_sums[i + (slice * p->n + j) * ld];
    return true;
}

/* In floating-point operations, with an element that is moved counting as several. */
static int64_t work_of(const tw_product *p) {
    return 2 * p->m * p->n * p->k + 8 * ((p->m + p->n) * p->k + p->m * p->n);
}

__attribute__((noinline)) static void compute_larger_product(const tw_product *p, bool alone) {
    const way how = choose_way(p);
    const int64_t work = work_of(p);
    const int threads = alone ? 1 : tw_threads_for(work, KNOB(GR, THREAD_FLOPS));
    if (!alone && p->m <= 64 && p->n <= 64 && how.run != multiply_packed) {
        const int64_t slices = tw_min(tw_min(work / THREAD_FLOPS, p->k / 512), MOST_SLICES);
        if (slices > 1 && multiply_in_slices(p, how, slices & -2, threads))
            return;
    }
    if (threads == 1)
        how.run(p, how.depth);
    else
        multiply_in_parts(p, how, threads);
}

TW_INLINE void compute(const tw_product *p, bool alone) {
    if (!p->m || !p->n)
        return;
    if (!p->k || (real)p->alpha == 0)
        scale_columns(p->m, p->n, (real)p->beta, p->c, p->ldc);
    else if ((p->m | p->n | p->k) < 64)
        multiply_small(p, 64);
    else
        compute_larger_product(p, alone);
}

void compute_product(const tw_product *p) { compute(p, false); }
void compute_product_alone(const tw_product *p) { compute(p, true); }
