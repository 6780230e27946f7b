/* Against published figures, exact solutions and plain loops. */
#include "transport/weather.h"

#include <stdlib.h>

#define assert_near(value, expected, within)                                                       \
    do {                                                                                           \
        const double actual = (value);                                                             \
        if (!(fabs(actual - (expected)) <= (within)))                                              \
            fail_msg("%s is %.10g, not %.10g", #value, actual, (double)(expected));                \
    } while (0)

static tw_case_errors solve_case(tw_case_kind kind, int64_t size, tw_transport_scheme scheme,
                                 tw_transport_info *info) {
    tw_transport_case *given;
    tw_transport *run;
    tw_case_errors errors;
    assert_ok(tw_case_create(kind, size, &given));
    given->setup.scheme = scheme;
    assert_ok(tw_transport_create(&given->setup, &run));
    assert_ok(tw_case_start(given, run));
    assert_ok(tw_transport_advance(run, given->setup.duration));
    assert_ok(tw_case_compare(given, run, &errors));
    *info = tw_transport_describe(run);
    tw_transport_free(run), tw_case_free(given);
    return errors;
}

TEST(the_sphere_has_the_published_errors) {
#ifdef __SANITIZE_ADDRESS__
    skip(); /* for its time; the same code runs in the other tests */
#endif
    tw_transport_info info;
    const tw_case_errors upwind = solve_case(TW_REVOLVING_SPHERE, 0, TW_UPWIND, &info);
    assert_int_equal(info.steps, 556);
    assert_near(upwind.most, 1.72131033, 5e-9);
    assert_near(upwind.l2, 0.00567238, 5e-9);
    const tw_case_errors ppm = solve_case(TW_REVOLVING_SPHERE, 0, TW_PPM, &info);
    assert_true(ppm.l2 <= 0.0022 && ppm.least >= 0 && ppm.most <= 4);
}

/* Unless the poles are treated, twice the cells each way need four times the steps. */
TEST(the_poles_do_not_set_the_step) {
    for (int scheme = TW_PPM; scheme <= TW_UPWIND; scheme++) {
        tw_transport_info coarse, fine;
        const tw_case_errors worse = solve_case(TW_OVER_THE_POLE, 72, scheme, &coarse),
                             better = solve_case(TW_OVER_THE_POLE, 144, scheme, &fine);
        assert_true(fine.steps < 2.2 * coarse.steps &&
                    fine.steps < (scheme == TW_PPM ? 2 : 3) * 144);
        assert_true(better.l2 < worse.l2 && (scheme != TW_PPM || better.l2 < 0.06));
    }
}

static tw_transport *run_from(weather *w, tw_transport_setup setup,
                              double (*field)(const weather *, spot)) {
    static double plane[MOST_COLUMNS];
    tw_transport *run;
    setup.winds = &w->winds;
    assert_ok(tw_transport_create(&setup, &run));
    for (int64_t level = 0; field && level < w->winds.grid.levels; level++) {
        for (int64_t column = 0; column < columns_of(w); column++)
            plane[column] = field(w, spot_of(w, column, level, 0));
        assert_ok(tw_transport_set(run, 0, level, plane));
    }
    assert_ok(tw_transport_advance(run, tw_transport_describe(run).duration));
    return run;
}

/* A swirl in a unit square, which slows and turns back, so that all ends where it began. The square
 * lies flat, or stands upright on uneven levels, where continuity must supply half of the wind. */
static double height_of(const weather *w, spot at) {
    return w->winds.grid.levels > 1 ? (w->a[at.level] + w->a[at.level + 1]) / 2e5 : at.y;
}

static void swirl(const weather *w, spot at, double *u, double *v) {
    const double speed = at.time ? -1 : 1, y = height_of(w, at);
    *u = speed * sin(M_PI * at.x) * cos(M_PI * y);
    *v = w->winds.grid.levels > 1 ? 0 : -speed * cos(M_PI * at.x) * sin(M_PI * y);
}

static double hill(const weather *w, spot at) {
    return exp(-30 * (pow(at.x - 0.4, 2) + pow(height_of(w, at) - 0.45, 2)));
}

/* At the turning point errors have not yet cancelled, so the answer comes from trajectories. */
static double swirled_hill(const weather *w, spot at) {
    enum { PARTS = 100 };
    double x = at.x, y = height_of(w, at);
    for (int part = 0; part < PARTS; part++) {
        const double h = -0.25 / PARTS, mx = x + h / 2 * sin(M_PI * x) * cos(M_PI * y),
                     my = y - h / 2 * cos(M_PI * x) * sin(M_PI * y);
        x += h * sin(M_PI * mx) * cos(M_PI * my), y -= h * cos(M_PI * mx) * sin(M_PI * my);
    }
    return exp(-30 * (pow(x - 0.4, 2) + pow(y - 0.45, 2)));
}

static double swirl_error(tw_transport_scheme scheme, int64_t n, bool upright) {
    const double edge = 0.5 / (double)n;
    weather *w = make_weather(TW_GRID_PLANE, n, upright ? 2 : n, upright ? n : 1,
                              (double[]){edge, edge, 1 - edge, 1 - edge}, swirl);
    for (int64_t level = 0; level <= n && upright; level++)
        w->a[level] *= 1.3 - 0.3 * (double)level / (double)n;
    make_unsteady(w, 2, 1);
    tw_transport *run =
        run_from(w, (tw_transport_setup){.duration = 0.5, .dt = edge / 2, .scheme = scheme}, hill);
    double *found = get_all(run, TW_MIXING_RATIO, 0, w), error = 0;
    const int64_t cells = tw_transport_describe(run).cells;
    for (int64_t cell = 0; cell < cells; cell++)
        error += fabs(found[cell] -
                      swirled_hill(w, spot_of(w, cell % columns_of(w), cell / columns_of(w), 0)));
    free(found), tw_transport_free(run), free(w);
    return error / (double)cells;
}

TEST(each_scheme_converges_at_its_order) {
    const double least[] = {[TW_PPM] = 1.9, [TW_LEAPFROG] = 1.9, [TW_UPWIND] = 0.85},
                 most[] = {3.1, 2.1, 1.1};
    for (int scheme = TW_PPM; scheme <= TW_UPWIND; scheme++) {
        for (int upright = 0; upright < 2; upright++) {
            const double order =
                log2(swirl_error(scheme, 40, upright) / swirl_error(scheme, 80, upright));
            assert_near(order, (least[scheme] + most[scheme]) / 2,
                        (most[scheme] - least[scheme]) / 2);
        }
    }
}

static void westerly(const weather *w, spot at, double *u, double *v) {
    (void)w;
    *u = 10 + 20 * (double)at.time, *v = 0;
}

static double teeth(const weather *w, spot at) {
    return (double)(at.column % w->winds.grid.nx % 5);
}

TEST(leapfrog_is_the_plain_loop) {
    enum { N = 23, STEPS = 30 };
    const double courant = 0.6;
    for (int filtered = 0; filtered < 2; filtered++) {
        const double filter = 0.05 * filtered;
        weather *w =
            make_weather(TW_GRID_PLANE, N, 2, 1, (double[]){0, 0, 10 * (N - 1), 10}, westerly);
        w->winds.grid.periodic = true;
        tw_transport *run =
            run_from(w,
                     (tw_transport_setup){
                         .steps = STEPS, .dt = courant, .scheme = TW_LEAPFROG, .filter = filter},
                     teeth);
        double old[N], now[N], next[N];
        for (int x = 0; x < N; x++)
            old[x] = x % 5;
        for (int x = 0; x < N; x++)
            next[x] = old[x] - courant / 4 * (old[(x + 1) % N] - old[(x + N - 1) % N]);
        for (int x = 0; x < N; x++)
            now[x] = old[x] - courant / 2 * (next[(x + 1) % N] - next[(x + N - 1) % N]);
        for (int step = 1; step < STEPS; step++) {
            for (int x = 0; x < N; x++)
                next[x] = old[x] - courant * (now[(x + 1) % N] - now[(x + N - 1) % N]);
            for (int x = 0; x < N; x++)
                old[x] = now[x] + filter * (old[x] - 2 * now[x] + next[x]), now[x] = next[x];
        }
        double *found = get_all(run, TW_MIXING_RATIO, 0, w);
        for (int x = 0; x < N; x++)
            assert_near(found[x], now[x], 1e-12);
        free(found), tw_transport_free(run), free(w);
    }
}

/* Returns the mass. */
static double find_centre(tw_transport *run, const weather *w, double centre[2]) {
    double *ratios = get_all(run, TW_MIXING_RATIO, 0, w), *air = get_all(run, TW_AIR_MASS, 0, w),
           mass = 0;
    centre[0] = centre[1] = 0;
    for (int64_t cell = 0; cell < tw_transport_describe(run).cells; cell++) {
        const spot at = spot_of(w, cell % columns_of(w), 0, 0);
        mass += ratios[cell] * air[cell];
        centre[0] += ratios[cell] * air[cell] * at.x, centre[1] += ratios[cell] * air[cell] * at.y;
    }
    centre[0] /= mass, centre[1] /= mass;
    free(ratios), free(air);
    return mass;
}

/* The wind grows from 10 to 50 m/s in 12 hours, and each of its times is read once. */
TEST(a_puff_follows_a_changing_wind_and_decays) {
    for (int scheme = TW_PPM; scheme <= TW_UPWIND; scheme++) {
        weather *w =
            make_weather(TW_GRID_LON_LAT, 360, 5, 3, (double[]){-180, 38, 179, 42}, westerly);
        make_unsteady(w, 3, 6 * 3600);
        const tw_release puff = {0, -20, 40, 5e4, 8, 0, 0};
        tw_transport *run =
            run_from(w,
                     (tw_transport_setup){.duration = 12 * 3600,
                                          .scheme = scheme,
                                          .tracer_count = 1,
                                          .tracers = &(tw_tracer){.half_life = 4 * 3600},
                                          .release_count = 1,
                                          .releases = &puff},
                     NULL);
        double centre[2];
        assert_near(find_centre(run, w, centre), 1, 1e-12);
        assert_near(centre[0], -20 + 30 * 12 * 3600 / (EARTH * DEGREE * cos(40 * DEGREE)), 0.15);
        assert_near(centre[1], 40, 1e-6);
        assert_int_equal(w->reads, 3);
        tw_transport_free(run), free(w);
    }
}

TEST(a_continuous_release_nears_its_balance_with_decay) {
    for (int scheme = TW_PPM; scheme <= TW_UPWIND; scheme++) {
        weather *w = make_weather(TW_GRID_PLANE, 30, 3, 1, (double[]){0, 0, 3e4, 2e3}, westerly);
        w->winds.grid.periodic = true;
        const tw_release stack = {0, 0, 1e3, 0, 6000, 0, 3000};
        tw_transport *run =
            run_from(w,
                     (tw_transport_setup){.duration = 4000,
                                          .scheme = scheme,
                                          .tracer_count = 1,
                                          .tracers = &(tw_tracer){.half_life = 1000},
                                          .release_count = 1,
                                          .releases = &stack},
                     NULL);
        assert_near(find_centre(run, w, (double[2]){0}), 2 * 1000 / M_LN2 * (1 - 1.0 / 8) / 2,
                    1e-9);
        tw_transport_free(run), free(w);
    }
}

/* The grid's x points 30 degrees north of east. */
TEST(winds_may_point_east_or_along_the_grid) {
    for (int earth_relative = 0; earth_relative < 2; earth_relative++) {
        weather *w = make_weather(TW_GRID_CURVED, 41, 41, 1, (double[]){-2, -2, 2, 2}, westerly);
        for (int64_t at = 0; at < columns_of(w); at++) {
            const double x = w->x[at], y = w->y[at];
            w->x[at] = x * cos(30 * DEGREE) - y / 2, w->y[at] = x / 2 + y * cos(30 * DEGREE);
        }
        w->winds.earth_relative = earth_relative;
        tw_transport *run = run_from(w,
                                     (tw_transport_setup){.duration = EARTH * DEGREE / 10,
                                                          .release_count = 1,
                                                          .releases = &(tw_release){.amount = 1}},
                                     NULL);
        double centre[2];
        find_centre(run, w, centre);
        assert_near(centre[0], earth_relative ? 1 : cos(30 * DEGREE), 0.02);
        assert_near(centre[1], earth_relative ? 0 : 0.5, 0.02);
        tw_transport_free(run), free(w);
    }
}

static void south_westerly(const weather *w, spot at, double *u, double *v) {
    (void)w;
    *u = 20 * cos(at.y * DEGREE) + 5 * sin(at.x * DEGREE) * sin(at.y * DEGREE),
    *v = 5 * cos(at.x * DEGREE);
}

TEST(a_globe_in_two_dimensional_coordinates_is_closed_too) {
    double centres[2][2];
    for (int curved = 0; curved < 2; curved++) {
        const double pole = curved ? -90 : 90;
        weather *w = make_weather(curved ? TW_GRID_CURVED : TW_GRID_LON_LAT, 72, 37, 1,
                                  (double[]){0, -pole, 355, pole}, south_westerly);
        w->winds.earth_relative = true;
        tw_transport *run = run_from(
            w,
            (tw_transport_setup){.duration = 3e5,
                                 .release_count = 1,
                                 .releases = &(tw_release){.x = -10, .y = 20, .amount = 1}},
            NULL);
        assert_near(find_centre(run, w, centres[curved]), 1, 1e-13);
        tw_transport_free(run), free(w);
    }
    assert_near(centres[1][0], centres[0][0], 1e-6);
    assert_near(centres[1][1], centres[0][1], 1e-6);
}

TEST(slow_decay_is_not_lost_in_single_precision) {
    for (int scheme = TW_PPM; scheme <= TW_UPWIND; scheme++) {
        weather *w = make_weather(TW_GRID_PLANE, 30, 3, 1, (double[]){0, 0, 3e4, 2e3}, westerly);
        w->winds.grid.periodic = true;
        tw_transport *run =
            run_from(w,
                     (tw_transport_setup){.steps = 20000,
                                          .dt = 20,
                                          .scheme = scheme,
                                          .precision = TW_SINGLE,
                                          .tracer_count = 1,
                                          .tracers = &(tw_tracer){.initial = 1, .half_life = 1e9}},
                     NULL);
        tw_budget budget;
        assert_ok(tw_transport_budget(run, 0, &budget));
        assert_near(budget.decayed / budget.start, 1 - exp2(-4e5 / 1e9), 3e-7);
        tw_transport_free(run), free(w);
    }
}

TEST(the_air_follows_the_surface_pressure) {
    weather *w = make_weather(TW_GRID_LON_LAT, 11, 9, 4, (double[]){0, 20, 10, 28}, westerly);
    make_hybrid(w), make_unsteady(w, 3, 4000);
    tw_transport *run = run_from(w, (tw_transport_setup){.start = 1000, .duration = 4000}, NULL);
    double *air = get_all(run, TW_AIR_MASS, 0, w);
    for (int64_t cell = 0; cell < 4 * columns_of(w); cell++) {
        const spot at = spot_of(w, cell % columns_of(w), cell / columns_of(w), 0);
        const double pressure =
            0.75 * surface_pressure(w, at.column, 1) + 0.25 * surface_pressure(w, at.column, 2);
        const double area =
            EARTH * EARTH * DEGREE * (sin((at.y + 0.5) * DEGREE) - sin((at.y - 0.5) * DEGREE));
        const double thickness =
            w->a[at.level + 1] - w->a[at.level] + (w->b[at.level + 1] - w->b[at.level]) * pressure;
        assert_near(air[cell] / (area * thickness / GRAVITY), 1, 1e-12);
    }
    free(air), tw_transport_free(run), free(w);
}

/* A turning wind, and one that spreads from the equator at 0 degrees east. */
static void turning_and_spreading(const weather *w, spot at, double *u, double *v) {
    const double spreading = (double)w->seed;
    *u = 20 * cos(at.y * DEGREE) + spreading * sin(at.x * DEGREE);
    *v = spreading * cos(at.x * DEGREE) * sin(at.y * DEGREE);
}

TEST(the_balance_takes_out_only_the_divergent_wind) {
    double centres[2][2];
    for (int spreads = 0; spreads < 2; spreads++) {
        weather *w = make_weather(TW_GRID_LON_LAT, 120, 61, 1, (double[]){0, -90, 357, 90},
                                  turning_and_spreading);
        w->seed = 15 * spreads;
        tw_transport *run =
            run_from(w,
                     (tw_transport_setup){.duration = 2e5,
                                          .release_count = 1,
                                          .releases = &(tw_release){.x = 60, .y = 51, .amount = 1}},
                     NULL);
        assert_near(find_centre(run, w, centres[spreads]), 1, 1e-13);
        assert_near(tw_transport_describe(run).wind_correction, 15 * spreads, 4 * spreads + 1e-6);
        tw_transport_free(run), free(w);
    }
    assert_near(centres[1][0], centres[0][0], 0.05);
    assert_near(centres[1][1], 51, 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sphere_has_the_published_errors),
        cmocka_unit_test(the_poles_do_not_set_the_step),
        cmocka_unit_test(each_scheme_converges_at_its_order),
        cmocka_unit_test(leapfrog_is_the_plain_loop),
        cmocka_unit_test(a_puff_follows_a_changing_wind_and_decays),
        cmocka_unit_test(a_continuous_release_nears_its_balance_with_decay),
        cmocka_unit_test(winds_may_point_east_or_along_the_grid),
        cmocka_unit_test(a_globe_in_two_dimensional_coordinates_is_closed_too),
        cmocka_unit_test(slow_decay_is_not_lost_in_single_precision),
        cmocka_unit_test(the_air_follows_the_surface_pressure),
        cmocka_unit_test(the_balance_takes_out_only_the_divergent_wind),
    };
    return RUN_TESTS(tests);
}
