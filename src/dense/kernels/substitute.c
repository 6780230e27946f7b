/* A panel of right-hand sides is copied into the first-level cache. Each tile of it is then a run
 * of the microkernel over the columns already solved, and a substitution in registers. Large
 * triangles are halved, which leaves most of the work to products. */
#include "dense/kernels/substitute.h"

#include "base/arithmetic.h"
#include "base/threads.h"
#include "dense/kernels/product.h"
#include "dense/kernels/swap.h"
#include "dense/workspace.h"

enum {
    SOLVE_COLS = 4,
    STACK_TRIANGLE = 64, /* the largest order whose panel goes on the stack */
    THIN_TRIANGLE = 32   /* the largest to solve whole when few lanes are filled */
};

/* An upper triangle and a panel. A lower triangle is walked from its far corner. */
typedef struct panel_job {
    int64_t n;
    tw_view t;
    bool unit;
    real *x;
    int64_t x_step;
} panel_job;

TW_INLINE void solve_tile(int vecs, int cols, const panel_job *job, int64_t first) {
    const int64_t down = job->t.down, across = job->t.across, x_step = job->x_step;
    const real *t = view_at(job->t, 0, first);
    real *x = job->x;
    tile known;
    tile_clear(vecs, cols, &known);
    for (int64_t steps = first; steps > 0; steps--, x += x_step, t += down)
        tile_step(vecs, cols, &known, vecs * VEC_LANES, x, t, across);
    EACH(j, cols) {
        EACH(i, vecs) {
            vec solved = vec_load(x + j * x_step + i * VEC_LANES) - known.sums[j][i];
            /* A division, as a reciprocal could overflow and would spoil exact quotients. */
            if (!job->unit)
                solved /= t[j * down + j * across];
            vec_store(x + j * x_step + i * VEC_LANES, solved);
            EACH(later, cols) {
                if (later > j)
                    known.sums[later][i] = vec_fma(solved, vec_set(t[j * down + later * across]),
                                                   known.sums[later][i]);
            }
        }
    }
}

TW_INLINE void solve_tiles(int vecs, const panel_job *shared) {
    const panel_job job = *shared;
    int64_t first = 0;
    for (; first < job.n % SOLVE_COLS; first++)
        solve_tile(vecs, 1, &job, first);
    for (; first < job.n; first += SOLVE_COLS)
        solve_tile(vecs, SOLVE_COLS, &job, first);
}

static void solve_panel(int64_t vecs, const panel_job *job) {
    if (vecs == 1)
        solve_tiles(1, job);
    else if (vecs == 2)
        solve_tiles(2, job);
    else
        solve_tiles(TILE_VECS, job);
}

static panel_job panel_job_of(const tw_substitution *s, tw_view t, real *x, int64_t ld) {
    if (s->upper)
        return (panel_job){s->n, t, s->unit, x, ld};
    const int64_t last = s->n - 1;
    return (panel_job){
        s->n, {view_at(t, last, last), -t.down, -t.across}, s->unit, x + last * ld, -ld};
}

static void solve_panels(const tw_substitution *s, tw_view t, real *x) {
    for (int64_t first = 0, rows; first < s->count; first += rows) {
        rows = panel_rows(s->count - first);
        const int64_t ld = tw_round_up(rows, VEC_LANES);
        const tw_view b = view_from(s->b, first, 0);
        if (s->pivots)
            swap_in_columns((real *)b.data, b.down, rows, s->pivots, 0, s->n);
        for (int64_t j = 0; j < s->n && rows < ld; j++)
            vec_store(x + j * ld + ld - VEC_LANES, vec_zero());
        copy_block(rows, s->n, b, x, ld);
        const panel_job job = panel_job_of(s, t, x, ld);
        solve_panel(ld / VEC_LANES, &job);
        if (b.down == 1)
            copy_block(rows, s->n, view_of_columns(x, ld), (real *)b.data, b.across);
        else
            copy_block(s->n, rows, (tw_view){x, ld, 1}, (real *)b.data, b.down);
    }
}

/* A column-major copy that neither shares cache sets nor spans many pages. */
static tw_view copy_triangle(const tw_substitution *s, real *to) {
    enum { BAND = 16 };
    const int64_t ld = (tw_divide_up(s->n, LINE_REALS) | 1) * LINE_REALS;
    for (int64_t j = 0; j < s->n; j += BAND) {
        const int64_t cols = tw_min(BAND, s->n - j), top = s->upper ? 0 : j;
        copy_block(s->upper ? j + cols : s->n - j, cols, view_from(s->t, top, j), to + top + j * ld,
                   ld);
    }
    return view_of_columns(to, ld);
}

static void solve_in_halves(const tw_substitution *s, int64_t whole, bool alone);

void solve_whole_triangle(const tw_substitution *s) {
    const bool repays_copy = s->n > THIN_TRIANGLE && s->count > 128;
    tw_workspace *workspace = s->n > STACK_TRIANGLE || repays_copy ? tw_thread_workspace() : NULL;
    if (workspace) {
        solve_panels(s, copy_triangle(s, (real *)workspace->far), (real *)workspace->near);
    } else if (s->n > STACK_TRIANGLE) {
        solve_in_halves(s, STACK_TRIANGLE, true);
    } else {
        _Alignas(LINE_BYTES) real x[TILE_ROWS * STACK_TRIANGLE];
        solve_panels(s, s->t, x);
    }
}

static void solve_share(void *context, int thread, int team) {
    tw_substitution share = *(const tw_substitution *)context;
    const int64_t each = tw_round_up(tw_divide_up(share.count, team), LINE_REALS);
    if (thread * each >= share.count)
        return;
    share.b = view_from(share.b, thread * each, 0);
    share.count = tw_min(each, share.count - thread * each);
    solve_whole_triangle(&share);
}

static tw_substitution diagonal_block(const tw_substitution *s, int64_t first, int64_t n) {
    return (tw_substitution){
        n,       s->count, view_from(s->t, first, first), view_from(s->b, 0, first), s->upper,
        s->unit, NULL};
}

/* B[:, next] -= X[:, solved] T[solved, next]. */
static void eliminate(const tw_substitution *solved, const tw_substitution *next, tw_view t,
                      bool alone) {
    const tw_view b = next->b;
    tw_product p = {next->count, next->n, solved->n, solved->b, t, (void *)b.data, b.across, -1, 1};
    if (b.across == 1)
        p = (tw_product){p.n,    p.m, p.k, tw_view_transposed(t), tw_view_transposed(p.a), p.c,
                         b.down, -1,  1};
    (alone ? compute_product_alone : compute_product)(&p);
}

static void solve_in_halves(const tw_substitution *s, int64_t whole, bool alone) {
    if (s->n <= whole) {
        const int threads =
            alone ? 1 : tw_threads_for(s->n * (s->n + 16) * s->count, 2 * THREAD_FLOPS);
        if (threads == 1)
            solve_whole_triangle(s);
        else
            tw_run_team((int)tw_min(threads, tw_divide_up(s->count, TILE_ROWS)), solve_share,
                        (void *)s);
        return;
    }
    if (s->pivots)
        swap_in_columns((real *)s->b.data, s->b.down, s->count, s->pivots, 0, s->n);
    const int64_t half = tw_round_up(s->n / 2, 16);
    const tw_substitution near = diagonal_block(s, 0, half),
                          far = diagonal_block(s, half, s->n - half);
    const tw_substitution *first = s->upper ? &near : &far, *second = s->upper ? &far : &near;
    solve_in_halves(first, whole, alone);
    eliminate(first, second, s->upper ? view_from(s->t, 0, half) : view_from(s->t, half, 0), alone);
    solve_in_halves(second, whole, alone);
}

void solve_triangle(const tw_substitution *s, bool alone) {
    const int64_t whole = s->count <= VEC_LANES       ? THIN_TRIANGLE
                          : s->count <= 4 * TILE_ROWS ? STACK_TRIANGLE
                                                      : WHOLE_TRIANGLE;
    solve_in_halves(s, whole, alone);
}
