/* The lines of one cache set that are touched between two times. LRU has evicted a line exactly if,
 * since its last touch, as many others have come as the set has ways. */
#ifndef TW_LOOPS_CROWD_H
#define TW_LOOPS_CROWD_H

#include "loops/misses/touch.h"

enum { TW_LARGEST_CROWD = 1100, TW_CROWD_SLOTS = 4096 };

/* The lines whose number leaves `index` when divided by `count`. count * line_bytes <= 2^31. */
typedef struct tw_set {
    int line_bytes;
    int64_t count, index;
} tw_set;

/* Starts zeroed, and may be used again and again. */
typedef struct tw_crowd {
    int size;
    int64_t lines[TW_LARGEST_CROWD]; /* the address of each */
    uint16_t slots[TW_CROWD_SLOTS];  /* a hash table of places in `lines`, from 1 */
    uint16_t slot_of[TW_LARGEST_CROWD];
} tw_crowd;

/* A number of sets from `least` on. It has no factor below 17, so that few rows' lengths share one.
 */
static inline int64_t tw_thinning_from(int64_t least) {
    int64_t n = tw_max(least, 2);
    while (n % 2 == 0 || n % 3 == 0 || n % 5 == 0 || n % 7 == 0 || n % 11 == 0 || n % 13 == 0)
        n++;
    return n;
}

/* Gathers the lines touched strictly between the times, but for the one at `except`, and stops at
 * `enough`. Returns how many. A search that finds no end returns `enough`, with fewer gathered. */
int tw_gather_crowd(const tw_trace *trace, tw_set set, const tw_time *after, const tw_time *before,
                    int64_t except, int enough, tw_crowd *crowd);

#endif
