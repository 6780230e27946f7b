/* The run stops each hour, as one that writes its output does. */
#include "transport/cases.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/random.h"

enum { HOUR = 3600, DAY = 24 * HOUR, MOST_ARRAYS = 30 };

/* The library's own clocks, summed over the runs on one thread count. */
typedef struct phases {
    double reading, preparing, stepping, all;
} phases;

typedef struct day {
    tw_transport_setup setup;
    double *plane; /* the start of every level */
    tw_transport_info info;
    tw_budget budget;
    phases sums[2];
} day;

static tw_status carry(day *d, tw_transport *run) {
    tw_status status = TW_OK;
    for (int64_t level = 0; level < d->setup.winds->grid.levels && status == TW_OK; level++)
        status = tw_transport_set(run, 0, level, d->plane);
    for (int64_t time = 0; (double)time < d->setup.duration && status == TW_OK; time += HOUR)
        status = tw_transport_advance(run, fmin((double)time + HOUR, d->setup.duration));
    d->info = tw_transport_describe(run);
    return status == TW_OK ? tw_transport_budget(run, 0, &d->budget) : status;
}

static tw_status run_once(day *d, phases *sums) {
    const double start = tw_seconds();
    tw_transport *run;
    tw_status status = tw_transport_create(&d->setup, &run);
    if (status != TW_OK)
        return status;
    status = carry(d, run);
    tw_transport_free(run);
    sums->reading += d->info.reading_seconds;
    sums->preparing += d->info.preparing_seconds;
    sums->stepping += d->info.stepping_seconds;
    sums->all += tw_seconds() - start;
    return status;
}

static tw_status time_runs(void *context, const tw_rival *rival, int64_t runs, double *seconds) {
    day *d = context;
    phases *sums = &d->sums[rival->threads > 1];
    const double before = sums->all;
    tw_status status = TW_OK;
    for (int64_t i = 0; i < runs && status == TW_OK; i++)
        status = run_once(d, sums);
    *seconds = sums->all - before;
    return status;
}

static tw_status store(void *context, int64_t *steps) {
    *steps = ((day *)context)->info.steps;
    return TW_OK;
}

static tw_status check(void *context) {
    const tw_budget *b = &((day *)context)->budget;
    const double missing = b->now - (b->start + b->inflow - b->outflow);
    if (!(fabs(missing) < 1e-11 * b->start))
        return tw_fail(TW_NOT_CONVERGED, "its budget is off by %g of %g kg", missing, b->start);
    return TW_OK;
}

/* Each phase gets its mean share of the median time. */
static void record_phases(const day *d, json_t *run) {
    const phases *sums = &d->sums[tw_number_at(run, "threads") > 1];
    const double scale = tw_number_at(run, "seconds") / sums->all;
    const double updates = (double)d->info.cells * (double)d->info.steps;
    tw_json_set_number(run, "hours", d->setup.duration / HOUR);
    tw_json_set_number(run, "reading_seconds", sums->reading * scale);
    tw_json_set_number(run, "preparing_seconds", sums->preparing * scale);
    tw_json_set_number(run, "stepping_seconds", sums->stepping * scale);
    tw_json_set_number(run, "cells_per_second", updates / (sums->stepping * scale));
    tw_json_set_number(run, "overhead", 1 - sums->stepping / sums->all);
}

static tw_status compete(tw_board *board, const char *name, day *d, const char *const *groups) {
    tw_contest contest = {.settings = board->settings,
                          .name = name,
                          .context = d,
                          .time = time_runs,
                          .store = store,
                          .check = check};
    json_t *runs = NULL;
    tw_status status = tw_contest_run(&contest);
    if (status == TW_OK)
        status = tw_record_contest(board, &contest, groups,
                                   tw_transport_step_work(d->setup.scheme, &d->setup.winds->grid),
                                   &runs);
    for (size_t i = 0; i < json_array_size(runs); i++)
        record_phases(d, json_array_get(runs, i));
    tw_contest_free(&contest);
    return status;
}

static double duration_in(const tw_winds *winds) {
    const int64_t last = winds->time_count - 1;
    return last > 0 ? fmin(winds->times[last] - winds->times[0], DAY) : DAY;
}

tw_status tw_run_day(tw_board *board, const char *name, const tw_winds *winds,
                     tw_transport_scheme scheme, const char *const *groups) {
    const int64_t columns = winds->grid.nx * winds->grid.ny;
    const double bytes = (double)(columns * winds->grid.levels) * sizeof(double);
    if (tw_skip_if_too_large(board, name, bytes * MOST_ARRAYS))
        return TW_OK;
    day d = {.setup = {.winds = winds,
                       .duration = duration_in(winds),
                       .scheme = scheme,
                       .tracer_count = 1,
                       .tracers = &(tw_tracer){.inflow = 1.5}},
             .plane = tw_allocate(columns, sizeof *d.plane)};
    if (!d.plane)
        return tw_fail_memory(name);
    uint64_t state = tw_mix(board->settings->seed);
    for (int64_t column = 0; column < columns; column++)
        d.plane[column] = 1 + tw_random_unit(&state);
    const tw_status status = compete(board, name, &d, groups);
    tw_free(d.plane);
    return status;
}
