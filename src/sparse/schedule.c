#include "sparse/schedule.h"

#include "base/arithmetic.h"

#include <stdatomic.h>
#include <string.h>

/* Less work than this for each thread does not pay for starting and joining it. */
enum { THREAD_CYCLES = 10000 };

typedef struct schedule {
    const tw_sparse *matrix;
    const tw_panel_job *job;
    _Atomic uint8_t *neighbours_done; /* of each odd piece */
} schedule;

static void apply(const schedule *s, tw_panel_step *step, int64_t first_piece, int64_t last_piece) {
    const tw_sparse *matrix = s->matrix;
    int32_t begin = matrix->piece_starts[tw_max(first_piece, 0)];
    int32_t end = matrix->piece_starts[last_piece + 1];
    for (int32_t panel = begin; step && panel < end; panel++)
        step(s->job->context, &matrix->panels[panel]);
}

static void run_plain_piece(void *context, int64_t piece, int thread) {
    (void)thread;
    const schedule *s = context;
    apply(s, s->job->open, piece, piece);
    apply(s, s->job->work, piece, piece);
    apply(s, s->job->close, piece, piece);
}

static void release_odd_piece(const schedule *s, int64_t piece) {
    bool is_last = piece == s->matrix->info.pieces - 1;
    if (!is_last && atomic_fetch_add(&s->neighbours_done[piece / 2], 1) == 0)
        return;
    if (is_last)
        apply(s, s->job->open, piece, piece);
    apply(s, s->job->work, piece, piece);
    apply(s, s->job->close, piece - 1, piece);
}

static void run_even_piece(void *context, int64_t task, int thread) {
    (void)thread;
    const schedule *s = context;
    int64_t piece = 2 * task;
    apply(s, s->job->open, piece - 1, piece);
    apply(s, s->job->work, piece, piece);
    if (piece > 0)
        release_odd_piece(s, piece - 1);
    if (piece + 1 < s->matrix->info.pieces)
        release_odd_piece(s, piece + 1);
    else
        apply(s, s->job->close, piece, piece);
}

int64_t tw_schedule_tasks(const tw_sparse *matrix) {
    return tw_divide_up(matrix->info.pieces, matrix->info.one_triangle ? 2 : 1);
}

void tw_schedule_run(const tw_sparse *matrix, const tw_panel_job *job) {
    _Atomic uint8_t neighbours_done[TW_MAX_MIRRORED_PIECES / 2];
    schedule s = {matrix, job, neighbours_done};
    int64_t tasks = tw_schedule_tasks(matrix);
    tw_task_body *body = matrix->info.one_triangle ? run_even_piece : run_plain_piece;
    if (matrix->info.one_triangle)
        memset(neighbours_done, 0, tasks);
    int threads = tw_threads_for((int64_t)job->cycles, THREAD_CYCLES);
    if (job->is_product)
        tw_balance_run(matrix->balance, threads, body, &s);
    else
        tw_run_tasks(threads, tasks, body, &s);
}
