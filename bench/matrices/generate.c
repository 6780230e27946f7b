#include "matrices/generate.h"

#include "base/memory.h"
#include "matrices/families.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* In this order, every other one makes a half that is much like the whole. */
const tw_generator tw_generators[] = {
    {"mesh", "diffusion on an unstructured 3-D mesh", true, tw_make_mesh},
    {"mesh-elastic", "elasticity on that mesh, 3 unknowns a node", true, tw_make_mesh_elastic},
    {"mesh-shuffled", "diffusion on that mesh, numbered at random", true, tw_make_mesh_shuffled},
    {"mesh-flow", "convection and diffusion on that mesh", false, tw_make_mesh_flow},
    {"grid7", "7-point Laplacian", true, tw_make_grid7},
    {"grid7-varying", "7-point diffusion, varying coefficients", true, tw_make_grid7_varying},
    {"grid27-varying", "27-point diffusion, varying coefficients", true, tw_make_grid27_varying},
    {"grid27", "27-point Laplacian", true, tw_make_grid27},
    {"graph", "directed power-law graph, all ones", false, tw_make_graph},
    {"graph-weighted", "the same graph with random weights", false, tw_make_graph_weighted},
    {0}};

tw_status tw_generate(const char *name, int64_t entries, uint64_t seed, tw_sparse_arrays *matrix) {
    *matrix = (tw_sparse_arrays){0};
    if (entries < TW_MIN_GENERATED_ENTRIES || entries > TW_MAX_GENERATED_ENTRIES)
        return tw_fail(TW_BAD_INPUT, "a generated matrix has %d to %d entries, not %" PRId64,
                       TW_MIN_GENERATED_ENTRIES, TW_MAX_GENERATED_ENTRIES, entries);
    for (const tw_generator *generator = tw_generators; generator->name; generator++)
        if (strcmp(generator->name, name) == 0)
            return generator->make(entries, tw_mix(seed), matrix);
    return tw_fail(TW_BAD_INPUT, "no generated matrix is called '%s'", name);
}

void tw_generated_free(tw_sparse_arrays *matrix) {
    tw_free((void *)matrix->row_index);
    tw_free((void *)matrix->col_index);
    tw_free((void *)matrix->values);
    *matrix = (tw_sparse_arrays){0};
}

tw_status tw_draft_start(tw_draft *draft, int64_t rows, int64_t most_entries) {
    *draft = (tw_draft){.starts = tw_allocate_zeroed(rows + 1, sizeof(int32_t)),
                        .columns = tw_allocate(most_entries, sizeof(int32_t)),
                        .values = tw_allocate(most_entries, sizeof(double))};
    if (draft->starts && draft->columns && draft->values)
        return TW_OK;
    tw_sparse_arrays partial = tw_draft_finish(draft);
    tw_generated_free(&partial);
    return tw_fail_memory("a generated matrix");
}

tw_sparse_arrays tw_draft_finish(const tw_draft *draft) {
    return (tw_sparse_arrays){.rows = draft->rows,
                              .cols = draft->rows,
                              .entries = draft->entries,
                              .row_index = draft->starts,
                              .col_index = draft->columns,
                              .values = draft->values};
}

static int compare_indices(const void *a, const void *b) {
    return *(const int32_t *)a - *(const int32_t *)b;
}

void tw_sort_indices(int32_t *indices, int64_t count) {
    qsort(indices, count, sizeof *indices, compare_indices);
}

void tw_shuffled_indices(int32_t *order, int64_t count, uint64_t *state) {
    for (int32_t i = 0; i < count; i++) {
        int64_t other = tw_random_below(state, i + 1);
        order[i] = other == i ? i : order[other];
        order[other] = i;
    }
}
