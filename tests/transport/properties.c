/* What must hold in any winds, on random problems. */
#include "transport/weather.h"

#include <float.h>
#include <stdlib.h>

#define EACH_SEED(seed, count)                                                                     \
    for (uint64_t seed = 1; (seed) <= (uint64_t)rounds(count);                                     \
         (seed)++) // NOLINT(bugprone-macro-parentheses)

#define require(p, holds, value)                                                                   \
    do {                                                                                           \
        if (!(holds))                                                                              \
            fail_msg("seed %d: %s fails, at %.17g", (int)(p)->weather->seed, #holds,               \
                     (double)(value));                                                             \
    } while (0)

static tw_transport *start(const problem *p) {
    tw_transport *run;
    assert_ok(tw_transport_create(&p->setup, &run));
    set_patches(p, run);
    return run;
}

static void finish(const problem *p, tw_transport *run, int first_stop) {
    for (int stop = first_stop; stop < STOPS; stop++)
        assert_ok(tw_transport_advance(run, p->stops[stop]));
}

static double rounding(const problem *p) { return p->setup.precision == TW_SINGLE ? 1e-5 : 1e-13; }

static void check_values(const problem *p, int kind, double ratio, double air) {
    const bool monotone = p->setup.scheme != TW_LEAPFROG, single = p->setup.precision == TW_SINGLE;
    require(p, ratio == 0 || fabs(ratio) >= (single ? FLT_MIN : DBL_MIN), ratio);
    if (air == 0)
        require(p, ratio == 0, ratio);
    else if (kind == UNIFORM)
        require(p, ratio == 0.75, ratio);
    else if (kind == PATCHY)
        require(p, monotone ? fabs(ratio - 1.5) <= 0.5 + rounding(p) / 100 : fabs(ratio) < 30,
                ratio);
    else
        require(p, !monotone || ratio >= 0, ratio);
}

static void check_tracer(const problem *p, tw_transport *run, int tracer, const double *air) {
    double *ratios = get_all(run, TW_MIXING_RATIO, tracer, p->weather);
    long double mass = 0;
    for (int64_t cell = 0; cell < tw_transport_describe(run).cells; cell++) {
        check_values(p, tracer % KINDS_OF_TRACER, ratios[cell], air[cell]);
        mass += ratios[cell] * air[cell];
    }
    tw_budget b;
    assert_ok(tw_transport_budget(run, tracer, &b));
    const double gained = b.start + b.inflow + b.released, left = gained - b.outflow - b.decayed;
    require(p, fabs((double)mass - left) <= rounding(p) * gained, (mass - left) / gained);
    require(p, fabs((double)mass - b.now) <= 1e-13 * gained, b.now);
    require(p, b.inflow >= 0 && b.outflow >= 0, b.inflow);
    if (tracer % KINDS_OF_TRACER >= RELEASED)
        require(p, fabs(b.start - 1e3) < 1e3 * rounding(p) && fabs(b.released - 2e3) < 1e-9,
                b.released);
    free(ratios);
}

TEST(mass_is_conserved_and_values_stay_in_bounds) {
    EACH_SEED(seed, 30) {
        problem *p = draw_problem(seed);
        tw_transport *run = start(p);
        finish(p, run, 0);
        double *air = get_all(run, TW_AIR_MASS, 0, p->weather);
        for (int tracer = 0; tracer < p->setup.tracer_count; tracer++)
            check_tracer(p, run, tracer, air);
        free(air), tw_transport_free(run), free_problem(p);
    }
}

TEST(a_fixed_step_conserves_too) {
    EACH_SEED(seed, 3) {
        problem *p = draw_problem(seed + 1000);
        tw_transport *run;
        p->setup.dt = 1e7;
        assert_fails(tw_transport_create(&p->setup, &run), TW_UNSTABLE, "largest stable one is ");
        p->setup.dt = 1.001 * strtod(strstr(tw_last_error(), "one is ") + 7, NULL);
        assert_fails(tw_transport_create(&p->setup, &run), TW_UNSTABLE, "unstable");
        p->setup.dt = strtod(strstr(tw_last_error(), "one is ") + 7, NULL);
        run = start(p), finish(p, run, 0);
        assert_int_equal(tw_transport_describe(run).steps, ceil(p->setup.duration / p->setup.dt));
        double *air = get_all(run, TW_AIR_MASS, 0, p->weather);
        for (int tracer = 0; tracer < KINDS_OF_TRACER; tracer++)
            check_tracer(p, run, tracer, air);
        free(air), tw_transport_free(run), free_problem(p);
    }
}

TEST(threads_change_no_bit) {
    EACH_SEED(seed, 6) {
        problem *p = draw_problem(seed + 2000);
        tw_transport *runs[2];
        for (int number = 0; number < 2; number++) {
            tw_set_threads(1 + 2 * number);
            runs[number] = start(p), finish(p, runs[number], 0);
        }
        assert_same_bits(p, runs[0], runs[1]);
        tw_transport_free(runs[0]), tw_transport_free(runs[1]), free_problem(p);
    }
    tw_set_threads(0);
}

static tw_status copy_plane(void *run, tw_transport_quantity quantity, int tracer, int64_t level,
                            double *plane) {
    return tw_transport_get(run, quantity, tracer, level, plane);
}

TEST(a_resumed_run_has_the_same_bits) {
    EACH_SEED(seed, 12) {
        problem *p = draw_problem(seed + 3000);
        const int stop = (int)(seed / 3 % 2);
        tw_transport *whole = start(p), *resumed;
        for (int earlier = 0; earlier <= stop; earlier++)
            assert_ok(tw_transport_advance(whole, p->stops[earlier]));
        double *bookmark = calloc(tw_transport_bookmark_length(whole), sizeof *bookmark);
        assert_ok(tw_transport_bookmark(whole, bookmark));
        assert_ok(tw_transport_create(&p->setup, &resumed));
        assert_ok(tw_transport_resume(resumed, bookmark, copy_plane, whole));
        finish(p, whole, stop + 1), finish(p, resumed, stop + 1);
        assert_same_bits(p, whole, resumed);
        free(bookmark), tw_transport_free(whole), tw_transport_free(resumed), free_problem(p);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mass_is_conserved_and_values_stay_in_bounds),
        cmocka_unit_test(a_fixed_step_conserves_too),
        cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(a_resumed_run_has_the_same_bits),
    };
    return RUN_TESTS(tests);
}
