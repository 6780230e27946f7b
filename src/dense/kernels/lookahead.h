/* Prefetching the next block of an operand, a few cache lines at a time, during the work on this
 * one.
 *
 * The processor's own prefetcher runs only while loads miss, so without this a product waits for
 * memory and computes in turns. A long burst of prefetches would stall it just the same. */
#ifndef TW_DENSE_KERNELS_LOOKAHEAD_H
#define TW_DENSE_KERNELS_LOOKAHEAD_H

#include "dense/kernels/view.h"

enum { LINE_BYTES = 64 };

/* A block is a number of contiguous runs. The addresses are integers, as they may pass the end. */
typedef struct lookahead {
    uintptr_t at, run_end;
    int64_t run_bytes, run_step;
    int64_t lines_left, lines_a_look;
} lookahead;

/* For the first rows x cols elements of `block`, in about `looks` parts. */
static inline lookahead lookahead_over(tw_view block, int64_t rows, int64_t cols, int64_t looks) {
    const bool by_columns = block.down == 1;
    int64_t runs = by_columns ? cols : rows, length = by_columns ? rows : cols;
    const int64_t step = by_columns ? block.across : block.down;
    if (step == length)
        length *= runs, runs = 1;
    const uintptr_t start = (uintptr_t)block.data;
    const int64_t run_lines = (length * TW_REAL_BYTES + LINE_BYTES - 1) / LINE_BYTES,
                  lines = run_lines * runs;
    return (lookahead){start,
                       start + run_lines * LINE_BYTES,
                       run_lines * LINE_BYTES,
                       step * TW_REAL_BYTES,
                       lines,
                       (uint32_t)(lines + looks - 1) / (uint32_t)looks};
}

/* The same for the block `elements` further on. */
static inline lookahead lookahead_moved(lookahead ahead, int64_t elements) {
    ahead.at += elements * TW_REAL_BYTES, ahead.run_end += elements * TW_REAL_BYTES;
    return ahead;
}

TW_INLINE void lookahead_advance(lookahead *ahead) {
    int64_t lines =
        ahead->lines_a_look < ahead->lines_left ? ahead->lines_a_look : ahead->lines_left;
    if (!lines)
        return;
    ahead->lines_left -= lines;
    uintptr_t at = ahead->at, run_end = ahead->run_end;
    do {
        __builtin_prefetch((const void *)at); // NOLINT(performance-no-int-to-ptr)
        at += LINE_BYTES;
        if (at == run_end)
            run_end += ahead->run_step, at = run_end - ahead->run_bytes;
    } while (--lines);
    ahead->at = at, ahead->run_end = run_end;
}

#endif
