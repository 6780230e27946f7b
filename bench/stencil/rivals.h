/* What all contests with the plain loop and Devito share. */
#ifndef TW_BENCH_STENCIL_RIVALS_H
#define TW_BENCH_STENCIL_RIVALS_H

#include "harness/record.h"

void tw_enter_loops(tw_contest *contest);

/* Adds plain_ratio and devito_ratio. */
void tw_record_loop_ratios(const tw_contest *contest, json_t *run);

/* These take the bytes of the plain loop's arrays. */
bool tw_fits_in_cache(int64_t bytes);
int64_t tw_usual_steps(int64_t bytes);

#endif
