/* The products of one panel, as built for one instruction set and precision. */
#ifndef TW_SPARSE_KERNELS_H
#define TW_SPARSE_KERNELS_H

#include "sparse/format.h"

typedef struct tw_sparse_kernels {
    /* Scales the panel's rows of y by beta, and adds alpha * (its own runs) * x. Here and below, x
     * and y are the whole vectors. */
    void (*multiply_own)(const tw_panel *panel, double alpha, const void *x, double beta, void *y);
    /* Adds alpha * (its mirrored runs, and their images) * x. */
    void (*multiply_mirrored)(const tw_panel *panel, double alpha, const void *x, void *y);
    /* y[begin..end) *= beta, without reading y if beta is 0. */
    void (*scale)(void *y, int64_t begin, int64_t end, double beta);
    /* to[i] = from[numbers[i]] + beta * to[i] for i in [begin, end), without reading `to` if beta
     * is 0. */
    void (*renumber)(const void *from, const int32_t *numbers, int64_t begin, int64_t end,
                     double beta, void *to);
    /* to[j * to_stride + i] = from[i * from_stride + j] for i < rows and j < cols. */
    void (*transpose)(const void *from, int64_t from_stride, int64_t rows, int64_t cols, void *to,
                      int64_t to_stride);
} tw_sparse_kernels;

#endif
