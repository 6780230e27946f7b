/* How one sweep lies in memory. It computes, for each row in its own order,
 *
 *     out[row] = scale * in[row] + the sum of value * out[row + distance]
 *
 * Values are floats in either precision: rounding them changes the preconditioner a little, but
 * not the answer. */
#ifndef TW_SOLVE_SWEEP_FORMAT_H
#define TW_SOLVE_SWEEP_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

enum { TW_GROUP_ROWS = 8 };

typedef enum tw_group_kind {
    /* One row. A step is one value and one distance. */
    TW_GROUP_ROW,
    /* 4 or 8 rows that do not need each other. A step is a value and a distance for each. */
    TW_GROUP_SLICE,
    /* Neighbouring rows with the same columns, such as the unknowns of one mesh node. A step is a
     * value for each, and one distance from the lowest. After the steps come the columns of the
     * rows' own triangle that are not empty, in the same form but with no distance. */
    TW_GROUP_NODE,
} tw_group_kind;

/* A group takes a scale for each of its rows. A node lists only its lowest row. */
typedef struct tw_group {
    int32_t steps;
    uint8_t kind;
    uint8_t height;
    bool is_wide; /* its distances have 32 bits */
} tw_group;

/* A place in a sweep's streams. */
typedef struct tw_sweep_cursor {
    int64_t group, row, scale, value, distance;
} tw_sweep_cursor;

/* Consecutive rows, up to the next window. */
typedef struct tw_sweep_window {
    tw_sweep_cursor start;
    int64_t begin; /* counting rows in the sweep's direction */
    /* How far the front before its own must have come, and how far all earlier fronts. */
    int64_t needs_of_previous, needs_of_all;
    int32_t front;
} tw_sweep_window;

/* Kernels may read this many elements past the end of the rows, scales and values. */
enum { TW_SWEEP_SPARE = 128 };

typedef struct tw_sweep {
    bool is_backward; /* only that has scales */
    bool is_large;    /* its vectors do not stay in cache */
    void *block;      /* that holds the arrays up to the windows */
    tw_group *groups;
    int32_t *rows;
    void *scales;
    float *values;
    int16_t *distances;
    tw_sweep_window *windows; /* with one more, which marks the end */
    int64_t window_count;
    int threads;
} tw_sweep;

typedef struct tw_sweep_kernels {
    /* A backward sweep works in place, on `out`. */
    void (*run)(const tw_sweep *sweep, const tw_sweep_cursor *from, int64_t end_group,
                const void *in, void *out);
} tw_sweep_kernels;

#endif
