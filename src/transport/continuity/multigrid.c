#include "transport/continuity/multigrid.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/threads.h"

#include <string.h>

/* A row's solve is one chain of dependent steps, so several rows are taken together. */
enum { BUNDLE = 4, ARRAYS = 7, CELLS_A_THREAD = 16384 };

tw_multigrid *tw_multigrid_create(int64_t nx, int64_t ny) {
    const int64_t each = nx * (ny + 1);
    tw_multigrid *g = tw_allocate_zeroed(sizeof *g + (ARRAYS * each + nx) * sizeof(double), 1);
    if (!g)
        return NULL;
    double *first = (double *)(g + 1) + nx;
    *g = (tw_multigrid){nx,
                        ny,
                        first,
                        first + each,
                        first + 2 * each,
                        first + 3 * each,
                        first + 4 * each,
                        first + 5 * each,
                        first + 6 * each,
                        NULL};
    if (ny == 1 || (g->coarser = tw_multigrid_create(nx, (ny + 1) / 2)))
        return g;
    tw_free(g);
    return NULL;
}

void tw_multigrid_free(tw_multigrid *g) {
    if (g)
        tw_multigrid_free(g->coarser);
    tw_free(g);
}

/* Solves rows in place, as open chains. `starts` are their first cells, and may repeat. */
static void solve_chains(const tw_multigrid *g, const int64_t starts[BUNDLE], double *values) {
    const double *west = g->west, *inverse = g->inverse_pivots;
    double carried[BUNDLE] = {0}, here[BUNDLE];
    for (int64_t x = 0; x < g->nx; x++) {
        for (int row = 0; row < BUNDLE; row++) {
            const int64_t at = starts[row] + x;
            carried[row] = values[at] * inverse[at] + west[at] * inverse[at] * carried[row];
        }
        for (int row = 0; row < BUNDLE; row++)
            values[starts[row] + x] = carried[row];
    }
    for (int64_t x = g->nx - 2; x >= 0; x--) {
        for (int row = 0; row < BUNDLE; row++) {
            const int64_t at = starts[row] + x;
            here[row] = values[at] + west[at + 1] * inverse[at] * carried[row];
        }
        for (int row = 0; row < BUNDLE; row++)
            values[starts[row] + x] = carried[row] = here[row];
    }
}

static double share_of(double part, double whole) { return whole > 0 ? part / whole : 0; }

static double beyond_row(const tw_multigrid *g, int64_t at) {
    return g->south[at] + g->south[at + g->nx] + g->leak[at];
}

/* Nothing is subtracted, so a chain with no way out ends in a pivot of exactly 0. Its last cell is
 * then held at 0. The link round the row is added by Sherman and Morrison's formula. */
static void factor_row(const tw_multigrid *g, int64_t first) {
    const int64_t last = first + g->nx - 1;
    double behind = 0;
    for (int64_t at = first; at <= last; at++) {
        const double excess = beyond_row(g, at) + behind, east = at < last ? g->west[at + 1] : 0;
        g->inverse_pivots[at] = share_of(1, excess + east);
        behind = east * excess * g->inverse_pivots[at];
    }
    double *response = g->wrap_response;
    const double link = g->west[first];
    if (link == 0)
        return;
    response[first] = 1, response[last] = -1;
    solve_chains(g, (int64_t[BUNDLE]){first, first, first, first}, response);
    const double scale = link / (1 + link * (response[first] - response[last]));
    for (int64_t at = first; at <= last; at++)
        response[at] *= scale;
}

/* An odd row's cell follows its two neighbours, each by its share of the links. They take over
 * those shares of its leak and of its links along x. */
static void fold_row_into(const tw_multigrid *g, int64_t odd, int64_t links, int64_t coarse) {
    double before = share_of(g->south[links + g->nx - 1], beyond_row(g, odd + g->nx - 1));
    for (int64_t x = 0; x < g->nx; x++) {
        const double share = share_of(g->south[links + x], beyond_row(g, odd + x));
        g->coarser->leak[coarse + x] += share * g->leak[odd + x];
        g->coarser->west[coarse + x] += (share + before) / 2 * g->west[odd + x];
        if (links > odd)
            g->coarser->south[coarse + x] = share * g->south[odd + x];
        before = share;
    }
}

void tw_multigrid_factor(tw_multigrid *g) {
    for (int64_t y = 0; y < g->ny; y++)
        factor_row(g, y * g->nx);
    if (!g->coarser)
        return;
    for (int64_t y = 0; y < g->ny; y += 2) {
        const int64_t fine = y * g->nx, coarse = y / 2 * g->nx;
        memcpy(g->coarser->west + coarse, g->west + fine, g->nx * sizeof(double));
        memcpy(g->coarser->leak + coarse, g->leak + fine, g->nx * sizeof(double));
        if (y > 0)
            fold_row_into(g, fine - g->nx, fine, coarse);
        if (y + 1 < g->ny)
            fold_row_into(g, fine + g->nx, fine + g->nx, coarse);
    }
    tw_multigrid_factor(g->coarser);
}

static inline double from_neighbours(const tw_multigrid *g, const double *p, int64_t at) {
    return g->south[at] * p[at - g->nx] + g->south[at + g->nx] * p[at + g->nx];
}

typedef enum task { SOLVE_ALONE, SOLVE, PASS_DOWN, TAKE_BACK } task;

typedef struct pass {
    const tw_multigrid *grid;
    task task;
    int parity;
} pass;

static void start_row(const tw_multigrid *g, task what, int64_t y) {
    const int64_t first = y * g->nx, end = first + g->nx, to_coarse = y / 2 * g->nx - first;
    double *p = g->potential;
    if (what == SOLVE_ALONE)
        memcpy(p + first, g->source + first, g->nx * sizeof *p);
    for (int64_t at = first; what == SOLVE && at < end; at++)
        p[at] = g->source[at] + from_neighbours(g, p, at);
    /* The even rows were solved alone, so their neighbours are all that is left over. */
    for (int64_t at = first; what == PASS_DOWN && at < end; at++)
        g->coarser->source[at + to_coarse] = from_neighbours(g, p, at);
    for (int64_t at = first; what == TAKE_BACK && at < end; at++)
        p[at] += g->coarser->potential[at + to_coarse];
}

static void close_ring(const tw_multigrid *g, int64_t first) {
    const double step = g->potential[first] - g->potential[first + g->nx - 1];
    for (int64_t at = first; g->west[first] != 0 && at < first + g->nx; at++)
        g->potential[at] -= step * g->wrap_response[at];
}

static int64_t rows_of(const pass *p) { return (p->grid->ny + 1 - p->parity) / 2; }

static void run_bundle(void *context, int64_t bundle, int thread) {
    (void)thread;
    const pass *p = context;
    const int64_t count = tw_min(BUNDLE, rows_of(p) - bundle * BUNDLE);
    int64_t starts[BUNDLE];
    for (int row = 0; row < BUNDLE; row++) {
        const int64_t y = 2 * (bundle * BUNDLE + tw_min(row, count - 1)) + p->parity;
        starts[row] = y * p->grid->nx;
        if (row < count)
            start_row(p->grid, p->task, y);
    }
    if (p->task > SOLVE)
        return;
    solve_chains(p->grid, starts, p->grid->potential);
    for (int row = 0; row < tw_min(count, BUNDLE); row++)
        close_ring(p->grid, starts[row]);
}

static void run_pass(const tw_multigrid *g, task what, int parity) {
    pass p = {g, what, parity};
    tw_run_tasks(tw_threads_for(g->nx * g->ny, CELLS_A_THREAD), tw_divide_up(rows_of(&p), BUNDLE),
                 run_bundle, &p);
}

void tw_multigrid_cycle(const tw_multigrid *g) {
    enum { EVEN, ODD };
    run_pass(g, SOLVE_ALONE, EVEN);
    if (!g->coarser)
        return;
    run_pass(g, SOLVE, ODD), run_pass(g, PASS_DOWN, EVEN);
    tw_multigrid_cycle(g->coarser);
    run_pass(g, TAKE_BACK, EVEN), run_pass(g, SOLVE, ODD), run_pass(g, SOLVE, EVEN);
}

static inline double applied(const tw_multigrid *g, const double *p, int64_t west, int64_t at,
                             int64_t east) {
    return g->west[at] * (p[at] - p[west]) + g->west[east] * (p[at] - p[east]) +
           g->south[at] * (p[at] - p[at - g->nx]) + g->south[at + g->nx] * (p[at] - p[at + g->nx]) +
           g->leak[at] * p[at];
}

void tw_multigrid_apply(const tw_multigrid *g, const double *p, int64_t y, double *restrict row) {
    const int64_t first = y * g->nx, last = first + g->nx - 1;
    row[0] = applied(g, p, last, first, first + 1);
    for (int64_t at = first + 1; at < last; at++)
        row[at - first] = applied(g, p, at - 1, at, at + 1);
    row[g->nx - 1] = applied(g, p, last - 1, last, first);
}
