/* The handle's life: creating, describing, transposing and freeing. */
#include "sparse/matrix.h"

#include "base/memory.h"
#include "sparse/fused.h"

#include <stdatomic.h>

tw_status tw_sparse_create(const tw_sparse_arrays *arrays, const tw_sparse_options *options,
                           tw_sparse **matrix) {
    if (!matrix)
        return tw_fail(TW_BAD_INPUT, "the place for the matrix is null");
    *matrix = NULL;
    tw_sparse_options chosen = options ? *options : (tw_sparse_options){0};
    if ((unsigned)chosen.encoding >= TW_ENCODING_COUNT ||
        (unsigned)chosen.one_triangle > TW_ALWAYS || (unsigned)chosen.share_values > TW_ALWAYS ||
        (unsigned)chosen.renumber > TW_ALWAYS)
        return tw_fail(TW_BAD_INPUT,
                       "encoding, one_triangle, share_values or renumber is not one of its names");
    tw_csr csr;
    tw_status status = tw_csr_from_arrays(arrays, TW_NO_TRANSPOSE, &csr);
    csr.is_disposable = true;
    if (status == TW_OK)
        status = tw_sparse_build(&csr, &chosen, matrix);
    tw_csr_free(&csr);
    return status;
}

static void free_one(tw_sparse *matrix) {
    if (!matrix)
        return;
    tw_arena_free(&matrix->arena);
    tw_numbering_free(matrix->numbering);
    tw_free(matrix->panels);
    tw_free(matrix->piece_starts);
    tw_free(matrix->balance);
    tw_free(matrix->slots);
    tw_free(matrix->spare);
    tw_free(matrix);
}

void tw_sparse_free(tw_sparse *matrix) {
    if (matrix)
        free_one(matrix->transposed);
    free_one(matrix);
}

void *tw_sparse_allocate_room(const tw_sparse *matrix) {
    return tw_allocate(matrix->info.cols + matrix->info.rows,
                       tw_precision_bytes(matrix->info.precision));
}

tw_status tw_sparse_transposed(const tw_sparse *matrix, const tw_sparse **transposed) {
    tw_sparse *known = matrix->transposed;
    if (matrix->info.symmetric || known) {
        *transposed = matrix->info.symmetric ? matrix : known;
        return TW_OK;
    }
    tw_csr csr;
    tw_sparse *built = NULL;
    tw_status status = tw_csr_from_transpose(matrix, &csr);
    csr.is_disposable = true;
    if (status == TW_OK)
        status = tw_sparse_build(&csr, &matrix->options, &built);
    tw_csr_free(&csr);
    if (status != TW_OK)
        return status;
    /* Threads that get here at once each build one, and all but the first drop theirs. Unlike a
     * lock, that cannot leave a forked child waiting. */
    bool first = atomic_compare_exchange_strong(&((tw_sparse *)matrix)->transposed, &known, built);
    if (!first)
        tw_sparse_free(built);
    *transposed = first ? built : known;
    return TW_OK;
}

void tw_sparse_describe(const tw_sparse *matrix, tw_sparse_info *info) {
    const tw_sparse *transposed = matrix->transposed;
    *info = matrix->info;
    info->transpose_bytes = transposed ? transposed->info.bytes + transposed->info.update_bytes : 0;
}

void tw_sparse_get_balance(const tw_sparse *matrix, tw_sparse_balance *balance) {
    *balance = tw_balance_report(matrix->balance);
}

bool tw_sparse_is_finite(const tw_sparse *matrix) { return matrix->finite; }
