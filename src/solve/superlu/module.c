/* Sparse LU through SuperLU 5, 6 or 7. SuperLU wants columns, so it factors the transpose. */
#include "solve/superlu/module.h"

#include "base/memory.h"
#include "solve/superlu/guard.h"

#include <slu_ddefs.h>

struct tw_lu {
    SuperMatrix lower, upper;
    int *places, *pivot_places, *tree; /* they follow this struct in its block */
};

typedef struct job {
    const tw_lu_matrix *matrix;
    int *places;
    tw_lu *lu;
    double *x;
    int info;
} job;

static SuperMatrix view(const tw_lu_matrix *matrix, NCformat *store) {
    *store = (NCformat){.nnz = matrix->starts[matrix->size],
                        .nzval = matrix->values,
                        .rowind = matrix->columns,
                        .colptr = matrix->starts};
    return (SuperMatrix){SLU_NC, SLU_D, SLU_GE, matrix->size, matrix->size, store};
}

static void run_order(void *context) {
    const job *j = context;
    NCformat store;
    SuperMatrix a = view(j->matrix, &store);
    get_perm_c(j->matrix->pivots_on_diagonal ? MMD_AT_PLUS_A : COLAMD, &a, j->places);
}

static tw_status order(const tw_lu_matrix *matrix, int *places) {
    return tw_guard_superlu(run_order, &(job){.matrix = matrix, .places = places});
}

static void run_factor(void *context) {
    job *j = context;
    tw_lu *lu = j->lu;
    superlu_options_t options;
    set_default_options(&options);
    options.SymmetricMode = j->matrix->pivots_on_diagonal ? YES : NO;
    options.DiagPivotThresh = j->matrix->pivots_on_diagonal ? 0 : 1;
    NCformat store;
    SuperMatrix a = view(j->matrix, &store), ordered;
    sp_preorder(&options, &a, lu->places, lu->tree, &ordered);
    SuperLUStat_t statistics;
    StatInit(&statistics);
    GlobalLU_t storage;
    dgstrf(&options, &ordered, sp_ienv(2), sp_ienv(1), lu->tree, NULL, 0, lu->places,
           lu->pivot_places, &lu->lower, &lu->upper, &storage, &statistics, &j->info);
    StatFree(&statistics);
    Destroy_CompCol_Permuted(&ordered);
}

static void release(tw_lu *lu) {
    if (!lu)
        return;
    if (lu->lower.Store)
        Destroy_SuperNode_Matrix(&lu->lower);
    if (lu->upper.Store)
        Destroy_CompCol_Matrix(&lu->upper);
    tw_free(lu);
}

static tw_status factor(const tw_lu_matrix *matrix, const int *places, tw_lu **result) {
    size_t size = matrix->size;
    tw_lu *lu = tw_allocate_zeroed(1, sizeof *lu + 3 * size * sizeof(int));
    if (!lu)
        return tw_fail_memory("the direct solver's factors");
    lu->places = memcpy(lu + 1, places, size * sizeof(int));
    lu->pivot_places = lu->places + size;
    lu->tree = lu->pivot_places + size;
    job j = {.matrix = matrix, .lu = lu};
    tw_status status = tw_guard_superlu(run_factor, &j);
    if (status != TW_OK)
        lu->lower.Store = lu->upper.Store = NULL; /* the guard has freed them */
    else if (j.info > 0 && j.info <= matrix->size)
        status = tw_fail(TW_SINGULAR, "the matrix is singular");
    else if (j.info != 0)
        status = tw_fail_memory("the direct solver's factors");
    if (status == TW_OK)
        *result = lu;
    else
        release(lu);
    return status;
}

static void run_solve(void *context) {
    job *j = context;
    tw_lu *lu = j->lu;
    DNformat store = {.lda = lu->lower.nrow, .nzval = j->x};
    SuperMatrix x = {SLU_DN, SLU_D, SLU_GE, lu->lower.nrow, 1, &store};
    SuperLUStat_t statistics;
    StatInit(&statistics);
    dgstrs(TRANS, &lu->lower, &lu->upper, lu->places, lu->pivot_places, &x, &statistics, &j->info);
    StatFree(&statistics);
}

static tw_status solve(tw_lu *lu, double *x) {
    return tw_guard_superlu(run_solve, &(job){.lu = lu, .x = x});
}

const tw_superlu tw_superlu_module = {order, factor, solve, release};
