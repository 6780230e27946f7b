/* Slices: a unit is a line's worth of row segments of about one length, side by side. They take any
 * entry, so they are the last encoding of every tile. */
#include "base/arithmetic.h"
#include "sparse/encodings/windows.h"

enum { MAX_LANES = TW_LINE_BYTES / sizeof(float), KEY_COUNT = 2 * TW_MAX_SEGMENT };

typedef struct slice {
    tw_segment lanes[MAX_LANES]; /* unused ones have length 0 */
    int form, steps;
    int64_t stride; /* between a lane's entries in the tile */
    int64_t first_col, entries, rows;
    int32_t dense_lines;
} slice;

/* The segments of one window. */
typedef struct window {
    const tw_segment *segments;
    const int32_t *members; /* numbers of segments, in the order of their rows */
    int32_t count;
    int form;
    int64_t first_col;
    int32_t dense_lines;
} window;

static bool is_stepwise(const tw_tile *tile, const slice *s) {
    const double *first = tile->values + s->lanes[0].start;
    for (int lane = 1; lane < tile->costs->lanes; lane++) {
        const double *other = tile->values + s->lanes[lane].start;
        uint64_t differences = 0;
        for (int step = 0; step < s->steps; step++)
            differences |=
                tw_bits_of(first[step * s->stride]) ^ tw_bits_of(other[step * s->stride]);
        if (differences)
            return false;
    }
    return true;
}

static tw_slice_values choose_values(const tw_tile *tile, const slice *s, const tw_writer *writer) {
    bool full = s->entries == (int64_t)s->steps * tile->costs->lanes;
    if (full && writer->may_share && is_stepwise(tile, s))
        return TW_VALUES_STEPWISE;
    return tile->table ? TW_VALUES_CODED : TW_VALUES_PLAIN;
}

/* Padding repeats a column of the lane, or of the first lane, whose x is at hand anyway. */
static void fill_columns(const tw_tile *tile, const slice *s, uint16_t *words) {
    const int64_t lanes = tile->costs->lanes;
    const int32_t first_col = (int32_t)s->first_col, steps = s->steps;
    for (int64_t lane = 0; lane < lanes; lane++) {
        const tw_segment *segment = &s->lanes[s->lanes[lane].length ? lane : 0];
        const int32_t *columns = tile->columns + segment->start, last = segment->length - 1;
        if (s->form & TW_SLICE_WIDE)
            for (int32_t step = 0; step < steps; step++)
                ((tw_wide_column *)words)[step * lanes + lane] =
                    columns[(step < last ? step : last) * s->stride] - first_col;
        else
            for (int32_t step = 0; step < steps; step++)
                words[step * lanes + lane] =
                    (uint16_t)(columns[(step < last ? step : last) * s->stride] - first_col);
    }
}

static void fill_values(const tw_tile *tile, const slice *s, double *to) {
    const int64_t lanes = tile->costs->lanes;
    if (s->entries < s->steps * lanes)
        tw_fill_holes(to, s->steps * lanes);
    for (int64_t lane = 0; lane < lanes; lane++) {
        const double *values = tile->values + s->lanes[lane].start;
        for (int32_t step = 0; step < s->lanes[lane].length; step++)
            to[step * lanes + lane] = values[step * s->stride];
    }
}

static void fill_codes(const tw_tile *tile, const slice *s, uint8_t *to) {
    const int64_t lanes = tile->costs->lanes;
    const tw_value_table *table = tile->table;
    for (int64_t lane = 0; lane < lanes; lane++) {
        const double *values = tile->values + s->lanes[lane].start;
        const int32_t length = s->lanes[lane].length, steps = s->steps;
        for (int32_t step = 0; step < steps; step++)
            to[step * lanes + lane] =
                step < length ? table->codes[tw_value_table_slot(table, values[step * s->stride])]
                              : 0;
    }
}

static void write_slice(const tw_tile *tile, const slice *s, tw_writer *writer) {
    const int lanes = tile->costs->lanes;
    const tw_slice_values kind = choose_values(tile, s, writer);
    const int form = s->form | (int)kind << TW_SLICE_VALUES_SHIFT;
    const tw_slice_shape parts = tw_slice_shape_of(form, s->steps, lanes);
    double lane_cycles = s->steps * tw_slice_entry_cycles(tile->mirrored, kind == TW_VALUES_CODED) +
                         tw_slice_row_cycles(tile->mirrored, form & TW_SLICE_IN_ORDER);
    tw_unit unit = {.encoding = TW_ENCODING_SLICES,
                    .form = form,
                    .steps = s->steps,
                    .first_row = s->dense_lines,
                    .first_col = s->first_col,
                    .word_count = tw_slice_words(parts),
                    .value_count = parts.values,
                    .entries = s->entries,
                    .rows = s->rows,
                    .cycles = lanes * lane_cycles};
    if (!tw_writer_begin(writer, &unit))
        return;
    for (int lane = 0; lane < parts.row_words; lane++)
        unit.words[lane] = s->lanes[s->lanes[lane].length ? lane : 0].row;
    fill_columns(tile, s, unit.words + parts.row_words);
    if (kind == TW_VALUES_CODED)
        fill_codes(tile, s, (uint8_t *)(unit.words + parts.row_words + parts.column_words));
    else if (kind == TW_VALUES_STEPWISE)
        for (int step = 0; step < s->steps; step++)
            unit.values[step] = tile->values[s->lanes[0].start + step * s->stride];
    else
        fill_values(tile, s, unit.values);
    tw_writer_commit(writer, &unit);
}

/* The length of the slice that the segments from `first` on would make, if they are consecutive
 * rows and need at most `padding`; or else 0. Such a slice updates y with whole vectors. */
static int32_t in_order_steps(const window *w, int32_t first, int lanes, int32_t padding) {
    if (first + lanes > w->count)
        return 0;
    const int32_t row = w->segments[w->members[first]].row;
    int32_t steps = 0, entries = 0;
    for (int lane = 0; lane < lanes; lane++) {
        const tw_segment *segment = &w->segments[w->members[first + lane]];
        steps = (int32_t)tw_max(steps, segment->length);
        entries += segment->length;
        if (segment->row != row + lane || steps * (lane + 1) - entries > padding)
            return 0;
    }
    return steps;
}

/* Keys put the slices that are in order first, and longer segments before shorter ones. */
static void assign_keys(const tw_tile *tile, const window *w, int32_t padding, int32_t *keys) {
    const int lanes = tile->costs->lanes;
    for (int32_t first = 0; first < w->count; first += lanes) {
        int32_t steps = in_order_steps(w, first, lanes, padding);
        for (int32_t i = first; i < first + lanes && i < w->count; i++)
            keys[i] =
                steps ? TW_MAX_SEGMENT - steps : KEY_COUNT - w->segments[w->members[i]].length;
    }
}

/* If the slice is one stretch of a long row, its entries are dealt out to the lanes in turn, so
 * that the kernel reads x in one rising stream. */
static void deal_out_long_row(slice *s, int lanes) {
    const tw_segment first = s->lanes[0];
    for (int lane = 0; lane < lanes; lane++)
        if (s->lanes[lane].row != first.row || s->lanes[lane].length != s->steps ||
            s->lanes[lane].start != first.start + lane * s->steps)
            return;
    s->stride = lanes;
    for (int lane = 0; lane < lanes; lane++)
        s->lanes[lane].start = first.start + lane;
}

static void write_window(const tw_tile *tile, const window *w, int32_t *keys, int32_t *order,
                         tw_writer *writer) {
    const int lanes = tile->costs->lanes;
    int32_t firsts[KEY_COUNT + 1];
    /* Padding would keep equal values from being shared. */
    assign_keys(tile, w, writer->may_share ? 0 : (int32_t)(0.8 * lanes / tile->entry_cost), keys);
    tw_sort_by_key(keys, w->count, KEY_COUNT, order, firsts);
    for (int32_t first = 0; first < w->count; first += lanes) {
        slice s = {.form = w->form | (first < firsts[TW_MAX_SEGMENT] ? TW_SLICE_IN_ORDER : 0),
                   .first_col = w->first_col,
                   .dense_lines = first == 0 ? w->dense_lines : 0,
                   .stride = 1};
        for (int lane = 0; lane < lanes && first + lane < w->count; lane++) {
            s.lanes[lane] = w->segments[w->members[order[first + lane]]];
            s.steps = (int)tw_max(s.steps, s.lanes[lane].length);
            s.entries += s.lanes[lane].length;
            s.rows++;
        }

        deal_out_long_row(&s, lanes);
        write_slice(tile, &s, writer);
    }
}

static void find_span(const tw_tile *tile, window *w) {
    /* For each line. A sweep pays sooner where a miss would go to memory. */
    const int64_t dense_entries = tile->windowed && tile->costs->beyond_cache ? 1 : 4;
    int64_t low = INT64_MAX, high = 0, entries = 0;
    for (int32_t i = 0; i < w->count; i++) {
        const tw_segment *segment = &w->segments[w->members[i]];
        low = tw_min(low, tile->columns[segment->start]);
        high = tw_max(high, tile->columns[segment->start + segment->length - 1]);
        entries += segment->length;
    }
    int64_t lines = (high - low) / tile->costs->lanes + 1;
    bool dense = lines * dense_entries <= entries && lines <= UINT16_MAX && tile->costs->streams;
    w->first_col = low;
    w->dense_lines = dense ? (int32_t)lines : 0;
}

static double encode(tw_tile *tile, int32_t begin, int32_t end, tw_writer *writer) {
    (void)begin, (void)end;
    if (tile->entries == 0 || !writer)
        return 0;
    const int64_t entries = tile->entries;
    tw_segment *segments = (tw_segment *)tile->scratch;
    int32_t *keys = tile->scratch + 2 * entries, *members = keys + entries;
    int32_t *order = members + entries, *firsts = order + entries;
    tw_windows windows;
    int32_t count = tw_cut_segments(tile, &windows, segments, keys, firsts);
    tw_sort_by_key(keys, count, windows.count + 1, members, firsts);
    for (int32_t i = 0; i <= windows.count; i++) {
        bool wide = i == windows.count;
        window w = {.segments = segments,
                    .members = members + firsts[i],
                    .count = firsts[i + 1] - firsts[i],
                    .form = (wide ? TW_SLICE_WIDE : 0) | tile->mirrored};
        if (w.count == 0)
            continue;
        find_span(tile, &w);
        write_window(tile, &w, keys, order, writer);
    }
    tile->entries = 0;
    return 0;
}

static void visit_lane(const tw_run *run, const uint16_t *words, int64_t values_at, int64_t lane,
                       tw_visit *visit) {
    const int64_t lanes = visit->lanes;
    const tw_slice_shape parts = tw_slice_shape_of(run->form, run->steps, lanes);
    const tw_slice_values kind = tw_slice_values_of(run->form);
    const uint16_t *columns = words + parts.row_words;
    const uint8_t *codes = (const uint8_t *)(columns + parts.column_words);
    int64_t row = run->form & TW_SLICE_IN_ORDER ? words[0] + lane : words[lane];
    for (int64_t step = 0, at = lane; step < run->steps; step++, at += lanes) {
        int64_t col =
            run->form & TW_SLICE_WIDE ? ((const tw_wide_column *)columns)[at] : columns[at];
        int64_t slot = kind == TW_VALUES_CODED ? codes[at] : kind == TW_VALUES_STEPWISE ? step : at;
        tw_visit_slot(visit, row, run->first_col + col, values_at + slot);
    }
}

static void visit_unit(const tw_run *run, int64_t unit, tw_visit *visit) {
    const tw_slice_shape parts = tw_slice_shape_of(run->form, run->steps, visit->lanes);
    const uint16_t *words = visit->panel->indices + run->index_at + unit * tw_slice_words(parts);
    for (int64_t lane = 0; lane < visit->lanes; lane++)
        visit_lane(run, words, run->value_at + (run->repeats ? 0 : unit * parts.values), lane,
                   visit);
}

const tw_encoding_methods tw_slices = {"slices", encode, visit_unit};
