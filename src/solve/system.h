/* The system being solved, and the best solution so far. Every method solves for a correction to
 * that solution, and only a recomputed residual can make the correction count. */
#ifndef TW_SOLVE_SYSTEM_H
#define TW_SOLVE_SYSTEM_H

#include "solve/space.h"
#include "tilewright/solve.h"

typedef struct tw_system {
    tw_space space;
    const void *b;
    void *x;
    /* Residuals and corrections are held in this unit, a power of two near b's largest element, so
     * that their squares neither overflow nor underflow. */
    double unit;
    double b_norm;   /* in that unit */
    double residual; /* ||b - A x|| / ||b|| */
    double tolerance;
    double a_norm; /* Frobenius's; 0 if it is not known */
    void *r, *correction, *scratch;
    bool r_is_current, x_is_zero;
    bool out_of_memory; /* a solution was dropped, because it could not be checked */
    void *diagonal;     /* made on first use */
} tw_system;

/* Only the space and the vectors. Release the system whatever this returns. */
tw_status tw_system_create_bare(tw_operator *a, int most_sums, tw_system *system);

/* Checks b, and x if it holds a first guess. Release the system whatever this returns. */
tw_status tw_system_create(tw_operator *a, const void *b, void *x, const tw_solve_options *options,
                           tw_system *system);
void tw_system_free(tw_system *system);

/* Makes r the residual of x, and the correction zero. */
void tw_system_begin_round(tw_system *system);

/* Adds the correction to x if that lowers the residual. */
void tw_system_end_round(tw_system *system);

/* A second line of solutions, from x = 0. It borrows from `system`, which rests until the join
 * keeps the better x of the two. */
tw_status tw_system_fork(const tw_system *system, tw_system *fork);
void tw_system_join(tw_system *system, tw_system *fork);

/* Also makes `diagonal`. */
tw_status tw_system_survey_diagonal(tw_system *system, tw_survey *survey);

/* epsilon || |A| |x| || / ||b||: how far rounding x alone can move the residual. */
tw_status tw_system_rounding_level(tw_system *system, double *level);

#endif
