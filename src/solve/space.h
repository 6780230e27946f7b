/* The vectors that go with one square matrix: their memory, and passes over them that run on
 * threads or inside the product. Sums have the same bits for any thread count. */
#ifndef TW_SOLVE_SPACE_H
#define TW_SOLVE_SPACE_H

#include "simd/variants.h"
#include "solve/passes.h"
#include "tilewright/sparse.h"

typedef struct tw_space {
    const tw_sparse *matrix;
    tw_sparse_info info;
    tw_isa isa;
    const tw_passes *passes;
    int64_t stride; /* elements between the vectors of one allocation */
    int threads;
    double *sums; /* of each range, then their totals */
} tw_space;

/* `most_sums` is the most that any pass will write. */
tw_status tw_space_create(const tw_sparse *matrix, int most_sums, tw_space *space);
void tw_space_free(tw_space *space);

/* One block of `count` vectors, to be released with tw_free. Null if memory is short. */
void *tw_space_allocate(const tw_space *space, int64_t count);
void *tw_space_vector(const tw_space *space, void *block, int64_t index);

void tw_space_zero(const tw_space *space, void *vector);
void tw_space_copy(const tw_space *space, const void *from, void *to);

/* Runs a pass over all elements. Its sums stay valid until the next pass. */
const double *tw_space_run(const tw_space *space, tw_pass *pass, const tw_operands *operands);

/* y = A x, and then the pass on each range of y while that is in cache. The pass leaves x alone. */
const double *tw_space_multiply(const tw_space *space, const void *x, void *y, tw_pass *pass,
                                const tw_operands *operands);

/* The spacing of the space's numbers at 1. */
double tw_space_epsilon(const tw_space *space);

static inline double tw_element(const void *vector, tw_precision precision, int64_t at) {
    return precision == TW_SINGLE ? ((const float *)vector)[at] : ((const double *)vector)[at];
}

static inline void tw_set_element(void *vector, tw_precision precision, int64_t at, double value) {
    if (precision == TW_SINGLE)
        ((float *)vector)[at] = (float)value;
    else
        ((double *)vector)[at] = value;
}

#endif
