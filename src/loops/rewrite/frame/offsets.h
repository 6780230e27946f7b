/* A number of bytes, as so many planes and rows of an array and a rest. */
#ifndef TW_LOOPS_OFFSETS_H
#define TW_LOOPS_OFFSETS_H

#include "loops/rewrite/frame/checks.h"

typedef struct tw_offset {
    int rank;
    const tw_expr *strides[TW_MAX_RANK]; /* the outermost first */
    isl_pw_aff *counts[TW_MAX_RANK], *bytes;
} tw_offset;

/* The same offset, for a shorter text: a part that is about as long as the stride before it becomes
 * one more of those. So 8 n (n - 1) + 8 n becomes 8 n n. */
void tw_carry(const tw_checks *checks, tw_offset *offset);

#endif
