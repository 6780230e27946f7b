#include "io/netcdf/times.h"

#include "base/memory.h"
#include "io/netcdf/decoding.h"
#include "io/netcdf/units.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_DATE = 64 };

static bool is_text(tw_variable coordinate) { return !tw_is_numeric(tw_type_of(coordinate)); }

/* Without the dimension of a text's characters. */
static tw_shape time_shape(tw_variable coordinate) {
    tw_shape shape = tw_shape_of(coordinate);
    shape.rank -= tw_type_of(coordinate) == NC_CHAR && shape.rank > 0;
    return shape;
}

static bool covers(const tw_shape *shape, const tw_axis *axis) {
    return axis->length == 1 || tw_place_of(shape, axis->dimension) >= 0;
}

static bool lies_within_time(const tw_shape *shape, const tw_axes *axes) {
    int shared = (tw_place_of(shape, axes->of[TW_TIME].dimension) >= 0) +
                 (tw_place_of(shape, axes->of[TW_STEP].dimension) >= 0);
    return shared == shape->rank;
}

static bool is_forecast_start(tw_variable coordinate) {
    return tw_says(coordinate, "standard_name", "forecast_reference_time") ||
           tw_says(coordinate, NULL, "reftime*|initial_time*|forecast_reference_time");
}

/* How well `other` would serve as the dates of `variable`; 0 if not at all. */
static int merit(tw_variable variable, const tw_axes *axes, tw_variable other) {
    tw_shape shape = time_shape(other);
    if (!lies_within_time(&shape, axes))
        return 0;
    bool is_dates = is_text(other) ? tw_says(other, NULL, "times|time")
                                   : tw_says(other, "units", "* since *|day as %y%m%d*");
    if (!is_dates)
        return 0;
    bool complete = covers(&shape, &axes->of[TW_TIME]) && covers(&shape, &axes->of[TW_STEP]);
    /* WRF's Times are exact, where its XTIME is in single precision. */
    return 1 + 32 * complete + 16 * !is_forecast_start(other) + 8 * is_text(other) +
           4 * tw_says(other, NULL, "valid_time") + 2 * (other.id == axes->of[TW_TIME].coordinate) +
           (tw_lists(variable, other) || tw_says(other, "standard_name", "time"));
}

static tw_variable find_dates(tw_variable variable, const tw_axes *axes) {
    int best = TW_ABSENT, best_merit = 0;
    for (int id = 0, count = tw_variable_count(variable); id < count; id++) {
        int own = merit(variable, axes, tw_beside(variable, id));
        if (own > best_merit) {
            best = id;
            best_merit = own;
        }
    }
    return tw_beside(variable, best);
}

static tw_status read_text(tw_variable coordinate, size_t index, char text[LONGEST_DATE]) {
    tw_shape shape = tw_shape_of(coordinate);
    memset(text, 0, LONGEST_DATE);
    if (tw_type_of(coordinate) == NC_CHAR && shape.rank >= 1 && shape.rank <= 2) {
        size_t start[2] = {0}, count[2] = {1, 1}, length = (size_t)shape.lengths[shape.rank - 1];
        start[0] = shape.rank == 2 ? index : 0;
        count[shape.rank - 1] = length < LONGEST_DATE ? length : LONGEST_DATE - 1;
        return tw_check_read(coordinate,
                             nc_get_vara_text(coordinate.file, coordinate.id, start, count, text));
    }
    if (tw_type_of(coordinate) != NC_STRING || shape.rank > 1)
        return tw_refuse(coordinate, "is not a list of dates");
    char *string = NULL;
    int code = nc_get_var1_string(coordinate.file, coordinate.id, &index, &string);
    (void)snprintf(text, LONGEST_DATE, "%s", string ? string : "");
    nc_free_string(1, &string);
    return tw_check_read(coordinate, code);
}

static tw_status read_written_dates(tw_variable coordinate, int64_t count, const tw_times *times,
                                    double *moments) {
    for (int64_t i = 0; i < count; i++) {
        char text[LONGEST_DATE];
        tw_status status = read_text(coordinate, (size_t)i, text);
        if (status != TW_OK)
            return status;
        if (!tw_parse_date(text, times->calendar, &moments[i]))
            return tw_refuse(coordinate, "holds '%s', which is not a date", text);
    }
    return TW_OK;
}

/* CDO's absolute times: 20101026.5 is noon. */
static tw_status convert_day_codes(tw_variable coordinate, int64_t count, const tw_times *times,
                                   double *values) {
    for (int64_t i = 0; i < count; i++) {
        char text[LONGEST_DATE];
        double day = floor(values[i]), clock = round((values[i] - day) * TW_DAY_SECONDS);
        (void)snprintf(text, sizeof text, "%08.0f", fmin(fabs(day), 1e9));
        if (!tw_parse_date(text, times->calendar, &values[i]))
            return tw_refuse(coordinate, "holds %s, which is not a date", text);
        values[i] += clock;
    }
    return TW_OK;
}

static double unit_seconds(const char *unit, tw_calendar calendar) {
    static const double year_days[TW_CALENDARS] = {
        [TW_NO_LEAP] = 365, [TW_ALL_LEAP] = 366, [TW_360_DAYS] = 360};
    if (year_days[calendar] != 0 && tw_fits(unit, "year|years|month|months"))
        return year_days[calendar] * TW_DAY_SECONDS / (tw_fits(unit, "y*") ? 1 : 12);
    return tw_unit_factor(unit, "s");
}

/* Rounding leaves 1/24 of a day just off the hour, and differently in each file. */
static double to_seconds(double value, double unit, nc_type type) {
    double seconds = value * unit, minute = 60 * round(seconds / 60);
    double error = fabs(seconds) * (type == NC_FLOAT ? FLT_EPSILON : DBL_EPSILON);
    return fabs(seconds - minute) <= fmax(error, 1e-3) && minute != 0 ? minute : seconds;
}

static tw_status parse_units(tw_variable coordinate, tw_times *times) {
    tw_words units = tw_attribute(coordinate, "units"), unit = units;
    char *since = strcasestr(unit.text, " since ");
    if (since && !tw_parse_date(since + strlen(" since "), times->calendar, &times->epoch))
        return tw_refuse(coordinate, "has the units '%s', whose date is not one of the %s calendar",
                         units.text, tw_calendar_name(times->calendar));
    if (since)
        *since = '\0';
    times->unit = unit_seconds(unit.text, times->calendar);
    if (times->unit <= 0)
        return tw_refuse(coordinate,
                         "has the units '%s'; a time needs some like "
                         "'hours since 2000-01-01'",
                         units.text);
    return TW_OK;
}

/* A duration, with no "since", gives its seconds. */
static tw_status read_moments(tw_variable coordinate, int64_t count, tw_times *times,
                              double *values) {
    if (is_text(coordinate))
        return read_written_dates(coordinate, count, times, values);
    tw_status status = tw_read_numbers(coordinate, NULL, NULL, values);
    if (status == TW_OK && tw_says(coordinate, "units", "day as *"))
        return convert_day_codes(coordinate, count, times, values);
    if (status == TW_OK)
        status = parse_units(coordinate, times);
    nc_type type = tw_type_of(coordinate);
    for (int64_t i = 0; status == TW_OK && i < count; i++) {
        if (fabs(values[i] * times->unit) > TW_FARTHEST_MOMENT / 2)
            return tw_refuse(coordinate, "holds %g, which is over a million years away", values[i]);
        values[i] = times->epoch + to_seconds(values[i], times->unit, type);
    }
    return status;
}

static int64_t stride_along(const tw_shape *shape, const tw_axis *axis) {
    int place = tw_place_of(shape, axis->dimension);
    return place < 0 ? 0 : place == shape->rank - 1 ? 1 : shape->lengths[shape->rank - 1];
}

/* Adds the coordinate to every moment, repeating it along a dimension that it lacks. */
static tw_status add_coordinate(tw_variable coordinate, const tw_axes *axes, tw_times *times) {
    tw_shape shape = time_shape(coordinate);
    double *values = tw_allocate(tw_size_of(&shape), sizeof *values);
    if (!values)
        return tw_fail_memory("times");
    tw_status status = read_moments(coordinate, tw_size_of(&shape), times, values);
    const tw_axis *time = &axes->of[TW_TIME], *step = &axes->of[TW_STEP];
    int64_t time_stride = stride_along(&shape, time), step_stride = stride_along(&shape, step);
    for (int64_t t = 0; status == TW_OK && t < time->length; t++)
        for (int64_t s = 0; s < step->length; s++)
            times->moments[t * step->length + s] += values[t * time_stride + s * step_stride];
    tw_free(values);
    return status;
}

/* The coordinate that counts from the dates, or from nothing in an idealised case. */
static tw_variable find_durations(tw_variable dates, const tw_axes *axes) {
    tw_shape shape = time_shape(dates);
    bool needed = !tw_exists(dates) || is_forecast_start(dates);
    for (tw_role role = TW_STEP; role >= TW_TIME; role--) {
        tw_variable coordinate = tw_beside(dates, axes->of[role].coordinate);
        if ((needed || !covers(&shape, &axes->of[role])) && tw_factor_of(coordinate, "s") != 0 &&
            !tw_says(coordinate, "units", "* since *"))
            return coordinate;
    }
    return tw_beside(dates, TW_ABSENT);
}

static tw_status check_coverage(tw_variable variable, const tw_axes *axes, tw_variable dates,
                                tw_variable durations) {
    tw_shape first = time_shape(dates), second = time_shape(durations);
    for (tw_role role = TW_TIME; role <= TW_STEP; role++)
        if (!covers(&first, &axes->of[role]) && !covers(&second, &axes->of[role]))
            return tw_refuse(variable,
                             "has no dates along its dimension '%s'; that needs a coordinate with "
                             "units like 'hours since 2000-01-01'",
                             tw_dimension_name(variable, axes->of[role].dimension).text);
    return TW_OK;
}

tw_status tw_read_times(tw_variable variable, const tw_axes *axes, tw_times *times) {
    tw_variable dates = find_dates(variable, axes), durations = find_durations(dates, axes);
    *times = (tw_times){.dated = tw_exists(dates) || tw_exists(durations),
                        .coordinate = tw_exists(dates) ? dates.id : durations.id};
    tw_words calendar = tw_attribute(dates, "calendar");
    if (!tw_find_calendar(calendar.text, &times->calendar))
        return tw_refuse(dates, "has the calendar '%s', which is not one of CF's", calendar.text);
    tw_status status = check_coverage(variable, axes, dates, durations);
    if (status != TW_OK)
        return status;
    times->moments = tw_allocate_zeroed(axes->of[TW_TIME].length * axes->of[TW_STEP].length,
                                        sizeof *times->moments);
    if (!times->moments)
        return tw_fail_memory("times");
    if (tw_exists(durations))
        status = add_coordinate(durations, axes, times);
    if (status == TW_OK && tw_exists(dates))
        status = add_coordinate(dates, axes, times);
    if (status != TW_OK) {
        tw_free(times->moments);
        times->moments = NULL;
    }
    return status;
}
