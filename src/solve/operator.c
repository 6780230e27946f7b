#include "solve/operator.h"

#include "solve/diagonal.h"
#include "sparse/fused.h"
#include "sparse/matrix.h"
#include "sparse/survey.h"

/* Tiling takes as long as so many tiled products save. A small matrix counts as
 * if it had this many more entries to tile. */
static const double TILING_PRODUCTS = 28, TILING_ENTRIES = 2000;

tw_operator tw_operator_from_matrix(const tw_sparse *matrix) {
    tw_sparse_info info;
    tw_sparse_describe(matrix, &info);
    return (tw_operator){.rows = info.rows,
                         .cols = info.cols,
                         .entries = info.entries,
                         .precision = info.precision,
                         .tiled = matrix,
                         .symmetry_is_known = true,
                         .is_symmetric = info.symmetric};
}

tw_status tw_operator_from_arrays(const tw_sparse_arrays *arrays, tw_operator *a) {
    *a = (tw_operator){0};
    tw_status status = tw_csr_from_arrays(arrays, TW_NO_TRANSPOSE, &a->csr);
    if (status != TW_OK)
        return status;
    a->rows = a->csr.rows;
    a->cols = a->csr.cols;
    a->entries = tw_csr_entries(&a->csr);
    a->precision = a->csr.precision;
    return TW_OK;
}

void tw_operator_free(tw_operator *a) {
    tw_sparse_free(a->own_tiled);
    tw_csr_free(&a->csr);
}

tw_status tw_operator_need_csr(tw_operator *a) {
    return a->csr.starts ? TW_OK : tw_csr_from_matrix(a->tiled, &a->csr);
}

tw_status tw_operator_need_symmetry(tw_operator *a) {
    tw_status status = a->symmetry_is_known ? TW_OK : tw_survey_symmetry(&a->csr, &a->is_symmetric);
    a->symmetry_is_known = status == TW_OK;
    return status;
}

tw_sparse *tw_operator_tile_for(const tw_operator *a, double products) {
    double entries = (double)a->entries;
    bool pays = !a->tiled && products * entries > TILING_PRODUCTS * (entries + TILING_ENTRIES);
    tw_csr csr = a->csr;
    csr.symmetry_is_known = a->symmetry_is_known;
    csr.is_symmetric = a->is_symmetric;
    tw_sparse *tiled;
    return pays && tw_sparse_build(&csr, &(tw_sparse_options){0}, &tiled) == TW_OK ? tiled : NULL;
}

void tw_operator_diagonal(const tw_operator *a, void *diagonal) {
    if (a->csr.starts)
        tw_diagonal_find(&a->csr, (tw_diagonal){.values = diagonal});
    else
        tw_sparse_diagonal(a->tiled, diagonal);
}
