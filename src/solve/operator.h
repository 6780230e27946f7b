/* The matrix of a system. It arrives either tiled or as CSR, and gets the other form only when that
 * is needed: tiling costs as much as some dozens of products, more than an easy system takes. */
#ifndef TW_SOLVE_OPERATOR_H
#define TW_SOLVE_OPERATOR_H

#include "sparse/csr.h"

typedef struct tw_operator {
    int64_t rows, cols, entries;
    tw_precision precision;
    const tw_sparse *tiled; /* null until it is made */
    tw_sparse *own_tiled;
    tw_csr csr; /* its starts are null until it is made */
    bool symmetry_is_known, is_symmetric;
} tw_operator;

tw_operator tw_operator_from_matrix(const tw_sparse *matrix);
tw_status tw_operator_from_arrays(const tw_sparse_arrays *arrays, tw_operator *a);
void tw_operator_free(tw_operator *a);

/* Each makes sure of the field that it names. */
tw_status tw_operator_need_csr(tw_operator *a);
tw_status tw_operator_need_symmetry(tw_operator *a);

/* A new tiled matrix for `own_tiled`. Null if there is one already, if so many products would not
 * repay it, or if memory is short. */
tw_sparse *tw_operator_tile_for(const tw_operator *a, double products);

void tw_operator_diagonal(const tw_operator *a, void *diagonal);

#endif
