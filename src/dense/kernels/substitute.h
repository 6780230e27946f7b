/* Triangular solves, all stated as X T = B, so that vectors run along the right-hand sides. */
#ifndef TW_DENSE_KERNELS_SUBSTITUTE_H
#define TW_DENSE_KERNELS_SUBSTITUTE_H

#include "dense/kernels/view.h"

/* The largest order that is solved without being cut in two. */
enum { WHOLE_TRIANGLE = 256 };

/* Of any order, on as many threads as pay, or on the caller's alone. */
#define solve_triangle TW_VARIANT(tw_solve_triangle)
void solve_triangle(const tw_substitution *s, bool alone);

/* Of an order up to WHOLE_TRIANGLE, on the caller's thread. The bits of each solution do not
 * depend on how many others there are. */
#define solve_whole_triangle TW_VARIANT(tw_solve_whole_triangle)
void solve_whole_triangle(const tw_substitution *s);

#endif
