/* `tilewright bench gemm` and `tilewright bench lu`. Their operands are shapes (shape.h). */
#ifndef TW_BENCH_DENSE_SUITES_H
#define TW_BENCH_DENSE_SUITES_H

#include "harness/benchmark.h"

extern const tw_benchmark tw_gemm_benchmark, tw_lu_benchmark;

#endif
