/* The ways to compute a product. Each runs on the calling thread, except compute_product.
 *
 * A way may sum over k in blocks, whose depth is then its argument. The bits of an element of C
 * depend on the way and the depth, but not on where the element lies, so threads can cut C up. */
#ifndef TW_DENSE_KERNELS_PRODUCT_H
#define TW_DENSE_KERNELS_PRODUCT_H

#include "dense/kernels/pack.h"
#include "dense/kernels/tiles.h"

/* Chooses the way and the threads. */
#define compute_product TW_VARIANT(tw_compute_product)
void compute_product(const tw_product *p);

/* The same on the calling thread alone. */
#define compute_product_alone TW_VARIANT(tw_compute_product_alone)
void compute_product_alone(const tw_product *p);

/* The floating-point operations that repay a thread: some 3 microseconds' worth. */
enum { THREAD_FLOPS = 32768 * VEC_LANES };

/* The most for which a panel of A fits on the stack. */
enum { SMALL_DEPTH = STACK_REALS / TILE_ROWS };

typedef struct way {
    void (*run)(const tw_product *p, int64_t depth);
    int64_t depth;
    bool turned; /* it runs on C' = B' A', so that the large operand streams in its own order */
} way;

#define choose_way TW_VARIANT(tw_choose_way)
way choose_way(const tw_product *p);

/* Whether tiles would be half empty, and those of C' = B' A' full for long enough to repay turning.
 */
static inline bool tiles_are_better_turned(const tw_product *p) {
    return p->m <= VEC_LANES / 2 && p->b.across == 1 && p->n >= 2 * VEC_LANES && p->k >= 32;
}

/* For the product that the way was chosen for, or any part of its C. */
#define multiply_by TW_VARIANT(tw_multiply_by)
void multiply_by(way how, const tw_product *p);

/* For operands that are in the cache already. */
#define multiply_small TW_VARIANT(tw_multiply_small)
void multiply_small(const tw_product *p, int64_t depth);

/* One slice, no deeper than SMALL_DEPTH, with each panel of A copied to the stack first. */
#define multiply_copied_panels TW_VARIANT(tw_multiply_copied_panels)
void multiply_copied_panels(const tw_product *p, lookahead *ahead);

/* Whether a slice should be: A is row-major, or its panels would not stay in the first-level cache
 * because their columns share few of its sets. */
static inline bool needs_copied_panels(const tw_product *p) {
    const int64_t spacing = (p->a.across & -p->a.across) * TW_REAL_BYTES;
    return p->a.down != 1 || (spacing >= 512 && p->n >= (spacing >= 2048 ? 12 : 24) && p->k > 8 &&
                              spacing * p->k > 32768);
}

/* For one long side or two, where the large operands stream past once: down the rows of C, across
 * its columns, or along k. */
#define multiply_down TW_VARIANT(tw_multiply_down)
void multiply_down(const tw_product *p, int64_t depth);
#define multiply_across TW_VARIANT(tw_multiply_across)
void multiply_across(const tw_product *p, int64_t depth);
#define multiply_along TW_VARIANT(tw_multiply_along)
void multiply_along(const tw_product *p, int64_t depth);

/* For few columns of C and a column-major A. It has no depth. */
enum { FEW_COLS = 4 };
#define multiply_by_columns TW_VARIANT(tw_multiply_by_columns)
void multiply_by_columns(const tw_product *p, int64_t depth);

/* For few columns of C and a row-major A, or few rows and a column-major B. */
#define multiply_by_dots TW_VARIANT(tw_multiply_by_dots)
void multiply_by_dots(const tw_product *p, int64_t depth);

/* Whether multiply_by_dots works on C' = B' A', which puts the thin side into the columns. The
 * depth times that side must fit on the stack. */
static inline bool dots_are_turned(const tw_product *p) {
    return p->a.across != 1 || (p->b.down == 1 && p->m < p->n);
}

/* For the rest: blocks of A are packed to stay in the second-level cache. */
#define multiply_packed TW_VARIANT(tw_multiply_packed)
void multiply_packed(const tw_product *p, int64_t depth);

/* The depth that suits multiply_packed. */
#define packed_depth TW_VARIANT(tw_packed_depth)
int64_t packed_depth(void);

/* C = alpha * terms + beta * C, which is not read if beta is 0. Null terms add nothing. */
#define add_to_c TW_VARIANT(tw_add_to_c)
void add_to_c(const tw_product *p, tw_view terms, real alpha, real beta);

/* The size of each of the fewest even parts of `total` that are multiples of `unit` and at most
 * about `most`. */
static inline int64_t even_part(int64_t total, int64_t most, int64_t unit) {
    if (total <= most)
        return total;
    const int64_t parts = (total + most - 1) / most;
    return ((total + parts - 1) / parts + unit - 1) / unit * unit;
}

/* The product that gives the m x n part of C from element (i, j) on. */
static inline tw_product product_part(const tw_product *p, int64_t i, int64_t j, int64_t m,
                                      int64_t n) {
    tw_product part = *p;
    part.m = m, part.n = n;
    part.a = view_from(p->a, i, 0), part.b = view_from(p->b, 0, j);
    part.c = (real *)p->c + i + j * p->ldc;
    return part;
}

/* The terms from `first` on, `depth` at most, added to what the terms before them left in C. */
static inline tw_product product_slice(const tw_product *p, int64_t first, int64_t depth) {
    tw_product slice = *p;
    slice.k = depth < p->k - first ? depth : p->k - first;
    slice.a = view_from(p->a, 0, first), slice.b = view_from(p->b, first, 0);
    slice.beta = first ? 1 : p->beta;
    return slice;
}

#endif
