/* What a dense case computes, and its name: MxNxK/TN/beta1/ld512, or MxN/ld512 for a factorisation.
 * One number stands for equal sides, and each part after a slash may be left out. */
#ifndef TW_BENCH_DENSE_SHAPE_H
#define TW_BENCH_DENSE_SHAPE_H

#include "report/text.h"
#include "tilewright/base.h"

typedef enum tw_routine { TW_GEMM = 0, TW_GETRF, TW_GESV, TW_DSGESV } tw_routine;

/* The sizes are ints, as BLAS takes them. */
typedef struct tw_shape {
    tw_routine routine;
    tw_precision precision;
    int m, n, k; /* k is 0 outside GEMM */
    tw_transpose transpose_a, transpose_b;
    int beta;
    int ld_unit; /* leading dimensions are rounded up to a multiple of it; 0 for none */
} tw_shape;

tw_status tw_shape_parse(const char *name, tw_routine routine, tw_shape *shape);
tw_text tw_shape_name(const tw_shape *shape);

int tw_shape_least_side(const tw_shape *shape);
int tw_shape_greatest_side(const tw_shape *shape);

static inline bool tw_shape_is_solve(const tw_shape *shape) {
    return shape->routine == TW_GESV || shape->routine == TW_DSGESV;
}

/* The usual counts: the leading terms for a factorisation, and for a solve one vector more. */
static inline double tw_shape_operations(const tw_shape *shape) {
    double m = shape->m, n = shape->n, steps = m < n ? m : n;
    if (shape->routine == TW_GEMM)
        return 2 * m * n * shape->k;
    double factoring = steps * (2 * m * n - (m + n) * steps + 2 * steps * steps / 3);
    return factoring + (tw_shape_is_solve(shape) ? 2 * n * n : 0);
}

#endif
