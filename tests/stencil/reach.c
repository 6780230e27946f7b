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

TW_STAGE(smooth, double) {
    const double near[3] = {TW_NOW(U, -1), TW_NOW(U), TW_NOW(U, 1)};
    TW_OUT(U) = 0.3 * near[1] + 0.7 * near[near[0] < near[2] ? 0 : 2];
}
TW_STAGE(clip, double) { TW_OUT(U) = TW_NEXT(U) < -9 ? -9 : TW_NEXT(U); }

TW_POINT_STAGE(add_and_record, double) {
    TW_OUT(U) += 1;
    TW_RECORD(2 * TW_STEP + TW_POINT_NUMBER, TW_NOW(U, (int)TW_NOW(WIND)));
}

TW_STAGE(late_helper, double) { TW_OUT(U) = TW_STEP > 2 ? rarely(TW_HERE, 0) : TW_NOW(U); }

TW_STAGE(sum_over_water, double) {
    double sum = 0;
    for (int y = 0; y < 4 && TW_NOW(WIND) > 0; y++)
        sum += TW_NOW(U, 0, y - TW_Y);
    TW_OUT(U) = sum;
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
    assert_fails(tw_stencil_run(&scheme, 1, NULL), TW_BAD_INPUT, "offset of 9 along x, so");
    scheme.stages[0].ranges[0] = (tw_range){1, N - 10};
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
    scheme.boundaries[0] = TW_PERIODIC;
    assert_described(&scheme, "at x -2 to 5");
    scheme.stages[0].update = late_helper;
    assert_fails(tw_stencil_run(&scheme, 9, NULL), TW_BAD_INPUT, "this call of a helper");
    assert_int_equal(scheme.step, 0);
    scheme.stages[0].reach = 1;
    assert_described(&scheme, "at x -1 to 5");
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

TEST(a_later_stage_finds_the_boundary_values_and_unwritten_fields_stay) {
    tw_scheme scheme = scheme_of(smooth);
    fill(u[1], N, 2);
    scheme.stages[1].update = clip, scheme.fields[WIND].levels[1] = (double[N]){0};
    assert_ok(tw_stencil_run(&scheme, 1, NULL));
    const double *now = plain[0];
    for (int x = 1; x < N - 1; x++)
        plain[1][x] = 0.3 * now[x] + 0.7 * (now[x - 1] < now[x + 1] ? now[x - 1] : now[x + 1]);
    assert_memory_equal(scheme.fields[U].levels[0], plain[1], sizeof plain[1]);
    assert_ptr_equal(scheme.fields[WIND].levels[0], wind);
}

static bool raise_boundary(void *context, tw_scheme *scheme) {
    (void)context;
    ((double *)scheme->fields[U].levels[0])[0] += 1;
    return true;
}

TEST(a_later_stage_leaves_the_boundary_to_callbacks_after_a_restart) {
    tw_scheme scheme = scheme_of(smooth);
    fill(u[1], N, 2);
    scheme.stages[1].update = clip, scheme.step = 99, u[0][0] = 5;
    assert_ok(tw_stencil_run(&scheme, 7, &(tw_stencil_options){raise_boundary, .every = 3}));
    const double *result = scheme.fields[U].levels[0];
    assert_true(result[0] == 7 && result[N - 1] == plain[0][N - 1]);
}

TEST(a_rim_cannot_hold_a_source_or_all_points) {
    tw_scheme scheme = scheme_of(smooth);
    scheme.stages[1] =
        (tw_stage){add_and_record, .points = (const int64_t[][3]){{0}}, .point_count = 1};
    assert_fails(tw_stencil_run(&scheme, 1, NULL), TW_BAD_INPUT, "where field 0 is fixed");
    scheme.size[0] = 2;
    assert_fails(tw_stencil_run(&scheme, 1, NULL), TW_BAD_INPUT, "takes all 2 points");
}

TEST(a_point_stage_runs_at_its_points_alone) {
    tw_scheme scheme = scheme_of(add_and_record);
    scheme.fields[U].levels[1] = NULL;
    assert_ok(tw_stencil_run(&scheme, 1, NULL));
    double records[3][2] = {0};
    scheme.stages[0] = (tw_stage){add_and_record, .records = records,
                                  .points = (const int64_t[][3]){{70}, {5}}, .point_count = 2};
    assert_described(&scheme, "at 2 points");
    assert_true(records[1][0] == 0);
    assert_ok(tw_stencil_run(&scheme, 2, &small_tiles));
    for (int step = 1; step < 3; step++)
        assert_true(records[step][0] == ++plain[0][70] && records[step][1] == ++plain[0][5]);
    assert_memory_equal(u[0], plain[0], sizeof plain[0]);
    scheme.stages[0].update = clip;
    assert_fails(tw_stencil_run(&scheme, 1, NULL), TW_BAD_INPUT, "with TW_POINT_STAGE");
}

TEST(a_column_sum_is_found_where_the_middle_is_masked) {
    tw_scheme scheme = scheme_of(sum_over_water);
    scheme.size[0] = 9, scheme.size[1] = 4, scheme.fields[WIND].strides[0] = 1,
    wind[1] = wind[3] = 1;
    assert_ok(tw_stencil_run(&scheme, 1, NULL));
    for (int y = 0; y < 4; y++)
        assert_true(u[1][9 * y + 1] == u[0][1] + u[0][10] + u[0][19] + u[0][28]);
}

TEST(schemes_that_depend_on_the_order_of_points_are_refused) {
    tw_scheme scheme = scheme_of(smooth);
    scheme.fields[U].levels[1] = NULL;
    assert_fails(tw_stencil_run(&scheme, 1, NULL), TW_BAD_INPUT, "one more level");
    scheme = scheme_of(smooth);
    scheme.fields[WIND].levels[0] = u[1] + N - 1;
    assert_fails(tw_stencil_run(&scheme, 1, NULL), TW_BAD_INPUT, "shares memory");
    scheme = scheme_of(smooth);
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
    scheme = scheme_of(smooth);
    assert_fails(tw_stencil_run(&scheme, -1, NULL), TW_BAD_INPUT, "-1 steps");
    scheme.stages[0].ranges[0] = (tw_range){-2, 3};
    assert_fails(tw_stencil_run(&scheme, 1, NULL), TW_BAD_INPUT, "3 points from x = -2");
    scheme.stages[0] =
        (tw_stage){add_and_record, .points = (const int64_t[][3]){{N}}, .point_count = 1};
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
        cmocka_unit_test(a_later_stage_leaves_the_boundary_to_callbacks_after_a_restart),
        cmocka_unit_test(a_point_stage_runs_at_its_points_alone),
        cmocka_unit_test(a_later_stage_finds_the_boundary_values_and_unwritten_fields_stay),
        cmocka_unit_test(a_rim_cannot_hold_a_source_or_all_points),
        cmocka_unit_test(a_column_sum_is_found_where_the_middle_is_masked),
    };
    return RUN_TESTS(tests);
}
