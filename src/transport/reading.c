/* Getting one time's winds and surface pressure from their source, and checking them. */
#include "transport/parts.h"

#include "base/clock.h"

/* In m/s. Several times the fastest wind on earth, so a fill value that was not declared. */
static const double MOST_SPEED = 900;

static tw_status refuse(const tw_transport *run, int64_t time, int64_t cell, const char *what,
                        double value, const char *cause) {
    double place[2];
    tw_geometry_centre(&run->winds->grid, cell, place);
    const double hours = run->steady ? 0 : (run->winds->times[time] - run->winds->times[0]) / 3600;
    return tw_fail(TW_BAD_INPUT, "%s: at %g, %g, %g hours after the first time, %s is %g%s",
                   tw_winds_name(run), place[0], place[1], hours, what, value, cause);
}

tw_status tw_read_winds(tw_transport *run, int64_t time) {
    if (run->read_time == time)
        return TW_OK;
    const double start = tw_seconds();
    const tw_winds *winds = run->winds;
    const tw_status status =
        tw_agree(&run->ranks, winds->read(winds->context, time, run->read_first, run->read_rows,
                                          run->u, run->v));
    run->read_time = status == TW_OK ? time : -1, run->typical_speed = NAN;
    run->info.reading_seconds += tw_seconds() - start;
    return status;
}

static bool is_wind(double value) { return fabs(value) <= MOST_SPEED; }

/* The column whose ground counts for a value. A side's wind is checked all the way down. */
static double depth_at(const tw_transport *run, int64_t x, int64_t y) {
    return run->winds->staggered ? (double)run->levels : run->depths[y * run->nx + x];
}

/* Where the ground has risen since the first time, the wind above stands in. Returns the level of
 * a value that cannot be mended, or -1. */
static int64_t mend_column(const tw_transport *run, int axis, int64_t x, int64_t y,
                           double *energy) {
    *energy = 0;
    for (int64_t level = 0; (double)level < depth_at(run, x, y); level++) {
        double *wind = tw_read_row(run, axis, y, level) + x;
        if (isnan(*wind) && level > 0)
            *wind = tw_read_row(run, axis, y, level - 1)[x];
        if (!is_wind(*wind))
            return level;
        *energy += *wind * *wind;
    }
    return -1;
}

static int64_t row_length(const tw_transport *run, int axis) {
    return run->nx + (run->winds->staggered && !axis);
}

/* The sum of the squares, or NaN if there is a bad value. Only a column with a large sum needs a
 * closer look. */
static double check_component(const tw_transport *run, int axis, int64_t y, int thread) {
    const int64_t length = row_length(run, axis);
    double *restrict energies = tw_scratch(run, thread, 0), *restrict depths =
                                                                tw_scratch(run, thread, 1);
    for (int64_t x = 0; x < length; x++)
        energies[x] = 0, depths[x] = depth_at(run, x, y);
    for (int64_t level = 0; level < run->levels; level++) {
        const double *winds = tw_read_row(run, axis, y, level);
        tw_fetch(tw_read_row(run, axis, y, level + 1), length * (int64_t)sizeof *winds);
        for (int64_t x = 0; x < length; x++) {
            const double square = winds[x] * winds[x];
            energies[x] += (double)level < depths[x] ? square : 0;
        }
    }
    double sum = 0;
    for (int64_t x = 0; x < length; x++) {
        if (!(energies[x] <= MOST_SPEED * MOST_SPEED) &&
            mend_column(run, axis, x, y, &energies[x]) >= 0)
            return NAN;
        sum += energies[x];
    }
    return sum;
}

/* Sums that reach under the ground are not used. */
static void sum_columns(const tw_transport *run, int axis, int64_t y) {
    const int64_t length = row_length(run, axis);
    double *restrict with_a = tw_read_row(run, axis, y, run->levels), *restrict with_b =
                                                                          tw_read_row(run, axis, y,
                                                                                      run->levels +
                                                                                          1);
    for (int64_t x = 0; x < length; x++)
        with_a[x] = with_b[x] = 0;
    for (int64_t level = 0; level < run->levels; level++) {
        const tw_load load = tw_load_between(run, level, level + 1);
        const double *winds = tw_read_row(run, axis, y, level);
        for (int64_t x = 0; x < length; x++)
            with_a[x] += load.a * winds[x], with_b[x] += load.b * winds[x];
    }
}

static void turn_along_grid(const tw_transport *run, int64_t y) {
    for (int64_t level = 0; level < run->levels; level++) {
        double *u = tw_read_row(run, 0, y, level), *v = tw_read_row(run, 1, y, level);
        for (int64_t x = 0; x < run->nx; x++) {
            const double *normals = run->geometry.normals[y * run->nx + x], east = u[x];
            u[x] = east * normals[0] + v[x] * normals[1];
            v[x] = east * normals[2] + v[x] * normals[3];
        }
    }
}

static bool has_extra_row(const tw_transport *run, int64_t y) {
    return run->winds->staggered && y + 1 == run->read_first + run->read_rows;
}

static void check_row(tw_transport *run, int64_t y, int thread) {
    double energy = check_component(run, 0, y, thread) + check_component(run, 1, y, thread);
    if (has_extra_row(run, y))
        energy += check_component(run, 1, y + 1, thread);
    run->row_values[y] = energy;
    if (!isnan(energy) && run->geometry.normals && run->winds->earth_relative &&
        !run->winds->staggered)
        turn_along_grid(run, y);
    for (int part = 0; part < 2 + has_extra_row(run, y) && tw_summed_levels(run); part++)
        sum_columns(run, part > 0, y + part / 2);
}

static tw_status refuse_row(const tw_transport *run, int64_t time, int64_t y) {
    for (int part = 0; part < 2 + has_extra_row(run, y); part++) {
        const int axis = part > 0;
        for (int64_t x = 0; x < row_length(run, axis); x++) {
            const int64_t level = mend_column(run, axis, x, y + part / 2, &(double){0});
            if (level < 0)
                continue;
            const double value = tw_read_row(run, axis, y + part / 2, level)[x];
            (void)refuse(run, time, y * run->nx + x - (x == run->nx), axis ? "v" : "u", value,
                         isnan(value)
                             ? ": a wind is missing above the ground"
                             : " m/s: no wind is that fast, so it may be an undeclared fill value");
            return tw_fail(TW_BAD_INPUT, "%s (level %lld from the top)", tw_last_error(),
                           (long long)level + 1);
        }
    }
    return TW_OK;
}

tw_status tw_load_winds(tw_transport *run, int64_t time) {
    tw_status status = tw_read_winds(run, time);
    if (status != TW_OK || !isnan(run->typical_speed))
        return status;
    const int64_t end = run->read_first + run->read_rows;
    tw_for_rows(run, run->read_first, end, check_row);
    for (int64_t y = run->read_first; y < end && status == TW_OK; y++)
        status = isnan(run->row_values[y]) ? refuse_row(run, time, y) : TW_OK;
    if ((status = tw_agree(&run->ranks, status)) == TW_OK)
        run->typical_speed = sqrt(tw_sum_of_rows(run) / (double)run->info.cells);
    else
        run->read_time = -1;
    return status;
}

/* A layer's thickness is linear in the surface pressure, so the extremes are enough to check. */
static tw_status check_pressures(const tw_transport *run, int64_t time, const double *pressures) {
    int64_t extremes[2] = {0, 0};
    for (int64_t cell = 0; cell < run->nx * run->ny; cell++) {
        if (!(pressures[cell] > 0 && isfinite(pressures[cell])))
            return refuse(run, time, cell, "the surface pressure", pressures[cell], " Pa");
        extremes[0] = pressures[cell] < pressures[extremes[0]] ? cell : extremes[0];
        extremes[1] = pressures[cell] > pressures[extremes[1]] ? cell : extremes[1];
    }
    for (int64_t at = 0; at < 2 * run->levels; at++) {
        const tw_load load = tw_load_between(run, at / 2, at / 2 + 1);
        const int64_t cell = extremes[at % 2];
        if (!(load.a + load.b * pressures[cell] > 0))
            return refuse(run, time, cell, "the surface pressure", pressures[cell],
                          " Pa, with which the levels' coefficients give a layer no thickness");
    }
    return TW_OK;
}

tw_status tw_read_pressures(tw_transport *run, int64_t time, double *pressures) {
    const double start = tw_seconds();
    tw_status status = run->winds->read_surface_pressure(run->winds->context, time, pressures);
    run->info.reading_seconds += tw_seconds() - start;
    if (status == TW_OK)
        status = check_pressures(run, time, pressures);
    return tw_agree(&run->ranks, status);
}
