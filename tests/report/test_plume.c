#include "testing.h"

#include "scenes.h"

#include "base/memory.h"
#include "report/html/page.h"
#include "report/html/scale.h"

#include <stdlib.h>
#include <unistd.h>

#define assert_holds(page, words)                                                                  \
    do {                                                                                           \
        if (!strstr((page), (words)))                                                              \
            fail_msg("the page lacks %s", (words));                                                \
    } while (0)

static scene globe(void) {
    return scene_on_axes(TW_GRID_LON_LAT, 144, 73, (tw_place){-180, -90}, (tw_place){2.5, 2.5});
}

static scene small_plane(void) {
    return scene_on_axes(TW_GRID_PLANE, 6, 5, (tw_place){0, 0}, (tw_place){1000, 1000});
}

static bool is_white(const uint8_t colour[3]) { return colour[0] + colour[1] + colour[2] == 765; }

/* Fills one cell and releases there. Only the pixels round the ring may have a colour. */
static void check_mark(scene s, int64_t column, int64_t row, const char *label) {
    tw_place place = scene_place(&s, column, row);
    s.ratios[row * s.grid.nx + column] = 1e-9;
    scene_start(&s, 1, "smoke");
    tw_plume_add_release(s.plume, &(tw_release){.x = place.x, .y = place.y, .amount = 1});
    scene_frame(&s, 0);
    char *page = scene_page(&s, "mark");
    drawn_map map = map_in(page, 0);
    double x = number_after(page, "class=\"mark\"", "cx=\"") / map.width * map.across;
    double y = number_after(page, "class=\"mark\"", "cy=\"") / map.height * map.down;
    assert_in_range((int64_t)x, 0, map.across - 1);
    assert_in_range((int64_t)y, 0, map.down - 1);
    int64_t coloured = 0;
    for (int64_t pixel = 0; pixel < map.across * map.down; pixel++)
        coloured += !is_white(map.pixels[pixel]);
    assert_in_range(coloured, 1, map.across * map.down / 100);
    assert_false(is_white(map.pixels[(int64_t)y * map.across + (int64_t)x]));
    assert_holds(page, label);
    free(map.pixels);
    free(page);
    scene_free(&s);
}

TEST(the_release_is_marked_on_its_cell_in_every_projection) {
    check_mark(globe(), 32, 54, ">105°W</text>");
    check_mark(globe(), 143, 20, ">180°</text>");
    check_mark(globe(), 100, 70, ">85°N</text>");
    check_mark(globe(), 10, 3, ">80°S</text>");
    check_mark(scene_on_axes(TW_GRID_LON_LAT, 50, 30, (tw_place){210, 20}, (tw_place){1, 1}), 49, 0,
               ">110°W</text>");
    check_mark(scene_on_axes(TW_GRID_PLANE, 40, 30, (tw_place){0, 0}, (tw_place){500, 500}), 3, 27,
               ">10 km</text>");
    check_mark(scene_projected(60, 40, (tw_place){179, -40}, 0.5, 20), 33, 17, ">40°S</text>");
    check_mark(scene_projected(60, 40, (tw_place){10, 50}, 0.5, 90), 5, 33, ">0°</text>");
    check_mark(scene_projected(50, 50, (tw_place){0, 90}, 1, 0), 27, 22, ">85°N</text>");
}

TEST(a_plume_across_the_date_line_stays_in_one_piece) {
    scene s = globe();
    s.ratios[40 * 144 + 143] = s.ratios[40 * 144 + 0] = 1e-9;
    scene_start(&s, 1, "smoke");
    scene_frame(&s, 0);
    char *page = scene_page(&s, "date line");
    drawn_map map = map_in(page, 0);
    assert_in_range(map.across, 20, 40);
    int64_t first = 0;
    while (is_white(map.pixels[first]))
        first++;
    assert_false(is_white(map.pixels[first + 1]));
    free(map.pixels);
    free(page);
    scene_free(&s);
}

TEST(a_curved_grid_finds_its_own_cells) {
    scene s = scene_projected(41, 33, (tw_place){170, 80}, 2, 35);
    tw_map_grid map;
    assert_ok(tw_map_grid_create(&s.grid, s.areas, &map));
    for (int64_t row = 0; row < map.ny; row++)
        for (int64_t column = 0; column < map.nx; column++) {
            tw_spot spot = tw_map_locate(&map, scene_place(&s, column, row));
            assert_true(hypot(spot.column - column - 0.5, spot.row - row - 0.5) < 0.1);
        }
    assert_true(isnan(tw_map_locate(&map, (tw_place){-10, -80}).row));
    tw_map_grid_free(&map);
    scene_free(&s);
}

static double distance_to_coast(tw_place place) {
    scene s = scene_on_axes(TW_GRID_LON_LAT, 20, 20, (tw_place){place.x - 1.9, place.y - 1.9},
                            (tw_place){0.2, 0.2});
    scene_start(&s, 1, "smoke");
    scene_frame(&s, 0);
    char *page = scene_page(&s, "coast");
    drawn_map map = map_in(page, 0);
    double nearest = INFINITY;
    char *path = strstr(page, "id=\"coast-0\" d=\"") + strlen("id=\"coast-0\" d=\"");
    while (*path != '"') {
        double x = strtod(path + 1, &path), y = strtod(path, &path);
        nearest = fmin(nearest, 4 * hypot(x / map.width - 0.5, y / map.height - 0.5));
    }
    free(map.pixels);
    free(page);
    scene_free(&s);
    return nearest;
}

TEST(coasts_lie_where_they_should) {
    assert_true(distance_to_coast((tw_place){-5.61, 36.01}) < 0.15);   /* Tarifa */
    assert_true(distance_to_coast((tw_place){142.53, -10.69}) < 0.15); /* Cape York */
    assert_true(isinf(distance_to_coast((tw_place){10, 23})));         /* the Sahara */
}

TEST(a_long_run_is_thinned_but_keeps_its_ends_and_extremes) {
    scene s = small_plane();
    scene_start(&s, 1, "smoke");
    for (int frame = 0; frame <= 1001; frame++) {
        s.ratios[7] = frame == 333 ? 7e-3 : frame * 1e-9;
        scene_frame(&s, frame * 60);
    }
    char *page = scene_page(&s, "long");
    assert_holds(page, "33 of the 1,002 frames");
    assert_holds(page, "frame-0-0\" data-caption=\"0 h · peak 0 kg");
    assert_holds(page, "frame-0-15\" data-caption=\"8 h · peak 0.00192 kg");
    assert_holds(page, "frame-0-32\" data-caption=\"16.68 h · peak 0.004 kg");
    assert_holds(page, "0 to 0.007 kg/kg");
    free(page);
    scene_free(&s);
}

TEST(a_large_grid_is_shrunk_and_keeps_its_burden) {
    scene s = scene_on_axes(TW_GRID_PLANE, 1201, 901, (tw_place){0, 0}, (tw_place){10, 10});
    s.grid.levels = 1;
    for (int64_t cell = 0; cell < s.grid.nx * s.grid.ny; cell++)
        s.ratios[cell] = 3e-6;
    scene_start(&s, 1, "smoke");
    scene_frame(&s, 0);
    char *page = scene_page(&s, "large");
    drawn_map map = map_in(page, 0);
    assert_in_range(map.across * map.down, 10000, 135000);
    assert_holds(page, "averaged");
    assert_holds(page, "The mixing ratio is uniform");
    assert_holds(page, ">0.003 everywhere<");
    free(map.pixels);
    free(page);
    scene_free(&s);
}

TEST(negative_values_are_blue_and_are_told) {
    scene s = small_plane();
    s.ratios[0] = 1e-9;
    s.ratios[1] = -1e-10;
    s.ratios[2] = NAN; /* under the ground */
    s.air[2] = 0;
    scene_start(&s, 1, "smoke");
    scene_frame(&s, 0);
    char *page = scene_page(&s, "ripples");
    drawn_map map = map_in(page, 0);
    uint8_t(*bottom_row)[3] = map.pixels + 4 * map.across;
    assert_true(bottom_row[1][2] > bottom_row[1][0] + 50);
    assert_true(is_white(bottom_row[2]));
    assert_holds(page, "hold −0.4 kg, and the others 4 kg");
    assert_holds(page, ">−10⁻⁷</text>");
    free(map.pixels);
    free(page);
    scene_free(&s);
}

TEST(empty_and_broken_fields_give_a_sound_page) {
    const double values[] = {0, NAN, INFINITY, 1e300, 1e-320};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        scene s = scene_on_axes(TW_GRID_LON_LAT, 1 + i, 1, (tw_place){0, 0}, (tw_place){1, 1});
        s.ratios[0] = values[i];
        scene_start(&s, 1, "smoke");
        scene_frame(&s, 0);
        scene_frame(&s, i);
        char *page = scene_page(&s, "broken");
        assert_holds(page, i == 0 ? "No frame holds any" : i < 4 ? "not finite" : "</html>");
        for (const char *const *bad = (const char *[]){"nan ", "nan\"", "inf ", "inf\"", NULL};
             *bad; bad++)
            assert_null(strstr(page, *bad));
        free(page);
        scene_free(&s);
    }
}

TEST(the_profile_follows_the_mass_down) {
    scene s = small_plane();
    s.ratios[3] = 1e-9;
    scene_start(&s, 1, "smoke");
    for (int frame = 0; frame < 2; frame++) {
        assert_ok(tw_plume_begin_frame(s.plume, frame * 7200, "a date"));
        tw_plume_add_level(s.plume, 0, 1 + 2 * frame, s.ratios, s.air);
    }
    char *page = scene_page(&s, "sinking");
    /* From 500 to 900 hPa, on a chart of 200 to 1000. */
    assert_holds(page, "d=\"M0.0 90.0 640.0 210.0\"");
    assert_holds(page, ">pressure (hPa)<");
    free(page);
    scene_free(&s);
}

TEST(every_tracer_has_a_budget) {
    scene s = small_plane();
    scene_start(&s, TW_PLUME_DRAWN + 1, "smoke");
    scene_frame(&s, 0);
    tw_budget budget = {
        .start = 8, .released = 1.5, .inflow = 0.5, .outflow = 3, .decayed = 2, .now = 5.001};
    tw_plume_add_budget(s.plume, TW_PLUME_DRAWN, &budget);
    tw_plume_add_level(s.plume, TW_PLUME_DRAWN, 0, s.ratios, s.air);
    tw_plume_add_release(s.plume, &(tw_release){.tracer = TW_PLUME_DRAWN});
    char *page = scene_page(&s, "budget");
    assert_holds(page, "<td>8</td>\n<td>1.5</td>\n<td>0.5</td>\n<td>3</td>\n<td>2</td>\n"
                       "<td>5.001</td>\n<td>10⁻⁴</td>");
    assert_holds(page, "The first 4 of the 5 tracers");
    free(page);
    scene_free(&s);
}

TEST(outside_text_stays_text_and_nothing_is_fetched) {
    const char *name = "\"><b>&'\xff";
    scene s = globe();
    scene_start(&s, 1, name);
    assert_ok(tw_plume_begin_frame(s.plume, 0, name));
    tw_plume_add_fact(s.plume, "Run", name, name);
    tw_plume_add_facts(s.plume, "Winds", "Files\t<b>.nc\nand more\n");
    char *page = scene_page(&s, name);
    assert_holds(page, "<h2>&#34;&#62;&#60;b&#62;&#38;&#39;\\xff</h2>");
    assert_holds(page, "<h2>Winds</h2>\n<table>\n<tr><th>Files</th>\n<td>&#60;b&#62;.nc</td>");
    assert_holds(page, "<td>and more</td>");
    assert_null(strstr(page, "<b>"));
    assert_null(strchr(page, '\xff'));
    assert_null(strstr(page, "://"));
    free(page);
    scene_free(&s);
}

static tw_status report_to(const scene *s, const char *path) {
    tw_plume *plume;
    tw_status status = tw_plume_create(&s->grid, s->areas, 1, (const char *[]){"smoke"}, &plume);
    if (status == TW_OK)
        status = tw_plume_begin_frame(plume, 0, NULL);
    if (status == TW_OK)
        status = tw_plume_save(plume, "saved", path);
    tw_plume_free(plume);
    return status;
}

TEST(a_failure_leaves_no_file) {
    char folder[] = "/tmp/tilewright-plume-XXXXXX";
    assert_non_null(mkdtemp(folder));
    tw_text path = tw_text_of("%s/plume.html", folder);
    scene s = small_plane();
    assert_fails(report_to(&s, folder), TW_IO_ERROR, folder);
    for (int64_t successes = 0;; successes++) {
        tw_fail_allocation_after(successes);
        tw_status status = report_to(&s, path.text);
        if (tw_fail_allocation_after(-1) >= 0)
            break;
        assert_int_equal(status, TW_NO_MEMORY);
        assert_int_equal(access(path.text, F_OK), -1);
    }
    assert_int_equal(unlink(path.text), 0);
    assert_int_equal(rmdir(folder), 0);
    scene_start(&s, 1, "smoke");
    assert_fails(tw_plume_write(s.plume, "empty", stdout), TW_BAD_INPUT, "one frame");
    scene_free(&s);
}

static tw_scale scale_of(double least, double most) {
    tw_spread spread = tw_spread_empty();
    tw_spread_add(&spread, least);
    tw_spread_add(&spread, most);
    tw_spread_end_picture(&spread);
    return tw_scale_for(&spread);
}

TEST(a_scale_covers_its_values_in_order) {
    for (int step = -300; step < 300; step += 7) {
        double most = pow(1.3, step);
        const double leasts[] = {-most, 0, 1e-9 * most, 0.11 * most, 0.9999 * most};
        for (int i = 0; i < 5; i++) {
            tw_scale scale = scale_of(leasts[i], most);
            assert_int_equal(scale.kind, i < 3 ? TW_SCALE_LOGARITHMIC : TW_SCALE_LINEAR);
            assert_in_range(scale.classes, 6, TW_SCALE_CLASSES);
            assert_true(scale.edges[scale.classes] >= most * (1 - 1e-12));
            for (int class = 0; class < scale.classes; class ++) {
                double middle = (scale.edges[class] + scale.edges[class + 1]) / 2;
                assert_int_equal(tw_scale_shade(&scale, middle), TW_SCALE_MISSING + 1 + class);
            }
            assert_true(tw_scale_shade(&scale, leasts[i]) < scale.colours);
        }
    }
    assert_int_equal(scale_of(1, 1 + 1e-7).kind, TW_SCALE_UNIFORM);
}

TEST(numbers_are_typeset) {
    assert_string_equal(tw_html_number(0.25, 3).text, "0.25");
    assert_string_equal(tw_html_number(12345, 2).text, "12000");
    assert_string_equal(tw_html_number(-3.14159e-12, 3).text, "−3.14×10⁻¹²");
    assert_string_equal(tw_html_number(99999.7, 3).text, "10⁵");
    assert_string_equal(tw_html_number(-0.0, 3).text, "0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_release_is_marked_on_its_cell_in_every_projection),
        cmocka_unit_test(a_plume_across_the_date_line_stays_in_one_piece),
        cmocka_unit_test(a_curved_grid_finds_its_own_cells),
        cmocka_unit_test(coasts_lie_where_they_should),
        cmocka_unit_test(a_long_run_is_thinned_but_keeps_its_ends_and_extremes),
        cmocka_unit_test(a_large_grid_is_shrunk_and_keeps_its_burden),
        cmocka_unit_test(negative_values_are_blue_and_are_told),
        cmocka_unit_test(empty_and_broken_fields_give_a_sound_page),
        cmocka_unit_test(the_profile_follows_the_mass_down),
        cmocka_unit_test(every_tracer_has_a_budget),
        cmocka_unit_test(outside_text_stays_text_and_nothing_is_fetched),
        cmocka_unit_test(a_failure_leaves_no_file),
        cmocka_unit_test(a_scale_covers_its_values_in_order),
        cmocka_unit_test(numbers_are_typeset),
    };
    return RUN_TESTS(tests);
}
