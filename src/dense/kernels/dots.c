/* Products whose C is too thin to fill the microkernel's vectors, as dot products along k. */
#include "dense/kernels/product.h"

#include "base/arithmetic.h"
#include "dense/kernels/pack.h"

enum { DOT_ROWS = 4, DOT_COLS = 3 };

/* C = alpha A B + beta C, with a row-major A, a column-major B, and C either way. */
typedef struct dot_job {
    int64_t m, k;
    const real *a, *b;
    int64_t lda, ldb;
    real *c;
    int64_t c_down, c_across;
    real alpha, beta;
} dot_job;

TW_INLINE void dot_step(int cols, vec sums[DOT_ROWS][DOT_COLS], const real *const *rows,
                        const dot_job *job, int64_t at, int count) {
    vec b[DOT_COLS];
    EACH(j, cols) {
        const real *from = job->b + j * job->ldb + at;
        b[j] = vec_in_register(count == VEC_LANES ? vec_load(from) : vec_load_first(from, count));
    }
    EACH(i, DOT_ROWS) {
        const vec a = vec_in_register(count == VEC_LANES ? vec_load(rows[i] + at)
                                                         : vec_load_first(rows[i] + at, count));
        EACH(j, cols) sums[i][j] = vec_fma(a, b[j], sums[i][j]);
    }
}

TW_INLINE void dot_rows(int cols, const dot_job *job, int64_t first) {
    /* Past the last row, it is repeated and its results are dropped. */
    const real *rows[DOT_ROWS];
    vec sums[DOT_ROWS][DOT_COLS];
    EACH(i, DOT_ROWS) {
        rows[i] = job->a + tw_min(first + i, job->m - 1) * job->lda;
        EACH(j, cols) sums[i][j] = vec_zero();
    }
    int64_t at = 0;
    for (; at + VEC_LANES <= job->k; at += VEC_LANES)
        dot_step(cols, sums, rows, job, at, VEC_LANES);
    if (at < job->k)
        dot_step(cols, sums, rows, job, at, (int)(job->k - at) & (VEC_LANES - 1));
    EACH(i, DOT_ROWS) EACH(j, cols) {
        if (first + i < job->m) {
            real *c = job->c + (first + i) * job->c_down + j * job->c_across;
            const real term = job->alpha * vec_total(sums[i][j]);
            *c = job->beta == 0 ? term : term + job->beta * *c;
        }
    }
}

static void dot_slice(const dot_job *whole, int64_t n) {
    for (int64_t first = 0; first < whole->m; first += DOT_ROWS) {
        dot_job job = *whole;
        for (int64_t left = n, cols; left > 0; left -= cols) {
            cols = left == 4 ? 2 : tw_min(left, DOT_COLS);
            if (cols == 1)
                dot_rows(1, &job, first);
            else if (cols == 2)
                dot_rows(2, &job, first);
            else
                dot_rows(3, &job, first);
            job.b += cols * job.ldb, job.c += cols * job.c_across;
        }
    }
}

void multiply_by_dots(const tw_product *p, int64_t depth) {
    _Alignas(LINE_BYTES) real copy[STACK_REALS];
    const bool turned = dots_are_turned(p);
    const int64_t n = turned ? p->m : p->n;
    for (int64_t first = 0; first < p->k; first += depth) {
        const tw_product slice = product_slice(p, first, depth);
        const tw_view a = turned ? tw_view_transposed(slice.b) : slice.a;
        tw_view b = turned ? tw_view_transposed(slice.a) : slice.b;
        if (b.down != 1) {
            copy_block(slice.k, n, b, copy, slice.k);
            b = view_of_columns(copy, slice.k);
        }
        const dot_job job = {turned ? p->n : p->m,
                             slice.k,
                             a.data,
                             b.data,
                             a.down,
                             b.across,
                             p->c,
                             turned ? p->ldc : 1,
                             turned ? 1 : p->ldc,
                             (real)p->alpha,
                             (real)slice.beta};
        dot_slice(&job, n);
    }
}
