/* What a direct solve would cost, from the pattern alone. */
#ifndef TW_SOLVE_FILL_H
#define TW_SOLVE_FILL_H

#include "solve/superlu/module.h"
#include "sparse/csr.h"

/* A rough figure, for the price of a few products. Its unit is one entry of a product. */
tw_status tw_direct_work(const tw_csr *csr, double *work);

/* The entries of L and U when row and column i move to places[i] and pivots stay on the diagonal.
 * It takes the pattern as symmetric, and stops counting once past `limit`. */
tw_status tw_count_fill(const tw_lu_matrix *matrix, const int *places, int64_t limit,
                        int64_t *entries);

#endif
