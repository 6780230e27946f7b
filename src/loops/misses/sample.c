#include "loops/misses/sample.h"

#include "base/random.h"

static uint64_t reverse_bits(uint64_t x) {
    x = (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
    x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
    x = (x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(x);
}

/* A random permutation in which each bit depends only on itself and those below it. */
static uint64_t scramble_upwards(uint64_t x, uint64_t seed) {
    for (int round = 0; round < 3; round++) {
        x += tw_random(&seed);
        x ^= x * (tw_random(&seed) << 1);
    }
    return x;
}

/* Any first 2^m draws fall into different 2^m-ths of the range, in an order that has nothing to do
 * with that of another choice. A lattice of points would be more even still, but can fall into step
 * with a cache's sets, and then be wrong by far more than its variance shows. */
static uint64_t spread_fraction(uint64_t draw, uint64_t seed) {
    uint64_t shuffled = reverse_bits(scramble_upwards(reverse_bits(draw), seed));
    return reverse_bits(scramble_upwards(shuffled, ~seed));
}

static int64_t choose(tw_chooser *chooser, tw_bounds range, double *weight) {
    int64_t size = tw_bounds_size(range);
    if (size == 1)
        return range.low;
    int k = chooser->count++;
    if (chooser->in_turn) {
        chooser->sizes[k] = size;
        return range.low + chooser->values[k];
    }
    uint64_t fraction = spread_fraction(chooser->draws, tw_mix(chooser->seed + k));
    *weight *= size;
    return range.low + (int64_t)((unsigned __int128)fraction * (uint64_t)size >> 64);
}

bool tw_chooser_advance(tw_chooser *chooser) {
    int k = chooser->count;
    chooser->count = 0;
    chooser->draws++;
    while (chooser->in_turn && k-- > 0) {
        if (++chooser->values[k] < chooser->sizes[k])
            return true;
        chooser->values[k] = 0;
    }
    return !chooser->in_turn;
}

typedef struct drawing {
    const tw_stream *stream;
    tw_chooser *chooser;
    tw_sample *sample;
} drawing;

static bool fix_only(const drawing *d, tw_box *box, int unknown) {
    int64_t value = choose(d->chooser, box->of[unknown], &d->sample->weight);
    return tw_box_confine(box, unknown, value, value) && tw_box_narrow(&d->stream->polytope, box);
}

static bool fix(const drawing *d, tw_box *box, int unknown) {
    int leader = tw_box_leader(&d->stream->polytope, box, unknown);
    return (leader == unknown || fix_only(d, box, leader)) && fix_only(d, box, unknown);
}

/* Leaves in `earlier` the same loop's iterations before the one drawn. */
static bool draw_iteration(const drawing *d, int index, tw_box *iteration, tw_box *earlier) {
    const tw_stream *stream = d->stream;
    tw_box_copy(&stream->polytope, iteration, &stream->box);
    if (index < 0)
        return true;
    for (int k = 0; k < index; k++)
        if (stream->ticks[k].unknown >= 0 && !fix(d, iteration, stream->ticks[k].unknown))
            return false;
    int unknown = stream->ticks[index].unknown;
    tw_box_copy(&stream->polytope, earlier, iteration);
    return tw_box_confine(iteration, unknown, iteration->of[unknown].low + 1, TW_FAR) &&
           tw_box_narrow(&stream->polytope, iteration) && fix(d, iteration, unknown) &&
           tw_box_confine(earlier, unknown, -TW_FAR, iteration->of[unknown].low - 1);
}

/* Narrows a box to one run of lines, and draws one of them. Notes the unknowns that it fixed. */
static bool draw_line(const drawing *d, tw_bounds bytes, int line_bytes, tw_box *run,
                      uint64_t *fixed) {
    const tw_stream *stream = d->stream;
    for (int k = 0; k < stream->digit_count; k++) {
        int leader = tw_box_leader(&stream->polytope, run, stream->digits[k].unknown);
        if (leader == stream->digits[k].unknown)
            continue;
        *fixed |= tw_bit(leader);
        if (!fix_only(d, run, leader))
            return false;
    }
    int digit;
    while ((digit = tw_shape_of(stream, run, tw_bounds_size(bytes), line_bytes).digit) >= 0) {
        *fixed |= tw_bit(stream->digits[digit].unknown);
        if (!fix(d, run, stream->digits[digit].unknown))
            return false;
    }
    tw_bounds addresses = run->of[stream->address];
    tw_bounds lines = {(addresses.low + bytes.low) / line_bytes,
                       (addresses.high + bytes.high) / line_bytes};
    d->sample->line = choose(d->chooser, lines, &d->sample->weight) * line_bytes;
    return true;
}

static bool find_first(const tw_stream *stream, tw_box *point, const tw_box *box, tw_bounds bytes,
                       tw_bounds line) {
    return tw_slice_touching(stream, point, box, bytes, line) &&
           tw_box_find(&stream->polytope, point, stream->order, false);
}

void tw_draw(const tw_trace *trace, const tw_stratum *stratum, tw_chooser *chooser,
             tw_sample *sample) {
    const tw_stream *stream = stratum->stream;
    tw_bounds bytes = stratum->member->bytes;
    drawing d = {stream, chooser, sample};
    sample->weight = 1;
    sample->belongs = false;
    *trace->work += 8;
    tw_box iteration, earlier, run, point;
    uint64_t fixed = 0;
    if (!draw_iteration(&d, stratum->index, &iteration, &earlier))
        return;
    tw_box_copy(&stream->polytope, &run, &iteration);
    if (!draw_line(&d, bytes, trace->line_bytes, &run, &fixed))
        return;
    tw_bounds line = tw_line_at(sample->line, trace->line_bytes);
    if (stratum->index >= 0 && !find_first(stream, &point, &earlier, bytes, line))
        return;
    if (!find_first(stream, &point, &iteration, bytes, line))
        return;
    /* A line that two runs share belongs to the one that touches it first. */
    for (int u = 0; u < stream->address; u++)
        if (fixed & tw_bit(u) && point.of[u].low != run.of[u].low)
            return;
    tw_touch_at(trace, stream, stratum->member, &point, &sample->touch);
    sample->belongs = true;
}
