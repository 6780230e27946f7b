/* A large double-precision system, rounded to single precision, where an iteration moves about half
 * of the bytes. It only supplies corrections: x and its residual stay with the exact system. */
#ifndef TW_SOLVE_ROUNDED_H
#define TW_SOLVE_ROUNDED_H

#include "solve/system.h"

typedef struct tw_rounded {
    tw_system *exact;
    tw_operator a;
    tw_system system; /* has no b and no x */
} tw_rounded;

/* False if the system would not gain, or memory is short; there is then nothing to release. */
bool tw_rounded_create(tw_system *exact, tw_rounded *rounded);
void tw_rounded_free(tw_rounded *rounded);

/* Begins a round of the exact system, and copies its residual and its zero correction. */
void tw_rounded_begin_round(const tw_rounded *rounded);

/* Copies the correction back, for tw_system_end_round. */
void tw_rounded_deliver(const tw_rounded *rounded);

#endif
