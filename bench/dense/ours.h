/* A dense case in our own libraries. */
#ifndef TW_BENCH_DENSE_OURS_H
#define TW_BENCH_DENSE_OURS_H

#include "dense/call.h"

/* As tw_call_time, for tw_gemm, tw_lu_factor or tw_dense_solve. */
double tw_our_time(const tw_call *call, int64_t runs);

/* The routine for tw_blas_time in the libtilewright_blas that lies beside libtilewright, or null.
 * *origin gets that library's path, or else the reason. */
void *tw_our_blas_routine(const tw_shape *shape, tw_text *origin);

#endif
