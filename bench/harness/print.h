/* The records as text. */
#ifndef TW_BENCH_HARNESS_PRINT_H
#define TW_BENCH_HARNESS_PRINT_H

#include "harness/benchmark.h"

void tw_print_suite(const tw_suite *suite, const json_t *record, bool every_rival, FILE *stream);

/* For a suite that prints its own cases: the groups, and what is to be said of the rivals. */
void tw_print_summary(const tw_suite *suite, const json_t *record, bool every_rival, FILE *stream);

/* The machine and the peers. */
void tw_print_setting(const json_t *result, FILE *stream);

#endif
