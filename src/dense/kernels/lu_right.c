/* Right-looking LU: each panel, once factored, updates all the columns to its right.
 *
 * Threads claim work as it becomes ready, with no barriers. The next panel comes before all else,
 * and then the columns that are furthest behind, from the left. So a panel is factored while the
 * other threads are still applying the one before it. */
#include "dense/kernels/lu.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/threads.h"
#include "dense/kernels/product.h"
#include "dense/kernels/substitute.h"
#include "dense/kernels/swap.h"
#include "machine/topology.h"

/* Columns are claimed in groups of this many. */
enum { GROUP = 16 };

typedef struct column_group {
    int64_t updated; /* by all the columns before this one */
    bool busy;
} column_group;

typedef struct schedule {
    const tw_factoring *f;
    column_group *groups;
    int64_t factored; /* columns */
    tw_spin_lock lock;
    _Atomic int finished_tasks;
} schedule;

/* Columns [first, end) get the panel at `panel`, or are that panel. */
typedef struct task {
    int64_t panel, first, end;
} task;

/* Wide panels make efficient updates, and narrow ones keep threads from waiting: at the start, and
 * when little is left. The widths follow the machine's cores, so that threads change no bits. */
static int64_t panel_end(const tw_factoring *f, int64_t first) {
    const int64_t share = (f->n - first) / (4 + tw_topology()->cores);
    const int64_t width = tw_min(share, 2 * first + 32) / GROUP * GROUP;
    return tw_min(first + tw_clamp(width, 32, WHOLE_TRIANGLE), f->n);
}

/* The end of the free columns from `first` on that are updated up to `level`; at most `limit`. */
static int64_t free_until(const schedule *s, int64_t first, int64_t limit, int64_t level) {
    while (first < limit && !s->groups[first / GROUP].busy &&
           s->groups[first / GROUP].updated == level)
        first += GROUP;
    return tw_min(first, limit);
}

/* An empty task if none is ready. */
static task next_task(const schedule *s, int team) {
    const int64_t n = s->f->n, next = s->factored, next_end = panel_end(s->f, next);
    if (free_until(s, next, next_end, next) == next_end)
        return (task){next, next, next_end};
    task oldest = {next, 0, 0};
    for (int64_t first = next; first < n; first += GROUP)
        if (!s->groups[first / GROUP].busy && s->groups[first / GROUP].updated < oldest.panel)
            oldest = (task){s->groups[first / GROUP].updated, first, 0};
    if (oldest.panel == next)
        return oldest;
    /* All wait for the next panel's columns, so a large team shares even those. */
    const bool urgent = team > 1 && oldest.first < next_end;
    const int64_t share = urgent ? tw_divide_up(next_end - next, tw_divide_up(team, 4))
                                 : tw_divide_up(n - panel_end(s->f, oldest.panel), team);
    const int64_t limit =
        tw_min(oldest.first + tw_round_up(tw_max(share, 2 * GROUP), GROUP), urgent ? next_end : n);
    oldest.end = free_until(s, oldest.first, limit, oldest.panel);
    return oldest;
}

static void mark(schedule *s, task t, column_group state) {
    for (int64_t first = t.first; first < t.end; first += GROUP)
        s->groups[first / GROUP] = state;
}

static void run_task(const tw_factoring *f, task t) {
    const tw_factoring panel = panel_of(f, t.panel, panel_end(f, t.panel));
    if (t.first == t.panel) {
        factor_recursively(&panel, true);
        return;
    }
    real *right = element_at(f, t.panel, t.first);
    const tw_substitution rows = rows_of_u(&panel, right, t.end - t.first);
    solve_whole_triangle(&rows);
    const tw_product update = update_below(&panel, right, t.end - t.first);
    multiply_packed(&update, update.k);
}

static void work(void *context, int thread, int team) {
    (void)thread;
    schedule *s = context;
    tw_spin_acquire(&s->lock);
    while (s->factored < s->f->n) {
        const task t = next_task(s, team);
        const int seen = s->finished_tasks;
        mark(s, t, (column_group){t.panel, true});
        tw_spin_release(&s->lock);
        if (t.first < t.end)
            run_task(s->f, t);
        else
            tw_wait_for_change(&s->finished_tasks, seen);
        tw_spin_acquire(&s->lock);
        if (t.first < t.end) {
            mark(s, t, (column_group){panel_end(s->f, t.panel), false});
            s->factored = t.first == t.panel ? t.end : s->factored;
            s->finished_tasks++;
        }
    }
    tw_spin_release(&s->lock);
}

/* L gets the swaps of later panels only now, when each column can have them all in one visit. */
static void swap_left(void *context, int64_t group, int thread) {
    (void)thread;
    const schedule *s = context;
    const tw_factoring *f = s->f;
    swap_in_columns(element_at(f, 0, group * GROUP), f->lda, tw_min(GROUP, f->n - group * GROUP),
                    f->pivots, s->groups[group].updated, f->n);
}

bool factor_right_looking(const tw_factoring *f, int threads) {
    const int64_t groups = tw_divide_up(f->n, GROUP);
    schedule s = {.f = f, .groups = tw_allocate_zeroed(groups, sizeof *s.groups)};
    if (!s.groups)
        return false;
    tw_run_team(threads, work, &s);
    for (int64_t first = 0; first < f->n; first = panel_end(f, first))
        renumber_pivots(f, first, panel_end(f, first));
    tw_run_tasks(threads, groups, swap_left, &s);
    tw_free(s.groups);
    return true;
}
