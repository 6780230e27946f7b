/* A dense case through the Fortran names of BLAS and LAPACK, in any library that has them. */
#ifndef TW_BENCH_DENSE_BLAS_H
#define TW_BENCH_DENSE_BLAS_H

#include "dense/call.h"

/* The name to give dlsym, such as "dgemm_". */
const char *tw_blas_name(const tw_shape *shape);

/* As tw_call_time, for the address that dlsym gave. */
double tw_blas_time(const tw_call *call, void *routine, int64_t runs);

#endif
