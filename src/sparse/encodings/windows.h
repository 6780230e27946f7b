/* Cutting a tile's rows into the segments that become the lanes of slices.
 *
 * The columns are divided into windows that a 16-bit index can span. A segment lies in one window,
 * or else is wide and needs 32-bit columns. */
#ifndef TW_SPARSE_ENCODINGS_WINDOWS_H
#define TW_SPARSE_ENCODINGS_WINDOWS_H

#include "sparse/encodings/encoding.h"

/* Longer rows take several lanes. That bounds the padding, and vectorises one huge row. */
enum { TW_MAX_SEGMENT = 64 };

typedef struct tw_segment {
    int32_t start; /* in the tile's entries */
    uint16_t row, length;
} tw_segment;

typedef struct tw_windows {
    int64_t origin; /* the first column of window 0, which may be negative */

    int32_t count; /* window number `count` stands for the wide segments */
} tw_windows;

/* Lists the segments row by row, with the window of each, and returns their number. `sizes` is
 * scratch with a cell for each window. */
int32_t tw_cut_segments(const tw_tile *tile, tw_windows *windows, tw_segment *segments,
                        int32_t *window_of, int32_t *sizes);

#endif
