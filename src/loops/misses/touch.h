/* The access to some bytes that comes last before a time, or first after it. */
#ifndef TW_LOOPS_TOUCH_H
#define TW_LOOPS_TOUCH_H

#include "loops/misses/trace.h"

typedef struct tw_touch {
    const tw_stream *stream;
    const tw_member *member;
    int64_t address; /* of its first byte */
    int thread;
    tw_time time;
} tw_touch;

void tw_touch_at(const tw_trace *trace, const tw_stream *stream, const tw_member *member,
                 const tw_box *point, tw_touch *touch);

/* `direction` is -1 or 1. Only what the same cache sees counts. False if there is none. `from` need
 * not be the time of an access, and must not lie in `touch`. */
bool tw_nearest_touch(const tw_trace *trace, tw_bounds bytes, const tw_time *from, int direction,
                      tw_touch *touch);

/* The first index at which two times differ; past the slot if they are equal. */
static inline int tw_times_part_at(const tw_trace *trace, const tw_time *a, const tw_time *b) {
    int k = 0;
    while (k <= trace->slot_index && a->at[k] == b->at[k])
        k++;
    return k;
}

static inline bool tw_is_earlier(const tw_trace *trace, const tw_time *a, const tw_time *b) {
    int k = tw_times_part_at(trace, a, b);
    return k <= trace->slot_index && a->at[k] < b->at[k];
}

/* The bytes of the line that holds an address. */
static inline tw_bounds tw_line_at(int64_t address, int line_bytes) {
    return (tw_bounds){address & -(int64_t)line_bytes, address | (line_bytes - 1)};
}

#endif
