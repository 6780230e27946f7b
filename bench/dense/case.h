/* One dense shape as a contest, and the figures that it adds to the record. */
#ifndef TW_BENCH_DENSE_CASE_H
#define TW_BENCH_DENSE_CASE_H

#include "dense/family.h"
#include "harness/record.h"

tw_status tw_run_case(tw_board *board, const tw_family *family, const tw_shape *shape,
                      const char *const *groups);

/* The start of a dense suite's figures, given the goals for calls through the BLAS names. */
#define TW_DENSE_FIGURES(blas_target, blas_floor)                                                  \
    {.key = "flops", .heading = "GFLOP/s", .format = tw_format_billions},                          \
        {.key = "peer_flops", .heading = "peer's", .format = tw_format_billions},                  \
        {.key = "stock_ratio", .heading = "vs stock", .format = tw_format_ratio}, {                \
        "blas_ratio", "by BLAS", tw_format_ratio, .target = (blas_target), .floor = (blas_floor)   \
    }

#endif
