#ifndef TW_SOLVE_DENSE_ROW_ERRORS_H
#define TW_SOLVE_DENSE_ROW_ERRORS_H

#include "solve/dense/trial.h"

/* The largest |r| / (|A| |x| + |b|) in any row of the caller's columns, after a check of them all
 * in double precision. It takes one pass over A, and room for 2 * n * count elements. */
double tw_worst_row_error(const tw_trial *trial, double *room);

#endif
