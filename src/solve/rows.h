/* Kernels that work straight on CSR. They need no set-up, and so serve short solves. */
#ifndef TW_SOLVE_ROWS_H
#define TW_SOLVE_ROWS_H

#include "solve/incomplete.h"

typedef struct tw_row_kernels {
    /* Rows [begin, end) of y = A x. */
    void (*multiply)(const tw_csr *a, const void *x, void *y, int64_t begin, int64_t end);
    /* z = (L D U)^-1 r */
    void (*substitute)(const tw_factors *factors, const void *r, void *z);
} tw_row_kernels;

#endif
