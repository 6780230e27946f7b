/* The products of one panel, as built for one instruction set and precision. */
#ifndef TW_SPARSE_KERNELS_H
#define TW_SPARSE_KERNELS_H

#include "sparse/format.h"

/* `count` vectors side by side, in rows that are ldx and ldy elements apart. */
typedef struct tw_row_major {
    const void *x;
    void *y;
    int64_t count, ldx, ldy;
    const int32_t *numbers; /* the row of X and Y for each of the panels' numbers, or null */
    double alpha;
} tw_row_major;

/* to[i * to_stride] = from[numbers[i] * from_stride] + beta * (itself), which is not read if beta
 * is 0. Null numbers mean i. */
typedef struct tw_vector_copy {
    const void *from;
    void *to;
    int64_t from_stride, to_stride;
    const int32_t *numbers;
    double beta;
} tw_vector_copy;

typedef struct tw_sparse_kernels {
    int lanes; /* of a register */
    /* Scales the panel's rows of y by beta, and adds alpha * (its own runs) * x. Here and below, x
     * and y are the whole vectors. */
    void (*multiply_own)(const tw_panel *panel, double alpha, const void *x, double beta, void *y);
    /* Adds alpha * (its mirrored runs, and their images) * x. */
    void (*multiply_mirrored)(const tw_panel *panel, double alpha, const void *x, void *y);
    /* y[begin..end) *= beta, without reading y if beta is 0. */
    void (*scale)(void *y, int64_t begin, int64_t end, double beta);
    /* For i in [begin, end). */
    void (*copy)(const tw_vector_copy *copy, int64_t begin, int64_t end);
    /* Adds alpha * (runs [begin, end) of the panel, and their images) * X to Y. */
    void (*multiply_row_major)(const tw_panel *panel, int32_t begin, int32_t end,
                               const tw_row_major *operands);
} tw_sparse_kernels;

#endif
