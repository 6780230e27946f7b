/* Which cells have air, and which are merged near the poles.
 *
 * The ground stays where it is for a whole run, at its highest. A cell that emptied would need ever
 * shorter steps. */
#include "transport/parts.h"

#include "base/arithmetic.h"

/* Leapfrog and upwind merge cells until they have this share of the usual width. */
static const double LEAST_WIDTH = 0.4;

/* A depth becomes negative, less one, where a wind lies under a missing one. */
static void raise_to_missing(tw_transport *run, int64_t y, int thread) {
    double *restrict first_missing = tw_scratch(run, thread, 0), *restrict found =
                                                                     tw_scratch(run, thread, 1);
    for (int64_t x = 0; x < run->nx; x++)
        first_missing[x] = (double)run->levels, found[x] = 0;
    for (int64_t level = run->levels - 1; level >= 0; level--) {
        const double *u = tw_read_row(run, 0, y, level), *v = tw_read_row(run, 1, y, level);
        for (int64_t x = 0; x < run->nx; x++) {
            const double sum = u[x] + v[x];
            first_missing[x] = isnan(sum) ? (double)level : first_missing[x];
            found[x] += isnan(sum) ? 0 : 1;
        }
    }
    double *depths = run->depths + y * run->nx;
    for (int64_t x = 0; x < run->nx; x++)
        depths[x] =
            found[x] > first_missing[x] ? -1 - first_missing[x] : fmin(depths[x], first_missing[x]);
}

/* Sets `any` if the ground shows anywhere. */
static tw_status take_missing_winds(tw_transport *run, int64_t time, bool *any) {
    const tw_status status = tw_read_winds(run, time);
    if (status != TW_OK)
        return status;
    tw_for_own_rows(run, raise_to_missing);
    tw_share_rows(run, run->depths, run->nx);
    for (int64_t cell = 0; cell < run->nx * run->ny; cell++) {
        *any |= run->depths[cell] < (double)run->levels;
        if (run->depths[cell] >= 0)
            continue;
        double place[2];
        tw_geometry_centre(&run->winds->grid, cell, place);
        return tw_fail(TW_BAD_INPUT,
                       "%s: at %g, %g, in wind time %lld, level %g from the top has no wind, but a "
                       "lower one has. Only cells under the ground may be missing",
                       tw_winds_name(run), place[0], place[1], (long long)time + 1,
                       -run->depths[cell]);
    }
    return TW_OK;
}

/* A layer is under the ground if its middle is. */
static tw_status take_surface_pressure(tw_transport *run, int64_t time) {
    const tw_status status = tw_read_pressures(run, time, run->surplus);
    const double *a = run->winds->grid.a;
    for (int64_t cell = 0; cell < run->nx * run->ny && status == TW_OK; cell++) {
        int64_t depth = (int64_t)run->depths[cell];
        while (depth > 0 && (a[depth - 1] + a[depth]) / 2 > run->surplus[cell])
            depth--;
        run->depths[cell] = (double)depth;
    }
    return status;
}

static tw_status survey_times(tw_transport *run, double duration) {
    const int64_t first = tw_interval_at(run, 0),
                  last = run->steady
                             ? 0
                             : tw_max(tw_interval_at(run, nextafter(duration, 0)), first) + 1;
    /* A single level has no wind above it that could stand in later. */
    bool any = run->levels == 1 && !run->winds->staggered;
    tw_status status = run->winds->staggered ? TW_OK : take_missing_winds(run, first, &any);
    for (int64_t time = last; time > first && any && status == TW_OK; time--)
        status = take_missing_winds(run, time, &any);
    const bool cuts = !run->winds->grid.b && run->winds->read_surface_pressure;
    for (int64_t time = first; time <= last && cuts && status == TW_OK; time++)
        status = take_surface_pressure(run, time);
    run->ground_may_rise = (any || cuts) && last + 1 < run->winds->time_count;
    return status;
}

/* The cells of a polar cap are one, so they get one depth and one pressure. */
static void even_caps(const tw_transport *run, double *plane, bool least) {
    for (int end = 0; end < 2; end++) {
        double *row = plane + end * (run->ny - 1) * run->nx, sum = 0, smallest = INFINITY;
        for (int64_t x = 0; x < run->nx; x++)
            sum += row[x], smallest = fmin(smallest, row[x]);
        for (int64_t x = 0; x < run->nx && run->geometry.caps[end]; x++)
            row[x] = least ? smallest : sum / (double)run->nx;
    }
}

static void group_cells(tw_transport *run) {
    for (int64_t y = 0; y < run->ny; y++) {
        const double wanted =
            run->setup.scheme == TW_PPM ? 1 : ceil(LEAST_WIDTH * run->geometry.narrowing[y]);
        run->group_widths[y] =
            tw_is_cap(&run->geometry, y) ? run->nx : (int64_t)fmin(wanted, (double)run->nx);
    }
}

tw_status tw_find_ground(tw_transport *run, double duration) {
    const int64_t cells = run->nx * run->ny;
    for (int64_t cell = 0; cell < cells; cell++)
        run->depths[cell] = (double)run->levels;
    tw_status status = survey_times(run, duration);
    if (status == TW_OK && run->winds->grid.b)
        status = tw_read_pressures(run, tw_interval_at(run, 0), run->first_pressures);
    if (status != TW_OK)
        return status;
    even_caps(run, run->depths, true), even_caps(run, run->first_pressures, false);
    group_cells(run), tw_weigh_levels(run);
    bool any_air = false;
    for (int64_t cell = 0; cell < cells; cell++) {
        const int64_t depth = (int64_t)run->depths[cell];
        run->pressure_weights[cell] = run->geometry.areas[cell] * tw_load_between(run, 0, depth).b;
        any_air |= depth > 0;
    }
    return any_air
               ? TW_OK
               : tw_fail(TW_BAD_INPUT,
                         "%s: every cell is missing or under the ground at some time of the run",
                         tw_winds_name(run));
}

tw_status tw_load_pressures(tw_transport *run, int64_t time, double *pressures) {
    const tw_status status = tw_read_pressures(run, time, pressures);
    if (status != TW_OK)
        return status;
    even_caps(run, pressures, false);
    for (int64_t cell = 0; cell < run->nx * run->ny; cell++)
        pressures[cell] -= run->first_pressures[cell];
    tw_air_balance_remove_means(run->balance, run->pressure_weights, pressures);
    for (int64_t cell = 0; cell < run->nx * run->ny; cell++)
        pressures[cell] += run->first_pressures[cell];
    return TW_OK;
}
