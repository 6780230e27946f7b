#include "sparse/encodings/windows.h"

#include "base/arithmetic.h"

#include <stdlib.h>

/* A window with fewer entries does not pay for its runs and their padding. */
enum { LEAST_WINDOW_ENTRIES = 128 };

static inline int32_t window_at(const tw_windows *windows, int32_t col) {
    return (int32_t)((uint64_t)(col - windows->origin) / TW_WORD_RANGE);
}

/* If one window is not enough, one is centred on the rows' typical column. */
static tw_windows place_windows(const tw_tile *tile) {
    int64_t low = INT64_MAX, high = 0, votes = 0, centre = 0;
    const int64_t size = TW_WORD_RANGE;
    for (int32_t row = 0; row < tile->rows; row++) {
        int32_t length = tile->lengths[row];
        if (length == 0)
            continue;
        const int32_t *columns = tw_tile_columns(tile, row);
        low = tw_min(low, columns[0]);
        high = tw_max(high, columns[length - 1]);
        centre = votes == 0 ? columns[length / 2] : centre;
        votes += llabs(columns[length / 2] - centre) < size / 4 ? 1 : -1;
    }
    tw_windows windows = {.origin = low};
    if (high - low >= size && !tile->windowed)
        windows.origin = centre - size / 2 - tw_round_up(tw_max(centre - size / 2 - low, 0), size);
    windows.count = window_at(&windows, (int32_t)high) + 1;
    return windows;
}

/* Counts each window's entries. Is it cheaper to cut rows at the borders than to leave all wide? */
static bool cutting_pays(const tw_tile *tile, const tw_windows *windows, int32_t *sizes) {
    memset(sizes, 0, windows->count * sizeof *sizes);
    int64_t cuts = 0, narrow = 0;
    for (int32_t row = 0; row < tile->rows; row++) {
        const int32_t *columns = tw_tile_columns(tile, row);
        int32_t length = tile->lengths[row];
        if (length == 0)
            continue;
        int32_t last = window_at(windows, columns[0]);
        if (last == window_at(windows, columns[length - 1])) {
            sizes[last] += length;
            continue;
        }
        for (int32_t i = 0; i < length; i++) {
            int32_t window = window_at(windows, columns[i]);
            sizes[window]++;
            cuts += window != last;
            last = window;
        }
    }
    for (int32_t window = 0; window < windows->count; window++)
        narrow += sizes[window] >= LEAST_WINDOW_ENTRIES ? sizes[window] : 0;
    double index_cost = 2 * tile->costs->byte_cycles;
    return tile->windowed || (double)cuts * tile->row_cost < (double)narrow * index_cost;
}

static inline int32_t class_of(const tw_windows *windows, const int32_t *sizes, int32_t col) {
    int32_t window = window_at(windows, col);
    return sizes[window] >= LEAST_WINDOW_ENTRIES ? window : windows->count;
}

int32_t tw_cut_segments(const tw_tile *tile, tw_windows *windows, tw_segment *segments,
                        int32_t *window_of, int32_t *sizes) {
    *windows = place_windows(tile);
    bool cut = windows->count > 1 && cutting_pays(tile, windows, sizes);
    int32_t count = 0, uncut_window = windows->count > 1 ? windows->count : 0;
    for (int32_t row = 0; row < tile->rows; row++)
        for (int32_t at = tile->starts[row], end = at + tile->lengths[row]; at < end; count++) {
            const int32_t *columns = tile->columns + at;
            int32_t most = (int32_t)tw_min(end - at, TW_MAX_SEGMENT), length = most;
            int32_t window = cut ? class_of(windows, sizes, columns[0]) : uncut_window;
            if (cut && window_at(windows, columns[most - 1]) != window)
                for (length = 1; length < most; length++)
                    if (class_of(windows, sizes, columns[length]) != window)
                        break;
            segments[count] = (tw_segment){at, (uint16_t)row, (uint16_t)length};
            window_of[count] = window;
            at += length;
        }
    return count;
}
