/* Choosing and checking the time step. */
#include "transport/parts.h"

#include <float.h>

/* Short of 1, so that rounding cannot take more from a cell than it has. */
static const double MOST_COURANT = 0.95;
/* Leapfrog starts anew when its step changes, so it leaves room for the winds to grow. */
static const double LEAPFROG_ROOM = 0.9;
static const double CALM_STEP = 3600, MOST_STEPS = 1e12;
/* In steps: times that are this close are the same. */
static const double SLACK = 1e-9;

double tw_stable_step(const tw_transport *run) {
    const double filter = run->setup.filter;
    return MOST_COURANT * sqrt((1 - filter) / (1 + filter)) /
           fmax(run->moments[0].rate, run->moments[1].rate);
}

/* To five digits, so that the number in a message is itself stable. */
static double rounded_down(double seconds) {
    const double unit = pow(10, floor(log10(seconds)) - 4);
    return floor(seconds / unit * (1 - 1e-12)) * unit;
}

/* Of the winds up to a time, or up to the end of `steps` of the stable step. */
static tw_status survey_steps(tw_transport *run, double duration, int64_t steps, double *stable) {
    for (;;) {
        *stable = fmin(*stable, tw_stable_step(run));
        const int64_t next = run->interval + 1;
        const double end = steps ? (double)steps * *stable : duration;
        if (next + 1 >= run->winds->time_count || tw_wind_time(run, next) >= end)
            return TW_OK;
        const tw_status status = tw_enter_interval(run, next);
        if (status != TW_OK)
            return status;
    }
}

/* Steps that fit into the first wind interval need not be cut at the wind times. */
static tw_status choose_fixed_step(tw_transport *run) {
    tw_transport_setup *s = &run->setup;
    const double interval = tw_interval_seconds(run),
                 first_end = tw_wind_time(run, run->interval + 1);
    double dt = fmin(tw_stable_step(run), run->longest_step);
    dt = isinf(dt) ? fmin(CALM_STEP, interval) : dt;
    const tw_status status = survey_steps(run, 0, s->steps, &dt);
    s->dt = (double)s->steps * dt > first_end ? interval / ceil(interval / dt) : dt;
    return status;
}

static tw_status check_fixed_step(tw_transport *run) {
    const tw_transport_setup *s = &run->setup;
    const double duration = tw_asked_duration(run);
    if (s->dt <= tw_stable_step(run) && tw_check_duration(run, duration) != TW_OK)
        return TW_BAD_INPUT;
    double stable = INFINITY;
    const tw_status status = survey_steps(run, duration, 0, &stable);
    if (status != TW_OK || s->dt <= stable)
        return status;
    return tw_fail(TW_UNSTABLE,
                   "a time step of %g s is unstable in these winds; the largest stable one is %g s",
                   s->dt, rounded_down(stable));
}

static tw_status check_release_times(const tw_transport *run) {
    for (const tw_source *s = run->sources; s < run->sources + run->setup.release_count; s++)
        if (s->given.start >= run->setup.duration)
            return tw_fail(
                TW_BAD_INPUT, "the release at %g, %g starts after %g hours, but the run takes %g",
                s->given.x, s->given.y, s->given.start / 3600, run->setup.duration / 3600);
    return TW_OK;
}

tw_status tw_settle_step(tw_transport *run) {
    tw_transport_setup *s = &run->setup;
    const tw_status status = s->dt > 0  ? check_fixed_step(run)
                             : s->steps ? choose_fixed_step(run)
                                        : TW_OK;
    if (status != TW_OK)
        return status;
    s->duration = tw_asked_duration(run);
    const double steps = s->duration / (s->dt > 0 ? s->dt : tw_stable_step(run));
    if (!(steps <= MOST_STEPS))
        return tw_fail(TW_BAD_INPUT, "the run would take %.3g steps, and the limit is %g", steps,
                       MOST_STEPS);
    return tw_check_duration(run, s->duration) == TW_OK ? check_release_times(run) : TW_BAD_INPUT;
}

/* A fixed step that `end` falls into is taken in parts. */
static int64_t cut_fixed(const tw_transport *run, double *end, double *dt) {
    const double fixed = run->setup.dt, from = run->info.time / fixed, to = *end / fixed;
    const double slack = SLACK + 4 * DBL_EPSILON * to;
    const double done = floor(from + slack),
                 whole = from - done < slack ? floor(to + slack) - done : 0;
    const double reached = done + fmax(whole, 1);
    if (to > reached + slack)
        *end = reached * fixed;
    *dt = whole > 0 ? fixed : *end - run->info.time;
    return (int64_t)fmax(whole, 1);
}

int64_t tw_cut_stretch(const tw_transport *run, double *end, double *dt) {
    if (run->setup.dt > 0)
        return cut_fixed(run, end, dt);
    const double length = *end - run->info.time, stable = tw_stable_step(run);
    const bool leaps = run->setup.scheme == TW_LEAPFROG;
    const double latest = run->stretch.dt, fitting = run->steps_taken ? round(length / latest) : 0;
    if (leaps && fitting > 0 && latest <= stable && latest > stable / 2 &&
        fabs(length / latest - fitting) < SLACK) {
        *dt = latest;
        return (int64_t)fitting;
    }
    const double steps =
        fmax(1, ceil(length / (leaps && !run->steady ? LEAPFROG_ROOM * stable : stable)));
    *dt = fabs(length / steps - latest) < SLACK * latest / steps ? latest : length / steps;
    return (int64_t)steps;
}

int64_t tw_steps_so_far(const tw_transport *run) {
    return run->setup.dt > 0 ? (int64_t)ceil(run->info.time / run->setup.dt * (1 - 1e-15) - SLACK)
                             : run->steps_taken;
}
