/* Longitudes, projections and WRF's grid. */
#include "samples.h"

static void write_longitudes(const char *path, const char *hours, const char *longitudes) {
    begin_file(path, 0);
    put_hours(hours);
    put_axis("lat", 'y', "units=degrees;standard_name=latitude", "-10 10");
    put_axis("lon", 'x', "valid_range#0 360", longitudes);
    put_winds("time lat lon");
    end_file();
}

TEST(longitudes_rise_without_repeats) {
    static const char *const cases[][2] = {
        {"340 350 0 10", "340 350 360 370"},      {"0 10 340 350", "340 350 360 370"},
        {"-170 -180 170 160", "160 170 180 190"}, {"180 270 0 90", "0 90 180 270"},
        {"180 90 0 -90 -180", "-180 -90 0 90"},   {"0 90 180 270 0", "0 90 180 270"},
        {"-90 0 90 180 270 360", "-90 0 90 180"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_longitudes("a.nc", "0", cases[i][0]);
        const tw_winds *winds = open_winds("a.nc", NO_OPTIONS);
        assert_int_equal(winds->grid.nx, 4);
        assert_values(winds->grid.x, cases[i][1]);
        assert_sample_winds(winds, 0, (place){0}, "0", 1e-12);
    }
}

TEST(each_file_is_mapped_by_its_own_coordinates) {
    write_longitudes("a.nc", "0", "0 90 180 270");
    write_longitudes("b.nc", "1", "180 90 0 -90 -180");
    assert_sample_winds(open_winds("b.nc a.nc", NO_OPTIONS), 1, (place){.t = 1}, "0", 1e-12);
    write_longitudes("b.nc", "1", "45 135 225 315");
    assert_refused("a.nc b.nc", NO_OPTIONS, "b.nc: 'u' has other columns than the winds in a.nc");
    write_longitudes("b.nc", "1", "0 120 240");
    assert_refused("a.nc b.nc", NO_OPTIONS, "b.nc: 'u' has 3 columns");
}

static void write_mapped(const char *mapping, const char *units, const char *x, const char *y,
                         const char *wind) {
    begin_file("a.nc", 0);
    put_axis("y", 'y', units, y);
    put_axis("x", 'x', units, x);
    define("crs", NC_INT, "", mapping);
    put_field("u", "y x", wind, sample_u);
    put_field("v", "y x", "", sample_v);
    end_file();
}

#define CLARKE ";semi_major_axis#6378206.4;inverse_flattening#294.9787"
#define LAMBERT "grid_mapping_name=lambert_conformal_conic;longitude_of_central_meridian#-96;"
#define NORTHERN "standard_parallel#33 45;latitude_of_projection_origin#23"

/* Those on an ellipsoid are worked examples in Snyder's Map Projections: A Working Manual. */
TEST(mappings_give_longitudes_and_latitudes) {
    static const struct {
        const char *mapping, *units, *x, *y;
        double lon, lat;
    } cases[] = {
        {LAMBERT NORTHERN CLARKE, "units=m", "1894410.9", "1564649.5", -75, 35},
        {LAMBERT
         "standard_parallel#-33 -45;latitude_of_projection_origin#-23;false_easting#100" CLARKE,
         "units=km", "1994.4109", "-1564.6495", -75, -35},
        {"grid_mapping_name=mercator;longitude_of_projection_origin#-180;standard_parallel#"
         "0" CLARKE,
         "units=m", "11688673.7", "4139145.6", -75, 35},
        {"grid_mapping_name=polar_stereographic;straight_vertical_longitude_from_pole#-100;"
         "latitude_of_projection_origin#-90;standard_parallel#-71;semi_major_axis#6378388;"
         "inverse_flattening#297",
         "units=m", "-1540033.6", "-560526.4", 150, -75},
        {"grid_mapping_name=polar_stereographic;straight_vertical_longitude_from_pole#10;"
         "latitude_of_projection_origin#90;scale_factor_at_projection_origin#.5;earth_radius#6e6",
         "units=km", "6000", "0", 100, 0},
        {"grid_mapping_name=rotated_latitude_longitude;grid_north_pole_longitude#-170;"
         "grid_north_pole_latitude#40",
         "units=degrees", "0", "5", 10, 55},
        {"grid_mapping_name=rotated_latitude_longitude;grid_north_pole_longitude#-170;"
         "grid_north_pole_latitude#40",
         "units=degrees", "90", "0", 100, 0},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        write_mapped(cases[i].mapping, cases[i].units, cases[i].x, cases[i].y, "grid_mapping=crs");
        const tw_wind_grid *grid = &open_winds("a.nc", NO_OPTIONS)->grid;
        assert_int_equal(grid->kind, TW_GRID_CURVED);
        assert_near(grid->x[0], cases[i].lon, 1e-5);
        assert_near(grid->y[0], cases[i].lat, 1e-5);
    }
    write_mapped(LAMBERT, "units=m", "0 1", "0 1", "grid_mapping=crs");
    assert_refused("a.nc", NO_OPTIONS, "'crs' lacks a valid attribute");
    write_mapped("grid_mapping_name=sinusoidal", "units=m", "0 1", "0 1", "grid_mapping=crs");
    assert_refused("a.nc", NO_OPTIONS, "is the projection 'sinusoidal'");
}

TEST(metadata_tell_how_the_winds_point) {
    static const char *const winds[] = {
        "grid_mapping=crs;standard_name=x_wind", "grid_mapping=crs;standard_name=eastward_wind",
        "grid_mapping=crs;standard_name=eastward_wind;GRIB_uvRelativeToGrid#1",
        "grid_mapping=crs;long_name=Eastward wind", "grid_mapping=crs"};
    for (int i = 0; i < 5; i++) {
        write_mapped(LAMBERT NORTHERN, "units=km", "0 1", "0 1", winds[i]);
        assert_int_equal(open_winds("a.nc", NO_OPTIONS)->earth_relative, i % 2);
    }
    assert_described("taken to be grid-relative");
    assert_true(
        open_winds("a.nc", (tw_wind_options){.direction = TW_EARTH_RELATIVE})->earth_relative);
}

TEST(lengths_without_a_mapping_are_a_plane) {
    write_mapped("", "units=km", "3 2 1", "0 1", "");
    const tw_wind_grid *grid = &open_winds("a.nc", NO_OPTIONS)->grid;
    assert_int_equal(grid->kind, TW_GRID_PLANE);
    assert_values(grid->x, "1000 2000 3000");
    write_mapped("", "", "3 2 1", "0 1", "");
    assert_refused("a.nc", NO_OPTIONS, "has no longitudes and latitudes");
}

static double longitude(place at) { return at.x; }
static double latitude(place at) { return at.y; }
static double drifting_latitude(place at) { return at.y + at.t; }
static double dry_mass(place at) { return sample_ps(at) - 90000; }
static double base_mass(place at) { return 85000 + 0 * at.x; }

static void write_wrf(bool flipped, formula *latitudes, bool hybrid) {
    int file = begin_file("wrf.nc", 0);
    put_attributes(NC_GLOBAL, "MAP_PROJ#3");
    put_axis("Time", 'T', NULL, "0 3");
    put_axis("DateStrLen", '-', NULL, "1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19");
    put_axis("bottom_top", 'z', NULL, "900 400");
    put_axis("bottom_top_stag", '-', NULL, "0 1 2");
    put_axis("south_north", 'y', NULL, flipped ? "12 10" : "10 12");
    put_axis("south_north_stag", 'y', NULL, flipped ? "13 11 9" : "9 11 13");
    put_axis("west_east", 'x', NULL, flipped ? "24 22 20" : "20 22 24");
    put_axis("west_east_stag", 'x', NULL, flipped ? "25 23 21 19" : "19 21 23 25");
    int times = define("Times", NC_CHAR, "Time DateStrLen", "");
    put_field("XLONG", "Time south_north west_east", "units=degree_east", longitude);
    put_field("XLAT", "Time south_north west_east", "units=degree_north", latitudes);
    put_field("U", "Time bottom_top south_north west_east_stag", "units=m s-1", sample_u);
    put_field("V", "Time bottom_top south_north_stag west_east", "units=m s-1", sample_v);
    put_field("MU", "Time south_north west_east", "units=Pa", dry_mass);
    put_field("MUB", "south_north west_east", "units=Pa", base_mass);
    put_list("ZNW", "Time bottom_top_stag", "", "1 .92 0 1 .92 0");
    if (hybrid) {
        put_list("C3F", "bottom_top_stag", "", "1 .9 0");
        put_list("C4F", "bottom_top_stag", "", "0 1900 0");
    }
    put_list("P_TOP", "Time", "units=Pa", "5000 5000");
    assert_int_equal(nc_put_var_text(file, times, "2005-09-21_00:00:002005-09-21_03:00:00"),
                     NC_NOERR);
    end_file();
}

TEST(wrf_is_staggered_and_carries_dry_air) {
    for (int variant = 0; variant < 2; variant++) {
        write_wrf(variant, latitude, variant);
        const tw_winds *winds = open_winds("wrf.nc", NO_OPTIONS);
        assert_true(winds->staggered && !winds->earth_relative && !winds->grid.open_top);
        assert_values(winds->times, "0 10800");
        assert_values(winds->grid.x, "20 22 24 20 22 24");
        assert_values(winds->grid.y, "10 10 10 12 12 12");
        assert_values(winds->grid.a, variant ? "5000 2400 0" : "5000 400 0");
        assert_values(winds->grid.b, variant ? "0 .9 1" : "0 .92 1");
        double u[2][1][4], v[2][2][3], ps[6];
        assert_ok(winds->read(winds->context, 1, 1, 1, **u, **v));
        assert_near(u[0][0][3], sample_u((place){25, 12, 400, 3, 0}), 0);
        assert_near(v[1][0][0], sample_v((place){20, 11, 900, 3, 0}), 0);
        assert_near(v[1][1][2], sample_v((place){24, 13, 900, 3, 0}), 0);
        assert_ok(winds->read_surface_pressure(winds->context, 1, ps));
        assert_near(ps[1], sample_ps((place){22, 10, 0, 3, 0}), 1e-9);
    }
}

TEST(a_moving_nest_must_be_frozen) {
    write_wrf(false, drifting_latitude, false);
    assert_refused("wrf.nc", NO_OPTIONS, "--freeze-grid");
    assert_values(open_winds("wrf.nc", (tw_wind_options){.freeze_grid = true})->grid.y,
                  "10 10 10 12");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(longitudes_rise_without_repeats),
        cmocka_unit_test(each_file_is_mapped_by_its_own_coordinates),
        cmocka_unit_test(mappings_give_longitudes_and_latitudes),
        cmocka_unit_test(metadata_tell_how_the_winds_point),
        cmocka_unit_test(lengths_without_a_mapping_are_a_plane),
        cmocka_unit_test(wrf_is_staggered_and_carries_dry_air),
        cmocka_unit_test(a_moving_nest_must_be_frozen),
    };
    return RUN_IN_SCRATCH(tests);
}
