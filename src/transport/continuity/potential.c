#include "transport/continuity/potential.h"

#include "base/threads.h"

#include <string.h>

/* About five are usual. What is left over is drained in any case. */
enum { MOST_ITERATIONS = 60, CELLS_A_THREAD = 16384 };

typedef struct search search;
typedef double row_step(const search *s, int64_t first, int64_t end);

struct search {
    const tw_multigrid *grid;
    double *solution, *direction, *image, *row_sums;
    double factor;
    row_step *step;
};

/* In four parts, so that the additions overlap. */
static double dot(const double *a, const double *b, int64_t first, int64_t end) {
    double parts[4] = {0};
    for (; first + 4 <= end; first += 4)
        for (int part = 0; part < 4; part++)
            parts[part] += a[first + part] * b[first + part];
    for (; first < end; first++)
        parts[0] += a[first] * b[first];
    return parts[0] + parts[1] + parts[2] + parts[3];
}

static double start(const search *s, int64_t first, int64_t end) {
    memset(s->solution + first, 0, (end - first) * sizeof(double));
    memset(s->direction + first, 0, (end - first) * sizeof(double));
    return dot(s->grid->source, s->grid->source, first, end);
}

static double measure(const search *s, int64_t first, int64_t end) {
    return dot(s->grid->source, s->grid->potential, first, end);
}

static double turn(const search *s, int64_t first, int64_t end) {
    const double factor = s->factor;
    for (int64_t at = first; at < end; at++)
        s->direction[at] = s->grid->potential[at] + factor * s->direction[at];
    return 0;
}

static double apply(const search *s, int64_t first, int64_t end) {
    tw_multigrid_apply(s->grid, s->direction, first / s->grid->nx, s->image + first);
    return dot(s->direction, s->image, first, end);
}

static double move(const search *s, int64_t first, int64_t end) {
    const double factor = s->factor;
    double *residual = s->grid->source;
    for (int64_t at = first; at < end; at++)
        s->solution[at] += factor * s->direction[at], residual[at] -= factor * s->image[at];
    return dot(residual, residual, first, end);
}

static void run_share(void *context, int thread, int team) {
    const search *s = context;
    const int64_t nx = s->grid->nx, ny = s->grid->ny;
    for (int64_t y = ny * thread / team; y < ny * (thread + 1) / team; y++)
        s->row_sums[y] = s->step(s, y * nx, (y + 1) * nx);
}

static double over_rows(search *s, row_step *step, double factor) {
    s->step = step, s->factor = factor;
    tw_run_team(tw_threads_for(s->grid->nx * s->grid->ny, CELLS_A_THREAD), run_share, s);
    double sum = 0;
    for (int64_t y = 0; y < s->grid->ny; y++)
        sum += s->row_sums[y];
    return sum;
}

const double *tw_find_potential(const tw_multigrid *grid, double tolerance, double *room) {
    const int64_t each = grid->nx * (grid->ny + 2);
    search s = {.grid = grid,
                .solution = room + grid->nx,
                .direction = room + each + grid->nx,
                .image = room + 2 * each,
                .row_sums = room + 3 * each};
    double squares = over_rows(&s, start, 0), earlier = 0;
    for (int taken = 0; taken < MOST_ITERATIONS && squares > tolerance * tolerance; taken++) {
        tw_multigrid_cycle(grid);
        const double product = over_rows(&s, measure, 0);
        over_rows(&s, turn, taken ? product / earlier : 0);
        const double curvature = over_rows(&s, apply, 0);
        if (!(product > 0 && curvature > 0))
            break;
        squares = over_rows(&s, move, product / curvature), earlier = product;
    }
    return s.solution;
}
