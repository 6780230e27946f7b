#include "dense/kernels/swap.h"

#include "dense/kernels/tile.h"

/* As integers, which processors store at twice the rate. */
TW_INLINE void swap_elements(real *one, real *other) {
    real_bits first, second;
    memcpy(&first, one, sizeof first), memcpy(&second, other, sizeof second);
    memcpy(one, &second, sizeof first), memcpy(other, &first, sizeof second);
}

TW_INLINE void swap_side_by_side(int count, real *a, int64_t lda, const int32_t *pivots,
                                 int64_t first, int64_t end) {
    for (int64_t i = first; i < end; i++) {
        const int64_t other = pivots[i] - 1;
        EACH(j, count) swap_elements(a + j * lda + i, a + j * lda + other);
    }
}

void swap_in_columns(real *a, int64_t lda, int64_t count, const int32_t *pivots, int64_t first,
                     int64_t end) {
#ifndef SW
#define SW 4
#endif
    int64_t j = 0;
    for (; j + SW <= count; j += SW)
        swap_side_by_side(SW, a + j * lda, lda, pivots, first, end);
    for (; j < count; j++)
        swap_side_by_side(1, a + j * lda, lda, pivots, first, end);
}

void permute_rows(tw_view a, int64_t count, const int32_t *pivots, int64_t steps, bool undo) {
    const int64_t together = a.down == 1 ? 1 : count;
    for (int64_t j = 0; j < count; j += together) {
        for (int64_t step = 0; step < steps; step++) {
            const int64_t i = undo ? steps - 1 - step : step;
            real *one = (real *)view_at(a, i, j), *other = (real *)view_at(a, pivots[i] - 1, j);
            for (int64_t at = 0; at < together; at++)
                swap_elements(one + at * a.across, other + at * a.across);
        }
    }
}
