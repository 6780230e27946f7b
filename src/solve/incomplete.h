/* Incomplete factors with no fill: A is about L D U, with unit triangles on the pattern of A. */
#ifndef TW_SOLVE_INCOMPLETE_H
#define TW_SOLVE_INCOMPLETE_H

#include "simd/variants.h"
#include "sparse/csr.h"

/* The numbers are in the matrix's precision. */
typedef struct tw_factors {
    const tw_csr *csr;
    void *block;  /* that holds the arrays */
    void *values; /* of L and U, at the places of A's entries */
    void *inverse_pivots;
    /* Of each row: its entries left of the diagonal, and right of it. */
    int32_t *lower_lengths, *upper_lengths;
} tw_factors;

/* Cholesky reads only the lower triangle and makes U its transpose. It makes D positive, and
 * enlarges the diagonal as far as it must to avoid a breakdown. LU replaces pivots that vanish.
 * Release the factors whatever this returns. */
tw_status tw_factors_create(const tw_csr *csr, tw_isa isa, bool cholesky, tw_factors *factors);
void tw_factors_free(tw_factors *factors);

/* The rest is for the kernels. */

enum { TW_NODE_ROWS = 4 };

typedef enum tw_elimination_end {
    TW_ELIMINATED,
    TW_PIVOT_VANISHED, /* or changed its sign */
    TW_PATTERN_UNSYMMETRIC,
} tw_elimination_end;

typedef struct tw_elimination {
    const tw_factors *factors;
    bool has_nodes;      /* whether rows are long enough to gain from sharing their eliminations */
    void *work;          /* a number a column; with nodes, TW_NODE_ROWS more come first */
    int64_t *upper_ends; /* Cholesky: of the part of each row of U that is known so far */
    double shift;        /* Cholesky: the share by which the diagonal grows */
} tw_elimination;

typedef struct tw_elimination_kernels {
    void (*lu)(const tw_elimination *e);
    tw_elimination_end (*cholesky)(const tw_elimination *e);
} tw_elimination_kernels;

#endif
