/* Finding the winds, and decoding their values. */
#include "samples.h"

#include "base/memory.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXACT 1e-12

static void begin_levels(const char *path, int mode) {
    begin_file(path, mode);
    put_hours("0 6");
    put_axis("level", 'z', "units=millibars", "500 850");
    put_usual_plane();
}

TEST(every_order_of_dimensions_gives_the_same_planes) {
    static const char *const orders[] = {"time level lat lon", "lon lat level time",
                                         "lat time lon level", "level lon time lat"};
    for (int i = 0; i < 4; i++) {
        begin_file("a.nc", 0);
        put_axis("time", 't', "units=hours since 2000-01-01", "6 0");
        put_axis("level", 'z', "units=mb", "850 200 500");
        put_axis("lat", 'y', "units=degrees_north", "50 45 40");
        put_axis("lon", 'x', "units=degrees_east", i % 2 ? "30 20 10 0" : "0 10 20 30");
        put_field("u", orders[i], "units=m s**-1", sample_u);
        put_field("v", orders[3 - i], "units=ms-1", sample_v);
        end_file();
        const tw_winds *winds = open_winds("a.nc", NO_OPTIONS);
        assert_values(winds->grid.x, "0 10 20 30");
        assert_values(winds->grid.y, "40 45 50");
        assert_sample_winds(winds, 1, (place){.t = 6}, "200 500 850", EXACT);
    }
}

static double u_in_knots(place at) { return sample_u(at) * 3600 / 1852; }

TEST(each_file_has_its_own_packing_and_units) {
    begin_levels("u.nc", 0);
    fill_field(
        define("u", NC_SHORT, "time level lat lon", "units=kt;scale_factor#.002;add_offset#30"),
        u_in_knots);
    end_file();
    begin_levels("v.nc", NC_NETCDF4);
    fill_field(define("v", NC_INT, "time level lat lon", "scale_factor#-.0001"), sample_v);
    end_file();
    assert_sample_winds(open_winds("v.nc u.nc", NO_OPTIONS), 0, (place){0}, "500 850", 6e-4);
}

static void assert_decoded(nc_type type, const char *attributes, const double stored[6],
                           const char *expected) {
    int file = begin_file("a.nc", 0);
    put_usual_plane();
    int variable = define("u", type, "lat lon", attributes);
    put_field("v", "lat lon", "", sample_v);
    assert_int_equal(nc_put_var_double(file, variable, stored), NC_NOERR);
    end_file();
    const tw_winds *winds = open_winds("a.nc", NO_OPTIONS);
    double u[6], v[6];
    assert_ok(winds->read(winds->context, 0, 0, 2, u, v));
    assert_values(u, expected);
}

TEST(missing_values_become_nan) {
    assert_decoded(NC_FLOAT, "_FillValue%1e20;missing_value#-999.9",
                   (double[]){1e20, -999.9, NAN, 1, 2, 3}, "nan nan nan 1 2 3");
    assert_decoded(NC_DOUBLE, "valid_min#-5", (double[]){NC_FILL_DOUBLE, -6, INFINITY, -5, 2, 3},
                   "nan nan nan -5 2 3");
    assert_decoded(NC_SHORT, "scale_factor#.5;valid_range%-4 4;_FillValue%1",
                   (double[]){-5, -4, 4, 5, 1, 0}, "nan -2 2 nan nan 0");
    assert_decoded(NC_SHORT, "scale_factor#.001;add_offset#10;valid_range#-125 20",
                   (double[]){-32767, 0, 10000, 10001, 1, 2}, "-22.767 10 20 nan");
    assert_decoded(NC_BYTE, "_Unsigned=true;_FillValue%-1", (double[]){-1, -2, 0, 1, 2, 3},
                   "nan 254 0");
}

TEST(winds_aloft_are_preferred_and_options_override) {
    begin_levels("a.nc", 0);
    put_field("u10", "time lat lon", "units=m/s;standard_name=eastward_wind", sample_u);
    put_field("v10", "time lat lon", "units=m/s;standard_name=northward_wind", sample_v);
    put_field("dudt", "time level lat lon", "units=m s-2;long_name=zonal wind change", sample_v);
    put_field("second", "time level lat lon", "units=m/s;long_name=Meridional Wind", sample_v);
    put_field("first", "time level lat lon", "units=m/s;long_name=Zonal Wind", sample_u);
    end_file();
    assert_sample_winds(open_winds("a.nc", NO_OPTIONS), 0, (place){0}, "500 850", EXACT);
    assert_described("Winds\tfirst and second");
    assert_sample_winds(open_winds("a.nc", (tw_wind_options){.u = "u10"}), 0, (place){0}, "0",
                        EXACT);
    assert_refused("a.nc", (tw_wind_options){.v = "w"},
                   "a.nc: there is no variable 'w', which --v");
    assert_refused("a.nc", (tw_wind_options){.u = "dudt"}, "'m s-2', which cannot be converted");
}

TEST(an_unclear_choice_of_winds_is_refused) {
    begin_levels("a.nc", 0);
    static const char *const names[] = {"u10", "v100", "u100", "v10"};
    for (int i = 0; i < 4; i++)
        put_field(names[i], "time lat lon", "units=m/s", sample_u);
    end_file();
    assert_refused("a.nc", NO_OPTIONS, "'u10' and 'v10', or 'u100' and 'v100'; choose with --u");

    begin_levels("u.nc", 0);
    put_field("ua", "time level lat lon", "units=m/s", sample_u);
    end_file();
    assert_refused("u.nc", NO_OPTIONS, "u.nc: no northward (v) wind was found");
    begin_levels("b.nc", 0);
    put_field("uas", "time lat lon", "", sample_u);
    put_field("vas", "time lat lon", "", sample_v);
    end_file();
    assert_refused("b.nc u.nc", NO_OPTIONS, "u.nc: 'ua' has no northward (v) wind on its levels");
}

TEST(a_member_is_chosen_by_its_coordinate) {
    begin_levels("a.nc", 0);
    put_axis("run", 'e', "standard_name=realization", "5 1 3");
    put_winds("time level run lat lon");
    end_file();
    assert_refused("a.nc", NO_OPTIONS, "3 ensemble members along 'run'");
    assert_refused("a.nc", (tw_wind_options){.member = "2"}, "none is 2; choose one with --member");
    assert_sample_winds(open_winds("a.nc", (tw_wind_options){.member = "1"}), 0, (place){.e = 1},
                        "500 850", EXACT);

    for (int member = 0; member < 2; member++) {
        begin_levels(member ? "c.nc" : "b.nc", 0);
        put_axis("number", 'e', "", member ? "8" : "7");
        put_winds("time number level lat lon");
        end_file();
    }
    assert_refused("b.nc c.nc", NO_OPTIONS, "choose one with --member");
    assert_sample_winds(open_winds("b.nc c.nc", (tw_wind_options){.member = "8"}), 0,
                        (place){.e = 8}, "500 850", EXACT);
}

static void write_counting_axis(const char *name, char letter, const char *units, int count) {
    char values[4096] = "";
    for (int i = 0, used = 0; i < count; i++)
        used += snprintf(values + used, sizeof values - used, "%g ", 80 - i * 0.25);
    put_axis(name, letter, units, values);
}

TEST(a_large_field_is_read_in_batches) {
    begin_file("a.nc", 0);
    put_axis("level", 'z', "units=hPa", "900 300 500 700 100");
    write_counting_axis("lat", 'y', "units=degrees_north", 260);
    write_counting_axis("lon", 'x', "units=degrees_east", 260);
    put_winds("level lat lon");
    end_file();
    assert_sample_winds(open_winds("a.nc", NO_OPTIONS), 0, (place){0}, "100 300 500 700 900",
                        EXACT);
}

static void write_chunked(nc_type type, const size_t chunk[4], int shuffle, int endian) {
    int file = begin_file("a.nc", NC_NETCDF4);
    put_hours("0 1 2");
    put_axis("level", 'z', "units=hPa", "900 700 500");
    write_counting_axis("lat", 'y', "units=degrees_north", 7);
    write_counting_axis("lon", 'x', "units=degrees_east", 11);
    for (int which = 0; which < 2; which++) {
        int variable =
            define(which ? "v" : "u", type, which ? "time lon level lat" : "time level lat lon",
                   type == NC_SHORT ? "scale_factor#.002" : "");
        size_t turned[] = {chunk[0], chunk[3], chunk[1], chunk[2]};
        assert_int_equal(nc_def_var_chunking(file, variable, NC_CHUNKED, which ? turned : chunk),
                         NC_NOERR);
        assert_int_equal(nc_def_var_deflate(file, variable, shuffle, 1, 1), NC_NOERR);
        assert_int_equal(nc_def_var_endian(file, variable, endian), NC_NOERR);
        fill_field(variable, which ? sample_v : sample_u);
    }
    end_file();
}

TEST(compressed_chunks_of_any_shape_are_read) {
    static const size_t chunks[][4] = {{1, 3, 7, 11}, {2, 2, 3, 4}, {3, 1, 5, 11}, {1, 2, 4, 6}};
    static const nc_type types[] = {NC_FLOAT, NC_SHORT, NC_DOUBLE};
    for (int i = 0; i < 6; i++) {
        write_chunked(types[i % 3], chunks[i % 4], i != 3,
                      i == 5 ? NC_ENDIAN_BIG : NC_ENDIAN_NATIVE);
        const tw_winds *winds = open_winds("a.nc", NO_OPTIONS);
        for (int visit = 0; visit < 4; visit++)
            assert_sample_winds(winds, visit % 3, (place){.t = visit % 3}, "500 700 900", 1.1e-3);
    }
}

TEST(a_file_cut_short_is_refused_in_every_format) {
    static const int modes[] = {0, NC_64BIT_OFFSET, NC_64BIT_DATA, NC_NETCDF4};
    for (int i = 0; i < 4; i++) {
        begin_levels("a.nc", modes[i]);
        put_winds(i == 1 ? "level lat lon" : "time level lat lon");
        end_file();
        assert_ok(try_open("a.nc", NO_OPTIONS));
        struct stat facts;
        assert_int_equal(stat("a.nc", &facts), 0);
        try_open("", NO_OPTIONS);
        for (off_t bytes = facts.st_size - 1; bytes > 8; bytes /= 3) {
            assert_int_equal(truncate("a.nc", bytes), 0);
            assert_refused("a.nc", NO_OPTIONS, "cut short");
        }
    }
}

TEST(other_files_are_named_for_what_they_are) {
    static const char *const cases[][2] = {{"", "is empty"},
                                           {"GRIB....", "this is GRIB"},
                                           {"PK\3\4....", "unzip it"},
                                           {"<html>", "a web page"},
                                           {"u,v\n1,2\n3,4\n", "not a netCDF file"}};
    for (int i = 0; i < 5; i++) {
        write_text("other", cases[i][0]);
        assert_refused("other", NO_OPTIONS, cases[i][1]);
    }
    assert_refused(".", NO_OPTIONS, "a folder");
    assert_refused("file:///no/such/winds.nc#mode=bytes", NO_OPTIONS, "only local files");
    assert_fails(try_open("absent.nc", NO_OPTIONS), TW_IO_ERROR, "absent.nc: No such file");
}

TEST(a_huge_grid_is_refused_unread) {
    int file = begin_file("a.nc", NC_NETCDF4), dimension;
    nc_def_dim(file, "lat", 90000, &dimension);
    nc_def_dim(file, "lon", 90000, &dimension);
    define("u", NC_FLOAT, "lat lon", "");
    define("v", NC_FLOAT, "lat lon", "");
    end_file();
    assert_refused("a.nc", NO_OPTIONS, "the limits are");
}

TEST(every_allocation_may_fail) {
    begin_file("a.nc", 0);
    put_hours("0");
    put_axis("lev", 'z', "formula_terms=ap: ap b: b ps: ps", "1 2");
    put_list("ap", "lev", "", "100 0");
    put_list("b", "lev", "", ".5 .9");
    put_usual_plane();
    put_winds("time lev lat lon");
    put_field("ps", "time lat lon", "units=Pa", sample_ps);
    end_file();
    tw_status status = TW_NO_MEMORY;
    for (int64_t successes = 0; status == TW_NO_MEMORY; successes++) {
        tw_fail_allocation_after(successes);
        status = try_open("a.nc", NO_OPTIONS);
    }
    assert_true(tw_fail_allocation_after(-1) >= 0);
    assert_ok(status);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_order_of_dimensions_gives_the_same_planes),
        cmocka_unit_test(each_file_has_its_own_packing_and_units),
        cmocka_unit_test(missing_values_become_nan),
        cmocka_unit_test(winds_aloft_are_preferred_and_options_override),
        cmocka_unit_test(an_unclear_choice_of_winds_is_refused),
        cmocka_unit_test(a_member_is_chosen_by_its_coordinate),
        cmocka_unit_test(a_large_field_is_read_in_batches),
        cmocka_unit_test(compressed_chunks_of_any_shape_are_read),
        cmocka_unit_test(a_file_cut_short_is_refused_in_every_format),
        cmocka_unit_test(other_files_are_named_for_what_they_are),
        cmocka_unit_test(a_huge_grid_is_refused_unread),
        cmocka_unit_test(every_allocation_may_fail),
    };
    return RUN_IN_SCRATCH(tests);
}
