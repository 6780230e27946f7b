#ifndef TW_BENCH_STENCIL_SUITES_H
#define TW_BENCH_STENCIL_SUITES_H

#include "harness/benchmark.h"

extern const tw_benchmark tw_stencil_benchmark;

#endif
