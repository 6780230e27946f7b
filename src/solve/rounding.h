/* What rounding does to a residual. Where A is nearly singular, x can be so large that the rounded
 * A x equals b by luck, so a small residual alone proves nothing. */
#ifndef TW_SOLVE_ROUNDING_H
#define TW_SOLVE_ROUNDING_H

#include "solve/space.h"

/* About || |A| |x| || / unit, which times epsilon is the error of a product. Costs one product, and
 * overwrites two vectors. */
double tw_rounding_scale(const tw_space *space, const void *x, double unit, void *scratch,
                         void *more_scratch);

/* r = (b - A x) / unit, with sums as if in twice double precision. Returns ||r||. */
double tw_accurate_residual(const tw_csr *a, const void *b, const void *x, double unit, void *r);

#endif
