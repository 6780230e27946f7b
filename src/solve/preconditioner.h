/* M^-1: an approximate inverse of the matrix, of whichever kind. */
#ifndef TW_SOLVE_PRECONDITIONER_H
#define TW_SOLVE_PRECONDITIONER_H

#include "solve/sweep.h"
#include "solve/system.h"
#include "tilewright/solve.h"

typedef struct tw_inverse {
    const tw_space *space;
    /* A diagonal M is applied inside the methods' own passes. No weights means M = I. */
    bool is_diagonal;
    void *weights;
    /* Incomplete factors are applied as they lie, until they are packed into sweeps. */
    tw_factors factors;
    tw_sweeps *sweeps;
    const tw_solve_options *user;
} tw_inverse;

/* Jacobi. `definite` asks for a positive definite M. */
tw_status tw_inverse_from_diagonal(tw_system *system, bool definite, tw_inverse *inverse);

/* Incomplete Cholesky, or else incomplete LU. */
tw_status tw_inverse_from_factors(tw_system *system, bool cholesky, tw_inverse *inverse);

/* Packs the factors, if there are any, so many more applications would repay that, and memory
 * allows. */
void tw_inverse_expect(tw_inverse *inverse, double applications);

void tw_inverse_free(tw_inverse *inverse);

/* z = M^-1 r, and r.z if `product` is not null. False if the user's callback cancelled. */
bool tw_inverse_apply(const tw_inverse *inverse, const void *r, void *z, double *product);

#endif
