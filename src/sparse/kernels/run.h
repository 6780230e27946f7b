/* What the kernels of all encodings share. */
#ifndef TW_SPARSE_KERNELS_RUN_H
#define TW_SPARSE_KERNELS_RUN_H

#include "simd/simd.h"
#include "sparse/format.h"

enum { LINE_LANES = TW_LINE_BYTES / TW_REAL_BYTES, LINE_VECS = TW_LINE_BYTES / VEC_BYTES };

typedef struct operands {
    const uint16_t *indices;
    const real *values;
    const real *x;
    real *y;
    int64_t first_row;
    real alpha;
} operands;

/* y += alpha * (the run's entries) * x. */
typedef void run_kernel(const tw_run *run, const operands *in);

/* Each encoding has a table of kernels, indexed by form. */
extern run_kernel *const TW_VARIANT(tw_slice_kernels)[];
extern run_kernel *const TW_VARIANT(tw_diagonal_kernels)[];
extern run_kernel *const TW_VARIANT(tw_block_kernels)[];
extern run_kernel *const TW_VARIANT(tw_bitmap_kernels)[];

/* Defines `body_form`, a copy of the inline function `body` with its form as a constant. */
#define SPECIALISE(body, form)                                                                     \
    static void body##_##form(const tw_run *run, const operands *in) { body(run, in, form); }
#define SPECIALISED(body, form) body##_##form,

/* The pools are read once, front to back. The processor's own prefetcher starts late and stops at
 * page borders, which costs a single core much of its bandwidth. */
TW_INLINE void read_ahead(const void *at) { __builtin_prefetch((const char *)at + 1024); }

#endif
