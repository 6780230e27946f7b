/* The interface of libtilewright_superlu.so, which the core library loads on first use. */
#ifndef TW_SOLVE_SUPERLU_MODULE_H
#define TW_SOLVE_SUPERLU_MODULE_H

#include "base/status.h"

/* CSR with every diagonal entry stored. SuperLU reads out of bounds on a pattern that no values
 * could make nonsingular, and a full diagonal rules that out. */
typedef struct tw_lu_matrix {
    int size;
    int *starts, *columns;
    double *values;
    bool pivots_on_diagonal; /* wherever that is not zero; otherwise on the largest entry */
} tw_lu_matrix;

typedef struct tw_lu tw_lu;

typedef struct tw_superlu {
    /* An order that keeps the factors sparse: row i goes to places[i]. */
    tw_status (*order)(const tw_lu_matrix *matrix, int *places);
    /* TW_SINGULAR if a pivot is exactly zero. */
    tw_status (*factor)(const tw_lu_matrix *matrix, const int *places, tw_lu **lu);
    /* Overwrites the right-hand side with the solution. */
    tw_status (*solve)(tw_lu *lu, double *x);
    void (*release)(tw_lu *lu);
} tw_superlu;

extern TW_INTERNAL const tw_superlu tw_superlu_module;

#endif
