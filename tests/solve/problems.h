/* Systems for the solver's tests, and checks that share no code with the solver. */
#ifndef TW_TESTS_SOLVE_PROBLEMS_H
#define TW_TESTS_SOLVE_PROBLEMS_H

#include "testing.h"

#include "base/real.h"

typedef struct problem {
    int32_t size, *starts, *columns;
    tw_precision precision;
    void *values, *b, *x;
    bool is_tiled; /* solve through a tw_sparse, and not from the arrays */
    tw_solve_report report;
} problem;

/* A box of nodes with random couplings. It is positive definite if `wind` and `shift` are zero. */
typedef struct box {
    int x, y, z;
    int unknowns;   /* of a node, all coupled; 0 means 1 */
    bool corners;   /* 27 neighbours in place of 7 */
    double dropped; /* the share of couplings left out, symmetrically */
    double wind;    /* makes it unsymmetric */
    double shift;   /* the share by which the diagonal shrinks */
    tw_precision precision;
} box;

/* All three make a random b, and fill x with NaN. */
problem problem_from_box(box shape);
/* Row by row; zeros are left out. */
problem problem_from_dense(int32_t size, const double *entries, tw_precision precision);
problem problem_from_arrays(const tw_sparse_arrays *arrays);
void problem_free(problem *p);

tw_sparse_arrays problem_arrays(const problem *p);
size_t problem_vector_bytes(const problem *p);
void problem_set_b(problem *p, const double *b);
void problem_set_b_to_row_sums(problem *p);

tw_status problem_solve(problem *p, tw_solve_options options);

/* ||b - A x|| / ||b||, in long double. */
double problem_residual(const problem *p);

/* Solves, and checks the residual and the report. */
void assert_solves(problem *p, tw_solve_options options);

/* Solves on 1, 2 and 3 threads. */
void assert_same_bits(problem *p, tw_solve_options options);

/* Fails each allocation of a solve in turn, until one passes. */
void assert_survives_allocation_failures(problem *p, tw_solve_options options);

#endif
