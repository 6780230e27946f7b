/* Directed graphs whose in- and out-degrees both follow a power law with exponent 2.5, as in Chung
 * and Lu's model. The nodes are numbered at random, so the hubs do not lie together. */
#include "base/arithmetic.h"
#include "base/memory.h"
#include "matrices/families.h"

#include <math.h>

enum { MEAN_DEGREE = 10 };

/* The nodes below rank r have the share cbrt(r / nodes) of the edges. Rounding the running total,
 * rather than each degree, makes the degrees add up to `edges`. */
static int64_t degree_of_rank(int64_t rank, int64_t nodes, int64_t edges) {
    return llround((double)edges * cbrt((double)(rank + 1) / (double)nodes)) -
           llround((double)edges * cbrt((double)rank / (double)nodes));
}

static void add_row(tw_draft *draft, int64_t degree, const int32_t *node_of_rank, int64_t nodes,
                    uint64_t *state) {
    int32_t *targets = draft->columns + draft->entries;
    for (int64_t i = 0; i < degree; i++) {
        double share = tw_random_unit(state);
        int64_t rank = (int64_t)(share * share * share * (double)nodes);
        targets[i] = node_of_rank[tw_min(rank, nodes - 1)];
    }
    tw_sort_indices(targets, degree);
    for (int64_t i = 0, previous = -1; i < degree; i++) {
        if (targets[i] != previous)
            tw_draft_add(draft, targets[i], 1);
        previous = targets[i];
    }
    tw_draft_end_row(draft);
}

tw_status tw_make_graph(int64_t entries, uint64_t seed, tw_sparse_arrays *matrix) {
    int64_t nodes = entries / MEAN_DEGREE;
    int32_t *out_rank = tw_allocate(2 * nodes, sizeof(int32_t));
    tw_draft draft;
    tw_status status =
        out_rank ? tw_draft_start(&draft, nodes, entries) : tw_fail_memory("a generated graph");
    if (status == TW_OK) {
        int32_t *node_of_in_rank = out_rank + nodes;
        tw_shuffled_indices(out_rank, nodes, &seed);
        tw_shuffled_indices(node_of_in_rank, nodes, &seed);
        for (int64_t node = 0; node < nodes; node++)
            add_row(&draft, degree_of_rank(out_rank[node], nodes, entries), node_of_in_rank, nodes,
                    &seed);
        *matrix = tw_draft_finish(&draft);
    }
    tw_free(out_rank);
    return status;
}

tw_status tw_make_graph_weighted(int64_t entries, uint64_t seed, tw_sparse_arrays *matrix) {
    tw_status status = tw_make_graph(entries, seed, matrix);
    if (status != TW_OK)
        return status;
    double *weights = (double *)matrix->values;
    uint64_t state = tw_mix(seed);
    for (int64_t i = 0; i < matrix->entries; i++)
        weights[i] = tw_random_unit(&state);
    return TW_OK;
}
