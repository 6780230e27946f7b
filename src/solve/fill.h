/* What a direct solve would cost, from the pattern alone. */
#ifndef TW_SOLVE_FILL_H
#define TW_SOLVE_FILL_H

#include "solve/superlu/module.h"
#include "sparse/csr.h"

/* In the unit of one entry of a product. */
typedef struct tw_direct_price {
    double ordering; /* and all else that grows only with the matrix's size */
    double elimination;
} tw_direct_price;

/* A rough figure, for the price of a few products. It can be far too high where a few long edges
 * make the graph seem wide. */
tw_status tw_guess_direct_price(const tw_csr *csr, tw_direct_price *price);

typedef struct tw_fill {
    double entries;     /* of L and U */
    double elimination; /* as in tw_direct_price */
} tw_fill;

/* The factors when row and column i move to places[i] and pivots stay on the diagonal. It takes the
 * pattern as symmetric, and stops counting once either figure is past its limit. */
tw_status tw_count_fill(const tw_lu_matrix *matrix, const int *places, tw_fill limits,
                        tw_fill *fill);

#endif
