/* The direct solve: scales the matrix and has the SuperLU module factor it, in double precision. */
#ifndef TW_SOLVE_DIRECT_H
#define TW_SOLVE_DIRECT_H

#include "sparse/csr.h"

typedef struct tw_direct tw_direct;

/* Scales and orders the matrix. TW_UNAVAILABLE if the module is missing or the factors would be
 * too large. Release the result whatever this returns. */
tw_status tw_direct_create(const tw_csr *csr, tw_direct **direct);
void tw_direct_free(tw_direct *direct);

/* TW_SINGULAR if a pivot is zero. `perturbed` first moves the diagonal a little, for good. */
tw_status tw_direct_factor(tw_direct *direct, bool perturbed);

/* x = A^-1 b, both in the matrix's precision. */
tw_status tw_direct_solve(tw_direct *direct, const void *b, void *x);

#endif
