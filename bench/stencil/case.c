#include "stencil/case.h"

#include "base/clock.h"
#include "report/progress.h"
#include "stencil/rivals.h"
#include "stencil/trial.h"

#include <string.h>

/* Our two sets of arrays, two results, and the arrays of four workers. */
enum { MOST_COPIES = 8 };

typedef struct stencil_case {
    tw_trial trial;
    const simulation *latest; /* the one that ran last */
    char *result;
    bool result_is_ours;
} stencil_case;

static tw_status time_runs(void *context, const tw_rival *rival, int64_t runs, double *seconds) {
    stencil_case *c = context;
    simulation *s = rival->is_aside ? &c->trial.packed : &c->trial.padded;
    c->latest = s;
    if (rival->state == TW_RIVAL_WAITING)
        tw_trial_reset(&c->trial, s);
    tw_status status = TW_OK;
    const double start = tw_seconds();
    for (int64_t run = 0; run < runs && status == TW_OK; run++)
        status = tw_trial_run(&c->trial, s);
    *seconds = tw_seconds() - start;
    return status;
}

static tw_status store(void *context, int64_t *steps) {
    stencil_case *c = context;
    tw_trial_store(&c->trial, c->latest, c->result);
    c->result_is_ours = true;
    *steps = 0;
    return TW_OK;
}

/* Only the peers may fuse and reorder their arithmetic. */
static tw_status check(void *context) {
    stencil_case *c = context;
    const bool exactly = c->result_is_ours;
    c->result_is_ours = false;
    return tw_trial_check(&c->trial, c->result, exactly);
}

static void share(stencil_case *c, tw_job *job) {
    const tw_grid *grid = &c->trial.grid;
    const model *m = grid->workload->model;
    char levels[TW_MAX_FIELDS + 1] = "";
    for (int field = 0; m->levels[field]; field++)
        levels[field] = (char)('0' + m->levels[field]);
    tw_job_add(job, "scheme=%s", m->name);
    tw_job_add(job, "precision=%s", m->precision == TW_SINGLE ? "single" : "double");
    tw_job_add(job, "levels=%s", levels);
    for (int axis = 0; axis < 3; axis++)
        tw_job_add(job, "n%c=%lld", 'x' + axis, (long long)grid->size[axis]);
    tw_job_add(job, "boundary=%s", grid->boundary == TW_PERIODIC ? "periodic" : "fixed");
    tw_job_add(job, "steps=%lld", (long long)grid->steps);
    tw_job_add(job, "form=patterns");
    tw_job_add_input(job, "start", c->trial.patterns, c->trial.pattern_bytes);
    const simulation *s = &c->trial.packed;
    /* An empty array cannot be shared. */
    tw_job_add_input(job, "table", s->table ? s->table : &(double){0},
                     (s->table ? s->table_length : 1) * sizeof(double));
    c->result = tw_job_add_output(job, "result", c->trial.result_bytes);
}

/* With time tiles, one pass over the data could serve all steps. The harness measures the peak in
 * double precision, and single has twice that. */
static tw_work least_work(const tw_grid *grid) {
    const double operations = tw_grid_updates(grid) * grid->workload->operations;
    const bool is_single = grid->workload->model->precision == TW_SINGLE;
    return (tw_work){1, tw_grid_bytes(grid), operations / (is_single ? 2 : 1)};
}

static void record_figures(const tw_grid *grid, const tw_contest *contest, json_t *run) {
    const int threads = (int)tw_number_at(run, "threads");
    const double rate = tw_grid_updates(grid) / tw_number_at(run, "seconds");
    const int64_t bytes = grid->workload->transfers * model_real_bytes(grid->workload->model);
    tw_json_set_count(run, "time_steps", grid->steps);
    tw_json_set_number(run, "points_per_second", rate);
    tw_json_set_number(run, "effective_bytes_per_second", rate * (double)bytes);
    tw_record_loop_ratios(contest, run);
    tw_record_time_of(run, "packed_time", tw_contest_aside(contest, NULL, threads));
}

static tw_status record_plan(tw_scheme *scheme, const tw_settings *settings, json_t *run) {
    tw_stencil *plan;
    tw_set_threads((int)tw_number_at(run, "threads"));
    const tw_status status = tw_stencil_create(scheme, NULL, &plan);
    tw_set_threads(settings->threads);
    if (status != TW_OK)
        return status;
    json_t *lines = tw_json_add_array(run, "plan");
    for (const char *line = tw_stencil_describe(plan); *line;) {
        const size_t length = strcspn(line, "\n");
        json_array_append_new(lines, json_stringn(line, length));
        line += length + (line[length] == '\n');
    }
    tw_stencil_free(plan);
    return TW_OK;
}

static tw_status compete(tw_board *board, stencil_case *c, const char *name,
                         const char *const *groups) {
    const tw_grid *grid = &c->trial.grid;
    tw_contest contest = {.settings = board->settings,
                          .name = name,
                          .context = c,
                          .time = time_runs,
                          .store = store,
                          .check = check,
                          .keeps_each_peer = true,
                          .unshared_bytes = tw_grid_bytes(grid)};
    share(c, &contest.job);
    tw_enter_loops(&contest);
    tw_contest_enter_aside(&contest, NULL, "packed");
    json_t *runs = NULL;
    tw_status status = tw_contest_run(&contest);
    if (status == TW_OK)
        status = tw_record_contest(board, &contest, groups, least_work(grid), &runs);
    for (size_t i = 0; i < json_array_size(runs) && status == TW_OK; i++) {
        record_figures(grid, &contest, json_array_get(runs, i));
        status = record_plan(&c->trial.padded.scheme, board->settings, json_array_get(runs, i));
    }
    tw_contest_free(&contest);
    return status;
}

tw_status tw_run_grid(tw_board *board, const tw_grid *grid, const char *const *groups) {
    const tw_text name = tw_grid_name(grid);
    if (tw_skip_if_too_large(board, name.text, (double)tw_grid_bytes(grid) * MOST_COPIES))
        return TW_OK;
    tw_progress_show("%s: the reference", name.text);
    stencil_case c = {0};
    tw_status status = tw_trial_create(&c.trial, grid, board->settings->seed);
    if (status == TW_OK)
        status = compete(board, &c, name.text, groups);
    tw_trial_free(&c.trial);
    return status;
}
