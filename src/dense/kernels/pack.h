/* Copying operands into the order in which the microkernel reads them. */
#ifndef TW_DENSE_KERNELS_PACK_H
#define TW_DENSE_KERNELS_PACK_H

#include "dense/kernels/view.h"
#include "dense/workspace.h"

/* The room for packing on the stack, which lets small work allocate nothing. */
enum { STACK_REALS = (16 << 10) / TW_REAL_BYTES };

/* Room for `count` elements: `local`, of STACK_REALS, if that is enough, or else the near part of
 * the thread's workspace. Null if memory is short. */
static inline real *near_room(int64_t count, real *local) {
    if (count <= STACK_REALS)
        return local;
    tw_workspace *workspace = tw_thread_workspace();
    return workspace ? (real *)workspace->near : NULL;
}

#define copy_columns TW_VARIANT(tw_copy_columns)
void copy_columns(int64_t rows, int64_t cols, const real *from, int64_t across, real *to,
                  int64_t ld);
#define copy_rows TW_VARIANT(tw_copy_rows)
void copy_rows(int64_t rows, int64_t cols, const real *from, int64_t down, real *to, int64_t ld);

/* to[i + j * ld] = from(i, j). One step of `from` is 1. */
TW_INLINE void copy_block(int64_t rows, int64_t cols, tw_view from, real *to, int64_t ld) {
    if (from.down == 1)
        copy_columns(rows, cols, from.data, from.across, to, ld);
    else
        copy_rows(rows, cols, from.data, from.down, to, ld);
}

/* Cuts an m x k block of A into the panels of panel_rows(). The one that starts at row i goes to
 * to + i * k, column-major, with its rows rounded up to whole vectors. */
#define pack_panels TW_VARIANT(tw_pack_panels)
void pack_panels(int64_t m, int64_t k, const tw_view *from, real *to);

/* Cuts a k x n block of a row-major B into strips of STRIP_COLS. The one that starts at column j
 * goes to to + j * k, row-major. */
#define pack_strips TW_VARIANT(tw_pack_strips)
void pack_strips(int64_t k, int64_t n, tw_view b, real *to);

#define transpose_square TW_VARIANT(tw_transpose_square)
void transpose_square(int64_t n, real *a, int64_t lda);

#endif
