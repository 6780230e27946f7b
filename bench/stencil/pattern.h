/* Every level of a field starts as one short row of random values, repeated in packed order. So a
 * peer is sent that row, and not another copy of the grid. */
#ifndef TW_BENCH_STENCIL_PATTERN_H
#define TW_BENCH_STENCIL_PATTERN_H

#include <stdint.h>
#include <string.h>

/* A prime, so that the repeats fall differently on each row. */
enum { TW_PATTERN_LENGTH = 10007 };

/* Writes `count` values of a field, from its value number `first` on. */
static inline void tw_repeat_pattern(char *values, const char *patterns, int field, int64_t first,
                                     int64_t count, int64_t real_bytes) {
    const char *pattern = patterns + field * real_bytes * TW_PATTERN_LENGTH;
    for (int64_t done = 0, length; done < count; done += length) {
        const int64_t at = (first + done) % TW_PATTERN_LENGTH, room = TW_PATTERN_LENGTH - at;
        length = count - done < room ? count - done : room;
        memcpy(values + done * real_bytes, pattern + at * real_bytes, length * real_bytes);
    }
}

#endif
