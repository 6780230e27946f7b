/* Solving with factors in the system's own precision. */
#ifndef TW_SOLVE_DENSE_DIRECT_H
#define TW_SOLVE_DENSE_DIRECT_H

#include "solve/dense/system.h"
#include "tilewright/solve.h"

typedef enum tw_direct_outcome {
    TW_DIRECT_SOLVED = 0,
    TW_DIRECT_NO_MEMORY,
    TW_DIRECT_ZERO_PIVOT,
    TW_DIRECT_NOT_FINITE, /* the input, a sum of its magnitudes, or the solution */
    TW_DIRECT_ILL_CONDITIONED,
    TW_DIRECT_UNSTABLE /* the factors grew so much that the backward error is large */
} tw_direct_outcome;

/* Both write X only if it is solved, and fill in the report as far as they get. Without
 * `full_report`, the condition and the errors are found only as far as they are needed. */
tw_direct_outcome tw_solve_as_given(const tw_dense_system *system, bool full_report,
                                    tw_dense_solve_report *report);

/* For a finite system that overflowed or was unstable as given: scaled by powers of two, and with
 * its columns shuffled, which cures growth. Neither changes the condition. */
tw_direct_outcome tw_solve_rescaled(const tw_dense_system *system, bool full_report,
                                    tw_dense_solve_report *report);

#endif
