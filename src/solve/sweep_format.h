/* How one sweep lies in memory. It computes, for each slot s in turn,
 *
 *     out[s] = scales[s] * in[sources[s]] - the sum of value * out[base + index]
 *
 * Slots are rows in the sweep's own order, with gaps where a vector is not full. Values are floats
 * in either precision: rounding them changes the preconditioner a little, but not the answer. */
#ifndef TW_SOLVE_SWEEP_FORMAT_H
#define TW_SOLVE_SWEEP_FORMAT_H

#include <stdbool.h>
#include <stdint.h>

enum { TW_GROUP_ROWS = 8 };

typedef enum tw_group_kind {
    /* One row. A step is one value and one index. */
    TW_GROUP_ROW,
    /* 4 or 8 rows that do not need each other. A step is a value and an index for each. */
    TW_GROUP_SLICE,
    /* Neighbouring rows with the same columns, such as the unknowns of one mesh node. A step is a
     * value for each and one index. After the steps come all but the last column of the rows' own
     * triangle, in the same form but with no index. */
    TW_GROUP_NODE,
} tw_group_kind;

typedef struct tw_group {
    int32_t steps;
    uint8_t kind;
    uint8_t height;
    bool is_wide; /* its indices are slots, in 32 bits; otherwise they count from tw_group_base */
} tw_group;

static inline int tw_group_slots(int height) { return height == 1 ? 1 : (height + 3) & ~3; }
static inline int64_t tw_group_base(int64_t slot) {
    return slot < UINT16_MAX ? 0 : slot - UINT16_MAX;
}

/* A place in a sweep's streams. */
typedef struct tw_sweep_cursor {
    int64_t group, slot, value, index;
} tw_sweep_cursor;

/* The groups up to the next piece, as one thread's work. */
typedef struct tw_sweep_piece {
    tw_sweep_cursor start;
    int64_t after; /* so many pieces must be done before it starts */
    int thread;
} tw_sweep_piece;

typedef struct tw_sweep {
    tw_group *groups;
    float *values;
    uint16_t *indices;
    int32_t *sources;
    void *scales; /* null for ones */
    void *out;
    int32_t *slot_of_row;
    tw_sweep_piece *pieces; /* with one more, which marks the end */
    int64_t piece_count;
    int threads;
} tw_sweep;

typedef struct tw_sweep_kernels {
    void (*run)(const tw_sweep *sweep, const tw_sweep_cursor *from, int64_t end_group,
                const void *in);
} tw_sweep_kernels;

#endif
