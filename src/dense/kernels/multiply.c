/* Sharing a product among threads. */
#include "dense/kernels/product.h"

#include "base/arithmetic.h"
#include "base/threads.h"
#include "dense/workspace.h"

/* A C with no longer side is not cut; k is, into slices that are at least this deep. */
enum { SLICED_SIDE = 64, LEAST_SLICE = 512, MOST_SLICES = 64 };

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
    multiply_by(cut->way, &part);
}

/* A cut through the columns has A packed once more. One through the rows has B read or packed once
 * more, and leaves cache lines of C for neighbours to fight over. The costs are in thirds of a
 * copy. */
static int cheapest_row_parts(const tw_product *p, int64_t depth, int threads) {
    const int64_t column_cut = 3 * p->m, row_cut = ((p->b.down == 1 ? 1 : 3) + 1000 / depth) * p->n;
    int best = 1;
    for (int parts = 2; parts <= threads; parts++)
        if (threads % parts == 0 && threads / parts * column_cut + parts * row_cut <
                                        threads / best * column_cut + best * row_cut)
            best = parts;
    return best;
}

static void multiply_in_parts(const tw_product *p, way how, int threads) {
    const bool blocked = how.run == multiply_packed || how.run == multiply_small;
    const int row_parts = blocked        ? cheapest_row_parts(p, how.depth, threads)
                          : p->m >= p->n ? threads
                                         : 1;
    const int col_parts = threads / row_parts;
    cut_product cut = {p,
                       how,
                       tw_round_up(tw_divide_up(p->m, row_parts), LINE_REALS),
                       tw_round_up(tw_divide_up(p->n, col_parts), 4),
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
    const int64_t ld = tw_round_up(p->m, LINE_REALS);
    for (int64_t slice = 0; slice < slices; slice++)
        add_to_c(p, view_of_columns(cut.partial_sums + slice * ld * p->n, ld), 1,
                 slice ? 1 : (real)p->beta);
    return true;
}

/* In floating-point operations, with an element that is moved counting as several. */
static int64_t work_of(const tw_product *p) {
    return 2 * p->m * p->n * p->k + 8 * ((p->m + p->n) * p->k + p->m * p->n);
}

__attribute__((noinline)) static void compute_larger_product(const tw_product *p, bool alone) {
    const way how = choose_way(p);
    const int64_t work = work_of(p);
    const int threads = alone ? 1 : tw_threads_for(work, THREAD_FLOPS);
    if (!alone && p->m <= SLICED_SIDE && p->n <= SLICED_SIDE) {
        const int64_t slices =
            tw_min(tw_min(work / THREAD_FLOPS / 2, p->k / LEAST_SLICE), MOST_SLICES);
        if (slices > 1 && multiply_in_slices(p, how, slices & -2, threads))
            return;
    }
    if (threads == 1)
        multiply_by(how, p);
    else
        multiply_in_parts(p, how, threads);
}

TW_INLINE void compute(const tw_product *p, bool alone) {
    if (!p->m || !p->n)
        return;
    if (!p->k || (real)p->alpha == 0)
        add_to_c(p, (tw_view){0}, 0, (real)p->beta);
    else if ((p->m | p->n | p->k) < 64 && p->m * p->n * p->k < THREAD_FLOPS * 3 / 4 &&
             !tiles_are_better_turned(p))
        (needs_copied_panels(p) ? multiply_copied_panels : multiply_tiles)(p, NULL);
    else
        compute_larger_product(p, alone);
}

void compute_product(const tw_product *p) { compute(p, false); }
void compute_product_alone(const tw_product *p) { compute(p, true); }
