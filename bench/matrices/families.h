/* The families of generated matrices, and what they share. */
#ifndef TW_BENCH_MATRICES_FAMILIES_H
#define TW_BENCH_MATRICES_FAMILIES_H

#include "base/random.h"
#include "tilewright/sparse.h"

typedef tw_status tw_matrix_maker(int64_t entries, uint64_t seed, tw_sparse_arrays *matrix);

tw_matrix_maker tw_make_mesh, tw_make_mesh_elastic, tw_make_mesh_flow, tw_make_mesh_shuffled;
tw_matrix_maker tw_make_grid7, tw_make_grid7_varying, tw_make_grid27, tw_make_grid27_varying;
tw_matrix_maker tw_make_graph, tw_make_graph_weighted;

/* A square matrix that is filled row by row. */
typedef struct tw_draft {
    int32_t rows, entries; /* so far */
    int32_t *starts, *columns;
    double *values;
} tw_draft;

tw_status tw_draft_start(tw_draft *draft, int64_t rows, int64_t most_entries);

static inline void tw_draft_add(tw_draft *draft, int64_t column, double value) {
    draft->columns[draft->entries] = (int32_t)column;
    draft->values[draft->entries++] = value;
}

static inline void tw_draft_end_row(tw_draft *draft) {
    draft->starts[++draft->rows] = draft->entries;
}

/* The result owns the draft's arrays. */
tw_sparse_arrays tw_draft_finish(const tw_draft *draft);

void tw_sort_indices(int32_t *indices, int64_t count);

/* Fills `order` with a random permutation of 0 .. count - 1. */
void tw_shuffled_indices(int32_t *order, int64_t count, uint64_t *state);

/* A random number in [0.5, 1.5) that belongs to the unordered pair of a and b. */
static inline double tw_pair_weight(uint64_t seed, int64_t a, int64_t b) {
    uint64_t state = tw_mix(tw_mix(seed + (uint64_t)(a < b ? a : b)) + (uint64_t)(a < b ? b : a));
    return 0.5 + tw_random_unit(&state);
}

#endif
