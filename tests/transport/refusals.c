/* Bad setups and bad winds get a message, and leave nothing behind. */
#include "transport/weather.h"

#include "base/float_mode.h"
#include "base/memory.h"

#include <stdlib.h>

/* The seed chooses what is wrong with column 12, which is at 2 degrees east and 41 north. */
enum { NOTHING, FILL_VALUE, HOLE, MOUNTAIN, LATE_MOUNTAIN, LATE_GAP };

static void faulty_wind(const weather *w, spot at, double *u, double *v) {
    const bool missing[] = {[HOLE] = at.level == 1,
                            [MOUNTAIN] = at.level > 0,
                            [LATE_MOUNTAIN] = at.level > 0 && at.time == 2,
                            [LATE_GAP] = at.time == 2};
    *u = 10, *v = 5;
    if (at.column == 12)
        *v = missing[w->seed] ? NAN : w->seed == FILL_VALUE ? -9999 : *v;
}

static weather *small_weather(int fault) {
    weather *w = make_weather(TW_GRID_LON_LAT, 10, 6, 3, (double[]){0, 40, 9, 45}, faulty_wind);
    make_unsteady(w, 3, 3600);
    w->seed = fault, w->winds.name = "storm.nc";
    return w;
}

static tw_status try_run(weather *w, tw_transport_setup setup) {
    tw_transport *run;
    setup.winds = &w->winds;
    tw_status status = tw_transport_create(&setup, &run);
    if (status == TW_OK)
        status = tw_transport_advance(run, tw_transport_describe(run).duration);
    tw_transport_free(run);
    return status;
}

#define assert_refused(w, words, ...)                                                              \
    assert_fails(try_run(w, (tw_transport_setup){__VA_ARGS__}), TW_BAD_INPUT, words)
#define RELEASING(...)                                                                             \
    .duration = 3600, .release_count = 1, .releases = &(tw_release) { __VA_ARGS__ }

TEST(a_run_past_the_last_time_is_refused_before_any_reading) {
    weather *w = small_weather(NOTHING);
    assert_refused(w, "storm.nc: the run takes 2.5 hours, but the last wind time is 2 hours",
                   .duration = 9000);
    assert_refused(w, "before the first wind time", .start = -1, .duration = 10);
    assert_int_equal(w->reads, 0);
    assert_refused(w, "the last wind time", .steps = 100, .dt = 100);
    assert_refused(w, "the last wind time", .steps = 100);
    assert_ok(try_run(w, (tw_transport_setup){.steps = 7, .dt = 7200.0 / 7}));
    free(w);
}

TEST(bad_setups_are_refused) {
    weather *w = small_weather(MOUNTAIN);
    assert_refused(w, "either a duration or", .duration = 10, .steps = 1);
    assert_refused(w, "only leapfrog", .duration = 10, .filter = 0.1);
    assert_refused(w, "the limit is", .duration = 10, .dt = 1e-20);
    assert_refused(w, "outside the grid", RELEASING(.x = 20, .y = 41));
    assert_refused(w, "under the ground", RELEASING(.x = 362, .y = 41, .pressure = 6e4));
    assert_refused(w, "not negative", RELEASING(.x = 2, .y = 41, .amount = -1));
    assert_refused(w, "starts after 2 hours", RELEASING(.x = 2, .y = 41, .start = 7200));
    assert_refused(w, "too small for single", RELEASING(.x = 2, .y = 41, .amount = 1e-15),
                   .precision = TW_SINGLE);
    w->y[3] = w->y[1];
    assert_refused(w, "y must rise", .duration = 10);
    free(w);
}

TEST(bad_winds_are_refused_with_their_place) {
    const char *const words[] = {
        [FILL_VALUE] = "storm.nc: at 2, 41, 0 hours after the first time, v is -9999",
        [HOLE] = "at 2, 41, in wind time 1, level 2 from the top has no wind",
        [LATE_GAP] = "at 2, 41, 2 hours after the first time, v is nan"};
    for (int fault = NOTHING; fault <= LATE_GAP; fault++) {
        weather *w = small_weather(fault);
        if (words[fault])
            assert_refused(w, words[fault], .duration = 7200);
        else
            assert_ok(try_run(w, (tw_transport_setup){.duration = 7200}));
        free(w);
    }
}

TEST(a_single_level_is_surveyed_for_as_long_as_its_steps_last) {
    weather *w = small_weather(LATE_GAP);
    w->winds.grid.levels = 1;
    make_unsteady(w, 3, 36000);
    assert_ok(try_run(w, (tw_transport_setup){.duration = 72000}));
    assert_ok(try_run(w, (tw_transport_setup){.steps = 10}));
    free(w);
}

static bool stop_at_once(void *context, double time) {
    *(double *)context = time;
    return false;
}

TEST(a_cancelled_run_can_go_on_and_the_float_mode_is_the_callers) {
    weather *w = small_weather(NOTHING);
    double told = 0;
    tw_transport *run;
    assert_ok(tw_transport_create(
        &(tw_transport_setup){
            .winds = &w->winds, .duration = 7200, .progress = stop_at_once, .context = &told},
        &run));
    for (int hour = 1; hour <= 2; hour++) {
        assert_fails(tw_transport_advance(run, 7200), TW_CANCELLED, "stopped");
        assert_true(told == 3600 * hour && tw_transport_describe(run).time == told);
    }
    assert_false(tw_float_mode() & TW_FLUSH_SUBNORMALS);
    assert_fails(tw_transport_advance(run, 100), TW_BAD_INPUT, "cannot go from");
    assert_fails(tw_transport_set(run, 0, 0, w->x), TW_BAD_INPUT, "before any other use");
    tw_transport_free(run), free(w);
}

TEST(each_allocation_may_fail) {
    weather *w = small_weather(NOTHING);
    make_hybrid(w);
    tw_status status = TW_NO_MEMORY;
    int64_t successes = 0;
    for (; status == TW_NO_MEMORY; successes++) {
        tw_fail_allocation_after(successes);
        status = try_run(w, (tw_transport_setup){RELEASING(.x = 2, .y = 41, .amount = 1),
                                                 .scheme = TW_LEAPFROG});
    }
    assert_true(tw_fail_allocation_after(-1) >= 0 && status == TW_OK && successes > 30);
    free(w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_past_the_last_time_is_refused_before_any_reading),
        cmocka_unit_test(bad_setups_are_refused),
        cmocka_unit_test(bad_winds_are_refused_with_their_place),
        cmocka_unit_test(a_cancelled_run_can_go_on_and_the_float_mode_is_the_callers),
        cmocka_unit_test(a_single_level_is_surveyed_for_as_long_as_its_steps_last),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return RUN_TESTS(tests);
}
