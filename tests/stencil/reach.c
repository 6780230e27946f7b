/* Offsets are found, or else the scheme is refused. */
#include "stages.h"

enum { N = 3000, U = 0, WIND = 1 };
static double u[2][N], wind[N], plain[2][N];
static const tw_stencil_options small_tiles = {.tile_steps = 5, .tile = {17}};

TW_STAGE(rarely_far, double) {
    TW_OUT(U) = TW_STEP == 7 && TW_X == 1234 ? TW_NOW(U, 9) : (TW_NOW(U, -1) + TW_NOW(U)) / 2;
}

TW_HELPER double rarely(TW_POINT(double), int near) {
    return TW_STEP == 7 ? TW_NOW(U, 5) : TW_NOW(U, near);
}
TW_STAGE(through_helper, double) { TW_OUT(U) = rarely(TW_HERE, -2); }

TW_STAGE(by_value, double) {
    TW_OUT(U) = TW_STEP < *(const int *)TW_DATA ? TW_NOW(U) : TW_NOW(U, (int)TW_NOW(WIND));
}

static tw_scheme scheme_of(const tw_update *update) {
    fill(u[0], N, 1), fill(plain[0], N, 1), fill(plain[1], N, 1);
    memset(wind, 0, sizeof wind);
    return (tw_scheme){.size = {N},
                       .fields = {{.levels = {u[0], u[1]}}, {.levels = {wind}}},
                       .stages[0].update = update};
}

TEST(a_constant_offset_is_found_under_a_branch_that_no_sample_takes) {
    tw_scheme scheme = scheme_of(rarely_far);
    assert_described(&scheme, "over x 1 to 2990\n  field 0 reads now       at x -1 to 9");
    assert_ok(tw_stencil_run(&scheme, 12, &small_tiles));
    for (int step = 0; step < 12; step++) {
        const double *now = plain[step % 2];
        for (int x = 1; x < N - 9; x++)
            plain[1 - step % 2][x] =
                step == 7 && x == 1234 ? now[x + 9] : (now[x - 1] + now[x]) / 2;
    }
    assert_memory_equal(scheme.fields[U].levels[0], plain[0], sizeof plain[0]);
}

TEST(so_is_one_in_a_helper) {
    tw_scheme scheme = scheme_of(through_helper);
    assert_described(&scheme, "at x -2 to 5");
}

TEST(an_offset_that_no_sample_shows_needs_a_reach) {
    tw_scheme scheme = scheme_of(by_value);
    scheme.stages[0].data = &(int){3};
    wind[100] = -2;
    assert_fails(tw_stencil_run(&scheme, 4, NULL), TW_BAD_INPUT, "stage by_value, line");
    assert_memory_equal(u[0], plain[0], sizeof plain[0]);
    scheme.stages[0].reach = 2;
    assert_ok(tw_stencil_run(&scheme, 4, &small_tiles));
    plain[0][100] = plain[0][98];
    assert_memory_equal(scheme.fields[U].levels[0], plain[0], sizeof plain[0]);
}

TEST(an_offset_that_outgrows_the_plan_is_reported) {
    tw_scheme scheme = scheme_of(by_value);
    scheme.stages[0].data = &(int){0};
    tw_stencil *plan;
    assert_ok(tw_stencil_create(&scheme, NULL, &plan));
    wind[N / 2] = 1e9;
    assert_fails(tw_stencil_advance(plan, 3), TW_BAD_INPUT, "no longer valid");
    tw_stencil_free(plan);
}

TEST(schemes_that_depend_on_the_order_of_points_are_refused) {
    tw_scheme scheme = scheme_of(rarely_far);
    scheme.fields[U].levels[1] = NULL;
    assert_fails(tw_stencil_run(&scheme, 1, NULL), TW_BAD_INPUT, "one more level");
    scheme = scheme_of(rarely_far);
    scheme.fields[WIND].levels[0] = u[1] + N - 1;
    assert_fails(tw_stencil_run(&scheme, 1, NULL), TW_BAD_INPUT, "shares memory");
    scheme = scheme_of(rarely_far);
    scheme.size[0] = 100, scheme.size[1] = 2;
    scheme.fields[U].strides[0] = 1, scheme.fields[U].strides[1] = 99;
    assert_fails(tw_stencil_run(&scheme, 1, NULL), TW_BAD_INPUT, "strides are too small");
    scheme.fields[U].strides[1] = 0;
    assert_fails(tw_stencil_run(&scheme, 1, NULL), TW_BAD_INPUT, "writes too");
}

TEST(bad_schemes_are_named) {
    tw_scheme scheme = scheme_of(by_value);
    scheme.stages[0].data = &(int){0}, scheme.fields[WIND].levels[0] = NULL;
    assert_fails(tw_stencil_run(&scheme, 1, NULL), TW_BAD_INPUT, "there is no field 1");
    scheme = scheme_of(rarely_far);
    assert_fails(tw_stencil_run(&scheme, -1, NULL), TW_BAD_INPUT, "-1 steps");
    scheme.stages[0].ranges[0] = (tw_range){-2, 3};
    assert_fails(tw_stencil_run(&scheme, 1, NULL), TW_BAD_INPUT, "3 points from x = -2");
    scheme.stages[0] =
        (tw_stage){rarely_far, .points = (const int64_t[][3]){{N}}, .point_count = 1};
    assert_fails(tw_stencil_run(&scheme, 1, NULL), TW_BAD_INPUT, "points[0] has x = 3000");
    scheme = scheme_of(rarely_far), scheme.size[0] = 8, scheme.boundaries[0] = TW_PERIODIC;
    assert_fails(tw_stencil_run(&scheme, 1, NULL), TW_BAD_INPUT, "offset of 9 along x");
    assert_fails(tw_stencil_run(&(tw_scheme){.size = {1}}, 1, NULL), TW_BAD_INPUT, "no fields");
    assert_fails(tw_stencil_run(NULL, 1, NULL), TW_BAD_INPUT, "scheme is null");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_constant_offset_is_found_under_a_branch_that_no_sample_takes),
        cmocka_unit_test(so_is_one_in_a_helper),
        cmocka_unit_test(an_offset_that_no_sample_shows_needs_a_reach),
        cmocka_unit_test(an_offset_that_outgrows_the_plan_is_reported),
        cmocka_unit_test(schemes_that_depend_on_the_order_of_points_are_refused),
        cmocka_unit_test(bad_schemes_are_named),
    };
    return RUN_TESTS(tests);
}
