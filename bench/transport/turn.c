/* After one turn the exact answer is the field at the start. */
#include "transport/cases.h"

#include "base/memory.h"
#include "tilewright/transport_cases.h"
#include "transport/fluxes.h"
#include "transport/winds.h"

/* Ours, and about 20 in each of four workers. */
enum { MOST_ARRAYS = 100 };

typedef struct turn {
    tw_transport_case *sphere;
    tw_winds *shapes;
    tw_transport_setup setup;
    const tw_wind_grid *grid;
    double *start, *result;
    tw_transport *latest;
} turn;

/* All that a user waits for. */
static tw_status run(void *context) {
    turn *t = context;
    tw_transport_free(t->latest);
    t->latest = NULL;
    tw_status status = tw_transport_create(&t->setup, &t->latest);
    if (status == TW_OK)
        status = tw_rimmed_set(t->grid, t->start, t->latest);
    return status == TW_OK ? tw_transport_advance(t->latest, t->setup.duration) : status;
}

static tw_status store(void *context, int64_t *steps) {
    turn *t = context;
    *steps = tw_transport_describe(t->latest).steps;
    return tw_rimmed_get(t->grid, t->latest, t->result);
}

typedef struct comparison {
    double least, most, start_most; /* the start's least is 0 */
    double squared_error, squared_start;
} comparison;

static comparison compare(const turn *t) {
    const tw_wind_grid *g = t->grid;
    comparison c = {0};
    for (int64_t level = 0; level < g->levels; level++)
        for (int64_t y = 0; y < g->ny; y++)
            for (int64_t x = 0, i = tw_rimmed_index(g, 0, y, level); x < g->nx; x++, i++) {
                c.least = fmin(c.least, t->result[i]);
                c.most = fmax(c.most, t->result[i]);
                c.start_most = fmax(c.start_most, t->start[i]);
                c.squared_error += (t->result[i] - t->start[i]) * (t->result[i] - t->start[i]);
                c.squared_start += t->start[i] * t->start[i];
            }
    return c;
}

/* As published for the sphere. */
static double error(void *context) {
    const turn *t = context;
    const double cells = (double)(t->grid->nx * t->grid->ny * t->grid->levels);
    return sqrt(compare(t).squared_error / cells) / t->setup.duration;
}

/* A field that never moved has no error, and one that is lost has that of the start's own size. */
static tw_status check(void *context) {
    const comparison c = compare(context);
    const double slack = 1e-9 * c.start_most;
    if (!(c.squared_error > 0 && c.squared_error < c.squared_start))
        return tw_fail(TW_NOT_CONVERGED, "its error is %g of the field",
                       sqrt(c.squared_error / c.squared_start));
    if (c.least < -slack || c.most > c.start_most + slack)
        return tw_fail(TW_NOT_CONVERGED, "it ranges from %g to %.12g, beyond 0 to %g", c.least,
                       c.most, c.start_most);
    return TW_OK;
}

static tw_status choose_problem(turn *t, const tw_transport_input *input) {
    if (input->kind == TW_SHAPES) {
        t->shapes = tw_shapes_create(input);
        t->setup = (tw_transport_setup){.winds = t->shapes, .duration = tw_shapes_period};
        return t->shapes ? TW_OK : tw_fail_memory(input->name);
    }
    const tw_status status = tw_case_create(TW_REVOLVING_SPHERE, input->nx, &t->sphere);
    if (status != TW_OK)
        return status;
    t->setup = t->sphere->setup;
    t->setup.dt = input->published_step ? t->setup.dt : 0;
    return TW_OK;
}

static void fill_start(const turn *t, double *plane) {
    const tw_wind_grid *g = t->grid;
    for (int64_t level = 0; level < g->levels; level++) {
        if (t->sphere)
            tw_case_field(t->sphere, level, plane);
        else
            tw_shapes_field(g, plane);
        tw_rimmed_put(g, plane, level, t->start);
    }
}

/* MPDATA's first pass is upwind, which is stable as long as no cell loses more than it has. The
 * layers are equally deep. */
static void share(turn *t, double *fluxes, tw_job *job) {
    const int64_t cells = tw_rimmed_cells(t->grid);
    const double longest = t->setup.dt > 0 ? t->setup.dt : 1 / tw_fastest_outflow(t->grid, fluxes);
    const double steps = ceil(t->setup.duration / longest - 1e-6);
    for (int64_t face = 0; face < 3 * cells; face++)
        fluxes[face] *= t->setup.duration / steps / tw_layer_depth(t->grid, 0);
    tw_rimmed_share_size(t->grid, job);
    tw_job_add(job, "steps=%.0f", steps);
    tw_job_add_input(job, "start", t->start, cells * sizeof *t->start);
    tw_job_add_input(job, "courant", fluxes, 3 * cells * sizeof *fluxes);
    t->result = tw_job_add_output(job, "result", cells * sizeof *t->result);
}

static tw_status set_up(turn *t, const tw_transport_input *input, tw_job *job) {
    tw_status status = choose_problem(t, input);
    if (status != TW_OK)
        return status;
    t->grid = &t->setup.winds->grid;
    const int64_t cells = tw_rimmed_cells(t->grid);
    t->start = tw_allocate_zeroed(cells, sizeof *t->start);
    double *fluxes = tw_allocate_zeroed(3 * cells, sizeof *fluxes);
    double *plane = tw_allocate(input->nx * input->ny, sizeof *plane);
    status = t->start && fluxes && plane ? tw_derive_fluxes(t->setup.winds, fluxes)
                                         : tw_fail_memory(input->name);
    if (status == TW_OK) {
        fill_start(t, plane);
        share(t, fluxes, job);
    }
    tw_free(fluxes);
    tw_free(plane);
    return status;
}

static void record_errors(const tw_contest *contest, json_t *run) {
    const int threads = (int)tw_number_at(run, "threads");
    const tw_rival *peer = tw_contest_fastest_peer(contest, threads);
    if (!peer)
        return;
    double least = peer->error;
    for (const tw_rival *r = contest->rivals; r < contest->rivals + contest->rival_count; r++)
        if (r->peer && tw_rival_is_correct(r))
            least = fmin(least, r->error);
    tw_json_set_number(run, "peer_error", peer->error);
    tw_json_set_number(run, "least_peer_error", least);
    tw_json_set_number(run, "error_ratio", peer->error / tw_number_at(run, "error"));
}

static tw_status compete(tw_board *board, const turn *t, tw_contest *contest,
                         const char *const *groups) {
    tw_contest_enter(contest, "pympdata", "", true);
    /* It is slower, and is here for its error, which no thread count changes. */
    if (!board->settings->quick)
        tw_contest_enter(contest, "pympdata", "third-order", false);
    json_t *runs = NULL;
    tw_status status = tw_contest_run(contest);
    /* The harness multiplies the work by the steps that were taken. */
    if (status == TW_OK)
        status = tw_record_contest(board, contest, groups, tw_transport_step_work(TW_PPM, t->grid),
                                   &runs);
    for (size_t i = 0; i < json_array_size(runs); i++)
        record_errors(contest, json_array_get(runs, i));
    return status;
}

tw_status tw_run_turn(tw_board *board, const tw_transport_input *input, const char *const *groups) {
    const double bytes = (double)tw_transport_input_cells(input) * sizeof(double);
    if (tw_skip_if_too_large(board, input->name, bytes * MOST_ARRAYS))
        return TW_OK;
    turn t = {0};
    tw_contest contest = {.settings = board->settings,
                          .name = input->name,
                          .context = &t,
                          .run = run,
                          .store = store,
                          .check = check,
                          .error = error};
    tw_status status = set_up(&t, input, &contest.job);
    if (status == TW_OK)
        status = compete(board, &t, &contest, groups);
    tw_contest_free(&contest);
    tw_transport_free(t.latest);
    tw_case_free(t.sphere);
    tw_free(t.shapes);
    tw_free(t.start);
    return status;
}
