#ifndef TW_SOLVE_DENSE_ROW_ERRORS_H
#define TW_SOLVE_DENSE_ROW_ERRORS_H

#include "solve/dense/trial.h"

/* The largest |r| / (|A| |x| + |b|) in any row of the caller's columns, after a check of them all
 * in double precision. If that is at most `enough`, the result may be any bound up to `enough`,
 * which usually takes a fraction of a pass over A. It needs room for 2 * n * count elements. */
double tw_worst_row_error(const tw_trial *trial, double enough, double *room);

#endif
