/* Random inputs for a dense case, and a test of its result that passes over each matrix once. */
#ifndef TW_BENCH_DENSE_CHECK_H
#define TW_BENCH_DENSE_CHECK_H

#include "dense/call.h"

/* Uniform in [-1, 1), on which the check's tolerances rely. */
void tw_fill_inputs(const tw_call *call, uint64_t seed);

/* `result` is a copy of the pivots and the first target, after tw_call_reset and one run. */
tw_status tw_check_result(const tw_call *call, const char *result);

#endif
