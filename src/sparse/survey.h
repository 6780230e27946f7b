/* What the builder needs to know about the whole matrix before it cuts it up. */
#ifndef TW_SPARSE_SURVEY_H
#define TW_SPARSE_SURVEY_H

#include "sparse/csr.h"

/* Exact, in pattern and values. */
tw_status tw_survey_symmetry(const tw_csr *csr, bool *symmetric);

/* Whether a product row by row would miss the L2 cache on much of x. From samples. */
bool tw_survey_is_scattered(const tw_csr *csr);

/* A distance from the diagonal that nearly all entries are within. From samples. */
int64_t tw_survey_reach(const tw_csr *csr);

/* The largest size of aligned square blocks that are mostly full, as those of a mesh with several
 * unknowns a node are; or 1. From samples. */
int tw_survey_node_size(const tw_csr *csr);

uint64_t tw_survey_pattern_hash(const tw_csr *csr);

/* The row that holds the entry at position `at`. */
int64_t tw_survey_row_of(const tw_csr *csr, int64_t at);

#endif
