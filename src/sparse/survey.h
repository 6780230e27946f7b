/* What the builder needs to know about the whole matrix before it cuts it up. */
#ifndef TW_SPARSE_SURVEY_H
#define TW_SPARSE_SURVEY_H

#include "sparse/csr.h"

/* Exact, in pattern and values. */
tw_status tw_survey_symmetry(const tw_csr *csr, bool *symmetric);

/* Judged from samples. */
typedef struct tw_traits {
    bool scattered; /* a product row by row would miss the L2 cache on much of x */
    bool windowed;  /* scattered, but a tall panel would use each line of x several times */
    int node_size;  /* the largest size of aligned square blocks that are mostly full, or 1 */
} tw_traits;

tw_traits tw_survey_traits(const tw_csr *csr);

/* A distance from the diagonal that nearly all entries are within. From samples. */
int64_t tw_survey_reach(const tw_csr *csr);

/* Of the places of the entries. The same for any thread count. */
uint64_t tw_survey_pattern_hash(const tw_csr *csr);

#endif
