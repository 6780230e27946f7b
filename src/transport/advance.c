/* Taking a run forward, in stretches of equal steps. */
#include "transport/parts.h"

#include "base/arithmetic.h"
#include "base/clock.h"

/* Between calls for progress: about a third of a second, but a whole time tile. */
enum { CELL_STEPS_A_CALL = 1 << 26, LEAST_SPLIT_STEPS = 4, LEAST_LEAPS = 32 };

/* The midpoint rule starts a run. Repeated, it would let short waves grow, so later starts take
 * Matsuno's step, which damps them. */
static const double MIDPOINT = 0.5, MATSUNO = 1;

/* Leapfrog's earlier level is no use if the step, the sources or the air's tendency have changed.
 */
static double trial_share(const tw_transport *run, double dt) {
    if (!run->steps_taken)
        return MIDPOINT;
    const bool new_tendency = run->air_varies && run->info.time == tw_wind_time(run, run->interval);
    return dt != run->stretch.dt || new_tendency || tw_releases_change_now(run) ? MATSUNO : 0;
}

static void start_stretch(tw_transport *run, double dt) {
    const bool leaps = run->setup.scheme == TW_LEAPFROG;
    run->stretch = (tw_stretch){.from = run->info.time,
                                .dt = dt,
                                .interval_from = tw_wind_time(run, run->interval),
                                .per_interval = 1 / tw_interval_seconds(run),
                                .earlier_steps = run->steps_taken,
                                .leaps = leaps,
                                .filter = run->setup.filter,
                                .trial = leaps ? trial_share(run, dt) : 0,
                                .earlier_is_kept = run->stretch.earlier_is_kept};
}

static void finish_stretch(tw_transport *run, int64_t steps, double time) {
    tw_stretch *s = &run->stretch;
    tw_collect_tallies(run, tw_engine_steps(s, steps));
    tw_count_continuous(run, (double)steps * s->dt), tw_finish_decay(run, (double)steps * s->dt);
    s->earlier_is_kept = s->filter > 0 || (s->trial > 0 && steps == 1);
    run->steps_taken += steps, run->info.time = time;
    tw_release_instants(run);
}

static tw_status report_progress(const tw_transport *run, double time) {
    const tw_transport_setup *s = &run->setup;
    const bool stops = s->progress && !s->progress(s->context, time);
    return tw_agree(&run->ranks,
                    stops ? tw_fail(TW_CANCELLED, "the run was stopped after %g hours", time / 3600)
                          : TW_OK);
}

static tw_status take_stretch(tw_transport *run, double end) {
    double dt;
    const int64_t steps = tw_cut_stretch(run, &end, &dt);
    start_stretch(run, dt), tw_plan_decay(run, end - run->info.time);
    const tw_stretch *s = &run->stretch;
    const int64_t between_calls =
        tw_max(CELL_STEPS_A_CALL / run->info.cells / run->setup.tracer_count * run->ranks.count,
               run->setup.scheme == TW_PPM ? LEAST_SPLIT_STEPS : LEAST_LEAPS);
    tw_status status = TW_OK;
    int64_t done = 0;
    while (done < steps && status == TW_OK) {
        const int64_t left = steps - done, more = left / tw_max(left / between_calls, 1);
        const double start = tw_seconds();
        if ((status = tw_take_steps(run, tw_engine_steps(s, done),
                                    tw_engine_steps(s, done + more))) != TW_OK)
            return status;
        run->info.stepping_seconds += tw_seconds() - start, done += more;
        status = report_progress(run, done == steps ? end : s->from + (double)done * dt);
    }
    finish_stretch(run, done, done == steps ? end : s->from + (double)done * dt);
    return status;
}

tw_status tw_transport_advance(tw_transport *run, double until) {
    if (!run)
        return tw_fail(TW_BAD_INPUT, "run is null");
    if (!(until >= run->info.time && until <= run->setup.duration))
        return tw_fail(TW_BAD_INPUT, "cannot go from %.17g s to %.17g s, in a run of %.17g s",
                       run->info.time, until, run->setup.duration);
    tw_begin_run(run);
    tw_status status = TW_OK;
    while (run->info.time < until && status == TW_OK) {
        const int64_t interval = tw_interval_at(run, run->info.time);
        const double next_wind =
            interval + 2 < run->winds->time_count ? tw_wind_time(run, interval + 1) : INFINITY;
        if ((status = tw_enter_interval(run, interval)) == TW_OK)
            status = take_stretch(run, fmin(fmin(until, tw_decay_horizon(run)),
                                            fmin(next_wind, tw_next_release_change(run))));
    }
    return status;
}
