/* Left-looking LU, after Satoshi and Konagaya: a block column gets all its updates at once, while
 * it is in the cache, and everything to its left is only read.
 *
 * Block rows are dealt to the threads in turn, so each thread meets the same rows in every step.
 * Thread 0 first factors the panel, which all will need next. Meanwhile the others update the next
 * block column with the earlier panels, and then take over what is left of its rows. */
#include "dense/kernels/lu.h"

#include "base/arithmetic.h"
#include "base/threads.h"
#include "dense/kernels/product.h"
#include "dense/kernels/substitute.h"
#include "dense/kernels/swap.h"

typedef struct sweep {
    const tw_factoring *f;
    int64_t width, height;                 /* of a block */
    _Atomic int64_t taken[TW_MAX_THREADS]; /* of each thread's block rows, in this update */
} sweep;

/* Columns [first, end). */
typedef struct span {
    int64_t first, end;
} span;

static span block_column(const sweep *s, int64_t first) {
    return (span){first, tw_min(first + s->width, s->f->n)};
}

static span share_of(span all, int thread, int team) {
    const int64_t each = tw_round_up(tw_divide_up(all.end - all.first, team), VEC_LANES);
    const int64_t first = tw_min(all.first + thread * each, all.end);
    return (span){first, tw_min(first + each, all.end)};
}

/* A[done.end:, target] -= L[done.end:, done] U[done, target], own block rows first. */
static void update_rows(sweep *s, span done, span target, int thread, int team) {
    const tw_factoring *f = s->f;
    const tw_factoring panel = panel_of(f, done.first, done.end);
    const tw_product all =
        update_below(&panel, element_at(f, done.first, target.first), target.end - target.first);
    for (int turn = 0; turn < team && all.k && all.n; turn++) {
        const int owner = (thread + turn) % team;
        for (int64_t top; (top = (s->taken[owner]++ * team + owner) * s->height) < f->m;) {
            const int64_t first = tw_max(top, done.end), end = tw_min(top + s->height, f->m);
            if (first < end) {
                const tw_product block =
                    product_part(&all, first - done.end, 0, end - first, all.n);
                compute_product_alone(&block);
            }
        }
    }
}

/* U[done, target] = L[done, done]^-1 A[done, target]. */
static void solve_rows(const tw_factoring *f, span done, span target) {
    tw_factoring panel = panel_of(f, done.first, done.end);
    panel.pivots = NULL;
    const tw_substitution rows =
        rows_of_u(&panel, element_at(f, done.first, target.first), target.end - target.first);
    if (rows.count)
        solve_triangle(&rows, true);
}

static void swap_columns(const tw_factoring *f, span panel, span target) {
    swap_in_columns(element_at(f, 0, target.first), f->lda, target.end - target.first, f->pivots,
                    panel.first, panel.end);
}

/* Between updates, threads share columns instead of rows. Those that are solved for come in halves
 * of a block whatever the team, so that it changes no bits. */
static void spread_panel(sweep *s, span panel, int thread, int team) {
    const tw_factoring *f = s->f;
    const span next = block_column(s, panel.end), after = block_column(s, next.end);
    swap_columns(f, panel, share_of((span){0, panel.first}, thread, team));
    swap_columns(f, panel, share_of((span){after.end, f->n}, thread, team));
    const int64_t width = s->width / 2;
    for (int64_t first = next.first + thread * width; first < next.end; first += team * width) {
        const span part = {first, tw_min(first + width, next.end)};
        swap_columns(f, panel, part);
        solve_rows(f, panel, part);
    }
    s->taken[thread] = 0;
    tw_team_barrier(team);
    for (int64_t first = after.first + thread * width; first < after.end; first += team * width) {
        const span part = {first, tw_min(first + width, after.end)};
        swap_columns(f, panel, part);
        solve_rows(f, (span){0, panel.end}, part);
    }
}

static void work(void *context, int thread, int team) {
    sweep *s = context;
    const tw_factoring *f = s->f;
    for (span panel = block_column(s, 0); panel.first < f->n; panel = block_column(s, panel.end)) {
        const span next = block_column(s, panel.end);
        if (thread == 0) {
            const tw_factoring columns = panel_of(f, panel.first, panel.end);
            factor_recursively(&columns, true);
            renumber_pivots(f, panel.first, panel.end);
        }
        update_rows(s, (span){0, panel.first}, next, thread, team);
        tw_team_barrier(team);
        spread_panel(s, panel, thread, team);
        update_rows(s, panel, next, thread, team);
        tw_team_barrier(team);
        s->taken[thread] = 0;
        tw_team_barrier(team);
    }
}

void factor_left_looking(const tw_factoring *f, int threads) {
    sweep s = {f, tw_clamp(f->n / 8 / 16 * 16, 32, WHOLE_TRIANGLE), 32 * TILE_ROWS, {0}};
    tw_run_team(threads, work, &s);
}
