/* One pass over a matrix that sums the magnitudes in each column, and may copy it. */
#include "dense/kernels/survey.h"

#include "base/arithmetic.h"
#include "base/threads.h"
#include "dense/kernels/pack.h"
#include "dense/kernels/tile.h"

/* A row-major matrix is turned in blocks of this size.  */
enum { BLOCK_COLS = 64, BLOCK_ROWS = STACK_REALS / BLOCK_COLS, TASK_ELEMENTS = 1 << 15 };

typedef float narrow_vec __attribute__((vector_size(VEC_LANES * sizeof(float)), aligned(4)));

/* One column's part of a block. `copy` may be null. */
TW_INLINE real survey_run(int64_t rows, const real *from, void *copy, bool narrow) {
    vec sums = vec_zero();
    int64_t i = 0;
    for (; i + VEC_LANES <= rows; i += VEC_LANES) {
        const vec values = vec_load(from + i);
        sums += vec_abs(values);
        if (copy && narrow)
            *(narrow_vec *)((float *)copy + i) = __builtin_convertvector(values, narrow_vec);
        else if (copy)
            vec_store((real *)copy + i, values);
    }
    if (i < rows) {
        const vec values = vec_load_first(from + i, (int)(rows - i) & (VEC_LANES - 1));
        sums += vec_abs(values);
        if (copy && !narrow)
            vec_store_first((real *)copy + i, values, (int)(rows - i) & (VEC_LANES - 1));
        for (; copy && narrow && i < rows; i++)
            ((float *)copy)[i] = (float)from[i];
    }
    return vec_total(sums);
}

/* Rows [first, first + rows) of columns [left, right), which start at `block`. */
static void survey_block(const tw_survey *s, int64_t first, int64_t rows, int64_t left,
                         int64_t right, tw_view block) {
    for (int64_t j = left; j < right; j++) {
        const real *from = view_at(block, 0, j - left);
        const int64_t at = first + j * s->ld;
        const real sum = !s->copy    ? survey_run(rows, from, NULL, false)
                         : s->narrow ? survey_run(rows, from, (float *)s->copy + at, true)
                                     : survey_run(rows, from, (real *)s->copy + at, false);
        s->sums[j] = first ? s->sums[j] + sum : sum;
    }
}

__attribute__((noinline)) static void survey_turned(const tw_survey *s, int64_t left,
                                                    int64_t right) {
    _Alignas(64) real turned[BLOCK_ROWS * BLOCK_COLS];
    for (int64_t first = 0; first < s->m; first += BLOCK_ROWS) {
        const int64_t rows = tw_min(BLOCK_ROWS, s->m - first);
        copy_block(rows, right - left, view_from(s->a, first, left), turned, BLOCK_ROWS);
        survey_block(s, first, rows, left, right, view_of_columns(turned, BLOCK_ROWS));
    }
}

static void survey_band(void *context, int64_t band, int thread) {
    (void)thread;
    const tw_survey *s = context;
    const int64_t left = band * BLOCK_COLS, right = tw_min(left + BLOCK_COLS, s->n);
    if (s->a.down == 1)
        survey_block(s, 0, s->m, left, right, view_from(s->a, 0, left));
    else
        survey_turned(s, left, right);
}

void survey_columns(const tw_survey *s) {
    if (s->n <= BLOCK_COLS)
        survey_band((void *)s, 0, 0);
    else
        tw_run_tasks(tw_threads_for(s->m * s->n, TASK_ELEMENTS), tw_divide_up(s->n, BLOCK_COLS),
                     survey_band, (void *)s);
}
