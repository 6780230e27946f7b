/* Applying incomplete factors: a forward sweep through L and a backward sweep through U.
 *
 * A sweep takes a window of rows at a time, and those level by level: a row's level is one more
 * than the highest of the rows in the window that it needs. Rows of one level fill the lanes of a
 * vector. A row's arithmetic does not depend on the thread that does it, so nor does the result. */
#ifndef TW_SOLVE_SWEEP_H
#define TW_SOLVE_SWEEP_H

#include "solve/incomplete.h"
#include "solve/space.h"

typedef struct tw_sweeps tw_sweeps;

/* Copies what it needs of the factors. Null if memory is short. */
tw_sweeps *tw_sweeps_create(const tw_space *space, const tw_factors *factors);
void tw_sweeps_free(tw_sweeps *sweeps);

/* z = (L D U)^-1 r. */
void tw_sweeps_apply(tw_sweeps *sweeps, const void *r, void *z);

#endif
