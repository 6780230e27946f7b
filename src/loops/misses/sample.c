#include "loops/misses/sample.h"

#include "base/random.h"

/* The fractions of the golden ratio and of the roots of 2, 3, 7, 11, 13, 17 and 19. The multiples
 * of such numbers fill a cube far more evenly than random points do. */
static const uint64_t STEPS[] = {0x9e3779b97f4a7c15, 0x6a09e667f3bcc909, 0xbb67ae8584caa73b,
                                 0xa54ff53a5f1d36f1, 0x510e527fade682d1, 0x9b05688c2b3e6c1f,
                                 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179};
enum { STEP_COUNT = sizeof STEPS / sizeof *STEPS };

static int64_t choose(tw_chooser *chooser, tw_bounds range, double *weight) {
    int64_t size = tw_bounds_size(range);
    if (size == 1)
        return range.low;
    int k = chooser->count++;
    if (chooser->in_turn) {
        chooser->sizes[k] = size;
        return range.low + chooser->values[k];
    }
    uint64_t start = tw_mix(chooser->seed + k);
    uint64_t fraction =
        k < STEP_COUNT ? start + chooser->draws * STEPS[k] : tw_mix(start + chooser->draws);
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

static bool fix(const drawing *d, tw_box *box, int unknown, int64_t skipped) {
    tw_bounds range = {box->of[unknown].low + skipped, box->of[unknown].high};
    if (range.low > range.high)
        return false;
    int64_t value = choose(d->chooser, range, &d->sample->weight);
    return tw_box_confine(box, unknown, value, value) && tw_box_narrow(&d->stream->polytope, box);
}

/* Leaves in `earlier` the same loop's iterations before the one drawn. */
static bool draw_iteration(const drawing *d, int index, tw_box *iteration, tw_box *earlier) {
    const tw_stream *stream = d->stream;
    tw_box_copy(&stream->polytope, iteration, &stream->box);
    if (index < 0)
        return true;
    for (int k = 0; k < index; k++)
        if (stream->ticks[k].unknown >= 0 && !fix(d, iteration, stream->ticks[k].unknown, 0))
            return false;
    int unknown = stream->ticks[index].unknown;
    tw_box_copy(&stream->polytope, earlier, iteration);
    return fix(d, iteration, unknown, 1) &&
           tw_box_confine(earlier, unknown, -TW_FAR, iteration->of[unknown].low - 1);
}

/* Narrows a box to one run of lines, and draws one of them. Notes the unknowns that it fixed. */
static bool draw_line(const drawing *d, tw_bounds bytes, int line_bytes, tw_box *run,
                      uint64_t *fixed) {
    const tw_stream *stream = d->stream;
    int digit;
    while ((digit = tw_shape_of(stream, run, tw_bounds_size(bytes), line_bytes).digit) >= 0) {
        *fixed |= tw_bit(stream->digits[digit].unknown);
        if (!fix(d, run, stream->digits[digit].unknown, 0))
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
    *trace->work += 4;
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
