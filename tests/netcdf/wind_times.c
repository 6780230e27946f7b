/* Calendars, and times that are spread over files and dimensions. */
#include "samples.h"

#include <stdio.h>

#define EXACT 1e-12

static void write_times(const char *path, const char *attributes, const char *values) {
    begin_file(path, 0);
    put_axis("time", 'T', attributes, values);
    put_usual_plane();
    put_winds("time lat lon");
    end_file();
}

/* The awkward dates were checked with the Python package cftime. */
TEST(times_are_dates_of_their_calendar) {
    static const char *const cases[][3] = {
        {"units=hours since 1900-01-01 00:00:00.0", "1076976", "2022-11-11 00:00:00"},
        {"units=hours since 1-1-1 00:00:0.0", "17067072", "1948-01-01 00:00:00"},
        {"units=days since 1582-10-04", "1", "1582-10-15 00:00:00"},
        {"units=days since 1582-10-04;calendar=proleptic_gregorian", "1", "1582-10-05 00:00:00"},
        {"units=days since 1900-02-28;calendar=julian", "1.5", "1900-02-29 12:00:00"},
        {"units=days since 1850-01-01;calendar=360_day", "59459.25", "2015-02-30 06:00:00"},
        {"units=days since 0000-01-01;calendar=noleap", "730059", "2000-03-01 00:00:00"},
        {"units=days since 2001-01-01;calendar=366_day", "-307", "2000-02-29 00:00:00"},
        {"units=Hour since 2010-10-26T12:00:00+05:30", "0", "2010-10-26 06:30:00"},
        {"units=seconds since 1970-01-01 00:00 UTC", "-1", "1969-12-31 23:59:59"},
        {"units=months since 2000-01-01;calendar=360_day", "13", "2001-02-01 00:00:00"},
        {"units=nanoseconds since 2020-01-01", "36e11", "2020-01-01 01:00:00"},
        {"units=day as %Y%m%d.%f", "20101026.75", "2010-10-26 18:00:00"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_times("a.nc", cases[i][0], cases[i][1]);
        open_winds("a.nc", NO_OPTIONS);
        char date[TW_DATE_BYTES];
        tw_wind_files_date(opened_files(), 0, date);
        assert_string_equal(date, cases[i][2]);
    }
    double seconds;
    assert_ok(tw_wind_files_seconds(opened_files(), "2010-10-27T06", &seconds));
    assert_near(seconds, 12 * 3600, 0);
    assert_fails(tw_wind_files_seconds(opened_files(), "2011-02-29", &seconds), TW_BAD_INPUT,
                 "not a date of the standard calendar");
}

TEST(faulty_times_are_refused) {
    static const char *const cases[][2] = {
        {"units=days since yesterday", "whose date is not"},
        {"units=metres since 2000-01-01", "a time needs"},
        {"units=days since 2000-01-01;calendar=martian", "'martian'"},
        {"units=days since 2000-01-01;scale_factor#1e30", "million years"},
        {"long_name=time", "no dates along its dimension 'time'"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_times("a.nc", cases[i][0], "1 2");
        assert_refused("a.nc", NO_OPTIONS, cases[i][1]);
    }
    write_times("a.nc", "units=days since 2000-01-01", "1");
    write_times("b.nc", "units=days since 2000-01-01;calendar=noleap", "2");
    assert_refused("a.nc b.nc", NO_OPTIONS, "b.nc: 'u' has the noleap calendar");
}

TEST(more_files_than_stay_open_are_joined_in_any_order) {
    enum { FILES = 9 };
    for (int i = 0; i < FILES; i++) {
        char path[16], hours[32];
        (void)snprintf(path, sizeof path, "%d", i);
        (void)snprintf(hours, sizeof hours, "%d %d", i + 1, i);
        write_times(path, "units=hours since 2000-01-01", hours);
    }
    const tw_winds *winds = open_winds("4 8 0 7 1 3 6 2 5", NO_OPTIONS);
    assert_int_equal(winds->time_count, FILES + 1);
    assert_string_equal(winds->name, "0");
    assert_described("8 repeated");
    for (int visit = 0; visit <= FILES; visit++) {
        int time = visit * 3 % (FILES + 1);
        assert_near(winds->times[time], time * 3600, 0);
        assert_sample_winds(winds, time, (place){.t = time}, "0", EXACT);
    }
}

static void write_component(const char *name, const char *hours) {
    begin_file(name, 0);
    put_hours(hours);
    put_usual_plane();
    put_field(name, "time lat lon", "", *name == 'u' ? sample_u : sample_v);
    end_file();
}

TEST(the_winds_share_their_times) {
    write_component("u", "0 6 12");
    write_component("v", "6 12 18");
    const tw_winds *winds = open_winds("u v", NO_OPTIONS);
    assert_int_equal(winds->time_count, 2);
    assert_sample_winds(winds, 0, (place){.t = 6}, "0", EXACT);
    write_component("v", "0 12");
    assert_refused("u v", NO_OPTIONS, "v: 'v' has no values for 2000-01-01 06:00:00");
    write_component("v", "24");
    assert_refused("u v", NO_OPTIONS, "has no values for");
}

TEST(a_forecast_is_its_start_and_a_step) {
    for (int has_valid_time = 0; has_valid_time < 2; has_valid_time++) {
        begin_file("a.nc", 0);
        put_axis("time", 't', "units=hours since 2000-01-01;standard_name=forecast_reference_time",
                 "0 12");
        put_axis("step", 't', "units=hours;standard_name=forecast_period", "0 6 12");
        if (has_valid_time)
            put_list("valid_time", "step time", "units=days since 2000-01-01", "0 .5 .25 .75 .5 1");
        put_usual_plane();
        put_winds("time step lat lon");
        end_file();
        const tw_winds *winds = open_winds("a.nc", NO_OPTIONS);
        assert_int_equal(winds->time_count, 5);
        assert_values(winds->times, "0 21600 43200 64800 86400");
        assert_sample_winds(winds, 3, (place){.t = 18}, "0", EXACT);
    }
}

TEST(scalar_times_are_joined) {
    for (int i = 0; i < 2; i++) {
        begin_file(i ? "b.nc" : "a.nc", 0);
        put_list("time", "", "units=hours since 2000-01-01;standard_name=forecast_reference_time",
                 "0");
        put_list("step", "", "units=minutes", i ? "30" : "90");
        put_usual_plane();
        put_winds("lat lon");
        end_file();
    }
    assert_values(open_winds("a.nc b.nc", NO_OPTIONS)->times, "0 3600");
    assert_described("from 2000-01-01 00:30:00");
}

static double in_one_version(place at, formula *value) {
    bool held = (at.e == 1) == (at.t == 0);
    at.e = 0;
    return held ? value(at) : NAN;
}
static double versioned_u(place at) { return in_one_version(at, sample_u); }
static double versioned_v(place at) { return in_one_version(at, sample_v); }

TEST(each_time_comes_from_the_version_that_has_it) {
    begin_file("a.nc", 0);
    put_hours("0 1");
    put_axis("expver", 'e', "long_name=expver", "1 5");
    put_usual_plane();
    put_field("u", "time expver lat lon", "_FillValue%-32767", versioned_u);
    put_field("v", "time expver lat lon", "_FillValue%-32767", versioned_v);
    end_file();
    const tw_winds *winds = open_winds("a.nc", NO_OPTIONS);
    for (int time = 0; time < 2; time++)
        assert_sample_winds(winds, time, (place){.t = time}, "0", EXACT);
}

static tw_status check_level(void *context, int64_t level, const double *plane) {
    place at = ((place *)context)[level];
    at.x = 30;
    at.y = 50;
    assert_near(plane[5], sample_u(at), EXACT);
    return TW_OK;
}

TEST(another_field_is_mapped_and_interpolated) {
    begin_file("field.nc", 0);
    put_hours("0 4");
    put_axis("p", 'z', "units=hPa", "850 700 500");
    put_axis("lat", 'y', "units=degrees_north", "60 50 40");
    put_axis("lon", 'x', "units=degrees_east", "10 20 30");
    put_field("q", "time lon p lat", "units=1", sample_u);
    put_field("flat", "lat lon", "", sample_u);
    end_file();
    begin_file("a.nc", 0);
    put_hours("0 6");
    put_axis("plev", 'z', "units=Pa", "50000 85000");
    put_usual_plane();
    put_winds("time plev lat lon");
    end_file();
    open_winds("a.nc", NO_OPTIONS);
    const tw_wind_files *files = opened_files();
    place levels[] = {{.z = 500, .t = 1}, {.z = 850, .t = 1}}, flat[2] = {0};
    assert_ok(tw_wind_files_read_field(files, "field.nc", "q", 3600, check_level, levels));
    assert_ok(tw_wind_files_read_field(files, "field.nc", "flat", 0, check_level, flat));
    assert_fails(tw_wind_files_read_field(files, "field.nc", "q", 18000, check_level, levels),
                 TW_BAD_INPUT, "has no values for 2000-01-01 05:00:00");
    assert_fails(tw_wind_files_read_field(files, "field.nc", "r", 0, check_level, levels),
                 TW_BAD_INPUT, "fields are: q, flat");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_are_dates_of_their_calendar),
        cmocka_unit_test(faulty_times_are_refused),
        cmocka_unit_test(more_files_than_stay_open_are_joined_in_any_order),
        cmocka_unit_test(the_winds_share_their_times),
        cmocka_unit_test(a_forecast_is_its_start_and_a_step),
        cmocka_unit_test(scalar_times_are_joined),
        cmocka_unit_test(each_time_comes_from_the_version_that_has_it),
        cmocka_unit_test(another_field_is_mapped_and_interpolated),
    };
    return RUN_IN_SCRATCH(tests);
}
