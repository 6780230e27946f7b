/* The steps of LU, and the orders in which to take them.
 *
 * Pivots count from 1 at the top of the matrix that they were found for. */
#ifndef TW_DENSE_KERNELS_LU_H
#define TW_DENSE_KERNELS_LU_H

#include "dense/kernels/view.h"

/* Chooses the order. */
#define factor_matrix TW_VARIANT(tw_factor_matrix)
void factor_matrix(const tw_factoring *f);

/* Column by column, for a matrix whose columns fit in a few registers. */
enum { SHORT_ROWS = 4 * VEC_LANES, SHORT_COLS = 32 };
#define factor_short TW_VARIANT(tw_factor_short)
void factor_short(const tw_factoring *f);

/* Column by column, for more than SHORT_ROWS rows. */
enum { NARROW_COLS = 8 };
#define factor_narrow TW_VARIANT(tw_factor_narrow)
void factor_narrow(const tw_factoring *f);

/* By halves. The updates run on as many threads as pay, or on the caller's alone. */
#define factor_recursively TW_VARIANT(tw_factor_recursively)
void factor_recursively(const tw_factoring *f, bool alone);

/* By block columns, for m >= n. The first returns false, having done nothing, if memory is short.
 */
#define factor_right_looking TW_VARIANT(tw_factor_right_looking)
bool factor_right_looking(const tw_factoring *f, int threads);
#define factor_left_looking TW_VARIANT(tw_factor_left_looking)
void factor_left_looking(const tw_factoring *f, int threads);

static inline real *element_at(const tw_factoring *f, int64_t i, int64_t j) {
    return (real *)f->a + i + j * f->lda;
}

/* Columns [first, end), from the diagonal down. */
static inline tw_factoring panel_of(const tw_factoring *f, int64_t first, int64_t end) {
    return (tw_factoring){f->m - first, end - first, element_at(f, first, first), f->lda,
                          f->pivots + first};
}

/* Makes a panel's pivots count from the top of the whole matrix. */
static inline void renumber_pivots(const tw_factoring *f, int64_t first, int64_t end) {
    for (int64_t i = first; i < end; i++)
        f->pivots[i] += (int32_t)first;
}

/* A factored panel changes `count` columns to its right, whose part level with it starts at
 * `right`, in two steps. This one makes the panel's swaps, and solves for the rows of U. */
static inline tw_substitution rows_of_u(const tw_factoring *panel, real *right, int64_t count) {
    return (tw_substitution){
        panel->n,      count,        {panel->a, panel->lda, 1}, {right, panel->lda, 1},
        .upper = true, .unit = true, .pivots = panel->pivots};
}

/* And this one subtracts L U from the rows below. */
static inline tw_product update_below(const tw_factoring *panel, real *right, int64_t count) {
    return (tw_product){panel->m - panel->n,
                        count,
                        panel->n,
                        view_of_columns(element_at(panel, panel->n, 0), panel->lda),
                        view_of_columns(right, panel->lda),
                        right + panel->n,
                        panel->lda,
                        -1,
                        1};
}

#endif
