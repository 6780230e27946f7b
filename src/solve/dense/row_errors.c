#include "solve/dense/row_errors.h"

#include "base/arithmetic.h"
#include "base/threads.h"
#include "dense/arguments.h"

#include <math.h>

/* A block of A is this many contiguous runs of this length. */
enum { RUNS = 4, RUN_LENGTH = 512 };

typedef struct magnitudes {
    const tw_trial *trial;
    const double *x;
    double *sizes;
} magnitudes;

/* Adds |A| |x| to the sizes, for a band of rows. */
static void add_band(void *context, int64_t band, int thread) {
    (void)thread;
    const magnitudes *m = context;
    const tw_dense_system *s = m->trial->system;
    const bool by_rows = s->layout == TW_ROW_MAJOR;
    const int64_t end = tw_min((band + 1) * RUN_LENGTH, s->n);
    const int64_t height = by_rows ? RUNS : RUN_LENGTH, width = by_rows ? RUN_LENGTH : RUNS;
    _Alignas(TW_ALIGNMENT) double block[RUNS][RUN_LENGTH];
    for (int64_t i = band * RUN_LENGTH; i < end; i += height) {
        for (int64_t j = 0; j < s->n; j += width) {
            const int64_t rows = tw_min(height, end - i), cols = tw_min(width, s->n - j);
            const double *a = (const double *)s->a + tw_dense_index(s, s->lda, i, j);
            for (int64_t run = 0; run < (by_rows ? rows : cols); run++)
                for (int64_t at = 0; at < (by_rows ? cols : rows); at++)
                    block[run][at] = fabs(a[run * s->lda + at]);
            m->trial->kernels->multiply(
                &(tw_product){rows, s->count, cols, tw_view_of(block, RUN_LENGTH, by_rows),
                              tw_view_of(m->x + j, s->n, false), m->sizes + i, s->n, 1, 1});
        }
    }
}

double tw_worst_row_error(const tw_trial *trial, double *room) {
    const tw_dense_system *s = trial->system;
    const int64_t elements = s->n * s->count;
    const double *x = trial->x, *residual = trial->residual;
    magnitudes m = {trial, room, room + elements};
    for (int64_t at = 0; at < elements; at++) {
        room[at] = fabs(x[at]);
        m.sizes[at] = fabs(tw_dense_element(s, s->b, s->ldb, at % s->n, at / s->n));
    }
    tw_run_tasks(tw_threads(), tw_divide_up(s->n, RUN_LENGTH), add_band, &m);
    double worst = 0;
    for (int64_t at = 0; at < elements; at++)
        if (fabs(residual[at]) > worst * m.sizes[at])
            worst = fabs(residual[at]) / m.sizes[at];
    return worst;
}
