/* The ways to run a product whose arguments have been checked. multiply.c picks one. */
#ifndef TW_SPARSE_PRODUCT_H
#define TW_SPARSE_PRODUCT_H

#include "sparse/fused.h"
#include "sparse/matrix.h"

/* Y = alpha * A * X + beta * Y, for `count` vectors. */
typedef struct tw_product {
    const tw_sparse *matrix;
    double alpha, beta;
    const char *x;
    char *y;
    int64_t count, ldx, ldy;
    bool by_rows;
    tw_panel_finish *finish; /* may be null, and must be for several vectors */
    void *context;
} tw_product;

/* Column-major vectors in the panels' own numbering. The matrix is read from memory once. */
void tw_product_by_columns(tw_product p);

/* Any vectors, one by one, through contiguous copies in the panels' numbering. Returns false, with
 * nothing done, if the matrix's spare room is missing or in use and there is no memory for more. */
bool tw_product_by_copies(tw_product p);

/* Row-major vectors, side by side in the lanes of a register. */
void tw_product_by_rows(tw_product p);

#endif
