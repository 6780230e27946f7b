/* `tilewright bench sparse`. Its settings' size is in entries, and its tuning is a
 * tw_sparse_options. */
#ifndef TW_BENCH_SPARSE_SUITES_H
#define TW_BENCH_SPARSE_SUITES_H

#include "harness/benchmark.h"

extern const tw_benchmark tw_sparse_benchmark;
extern const tw_suite tw_files_suite, tw_generated_suite, tw_solvers_suite, tw_reading_suite;

#endif
