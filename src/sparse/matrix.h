/* The matrix behind the handle. */
#ifndef TW_SPARSE_MATRIX_H
#define TW_SPARSE_MATRIX_H

#include "sparse/arena.h"
#include "sparse/balance.h"
#include "sparse/csr.h"
#include "sparse/kernels.h"
#include "sparse/numbering.h"

/* A piece is a range of panels that one thread multiplies in order. Without mirroring it is one
 * panel. With it, a piece also adds to the rows of the piece before it; see schedule.h. */
enum { TW_MAX_MIRRORED_PIECES = 1024 };

struct tw_sparse {
    tw_sparse_info info;
    tw_sparse_options options;
    const tw_sparse_kernels *kernels;
    bool finite;
    uint64_t pattern_hash;   /* lets an update refuse another pattern before it writes anything */
    tw_numbering *numbering; /* of the panels' rows and columns; null if it is the caller's */
    int64_t panel_count;
    tw_panel *panels;
    int32_t *piece_starts; /* info.pieces + 1 panel numbers */
    double cycles;         /* of a product, by the cost model */
    tw_arena arena;
    tw_balance *balance;
    uint32_t *slots; /* of each entry in its panel's values; null until the first update */
    _Atomic(tw_sparse *) transposed;
    /* Room for copies of x and y. Null while a product has it, and until one needs it; but a
     * renumbered matrix has it from the start. */
    _Atomic(void *) spare;
};

tw_status tw_sparse_build(const tw_csr *csr, const tw_sparse_options *options, tw_sparse **result);

void *tw_sparse_allocate_room(const tw_sparse *matrix);

/* The matrix itself if it is symmetric, and otherwise its transpose, encoded at the first call. */
tw_status tw_sparse_transposed(const tw_sparse *matrix, const tw_sparse **transposed);

/* The caller's number for each of the panels' rows and columns; null if they are the same. */
static inline const int32_t *tw_sparse_outer_numbers(const tw_sparse *matrix) {
    return matrix->numbering ? matrix->numbering->outer : NULL;
}

static inline int64_t tw_piece_first_row(const tw_sparse *matrix, int64_t piece) {
    return piece < matrix->info.pieces ? matrix->panels[matrix->piece_starts[piece]].first_row
                                       : matrix->info.rows;
}

#endif
