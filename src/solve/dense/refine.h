/* Solving in double precision with single-precision factors. */
#ifndef TW_SOLVE_DENSE_REFINE_H
#define TW_SOLVE_DENSE_REFINE_H

#include "solve/dense/system.h"

typedef enum tw_refinement_outcome {
    TW_REFINED = 0,
    TW_REFINEMENT_NOT_TRIED, /* it would not pay, or memory is short */
    TW_REFINEMENT_OVERFLOW,
    TW_REFINEMENT_ZERO_PIVOT,
    TW_REFINEMENT_STALLED,
    TW_REFINEMENT_ILL_CONDITIONED
} tw_refinement_outcome;

typedef struct tw_refinement {
    tw_refinement_outcome outcome;
    int steps;
    double reciprocal_condition, backward_error; /* if refined, and as far as they were needed */
} tw_refinement;

/* Tries a system in double precision, given room for n * n factors and n pivots. X is written only
 * if the outcome is TW_REFINED; otherwise the caller should factor in double precision. */
TW_INTERNAL tw_refinement tw_refine(const tw_dense_system *system, float *factors, int32_t *pivots);

/* The same in room of its own. With `estimate`, the reciprocal condition counts as needed. */
tw_refinement tw_refine_in_own_room(const tw_dense_system *system, bool estimate);

#endif
