#ifndef TW_BENCH_TRANSPORT_SUITES_H
#define TW_BENCH_TRANSPORT_SUITES_H

#include "harness/benchmark.h"

/* Its operands are the names of inputs. Its tuning, unless null, is the tw_winds of the user's
 * files, which are then timed for a day. */
extern const tw_benchmark tw_transport_benchmark;

#endif
