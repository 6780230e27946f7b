/* Incomplete factors with no fill: A is about L D U, with unit triangles on the pattern of A. */
#ifndef TW_SOLVE_INCOMPLETE_H
#define TW_SOLVE_INCOMPLETE_H

#include "sparse/csr.h"

typedef struct tw_factors {
    const tw_csr *csr;
    double *values; /* of L and U, at the places of A's entries */
    double *inverse_pivots;
    int64_t *lower_ends, *upper_begins; /* of each row; its diagonal entry, if any, lies between */
} tw_factors;

/* `cholesky` reads only the lower triangle and makes U its transpose. It makes D positive, and
 * enlarges the diagonal as far as it must to avoid a breakdown. LU replaces pivots that vanish.
 * Release the factors whatever this returns. */
tw_status tw_factors_create(const tw_csr *csr, bool cholesky, bool is_symmetric,
                            tw_factors *factors);
void tw_factors_free(tw_factors *factors);

#endif
