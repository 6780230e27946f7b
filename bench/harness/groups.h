/* The geometric mean and the worst case of each group, beside their goals. */
#ifndef TW_BENCH_HARNESS_GROUPS_H
#define TW_BENCH_HARNESS_GROUPS_H

#include "harness/record.h"

/* A suite's figures from 0 up, the ratio first; one with a null key past the last. */
tw_figure tw_suite_figure(const tw_suite *suite, int index);

/* Every case is in "all". */
bool tw_is_in_group(const json_t *item, const char *group);

/* Appends an object for each figure with a target, each thread count and each group. */
void tw_sum_up_groups(const tw_suite *suite, const json_t *cases, int threads, json_t *groups);

#endif
