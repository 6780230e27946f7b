/* Everyone starts after the first step, which is not a leap, and each run goes on from the last. */
#include "transport/cases.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/random.h"
#include "report/progress.h"
#include "stencil/plain.h"
#include "stencil/rivals.h"
#include "transport/fluxes.h"
#include "transport/winds.h"

#include <float.h>
#include <string.h>

/* The tracer at two times, and three fluxes. */
enum { ARRAYS = 5 };
/* The shared arrays, ours for two thread counts, and those of four workers. */
enum { MOST_COPIES = 11, ROUNDINGS_A_STEP = 64 };
/* More than any contest takes. */
static const int64_t endless = INT32_MAX;

typedef struct leaps {
    tw_winds *winds;
    int64_t steps, cells; /* with the rim */
    double dt;
    double *start, *expected, *result;
    tw_transport *runs[2], *latest; /* on 1 thread and on more, as each plans for its own */
} leaps;

int64_t tw_leapfrog_bytes(const tw_transport_input *input) {
    return ARRAYS * tw_transport_input_cells(input) * (int64_t)sizeof(double);
}

static tw_status begin_run(const leaps *l, tw_transport **run) {
    const tw_transport_setup setup = {
        .winds = l->winds, .steps = endless, .dt = l->dt, .scheme = TW_LEAPFROG};
    tw_status status = tw_transport_create(&setup, run);
    if (status == TW_OK)
        status = tw_rimmed_set(&l->winds->grid, l->start, *run);
    return status == TW_OK ? tw_transport_advance(*run, l->dt) : status;
}

static tw_status time_runs(void *context, const tw_rival *rival, int64_t runs, double *seconds) {
    leaps *l = context;
    tw_transport **run = &l->runs[rival->threads > 1];
    tw_status status = *run ? TW_OK : begin_run(l, run);
    l->latest = *run;
    const double start = tw_seconds();
    for (int64_t i = 0; i < runs && status == TW_OK; i++)
        status = tw_transport_advance(*run, tw_transport_describe(*run).time + l->steps * l->dt);
    *seconds = tw_seconds() - start;
    return status;
}

static tw_status store(void *context, int64_t *steps) {
    leaps *l = context;
    *steps = 0;
    return tw_rimmed_get(&l->winds->grid, l->latest, l->result);
}

static tw_status check(void *context) {
    const leaps *l = context;
    const tw_wind_grid *g = &l->winds->grid;
    const double tolerance = ROUNDINGS_A_STEP * DBL_EPSILON * (double)(l->steps + 1);
    for (long long level = 0; level < g->levels; level++)
        for (long long y = 0; y < g->ny; y++)
            for (long long x = 0, i = tw_rimmed_index(g, 0, y, level); x < g->nx; x++, i++)
                if (!(fabs(l->result[i] - l->expected[i]) <= tolerance))
                    return tw_fail(TW_NOT_CONVERGED, "cell (%lld, %lld, %lld) is %.17g, not %.17g",
                                   x, y, level, l->result[i], l->expected[i]);
    return TW_OK;
}

/* The ends of a row's rim repeat its other end, which matters if it is periodic. */
static void draw_start(const leaps *l, uint64_t seed) {
    const int64_t nx = l->winds->grid.nx;
    uint64_t state = tw_mix(seed);
    for (double *row = l->start; row < l->start + l->cells; row += nx + 2) {
        for (int64_t x = 1; x <= nx; x++)
            row[x] = 1 + tw_random_unit(&state);
        row[0] = row[nx];
        row[nx + 1] = row[1];
    }
}

/* For leaps over twice `dt`. */
static void fill_table(const tw_wind_grid *grid, double dt, double *table) {
    for (int64_t level = 0; level < grid->levels; level++)
        table[level + 1] = dt / tw_layer_depth(grid, level);
}

/* The plain loop, over `arrays`: the latest field, the one before, and the fluxes. The two fields
 * trade roles in each step. */
static void leap(const leaps *l, double *arrays, const double *table, int64_t steps) {
    const tw_wind_grid *g = &l->winds->grid;
    tw_scheme scheme = {.size = {g->nx + 2, g->ny + 2, g->levels + 2},
                        .boundaries = {g->periodic ? TW_PERIODIC : TW_FIXED}};
    scheme.fields[0].levels[0] = arrays;
    scheme.fields[0].levels[1] = arrays + l->cells;
    for (int axis = 0; axis < 3; axis++)
        scheme.fields[1 + axis].levels[0] = arrays + (2 + axis) * l->cells;
    tw_plain_run("leapfrog", &scheme, table, steps, tw_threads());
}

/* The midpoint rule, as two short leaps from the start. */
static void take_first_step(const leaps *l, double *arrays, double *table) {
    double *latest = arrays, *before = arrays + l->cells;
    const size_t bytes = l->cells * sizeof *arrays;
    memcpy(latest, l->start, bytes);
    for (int parts = 4; parts >= 2; parts /= 2) {
        memcpy(before, l->start, bytes);
        fill_table(&l->winds->grid, l->dt / parts, table);
        leap(l, arrays, table, 1);
        memcpy(latest, before, bytes);
    }
    memcpy(before, l->start, bytes);
}

static void share(leaps *l, const double *arrays, const double *table, tw_job *job) {
    const tw_wind_grid *g = &l->winds->grid;
    tw_job_add(job, "scheme=leapfrog");
    tw_job_add(job, "precision=double");
    tw_job_add(job, "levels=2111");
    tw_rimmed_share_size(g, job);
    tw_job_add(job, "boundary=%s", g->periodic ? "periodic" : "fixed");
    tw_job_add(job, "steps=%lld", (long long)l->steps);
    tw_job_add(job, "form=arrays");
    tw_job_add_input(job, "start", arrays, ARRAYS * l->cells * sizeof *arrays);
    tw_job_add_input(job, "table", table, (g->levels + 2) * sizeof *table);
    l->result = tw_job_add_output(job, "result", l->cells * sizeof *l->result);
}

/* Works out the peers' job, and the result that it should give. */
static tw_status prepare(leaps *l, double *arrays, uint64_t seed, tw_job *job) {
    double *fluxes = arrays + 2 * l->cells, *table = arrays + ARRAYS * l->cells;
    const tw_status status = tw_derive_fluxes(l->winds, fluxes);
    if (status != TW_OK)
        return status;
    /* Well inside the stable range, and a power of two, so that times add up exactly. */
    l->dt = exp2(floor(log2(0.7 / tw_fastest_outflow(&l->winds->grid, fluxes))));
    draw_start(l, seed);
    take_first_step(l, arrays, table);
    fill_table(&l->winds->grid, l->dt, table);
    share(l, arrays, table, job);
    leap(l, arrays, table, l->steps);
    memcpy(l->expected, arrays + l->steps % 2 * l->cells, l->cells * sizeof *arrays);
    return TW_OK;
}

static tw_status set_up(leaps *l, const tw_transport_input *input, tw_contest *contest) {
    if (!(l->winds = tw_gyres_create(input)))
        return tw_fail_memory(input->name);
    l->cells = tw_rimmed_cells(&l->winds->grid);
    l->start = tw_allocate(l->cells, sizeof *l->start);
    l->expected = tw_allocate(l->cells, sizeof *l->expected);
    double *arrays = tw_allocate_zeroed(ARRAYS * l->cells + input->levels + 2, sizeof *arrays);
    const tw_status status = l->start && l->expected && arrays
                                 ? prepare(l, arrays, contest->settings->seed, &contest->job)
                                 : tw_fail_memory(input->name);
    tw_free(arrays);
    return status;
}

static tw_status compete(tw_board *board, const leaps *l, tw_contest *contest,
                         const char *const *groups) {
    const tw_wind_grid *g = &l->winds->grid;
    const tw_work work = {1, ARRAYS * l->cells * (int64_t)sizeof(double),
                          tw_transport_step_work(TW_LEAPFROG, g).operations * (double)l->steps};
    json_t *runs = NULL;
    tw_enter_loops(contest);
    tw_status status = tw_contest_run(contest);
    if (status == TW_OK)
        status = tw_record_contest(board, contest, groups, work, &runs);
    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_t *run = json_array_get(runs, i);
        const double updates = (double)(g->nx * g->ny * g->levels) * (double)l->steps;
        tw_json_set_count(run, "time_steps", l->steps);
        tw_json_set_number(run, "cells_per_second", updates / tw_number_at(run, "seconds"));
        tw_record_loop_ratios(contest, run);
    }
    return status;
}

tw_status tw_run_leapfrog(tw_board *board, const tw_transport_input *input,
                          const char *const *groups) {
    const int64_t bytes = tw_leapfrog_bytes(input);
    if (tw_skip_if_too_large(board, input->name, (double)bytes * MOST_COPIES))
        return TW_OK;
    tw_progress_show("%s: the reference", input->name);
    leaps l = {.steps = input->steps ? input->steps : tw_usual_steps(bytes)};
    tw_contest contest = {.settings = board->settings,
                          .name = input->name,
                          .context = &l,
                          .time = time_runs,
                          .store = store,
                          .check = check,
                          .keeps_each_peer = true};
    tw_status status = set_up(&l, input, &contest);
    if (status == TW_OK)
        status = compete(board, &l, &contest, groups);
    tw_contest_free(&contest);
    tw_transport_free(l.runs[0]);
    tw_transport_free(l.runs[1]);
    tw_free(l.start);
    tw_free(l.expected);
    tw_free(l.winds);
    return status;
}
