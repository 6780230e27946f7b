/* The nearest touch shares the longest start with the given time. So each stream is followed
 * inwards along that time, and searched on the way back out, until something is found. */
#include "loops/misses/touch.h"

typedef struct search {
    const tw_trace *trace;
    const tw_stream *stream;
    tw_bounds bytes;
    const tw_time *from;
    int direction;
    bool found;
    int shared; /* the length of the start that the best touch shares, or must */
    tw_touch *best;
} search;

void tw_touch_at(const tw_trace *trace, const tw_stream *stream, const tw_member *member,
                 const tw_box *point, tw_touch *touch) {
    touch->stream = stream;
    touch->member = member;
    touch->address = point->of[stream->address].low + member->bytes.low;
    touch->thread = (int)tw_tick_value(stream->thread, point);
    for (int k = 0; k < trace->slot_index; k++)
        touch->time.at[k] = tw_tick_value(stream->ticks[k], point);
    touch->time.at[trace->slot_index] = member->slot;
}

static bool can_touch(const search *s, const tw_box *box, tw_bounds bytes) {
    tw_bounds addresses = box->of[s->stream->address];
    return addresses.low + bytes.low <= s->bytes.high &&
           addresses.high + bytes.high >= s->bytes.low;
}

static bool is_nearer(const search *s, const tw_box *point, const tw_member *member) {
    int k = 0;
    while (k < s->trace->slot_index &&
           tw_tick_value(s->stream->ticks[k], point) == s->best->time.at[k])
        k++;
    int64_t part =
        k < s->trace->slot_index ? tw_tick_value(s->stream->ticks[k], point) : member->slot;
    return (part - s->best->time.at[k]) * s->direction < 0;
}

static void offer(search *s, const tw_box *point, const tw_member *member, int shared) {
    if (s->found && !is_nearer(s, point, member))
        return;
    tw_touch_at(s->trace, s->stream, member, point, s->best);
    s->found = true;
    s->shared = shared;
}

/* One search for each span finds the iteration, and in that the members are simply tried. */
static void search_box(search *s, const tw_box *box, int shared) {
    const tw_stream *stream = s->stream;
    *s->trace->work += stream->span_count / 4;
    for (int k = 0; k < stream->span_count; k++) {
        tw_box point;
        if (!tw_slice_touching(stream, &point, box, stream->spans[k], s->bytes) ||
            !tw_box_find(&stream->polytope, &point, stream->order, s->direction < 0))
            continue;
        for (int m = 0; m < stream->member_count; m++)
            if (can_touch(s, &point, stream->members[m].bytes))
                offer(s, &point, &stream->members[m], shared);
        *s->trace->work += stream->member_count / 4;
    }
}

static void search_iteration(search *s, const tw_box *box) {
    const tw_stream *stream = s->stream;
    int index = s->trace->slot_index;
    tw_box point;
    tw_box_copy(&stream->polytope, &point, box);
    if (!tw_box_find(&stream->polytope, &point, stream->order, false))
        return;
    *s->trace->work += stream->member_count / 4;
    for (const tw_member *m = stream->members; m < stream->members + stream->member_count; m++)
        if ((m->slot - s->from->at[index]) * s->direction > 0 && can_touch(s, &point, m->bytes))
            offer(s, &point, m, index);
}

static void follow(search *s, const tw_box *box, int index) {
    const tw_stream *stream = s->stream;
    if (!can_touch(s, box,
                   (tw_bounds){stream->spans->low, stream->spans[stream->span_count - 1].high}))
        return;
    if (index == s->trace->slot_index) {
        search_iteration(s, box);
        return;
    }
    ++*s->trace->work;
    int64_t now = s->from->at[index];
    tw_box slice;
    const tw_box *part = tw_slice_time(stream, &slice, box, index, now, now);
    if (part)
        follow(s, part, index + 1);
    if (index < s->shared)
        return;
    part = s->direction < 0 ? tw_slice_time(stream, &slice, box, index, -TW_FAR, now - 1)
                            : tw_slice_time(stream, &slice, box, index, now + 1, TW_FAR);
    if (part)
        search_box(s, part, index);
}

bool tw_nearest_touch(const tw_trace *trace, tw_bounds bytes, const tw_time *from, int direction,
                      tw_touch *touch) {
    search s = {trace, NULL, bytes, from, direction, false, trace->numbers_caches, touch};
    for (int k = 0; k < trace->stream_count; k++) {
        s.stream = trace->streams[k];
        follow(&s, &s.stream->box, 0);
    }
    *trace->work += 1 + trace->stream_count / 2;
    return s.found;
}
