/* Parts of matrices, in this build's precision. */
#ifndef TW_DENSE_KERNELS_VIEW_H
#define TW_DENSE_KERNELS_VIEW_H

#include "dense/kernels.h"
#include "simd/simd.h"

static inline const real *view_at(tw_view view, int64_t i, int64_t j) {
    return (const real *)view.data + i * view.down + j * view.across;
}

/* The part from element (i, j) on. */
static inline tw_view view_from(tw_view view, int64_t i, int64_t j) {
    return (tw_view){view_at(view, i, j), view.down, view.across};
}

static inline tw_view view_of_columns(const real *data, int64_t ld) {
    return (tw_view){data, 1, ld};
}

#endif
