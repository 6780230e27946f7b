#ifndef TW_BENCH_LOOPS_PROCESS_H
#define TW_BENCH_LOOPS_PROCESS_H

#include "base/status.h"
#include "report/text.h"

/* Runs a program from the PATH to its end, or for `patience` seconds. The arguments end with a null
 * pointer. Gives the first line that it prints. A failure is TW_UNAVAILABLE, with the line that
 * best tells why. */
tw_status tw_run_program(const char *const *arguments, double patience, tw_text *first_line);

/* The same, with OpenMP set up only by these "OMP_NAME=value", which end with a null pointer. */
tw_status tw_run_with_openmp(const char *const *arguments, const char *const *settings,
                             double patience, tw_text *first_line);

#endif
