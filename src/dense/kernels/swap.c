#include "dense/kernels/swap.h"

#include "dense/kernels/tile.h"

/* As integers, which processors store at twice the rate. */
TW_INLINE void swap_elements(real *one, real *other) {
    real_bits first, second;
    memcpy(&first, one, sizeof first), memcpy(&second, other, sizeof second);
    memcpy(one, &second, sizeof first), memcpy(other, &first, sizeof second);
}

enum { STEPS_AT_ONCE = 4 };
typedef real risen_rows
    __attribute__((vector_size(STEPS_AT_ONCE * TW_REAL_BYTES), aligned(TW_REAL_BYTES)));

/* Stores set the pace. No later step looks at a row that has risen, so those are stored together.
 */
TW_INLINE void make_steps(real *column, int64_t first, const int64_t *others) {
    real risen[STEPS_AT_ONCE];
    EACH(step, STEPS_AT_ONCE) {
        risen[step] = column[others[step]];
        memmove(column + others[step], column + first + step, sizeof(real));
    }
    *(risen_rows *)(column + first) = (risen_rows){risen[0], risen[1], risen[2], risen[3]};
}

void swap_in_columns(real *a, int64_t lda, int64_t count, const int32_t *pivots, int64_t first,
                     int64_t end) {
    /* No more columns than the first-level cache has ways, if they share its sets. */
    const int64_t together = lda % (2048 / TW_REAL_BYTES) == 0 ? 4 : 24;
    for (int64_t j = 0; j < count; j += together) {
        real *const left = a + j * lda, *const right =
                                            left +
                                            (count - j < together ? count - j : together) * lda;
        int64_t i = first;
        for (; i + STEPS_AT_ONCE <= end; i += STEPS_AT_ONCE) {
            int64_t others[STEPS_AT_ONCE];
            EACH(step, STEPS_AT_ONCE) others[step] = pivots[i + step] - 1;
            for (real *column = left; column < right; column += lda)
                make_steps(column, i, others);
        }
        for (; i < end; i++)
            for (real *column = left; column < right; column += lda)
                swap_elements(column + i, column + pivots[i] - 1);
    }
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
