/* Levels, their layers and the surface pressure. */
#include "samples.h"

static void begin_levels(const char *attributes, const char *values) {
    begin_file("a.nc", 0);
    put_hours("0");
    put_axis("lev", 'z', attributes, values);
    put_usual_plane();
    put_winds("time lev lat lon");
}

static void end_with_surface(void) {
    put_field("PS", "time lat lon", "units=Pa", sample_ps);
    end_file();
}

static const tw_winds *assert_layers(tw_wind_options options, const char *a, const char *b) {
    const tw_winds *winds = open_winds("a.nc", options);
    assert_values(winds->grid.a, a);
    if (b)
        assert_values(winds->grid.b, b);
    else
        assert_null(winds->grid.b);
    return winds;
}

static void assert_surface(const tw_winds *winds) {
    double ps[6];
    assert_ok(winds->read_surface_pressure(winds->context, 0, ps));
    assert_near(ps[5], sample_ps((place){.x = 30, .y = 50}), 1e-8);
}

TEST(pressure_layers_end_halfway_between_levels) {
    begin_levels("units=hPa", "1000 850 100 10");
    end_file();
    const tw_winds *winds = assert_layers(NO_OPTIONS, "0 5500 47500 92500 102500", NULL);
    assert_false(winds->grid.open_top || winds->grid.open_bottom || winds->read_surface_pressure);

    begin_levels("units=hPa", "850 500 200");
    end_file();
    winds = assert_layers(NO_OPTIONS, "5000 35000 67500 102500", NULL);
    assert_false(winds->grid.open_top || winds->grid.open_bottom);

    begin_levels("long_name=pressure", "350 500 600");
    end_with_surface();
    winds = assert_layers(NO_OPTIONS, "27500 42500 55000 65000", NULL);
    assert_true(winds->grid.open_top && winds->grid.open_bottom);
    assert_surface(winds);

    begin_levels("units=hPa;bounds=edges", "800 300");
    put_axis("two", '-', NULL, "0 1");
    put_list("edges", "lev two", "", "900 700 700 250");
    put_field("psl", "time lat lon", "units=Pa;standard_name=air_pressure_at_sea_level", sample_ps);
    end_file();
    assert_null(assert_layers(NO_OPTIONS, "25000 70000 90000", NULL)->read_surface_pressure);
}

TEST(one_level_is_a_closed_layer) {
    static const char *const cases[][3] = {{"units=hPa", "200", "17500 22500"},
                                           {"units=hPa", "10", "500 1500"},
                                           {"units=m;positive=up", "10", "97500 102500"},
                                           {"long_name=sigma", ".7", "67500 72500"}};
    for (int i = 0; i < 4; i++) {
        begin_levels(cases[i][0], cases[i][1]);
        end_file();
        const tw_winds *winds = assert_layers(NO_OPTIONS, cases[i][2], NULL);
        assert_false(winds->grid.open_top || winds->grid.open_bottom);
    }
    begin_file("a.nc", 0);
    put_usual_plane();
    put_field("UGRD_500mb", "lat lon", "", sample_u);
    put_field("VGRD_500mb", "lat lon", "", sample_v);
    end_file();
    assert_layers(NO_OPTIONS, "47500 52500", NULL);

    begin_file("a.nc", 0);
    put_usual_plane();
    put_list("pressure_level", "", "units=hPa", "300");
    put_list("height", "", "units=m", "2");
    put_field("u", "lat lon", "coordinates=isobaricInhPa", sample_u);
    put_field("v", "lat lon", "coordinates=isobaricInhPa", sample_v);
    end_file();
    assert_layers(NO_OPTIONS, "27500 32500", NULL);
}

TEST(levels_that_give_no_pressure_are_refused) {
    static const char *const cases[][3] = {
        {"units=m", "10 100", "must be on pressure, sigma or hybrid levels"},
        {"", "100 137", "of no known kind"},
        {"long_name=model_level_number", "100 137", "--coefficients FILE"},
        {"units=hPa", "50000 85000", "check the levels' units"},
        {"units=hPa", "500 500", "holds 50000 twice"},
        {"long_name=sigma", ".5 .9", "--surface-pressure"}};
    for (int i = 0; i < 6; i++) {
        begin_levels(cases[i][0], cases[i][1]);
        end_file();
        assert_refused("a.nc", NO_OPTIONS, cases[i][2]);
    }
}

TEST(sigma_layers_reach_the_ground) {
    begin_levels(
        "standard_name=atmosphere_sigma_coordinate;formula_terms=sigma: lev ps: PS ptop: top",
        ".96 .5 .04");
    put_list("top", "", "units=hPa", "10");
    end_with_surface();
    assert_surface(assert_layers(NO_OPTIONS, "0 730 270 0", "0 .27 .73 1"));
}

TEST(hybrid_layers_take_the_bounds_of_the_formula) {
    begin_levels("formula_terms=p0: ref a: c b: d ps: PS;bounds=edges", ".96 .3");
    put_axis("two", '-', NULL, "0 1");
    put_list("ref", "", "units=hPa", "1000");
    put_list("c", "lev", "", ".01 .1");
    put_list("d", "lev", "", ".95 .2");
    put_list("edges", "lev two", "formula_terms=p0: ref a: cc b: dd ps: PS", "1 .8 .8 .05");
    put_list("cc", "lev two", "", "0 .03 .03 .05");
    put_list("dd", "lev two", "", "1 .77 .77 0");
    end_with_surface();
    assert_sample_winds(assert_layers(NO_OPTIONS, "5000 3000 0", "0 .77 1"), 0, (place){0},
                        ".3 .96", 1e-12);
}

TEST(coefficients_in_another_file_are_matched_by_their_labels) {
    begin_file("more.nc", 0);
    put_axis("lev", 'z', "", "980 600 300 50");
    put_list("hyam", "lev", "", "0 .1 .1 .05");
    put_list("hybm", "lev", "", ".98 .5 .2 0");
    end_file();
    begin_levels("units=hybrid_sigma_pressure;A_var=hyam;B_var=hybm", "50 600.0001 980");
    end_with_surface();
    assert_refused("a.nc", NO_OPTIONS, "no file has their coefficients");
    assert_layers((tw_wind_options){.coefficients = "more.nc"}, "0 7500 5000 0", "0 .25 .74 1");
    assert_values(open_winds("more.nc a.nc", NO_OPTIONS)->grid.b, "0 .25 .74 1");
    begin_levels("units=hybrid_sigma_pressure", "50 700 980");
    end_with_surface();
    assert_refused("more.nc a.nc", NO_OPTIONS,
                   "more.nc: the coefficients here, for 4 levels, do not");
}

TEST(model_levels_are_looked_up_in_a_table) {
    static const char *const tables[] = {
        "n,a [Pa],b,ph [hPa],pf [hPa]\n0,0.0,0.0,0.0,-\n1,2000,0,20,10\n2,8000,.1,1,1\n"
        "3,4000,.5,1,1\n4,1000,.9,1,1\n5,0,1,1,1\n",
        "\xef\xbb\xbf"
        "0;1\r\n1000;0,9\r\n4000;0,5\r\n8000;0,1\r\n2000;0\r\n0;0",
        "# k a [hPa] b\n 1 0 0\n 2 20 0\n\n 3 80 .1\n 4 40 .5\n 5 10 .9\n 6 0 1\n"};
    const tw_wind_options options = {.coefficients = "table"};
    begin_levels("long_name=model_level_number", "5 4 2");
    end_with_surface();
    for (int i = 0; i < 3; i++) {
        write_text("table", tables[i]);
        assert_sample_winds(assert_layers(options, "0 3750 1000 0", "0 .375 .9 1"), 0, (place){0},
                            "2 4 5", 1e-12);
    }
    begin_file("table", 0);
    put_axis("n", '-', "", "0 1 2 3 4 5");
    put_list("a", "n", "", "0 2000 8000 4000 1000 0");
    put_list("b", "n", "", "0 0 .1 .5 .9 1");
    end_file();
    assert_layers(options, "0 3750 1000 0", "0 .375 .9 1");
    static const char *const faults[][2] = {
        {"0 0 0\n1 100 .5\n2 0 1", "for 2 levels, do not match"},
        {"0 0 0\n1 100 .5\n3 0 1", "line 3 has half level 3"},
        {"0 0\n100 5\n0 1", "table: line 2 needs"},
        {"1 9 0\n2 100 .5\n3 0 1", "from number 0"},
        {"a b", "no table here"}};
    for (int i = 0; i < 5; i++) {
        write_text("table", faults[i][0]);
        assert_refused("a.nc", options, faults[i][1]);
    }
}

static double log_ps(place at) { return at.z > 1 ? NAN : log(sample_ps(at)); }
static double ps_in_hpa(place at) { return sample_ps(at) / 100; }

static void write_surface(const char *name, const char *dimensions, const char *attributes,
                          formula *value) {
    begin_levels("long_name=hybrid level", "2 1");
    put_axis("half", '-', NULL, "0 1 2");
    put_list("hyai", "half", "units=Pa", "0 500 0");
    put_list("hybi", "half", "", "0 .92 1");
    put_field(name, dimensions, attributes, value);
    end_file();
}

TEST(the_surface_pressure_is_held_against_its_label) {
    const tw_wind_options logarithmic = {.log_surface_pressure = true};
    write_surface("lnsp", "time lev lat lon", "units=~", log_ps);
    assert_surface(assert_layers(NO_OPTIONS, "0 500 0", "0 .92 1"));
    write_surface("sp", "time lat lon", "units=Pa", log_ps);
    assert_refused("a.nc", NO_OPTIONS, "give --log-pressure");
    assert_surface(open_winds("a.nc", logarithmic));
    write_surface("sp", "lat lon", "units=mb", ps_in_hpa);
    assert_surface(open_winds("a.nc", NO_OPTIONS));
    assert_refused("a.nc", logarithmic, "leave out --log-pressure");
    write_surface("sp", "time lat lon", "units=Pa", ps_in_hpa);
    assert_refused("a.nc", NO_OPTIONS, "which is no surface pressure");
    write_surface("odd", "time lat lon", "", ps_in_hpa);
    assert_surface(open_winds("a.nc", (tw_wind_options){.surface_pressure = "odd"}));
}

TEST(an_unfit_surface_pressure_is_passed_over_on_pressure_levels) {
    begin_file("ps.nc", 0);
    put_hours("3");
    put_usual_plane();
    end_with_surface();
    begin_levels("units=hPa", "500 850");
    end_file();
    assert_null(open_winds("a.nc ps.nc", NO_OPTIONS)->read_surface_pressure);
    assert_described("not used: ps.nc: 'PS' has no values for 2000-01-01 00:00:00");
    assert_refused("a.nc ps.nc", (tw_wind_options){.surface_pressure = "PS"}, "has no values");
}

static double level_pressure(place at) { return 4000 * (3 - at.z) + 0.32 * at.z * sample_ps(at); }

TEST(levels_are_fitted_to_a_field_of_pressure) {
    begin_levels("units=layer", "3 2 1");
    put_field("PL", "time lev lat lon", "units=Pa", level_pressure);
    end_with_surface();
    const tw_wind_grid *grid = &open_winds("a.nc", NO_OPTIONS)->grid;
    assert_near(grid->b[1], 0.48, 1e-3);
    assert_near(grid->a[2] + grid->b[2] * 99000, 2000 + 0.8 * 99000, 1);
    assert_described("fitted to PL");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pressure_layers_end_halfway_between_levels),
        cmocka_unit_test(one_level_is_a_closed_layer),
        cmocka_unit_test(levels_that_give_no_pressure_are_refused),
        cmocka_unit_test(sigma_layers_reach_the_ground),
        cmocka_unit_test(hybrid_layers_take_the_bounds_of_the_formula),
        cmocka_unit_test(coefficients_in_another_file_are_matched_by_their_labels),
        cmocka_unit_test(model_levels_are_looked_up_in_a_table),
        cmocka_unit_test(the_surface_pressure_is_held_against_its_label),
        cmocka_unit_test(an_unfit_surface_pressure_is_passed_over_on_pressure_levels),
        cmocka_unit_test(levels_are_fitted_to_a_field_of_pressure),
    };
    return RUN_IN_SCRATCH(tests);
}
