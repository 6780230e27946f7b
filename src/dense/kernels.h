/* The dense kernels, as built for one instruction set and precision. They check nothing. */
#ifndef TW_DENSE_KERNELS_H
#define TW_DENSE_KERNELS_H

#include "base/status.h"

/* Element (i, j) is data[i * down + j * across].  */
typedef struct tw_view {
    const void *data;
    int64_t down, across;
} tw_view;

static inline tw_view tw_view_transposed(tw_view view) {
    return (tw_view){view.data, view.across, view.down};
}

/* C = alpha A B + beta C, with a column-major C. In A and in B, one of the steps is 1. */
typedef struct tw_product {
    int64_t m, n, k;
    tw_view a, b;
    void *c;
    int64_t ldc;
    double alpha, beta;
} tw_product;

/* X T = B, where T is a triangle of order n, and X overwrites the count x n matrix B. */
typedef struct tw_substitution {
    int64_t n, count;
    tw_view t, b;
    bool upper, unit;
    const int32_t *pivots; /* null, or n swaps to make first within each row of a row-major B */
} tw_substitution;

/* A column-major matrix to be factored in place. */
typedef struct tw_factoring {
    int64_t m, n;
    void *a;
    int64_t lda;
    int32_t *pivots;
} tw_factoring;

/* Sums the magnitudes in each column of A, which has at least one row. */
typedef struct tw_survey {
    int64_t m, n;
    tw_view a;
    void *copy; /* null, or room for a column-major copy */
    int64_t ld;
    bool narrow; /* the copy is in single precision */
    double *sums;
} tw_survey;

typedef struct tw_dense_kernels {
    void (*multiply)(const tw_product *product);
    void (*substitute)(const tw_substitution *substitution);
    void (*factor)(const tw_factoring *factoring);
    /* Makes the swaps of pivots [0, steps), or undoes them, in `count` columns. */
    void (*permute)(tw_view a, int64_t count, const int32_t *pivots, int64_t steps, bool undo);
    /* to[i + j * ld] = from(i, j). */
    void (*copy)(int64_t rows, int64_t cols, tw_view from, void *to, int64_t ld);
    void (*transpose_square)(int64_t n, void *a, int64_t lda);
    void (*survey)(const tw_survey *survey);
} tw_dense_kernels;

#endif
