/* Recursive LU, and the choice between it and the blocked orders. */
#include "dense/kernels/lu.h"

#include "base/arithmetic.h"
#include "base/threads.h"
#include "dense/kernels/product.h"
#include "dense/kernels/substitute.h"
#include "dense/kernels/swap.h"
#include "machine/topology.h"

enum {
    SLENDER = 8, /* rows for each column, from which threads should share rows and not columns */
    LEAST_LEFT_LOOKING = 96, /* columns */
    LEAST_RIGHT_LOOKING = 192,
    THREAD_ELEMENTS = 16000
};

void factor_recursively(const tw_factoring *f, bool alone) {
    if (f->m <= SHORT_ROWS && f->n <= SHORT_COLS) {
        factor_short(f);
        return;
    }
    if (f->m > SHORT_ROWS && f->n <= NARROW_COLS) {
        factor_narrow(f);
        return;
    }
    const int64_t half = tw_round_up(f->n / 2, NARROW_COLS);
    const tw_factoring left = panel_of(f, 0, half), right = panel_of(f, half, f->n);
    factor_recursively(&left, alone);
    const tw_substitution rows = rows_of_u(&left, element_at(f, 0, half), right.n);
    solve_triangle(&rows, alone);
    const tw_product update = update_below(&left, element_at(f, 0, half), right.n);
    (alone ? compute_product_alone : compute_product)(&update);
    factor_recursively(&right, alone);
    swap_in_columns(element_at(f, half, 0), f->lda, half, right.pivots, 0, right.n);
    renumber_pivots(f, half, f->n);
}

/* For m >= n. docs/performance.md has the measured crossovers. */
static void factor_tall(const tw_factoring *f) {
    const bool slender = f->m >= SLENDER * f->n;
    if (f->n < (slender ? LEAST_LEFT_LOOKING : LEAST_RIGHT_LOOKING)) {
        /* What fits in one core's cache costs more to hand to others than they would save. */
        factor_recursively(f, f->m * f->n < 4 * THREAD_ELEMENTS);
        return;
    }
    const int threads = tw_threads_for(f->m * f->n, THREAD_ELEMENTS);
    if (slender && f->m * f->n * TW_REAL_BYTES <= tw_last_cache_bytes(tw_topology()) / 4)
        factor_left_looking(f, threads);
    else if (slender || !factor_right_looking(f, threads))
        factor_recursively(f, false);
}

void factor_matrix(const tw_factoring *f) {
    const tw_factoring tall = panel_of(f, 0, tw_min(f->m, f->n));
    factor_tall(&tall);
    if (f->n > tall.n) {
        const tw_substitution rows = rows_of_u(&tall, element_at(f, 0, tall.n), f->n - tall.n);
        solve_triangle(&rows, false);
    }
}
