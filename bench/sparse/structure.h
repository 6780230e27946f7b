/* What sorts a matrix into a group, and what a peer can make use of. Like the reference, it works
 * on CSR as tw_input_load gives it, and relies on nothing in the library under test. */
#ifndef TW_BENCH_SPARSE_STRUCTURE_H
#define TW_BENCH_SPARSE_STRUCTURE_H

#include "tilewright/sparse.h"

enum { TW_BLOCK_CHOICES = 2 };

typedef struct tw_structure {
    bool symmetric;
    bool full_diagonal, positive_diagonal; /* both false unless it is square */
    /* "few-valued" with at most 65,536 distinct values, and at most one to 8 entries; otherwise
     * "symmetric" or "unsymmetric". */
    const char *group;
    /* The sides of the square blocks that suit it best, in that order; 0 where no more do. */
    int blocks[TW_BLOCK_CHOICES];
} tw_structure;

tw_status tw_find_structure(const tw_sparse_arrays *matrix, tw_structure *structure);

static inline double tw_real_at(const void *array, tw_precision precision, int64_t index) {
    return precision == TW_SINGLE ? ((const float *)array)[index] : ((const double *)array)[index];
}

static inline void tw_set_real(void *array, tw_precision precision, int64_t index, double value) {
    if (precision == TW_SINGLE)
        ((float *)array)[index] = (float)value;
    else
        ((double *)array)[index] = value;
}

#endif
