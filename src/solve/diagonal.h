/* Finding the diagonal of a square CSR matrix. */
#ifndef TW_SOLVE_DIAGONAL_H
#define TW_SOLVE_DIAGONAL_H

#include "sparse/csr.h"

typedef struct tw_diagonal {
    void *values; /* in the matrix's precision; 0 where no entry is stored */
    /* Of each row: its entries left of the diagonal, and right of it. Both may be null. */
    int32_t *lower_lengths, *upper_lengths;
} tw_diagonal;

void tw_diagonal_find(const tw_csr *csr, tw_diagonal diagonal);

#endif
