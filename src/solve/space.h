/* The vectors that go with one square matrix: their memory, and passes over them that run on
 * threads or inside the product. Sums have the same bits for any thread count. */
#ifndef TW_SOLVE_SPACE_H
#define TW_SOLVE_SPACE_H

#include "solve/operator.h"
#include "solve/passes.h"
#include "solve/rows.h"

typedef struct tw_space {
    tw_operator *a;
    tw_isa isa;
    const tw_passes *passes;
    const tw_row_kernels *row_kernels;
    int64_t stride; /* elements between the vectors of one allocation */
    int threads;
    int most_sums; /* that any pass writes */
    double *sums;  /* of each range, then their totals */
} tw_space;

tw_status tw_space_create(tw_operator *a, int most_sums, tw_space *space);
void tw_space_free(tw_space *space);

/* Tiles the matrix, if so many more products would repay that and memory allows. */
void tw_space_expect(tw_space *space, double products);

/* One block of `count` vectors, to be released with tw_free. Null if memory is short. */
void *tw_space_allocate(const tw_space *space, int64_t count);
void *tw_space_vector(const tw_space *space, void *block, int64_t index);

/* Both are passes. */
void tw_space_zero(const tw_space *space, void *vector);
void tw_space_copy(const tw_space *space, const void *from, void *to);

/* Runs a pass over all elements. Its sums stay valid until the next pass. */
const double *tw_space_run(const tw_space *space, tw_pass *pass, const tw_operands *operands);

/* y = A x, and then the pass on each range of y while that is in cache. The pass leaves x alone. */
const double *tw_space_multiply(const tw_space *space, const void *x, void *y, tw_pass *pass,
                                const tw_operands *operands);

/* The spacing of the space's numbers at 1. */
double tw_space_epsilon(const tw_space *space);

#endif
