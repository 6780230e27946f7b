/* The cost model that chooses encodings. It counts cycles and bytes, and looks only at the
 * instruction set and the cache sizes, never at a clock: so every build gives the same bits. */
#ifndef TW_SPARSE_COSTS_H
#define TW_SPARSE_COSTS_H

#include "sparse/format.h"

typedef struct tw_costs {
    int lanes; /* of a line */
    int real_bytes;
    double byte_cycles;   /* to bring in a byte of the matrix, from where it will live */
    double vector_cycles; /* of a 32-byte operation */
    bool beyond_cache;
    bool streams; /* too large to count on the last cache, which other work shares */
} tw_costs;

/* For a matrix of about `bytes`. */
tw_costs tw_costs_for(tw_precision precision, int64_t bytes);

/* A form of about half the size is taken unless it costs this many times more. */
#define TW_SMALLER_LEEWAY 1.15

/* Computing and moving overlap, but not perfectly. */
static inline double tw_cost(const tw_costs *costs, double cycles, double bytes) {
    double moving = bytes * costs->byte_cycles;
    return cycles > moving ? cycles + 0.3 * moving : moving + 0.3 * cycles;
}

/* The cycles of the kernels with their data in L1, fitted on x86-64 cores with AVX2. */

enum { TW_RUN_CYCLES = 20 };

static inline double tw_slice_entry_cycles(bool mirrored, bool coded) {
    return (mirrored ? 2.4 : 0.8) + (coded ? 0.2 : 0);
}

static inline double tw_slice_row_cycles(bool mirrored, bool in_order) {
    return in_order ? 0.6 : mirrored ? 3.0 : 1.5;
}

static inline double tw_diagonal_step_cycles(const tw_costs *costs, bool mirrored) {
    return (mirrored ? 34 : 3.2) * costs->vector_cycles;
}

static inline double tw_diagonal_unit_cycles(const tw_costs *costs, bool mirrored) {
    return (mirrored ? 40 : 8) * costs->vector_cycles;
}

static inline double tw_block_step_cycles(const tw_costs *costs, bool mirrored, int height,
                                          int width) {
    double quads = width > 4 ? 1.3 : 1;
    return (mirrored ? 4.5 + 1.0 * height : 1.0 + 0.7 * height) * quads * costs->vector_cycles;
}

static inline double tw_block_unit_cycles(bool mirrored, int height) {
    return 7 + (mirrored ? 2.0 : 1.0) * height;
}

static inline double tw_bitmap_cycles(const tw_costs *costs, bool mirrored) {
    return (mirrored ? 18 : 12) * costs->vector_cycles;
}

#endif
