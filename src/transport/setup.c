/* Checking what a run is asked to do. */
#include "transport/parts.h"

enum { MOST_SIDE = 1 << 20, MOST_LEVELS = 4096 };

/* Rounding in a sum of steps must not count as passing the last wind. */
static const double TIME_SLACK = 1e-12;

const char *tw_transport_scheme_name(int scheme) {
    static const char *const names[] = {"ppm", "leapfrog", "upwind"};
    return scheme >= TW_PPM && scheme <= TW_UPWIND ? names[scheme] : NULL;
}

tw_status tw_fail_reading(const char *message) { return tw_fail(TW_IO_ERROR, "%s", message); }

const char *tw_winds_name(const tw_transport *run) {
    return run->winds->name ? run->winds->name : "the winds";
}

static tw_status check_grid(const tw_wind_grid *grid) {
    if ((unsigned)grid->kind > TW_GRID_PLANE || !grid->x || !grid->y || !grid->a)
        return tw_fail(TW_BAD_INPUT, "the grid needs a kind, x, y and a");
    if (grid->nx < 2 || grid->ny < 2 || grid->levels < 1 || grid->nx > MOST_SIDE ||
        grid->ny > MOST_SIDE || grid->levels > MOST_LEVELS)
        return tw_fail(TW_BAD_INPUT,
                       "the grid is %lld x %lld x %lld, but it needs from 2 to %d cells each way, "
                       "and from 1 to %d levels",
                       (long long)grid->nx, (long long)grid->ny, (long long)grid->levels, MOST_SIDE,
                       MOST_LEVELS);
    for (int64_t level = 0; level < grid->levels && !grid->b; level++)
        if (!(grid->a[level] < grid->a[level + 1] && isfinite(grid->a[level + 1] - grid->a[level])))
            return tw_fail(TW_BAD_INPUT,
                           "pressure must rise downwards, but level %lld goes from %g to %g Pa",
                           (long long)level, grid->a[level], grid->a[level + 1]);
    return TW_OK;
}

static tw_status check_winds(const tw_winds *winds) {
    if (!winds->read || winds->time_count < 1 || (winds->time_count > 1 && !winds->times))
        return tw_fail(TW_BAD_INPUT, "winds need `read`, and at least one time");
    if (winds->grid.b && !winds->read_surface_pressure)
        return tw_fail(TW_BAD_INPUT, "sigma and hybrid levels need the surface pressure");
    if (winds->top_omega && !(winds->grid.open_top && winds->grid.open_bottom))
        return tw_fail(TW_BAD_INPUT, "top_omega needs an open top and an open bottom");
    for (int64_t time = 1; time < winds->time_count; time++)
        if (!(winds->times[time] > winds->times[time - 1] &&
              isfinite(winds->times[time] - winds->times[0])))
            return tw_fail(TW_BAD_INPUT, "the times must rise, but %g s follows %g s",
                           winds->times[time], winds->times[time - 1]);
    return check_grid(&winds->grid);
}

static bool is_amount(double value) { return value >= 0 && isfinite(value); }

tw_status tw_check_duration(const tw_transport *run, double duration) {
    const double left = run->steady ? INFINITY : tw_wind_time(run, run->winds->time_count - 1);
    if (duration <= left * (1 + TIME_SLACK))
        return TW_OK;
    return tw_fail(
        TW_BAD_INPUT,
        "%s: the run takes %.9g hours, but the last wind time is %.9g hours after its start",
        tw_winds_name(run), duration / 3600, left / 3600);
}

static tw_status check_times(const tw_transport *run) {
    const tw_transport_setup *s = &run->setup;
    if (!is_amount(s->duration) || s->steps < 0 || (s->duration > 0) == (s->steps > 0))
        return tw_fail(TW_BAD_INPUT, "a run needs either a duration or a number of steps, above 0");
    if (!is_amount(s->dt))
        return tw_fail(TW_BAD_INPUT, "a time step cannot be %g s", s->dt);
    if (!run->steady && !(s->start >= 0 && tw_wind_time(run, run->winds->time_count - 1) > 0))
        return tw_fail(TW_BAD_INPUT, "%s: the run starts %s", tw_winds_name(run),
                       s->start < 0 ? "before the first wind time"
                                    : "at or after the last wind time");
    return tw_check_duration(run, s->duration);
}

/* Products with a cell's air must not overflow. */
tw_status tw_check_ratio(const tw_transport *run, const char *what, double ratio) {
    const bool single = run->setup.precision == TW_SINGLE;
    const double most = single ? 1e18 : 1e200;
    if (fabs(ratio) <= most)
        return TW_OK;
    return tw_fail(TW_BAD_INPUT, "%s has a mixing ratio of %g, but %s precision carries at most %g",
                   what, ratio, single ? "single" : "double", most);
}

static tw_status check_tracers(const tw_transport *run) {
    const tw_transport_setup *s = &run->setup;
    if (s->tracer_count < 0 || s->tracer_count > TW_MAX_TRACERS || (s->tracer_count && !s->tracers))
        return tw_fail(TW_BAD_INPUT, "a run takes an array of up to %d tracers, not %d",
                       TW_MAX_TRACERS, s->tracer_count);
    for (const tw_tracer *t = s->tracers; t && t < s->tracers + s->tracer_count; t++) {
        if (!(t->half_life >= 0))
            return tw_fail(TW_BAD_INPUT, "a half-life cannot be %g s", t->half_life);
        if (tw_check_ratio(run, "the initial field", t->initial) != TW_OK ||
            tw_check_ratio(run, "the inflow", t->inflow) != TW_OK)
            return TW_BAD_INPUT;
    }
    return TW_OK;
}

static tw_status check_releases(const tw_transport_setup *s) {
    if (s->release_count < 0 || (s->release_count && !s->releases))
        return tw_fail(TW_BAD_INPUT, "there are %lld releases, but no array of them",
                       (long long)s->release_count);
    for (int64_t number = 0; number < s->release_count; number++) {
        const tw_release *r = &s->releases[number];
        if (r->tracer < 0 || r->tracer >= s->tracer_count)
            return tw_fail(TW_BAD_INPUT, "the release at %g, %g is of tracer %d, but there are %d",
                           r->x, r->y, r->tracer, s->tracer_count);
        if (!is_amount(r->pressure) || !is_amount(r->amount) || !is_amount(r->start) ||
            !is_amount(r->duration))
            return tw_fail(
                TW_BAD_INPUT,
                "the release at %g, %g needs a pressure, amount, start and duration that "
                "are finite and not negative",
                r->x, r->y);
    }
    return TW_OK;
}

static tw_status check_method(const tw_transport_setup *s) {
    if (!tw_transport_scheme_name(s->scheme) || (unsigned)s->precision > TW_SINGLE)
        return tw_fail(TW_BAD_INPUT, "there is no scheme %d in precision %d", s->scheme,
                       s->precision);
    if (!(s->filter >= 0 && s->filter <= 0.5))
        return tw_fail(TW_BAD_INPUT, "the time filter must be from 0 to 0.5, not %g", s->filter);
    if (s->filter > 0 && s->scheme != TW_LEAPFROG)
        return tw_fail(TW_BAD_INPUT, "only leapfrog has a time filter");
    return TW_OK;
}

tw_status tw_check_setup(tw_transport *run) {
    static const tw_tracer plain = {0};
    tw_transport_setup *s = &run->setup;
    if (!(run->winds = s->winds))
        return tw_fail(TW_BAD_INPUT, "the setup has no winds");
    if (check_winds(s->winds) != TW_OK)
        return tw_fail(TW_BAD_INPUT, "%s: %s", tw_winds_name(run), tw_last_error());
    const tw_wind_grid *grid = &s->winds->grid;
    run->nx = grid->nx, run->ny = grid->ny, run->levels = grid->levels;
    run->steady = s->winds->time_count == 1, run->air_varies = grid->b && !run->steady;
    if (!s->tracer_count)
        s->tracer_count = 1, s->tracers = &plain;
    const bool wrong =
        check_method(s) || check_times(run) || check_tracers(run) || check_releases(s);
    return wrong ? TW_BAD_INPUT : TW_OK;
}
