/* Every access of a nest, with its address and its time, in a form that does not grow with them. */
#ifndef TW_LOOPS_TRACE_H
#define TW_LOOPS_TRACE_H

#include "loops/misses/layout.h"
#include "loops/misses/schedule.h"

/* An access's time: its statement's schedule, zeros, and at the trace's `slot_index` its slot. */
typedef struct tw_time {
    int64_t at[TW_MAX_TIME + 1];
} tw_time;

/* One part of a time: a constant, plus an unknown unless that is -1. */
typedef struct tw_tick {
    int unknown;
    int64_t constant;
} tw_tick;

/* A reference within a stream. */
typedef struct tw_member {
    const tw_reference *reference;
    int slot;        /* its turn among the references of one iteration */
    tw_bounds bytes; /* added to the stream's address */
} tw_member;

/* References that run in the same iterations, at fixed distances in memory. Its last unknown is the
 * address, and its last constraint says so. */
typedef struct tw_stream {
    int variable;
    tw_polytope polytope;
    tw_box box;
    tw_tick ticks[TW_MAX_TIME];
    tw_tick thread;
    int order[TW_MAX_UNKNOWNS]; /* the unknowns, as they count towards the time */
    int address;
    int digit_count;
    tw_term *digits; /* the address as their sum, the longest stride first */
    uint64_t digit_unknowns;
    int member_count, span_count;
    tw_member *members; /* by slot */
    tw_bounds *spans;   /* the members' bytes, joined wherever no line fits in between */
} tw_stream;

typedef struct tw_trace {
    int stream_count;
    tw_stream **streams;
    int slot_index;
    bool numbers_caches; /* a time starts with the number of the cache that sees the access */
    int line_bytes;      /* the shortest of any cache */
    int64_t *work;
} tw_trace;

/* Look at the splitter's refusal afterwards. */
tw_trace tw_trace_nest(tw_splitter *splitter, const tw_placement *placements, const tw_order *order,
                       int line_bytes);

static inline int64_t tw_tick_value(tw_tick tick, const tw_box *point) {
    return tick.constant + (tick.unknown < 0 ? 0 : point->of[tick.unknown].low);
}

/* The part of a box whose time, at one index, lies from `low` to `high`. It is the box itself if
 * that is all of it, else `slice`, or null for none. */
static inline const tw_box *tw_slice_time(const tw_stream *stream, tw_box *slice, const tw_box *box,
                                          int index, int64_t low, int64_t high) {
    tw_tick tick = stream->ticks[index];
    low -= tick.constant;
    high -= tick.constant;
    if (tick.unknown < 0)
        return low <= 0 && high >= 0 ? box : NULL;
    if (low <= box->of[tick.unknown].low && high >= box->of[tick.unknown].high)
        return box;
    return tw_box_slice(&stream->polytope, slice, box, tick.unknown, low, high) ? slice : NULL;
}

/* The part of a box in which something at `bytes` from the address touches `target`. */
static inline bool tw_slice_touching(const tw_stream *stream, tw_box *slice, const tw_box *box,
                                     tw_bounds bytes, tw_bounds target) {
    return tw_box_slice(&stream->polytope, slice, box, stream->address, target.low - bytes.high,
                        target.high - bytes.low);
}

/* How a box's accesses of `width` bytes lie in memory. */
typedef struct tw_shape {
    int digit; /* the one to fix next, or -1 if they lie best as one run of lines */
    bool full; /* then: every line of that run is touched */
} tw_shape;

tw_shape tw_shape_of(const tw_stream *stream, const tw_box *box, int64_t width, int line_bytes);

#endif
