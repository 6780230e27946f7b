/* The time between two accesses is a few boxes of each stream. In a box, Euclid's algorithm leaps
 * to the next plane or row that meets the set, so the work does not depend on the box's size. */
#include "loops/misses/crowd.h"

#include "base/random.h"

#include <stdlib.h>

/* Only shapes that fill a sliver of a vast box take this many steps. */
enum { MOST_WORK = 200000 };

typedef struct gathering {
    const tw_trace *trace;
    const tw_stream *stream;
    tw_set set;
    int64_t way_bytes;
    const tw_time *after, *before;
    int64_t except, last_work;
    int enough;
    tw_crowd *crowd;
} gathering;

static bool is_done(const gathering *g) {
    return g->crowd->size >= g->enough || *g->trace->work > g->last_work;
}

static unsigned slot_for(const tw_crowd *crowd, int64_t line) {
    unsigned slot = tw_mix(line) % TW_CROWD_SLOTS;
    while (crowd->slots[slot] && crowd->lines[crowd->slots[slot] - 1] != line)
        slot = (slot + 1) % TW_CROWD_SLOTS;
    return slot;
}

static int64_t modulo(int64_t value, int64_t modulus) {
    if (!(modulus & (modulus - 1)))
        return value & (modulus - 1);
    value %= modulus;
    return value < 0 ? value + modulus : value;
}

/* The least x >= 0 with low <= step * x mod modulus <= high, or -1. All are below the modulus. */
static int64_t first_multiple_in(uint32_t step, uint32_t modulus, uint32_t low, uint32_t high) {
    if (low == 0 || step == 0)
        return low == 0 ? 0 : -1;
    uint32_t x = (low - 1) / step + 1;
    if (x * step <= high)
        return x;
    /* The range lies between two multiples, so ask instead after how many wraps one falls in it. */
    int64_t wraps = first_multiple_in(modulus % step, step, x * step - high, x * step - low);
    return wraps < 0 ? -1 : (low - 1 + modulus * wraps) / step + 1;
}

/* The strides after which `bytes` first meet the set, or -1 for never. */
static int64_t strides_to_set(const gathering *g, tw_bounds bytes, int64_t stride) {
    int64_t window = bytes.high - bytes.low + g->set.line_bytes;
    int64_t phase = modulo(bytes.high - g->set.index * g->set.line_bytes, g->way_bytes);
    if (phase < window)
        return 0;
    *g->trace->work += 3;
    int64_t low = g->way_bytes - phase;
    return first_multiple_in(modulo(stride, g->way_bytes), g->way_bytes, low, low + window - 1);
}

static bool touches(const gathering *g, const tw_box *box, tw_bounds span, int64_t line) {
    tw_box point;
    return tw_slice_touching(g->stream, &point, box, span, tw_line_at(line, g->set.line_bytes)) &&
           tw_box_find(&g->stream->polytope, &point, g->stream->order, false);
}

/* The address of the set's first line that reaches `byte` or lies beyond it. */
static int64_t next_line(const gathering *g, int64_t byte) {
    int64_t line = tw_line_at(byte, g->set.line_bytes).low;
    return line + modulo(g->set.index * g->set.line_bytes - line, g->way_bytes);
}

static void gather_run(gathering *g, const tw_box *box, tw_bounds span, int64_t line, bool full) {
    tw_crowd *crowd = g->crowd;
    int64_t end = box->of[g->stream->address].high + span.high;
    for (; line <= end && !is_done(g); line += g->way_bytes) {
        unsigned slot = slot_for(crowd, line);
        ++*g->trace->work;
        if (crowd->slots[slot] || line == g->except || !(full || touches(g, box, span, line)))
            continue;
        crowd->slot_of[crowd->size] = slot;
        crowd->lines[crowd->size++] = line;
        crowd->slots[slot] = crowd->size;
    }
}

static void gather_span(gathering *g, const tw_box *box, tw_bounds span);

static void gather_rows(gathering *g, const tw_box *box, tw_bounds span, int d) {
    const tw_stream *stream = g->stream;
    tw_term digit = stream->digits[d];
    tw_bounds row = tw_sum_bounds(stream->digits + d + 1, stream->digit_count - d - 1, box);
    int64_t above = tw_sum_bounds(stream->digits, d, box).low;
    tw_bounds values = box->of[digit.unknown];
    for (int64_t x = values.low; x <= values.high && !is_done(g); x++) {
        int64_t start = above + digit.factor * x;
        tw_bounds bytes = {start + row.low + span.low, start + row.high + span.high};
        int64_t leap = strides_to_set(g, bytes, digit.factor);
        if (leap < 0)
            return;
        x += leap;
        tw_box slice;
        if (tw_box_slice(&stream->polytope, &slice, box, digit.unknown, x, x))
            gather_span(g, &slice, span);
    }
}

static void gather_span(gathering *g, const tw_box *box, tw_bounds span) {
    tw_bounds addresses = box->of[g->stream->address];
    int64_t line = next_line(g, addresses.low + span.low);
    if (line > addresses.high + span.high)
        return;
    ++*g->trace->work;
    tw_shape shape = tw_shape_of(g->stream, box, tw_bounds_size(span), g->set.line_bytes);
    if (shape.digit < 0)
        gather_run(g, box, span, line, shape.full);
    else
        gather_rows(g, box, span, shape.digit);
}

/* In the box, times equal `after` up to the index if `on_after`, and so for `before`. */
static void follow(gathering *g, const tw_box *box, int index, bool on_after, bool on_before) {
    const tw_stream *stream = g->stream;
    ++*g->trace->work;
    int64_t low = on_after ? g->after->at[index] : -TW_FAR;
    int64_t high = on_before ? g->before->at[index] : TW_FAR;
    if (index == g->trace->slot_index) {
        for (const tw_member *m = stream->members; m < stream->members + stream->member_count; m++)
            if (m->slot > low && m->slot < high)
                gather_span(g, box, m->bytes);
        *g->trace->work += stream->member_count / 4;
        return;
    }
    tw_box slice;
    const tw_box *part = tw_slice_time(stream, &slice, box, index, low + 1, high - 1);
    *g->trace->work += part ? stream->span_count / 2 : 0;
    for (int k = 0; part && k < stream->span_count && !is_done(g); k++)
        gather_span(g, part, stream->spans[k]);
    if (on_after && !is_done(g) && (part = tw_slice_time(stream, &slice, box, index, low, low)))
        follow(g, part, index + 1, true, low == high);
    if (on_before && low < high && !is_done(g) &&
        (part = tw_slice_time(stream, &slice, box, index, high, high)))
        follow(g, part, index + 1, false, true);
}

/* The part of the stream that has the start which the two times share. */
static bool enter_stream(const gathering *g, int shared, tw_box *box) {
    const tw_stream *stream = g->stream;
    ++*g->trace->work;
    tw_box_copy(&stream->polytope, box, &stream->box);
    for (int k = 0; k < shared; k++) {
        int unknown = stream->ticks[k].unknown;
        int64_t value = g->after->at[k] - stream->ticks[k].constant;
        if (unknown < 0 ? value != 0 : !tw_box_confine(box, unknown, value, value))
            return false;
    }
    return tw_box_narrow(&stream->polytope, box);
}

int tw_gather_crowd(const tw_trace *trace, tw_set set, const tw_time *after, const tw_time *before,
                    int64_t except, int enough, tw_crowd *crowd) {
    while (crowd->size)
        crowd->slots[crowd->slot_of[--crowd->size]] = 0;
    gathering g = {.trace = trace,
                   .set = set,
                   .way_bytes = set.count * set.line_bytes,
                   .after = after,
                   .before = before,
                   .except = except,
                   .last_work = *trace->work + MOST_WORK,
                   .enough = enough,
                   .crowd = crowd};
    int shared = tw_min(tw_times_part_at(trace, after, before), trace->slot_index);
    for (int s = 0; s < trace->stream_count && !is_done(&g); s++) {
        g.stream = trace->streams[s];
        tw_box box;
        if (enter_stream(&g, shared, &box))
            follow(&g, &box, shared, true, true);
    }
    return is_done(&g) ? enough : crowd->size;
}
