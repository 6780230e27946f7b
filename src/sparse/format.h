/* The tiled format: what the encoders write and the kernels read.
 *
 * A matrix is cut into panels of consecutive rows. A panel is a list of runs over two pools, one of
 * 16-bit index words and one of values. A run is a number of units of one form and one length, so
 * the loops of its kernel are regular. Every run adds its share to y.
 *
 * A line is the 64 bytes of values that a slice or a diagonal holds for each step: 8 doubles or 16
 * floats, one for each of its rows. Padding is a hole, the value -0; a stored -0 is held as +0. The
 * columns of holes are always inside x.
 *
 *              index words of a unit                        values of a unit
 * slices       its rows (only the first, if IN_ORDER), a    a line a step; or one value a step
 *              column a row and step, then any codes        (STEPWISE); or none (CODED)
 * diagonals    a 32-bit column a step, for the first unit   a line a step
 *              only; each later one lies just below       (mirrored: TW_MIRRORED_LINES)
 * blocks       its first row, then a 32-bit column a step   height x width a step, row by row
 * cbcoo        a byte each for the block's row and column,  those in the bitmap, column by column
 *              then its bitmap
 *
 * Rows count from the run's first_row, within the panel, and columns from its first_col. */
#ifndef TW_SPARSE_FORMAT_H
#define TW_SPARSE_FORMAT_H

#include "tilewright/sparse.h"

enum {
    TW_LINE_BYTES = 64,
    TW_WORD_RANGE = 1 << 16, /* of an index word: bounds a panel's rows and a tile's columns */
    TW_MOST_PANEL_WEIGHT = 1 << 20, /* about its entries; see layout.c */
    TW_MIRRORED_LINES = 4,
    TW_MAX_BLOCK_HEIGHT = 6,
    TW_MIN_BLOCK_WIDTH = 2,
    TW_MAX_BLOCK_WIDTH = 6,
    TW_BLOCK_WIDTHS = TW_MAX_BLOCK_WIDTH - TW_MIN_BLOCK_WIDTH + 1,
    TW_BITMAP_SIDE = 4,
    TW_MAX_CODES = 256
};

/* The bits of a form. MIRRORED entries also stand for their images across the diagonal. */
enum { TW_FORM_MIRRORED = 1, TW_SLICE_WIDE = 2, TW_SLICE_IN_ORDER = 4, TW_SLICE_VALUES_SHIFT = 3 };

/* How a slice holds its values. Codes are bytes that pick from the table at the start of the
 * panel's values, whose first element is a hole. WIDE slices have 32-bit columns. */
typedef enum tw_slice_values {
    TW_VALUES_PLAIN,
    TW_VALUES_STEPWISE,
    TW_VALUES_CODED
} tw_slice_values;

static inline tw_slice_values tw_slice_values_of(int form) {
    return (tw_slice_values)(form >> TW_SLICE_VALUES_SHIFT);
}

/* Where the parts of a slice lie. */
typedef struct tw_slice_shape {
    int64_t row_words, column_words, code_words, values;
} tw_slice_shape;

static inline tw_slice_shape tw_slice_shape_of(int form, int64_t steps, int64_t lanes) {
    tw_slice_values kind = tw_slice_values_of(form);
    return (tw_slice_shape){.row_words = form & TW_SLICE_IN_ORDER ? 1 : lanes,
                            .column_words = steps * lanes * (form & TW_SLICE_WIDE ? 2 : 1),
                            .code_words = kind == TW_VALUES_CODED ? steps * lanes / 2 : 0,
                            .values = kind == TW_VALUES_CODED      ? 0
                                      : kind == TW_VALUES_STEPWISE ? steps
                                                                   : steps * lanes};
}

static inline int64_t tw_slice_words(tw_slice_shape parts) {
    return parts.row_words + parts.column_words + parts.code_words;
}

static inline int tw_block_form(int height, int width) {
    return ((height - 1) * TW_BLOCK_WIDTHS + width - TW_MIN_BLOCK_WIDTH) << 1;
}
static inline int tw_block_height(int form) { return (form >> 1) / TW_BLOCK_WIDTHS + 1; }
static inline int tw_block_width(int form) {
    return (form >> 1) % TW_BLOCK_WIDTHS + TW_MIN_BLOCK_WIDTH;
}

/* The rows in a unit of diagonals. Mirrored ones are taller, because the images of adjacent
 * diagonals overlap in y, and each load that partly overlaps a recent store has to wait for it. */
static inline int tw_diagonal_height(int lanes, int form) {
    return form & TW_FORM_MIRRORED ? TW_MIRRORED_LINES * lanes : lanes;
}

/* A 32-bit column in the pool of 16-bit words. */
typedef int32_t tw_wide_column __attribute__((aligned(2), may_alias));

typedef struct tw_run {
    uint32_t index_at, value_at; /* in the pools */
    int32_t first_col;
    union {
        uint16_t first_row;
        /* Slices count rows from the panel's first. They note here how many lines of x, from
         * first_col on, this run and those after it use densely enough to be fetched in one sweep.
         */
        uint16_t dense_lines;
    };
    uint16_t units, steps;
    uint8_t form;
    uint8_t encoding : 7;
    uint8_t repeats : 1; /* all units have the same values, stored once */
} tw_run;

typedef struct tw_panel {
    const tw_run *runs;
    const uint16_t *indices;
    void *values; /* aligned to a line, and followed by room for a quad's over-read */
    int32_t first_row, rows;
    /* The first `covering_runs` hold each row in exactly one lane, so they can set y without
     * clearing it first; 0 if no runs do. The first `own_runs` touch only the panel's rows of y.
     * The rest are mirrored. */
    int32_t covering_runs, own_runs, run_count;
    bool streams;  /* it may well come from memory, so slices read ahead */
    bool windowed; /* and so may x, at random within each window */
} tw_panel;

#endif
