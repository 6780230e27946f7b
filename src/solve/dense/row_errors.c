#include "solve/dense/row_errors.h"

#include "base/arithmetic.h"
#include "base/threads.h"
#include "dense/arguments.h"

#include <math.h>

/* A is taken in squares of this side, a few contiguous runs at a time. */
enum { SIDE = 256, RUNS = 8 };

typedef struct row_check {
    const tw_trial *trial;
    double enough;
    const double *x; /* magnitudes */
    double *sizes;
} row_check;

/* Adds |A| |x| to the sizes, for the square from element (top, left). */
static void add_square(const row_check *check, int64_t top, int64_t left) {
    const tw_dense_system *s = check->trial->system;
    const bool by_rows = s->layout == TW_ROW_MAJOR;
    const int64_t rows = tw_min(SIDE, s->n - top), cols = tw_min(SIDE, s->n - left);
    const int64_t runs = by_rows ? rows : cols, length = by_rows ? cols : rows;
    _Alignas(TW_ALIGNMENT) double block[RUNS][SIDE];
    for (int64_t first = 0; first < runs; first += RUNS) {
        const int64_t count = tw_min(RUNS, runs - first);
        const int64_t i = top + (by_rows ? first : 0), j = left + (by_rows ? 0 : first);
        const double *a = (const double *)s->a + tw_dense_index(s, s->lda, i, j);
        for (int64_t run = 0; run < count; run++)
            for (int64_t at = 0; at < length; at++)
                block[run][at] = fabs(a[run * s->lda + at]);
        check->trial->kernels->multiply(
            &(tw_product){by_rows ? count : rows, s->count, by_rows ? cols : count,
                          tw_view_of(block, SIDE, by_rows), tw_view_of(check->x + j, s->n, false),
                          check->sizes + i, s->n, 1, 1});
    }
}

static double worst_in_rows(const row_check *check, int64_t top, int64_t end) {
    const tw_dense_system *s = check->trial->system;
    const double *residual = check->trial->residual;
    double worst = 0;
    for (int64_t j = 0; j < s->count; j++)
        for (int64_t at = top + j * s->n; at < end + j * s->n; at++)
            if (fabs(residual[at]) > worst * check->sizes[at])
                worst = fabs(residual[at]) / check->sizes[at];
    return worst;
}

/* The sizes only grow, so a band is done once they are large enough. The diagonal comes first. */
static void check_band(void *context, int64_t band, int thread) {
    (void)thread;
    const row_check *check = context;
    const int64_t n = check->trial->system->n, squares = tw_divide_up(n, SIDE), top = band * SIDE;
    for (int64_t turn = 0;
         turn < squares && worst_in_rows(check, top, tw_min(top + SIDE, n)) > check->enough; turn++)
        add_square(check, top, (band + turn) % squares * SIDE);
}

double tw_worst_row_error(const tw_trial *trial, double enough, double *room) {
    const tw_dense_system *s = trial->system;
    const double *x = trial->x;
    row_check check = {trial, enough, room, room + s->n * s->count};
    for (int64_t j = 0; j < s->count; j++) {
        for (int64_t i = 0; i < s->n; i++) {
            room[i + j * s->n] = fabs(x[i + j * s->n]);
            check.sizes[i + j * s->n] = fabs(tw_dense_element(s, s->b, s->ldb, i, j));
        }
    }
    tw_run_tasks(tw_threads(), tw_divide_up(s->n, SIDE), check_band, &check);
    return worst_in_rows(&check, 0, s->n);
}
