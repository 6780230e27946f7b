/* What the files of a run ask of each other. Under MPI all that returns a status is collective,
 * but only what says so agrees on it. */
#ifndef TW_TRANSPORT_PARTS_H
#define TW_TRANSPORT_PARTS_H

#include "transport/run.h"

/* setup.c */
tw_status tw_check_setup(tw_transport *run);
tw_status tw_check_duration(const tw_transport *run, double duration);
const char *tw_winds_name(const tw_transport *run);
/* Refuses a mixing ratio that the precision cannot carry. */
tw_status tw_check_ratio(const tw_transport *run, const char *what, double ratio);

/* storage.c */
tw_status tw_allocate_storage(tw_transport *run);
void tw_free_storage(tw_transport *run);
/* On threads, with subnormal numbers flushed. */
void tw_for_rows(tw_transport *run, int64_t first, int64_t end, tw_row_job *job);
void tw_for_own_rows(tw_transport *run, tw_row_job *job);
void tw_share_rows(const tw_transport *run, double *values, int64_t length);
/* Of all processes' `row_values`, in an order that does not depend on them. */
double tw_sum_of_rows(const tw_transport *run);
double tw_largest_of_rows(const tw_transport *run);

/* reading.c; these agree. Loading also checks the winds, and turns them along the grid. */
tw_status tw_read_winds(tw_transport *run, int64_t time);
tw_status tw_load_winds(tw_transport *run, int64_t time);
tw_status tw_read_pressures(tw_transport *run, int64_t time, double *pressures);
/* After the levels come two more: each column's winds, summed with the a and with the b of their
 * loads. With few levels those would save nothing. */
static inline int tw_summed_levels(const tw_transport *run) { return run->levels > 3 ? 2 : 0; }

static inline double *tw_read_row(const tw_transport *run, int axis, int64_t y, int64_t level) {
    const bool staggered = run->winds->staggered;
    return (axis ? run->v : run->u) +
           (level * (run->read_rows + (staggered && axis)) + y - run->read_first) *
               (run->nx + (staggered && !axis));
}

/* ground.c */
tw_status tw_find_ground(tw_transport *run, double duration);
/* Agrees. Gives each sealed region the air that it had at first. */
tw_status tw_load_pressures(tw_transport *run, int64_t time, double *pressures);

/* level_weights.c */
void tw_weigh_levels(tw_transport *run);

/* fluxes.c */
tw_status tw_link_columns(tw_transport *run);
/* The wind time at or before `time`, short of the last. */
int64_t tw_interval_at(const tw_transport *run, double time);
/* Agrees. The result depends on nothing that was loaded before. */
tw_status tw_enter_interval(tw_transport *run, int64_t interval);

/* separable.c */
tw_status tw_separate_air(tw_transport *run);

/* time_step.c */
double tw_stable_step(const tw_transport *run);
/* 0 while it has steps, but no length for them. */
static inline double tw_asked_duration(const tw_transport *run) {
    return run->setup.steps ? (double)run->setup.steps * run->setup.dt : run->setup.duration;
}
tw_status tw_settle_step(tw_transport *run);
/* Sets dt for the stretch from now, and returns its steps. It may bring `end` nearer. */
int64_t tw_cut_stretch(const tw_transport *run, double *end, double *dt);
int64_t tw_steps_so_far(const tw_transport *run);

/* releases.c */
tw_status tw_place_releases(tw_transport *run);
double tw_next_release_change(const tw_transport *run);
bool tw_releases_change_now(const tw_transport *run);
void tw_release_instants(tw_transport *run);
void tw_count_continuous(tw_transport *run, double seconds);

/* decay.c. A stretch must end by the horizon. The other two take its length. */
double tw_decay_horizon(const tw_transport *run);
void tw_plan_decay(tw_transport *run, double seconds);
void tw_finish_decay(tw_transport *run, double seconds);

/* engine.c */
tw_status tw_plan_steps(tw_transport *run);
/* Takes the steps of the stretch from `first` to before `end`. Agrees. */
tw_status tw_take_steps(tw_transport *run, int64_t first, int64_t end);

/* planes.c */
void tw_get_air_row(const tw_transport *run, int64_t y, int64_t level, double *air);
tw_status tw_check_air(const tw_transport *run);
void tw_tidy_tracers(tw_transport *run);
void tw_fill_tracers(tw_transport *run);
tw_status tw_store_plane(tw_transport *run, tw_transport_quantity quantity, int tracer,
                         int64_t level, const double *plane);
/* Completes the initial state, once. */
void tw_begin_run(tw_transport *run);

/* budget.c */
double tw_tracer_mass(tw_transport *run, int tracer);
void tw_collect_tallies(tw_transport *run, int64_t steps);

#endif
