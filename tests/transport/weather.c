#include "transport/weather.h"

#include "base/random.h"

#include <stdlib.h>

spot spot_of(const weather *w, int64_t column, int64_t level, int64_t time) {
    const int64_t nx = w->winds.grid.nx;
    const bool curved = w->winds.grid.kind == TW_GRID_CURVED;
    return (spot){column, level, time, w->x[curved ? column : column % nx],
                  w->y[curved ? column : column / nx]};
}

static tw_status read_winds(void *context, int64_t time, int64_t first_row, int64_t rows, double *u,
                            double *v) {
    weather *w = context;
    const int64_t nx = w->winds.grid.nx;
    w->reads++;
    for (int64_t level = 0; level < w->winds.grid.levels; level++)
        for (int64_t column = first_row * nx; column < (first_row + rows) * nx; column++)
            w->wind(w, spot_of(w, column, level, time), u++, v++);
    return TW_OK;
}

/* From 0 to 1, and the same whenever it is asked for. */
static double noise(const weather *w, int64_t what, int64_t column, int64_t level, int64_t time) {
    uint64_t state = w->seed * 1000003 + (((what * 8 + time) * 128 + level) << 32) + column;
    return tw_random_unit(&state);
}

double surface_pressure(const weather *w, int64_t column, int64_t time) {
    return 9e4 + 1e4 * noise(w, 0, column, 0, 0) + 300 * noise(w, 1, column, 0, time) +
           50 * (double)time;
}

static tw_status read_pressures(void *context, int64_t time, double *pressures) {
    for (int64_t column = 0; column < columns_of(context); column++)
        pressures[column] = surface_pressure(context, column, time);
    return TW_OK;
}

weather *make_weather(tw_grid_kind kind, int64_t nx, int64_t ny, int64_t levels,
                      const double corners[4], wind_formula *wind) {
    weather *w = calloc(1, sizeof *w);
    w->wind = wind;
    w->winds = (tw_winds){{kind, nx, ny, levels, w->x, w->y, .a = w->a},
                          1,
                          w->times,
                          .context = w,
                          .read = read_winds};
    const bool curved = kind == TW_GRID_CURVED;
    for (int64_t column = 0; column < nx * ny; column++) {
        const int64_t x = column % nx, y = column / nx;
        w->x[curved ? column : x] =
            corners[0] + (corners[2] - corners[0]) * (double)x / (double)(nx - 1);
        w->y[curved ? column : y] =
            corners[1] + (corners[3] - corners[1]) * (double)y / (double)(ny - 1);
    }
    for (int64_t level = 0; level <= levels; level++)
        w->a[level] = 1e5 * (double)level / (double)levels;
    return w;
}

void make_hybrid(weather *w) {
    for (int64_t level = 0; level <= w->winds.grid.levels; level++) {
        const double share = w->a[level] / 1e5;
        w->b[level] = share * share, w->a[level] = 5e4 * (share - w->b[level]);
    }
    w->winds.grid.b = w->b, w->winds.read_surface_pressure = read_pressures;
}

void make_unsteady(weather *w, int64_t times, double apart) {
    w->winds.time_count = times;
    for (int64_t time = 0; time < times; time++)
        w->times[time] = 1e6 + apart * (double)time;
}

double *get_all(tw_transport *run, tw_transport_quantity quantity, int tracer, const weather *w) {
    double *all = calloc(columns_of(w) * w->winds.grid.levels, sizeof *all);
    for (int64_t level = 0; level < w->winds.grid.levels; level++)
        assert_ok(tw_transport_get(run, quantity, tracer, level, all + level * columns_of(w)));
    return all;
}

/* Mountains rise anywhere but in the middle column, where the releases are. */
static void rough_wind(const weather *w, spot at, double *u, double *v) {
    const double height = noise(w, 2, at.column, 0, 0) + 0.02 * noise(w, 3, at.column, 0, at.time);
    const int64_t levels = w->winds.grid.levels;
    const bool buried = w->has_mountains && (double)at.level >= 5 * height * (double)levels - 0.5 &&
                        at.column != columns_of(w) / 2;
    *u = buried ? NAN
                : 15 * sin((double)(w->seed + at.level + at.time)) +
                      10 * noise(w, 4, at.column, at.level, at.time);
    *v = buried ? NAN
                : 10 * cos(at.x * DEGREE + (double)at.time) +
                      10 * noise(w, 5, at.column, at.level, at.time) - 5;
}

static weather *draw_grid(uint64_t *state) {
    const bool wide = tw_random_below(state, 8) == 0;
    const int64_t nx = 4 + tw_random_below(state, wide ? MOST_SIDE - 4 : 36),
                  ny = 4 + tw_random_below(state, wide ? 5 : 40),
                  levels = 1 + tw_random_below(state, 5);
    const double round = 360 - 360 / (double)nx, short_of_pole = 90 - 90 / (double)ny;
    const struct {
        tw_grid_kind kind;
        double corners[4];
    } grids[] = {{TW_GRID_LON_LAT, {0, -90, round, 90}},
                 {TW_GRID_LON_LAT, {0, -short_of_pole, round, short_of_pole}},
                 {TW_GRID_LON_LAT, {0, 10, round, 90}},
                 {TW_GRID_LON_LAT, {-30, 20, 60, 60}},
                 {TW_GRID_LON_LAT, {100, 30, 250, 90}},
                 {TW_GRID_CURVED, {150, -50, 240, 10}},
                 {TW_GRID_CURVED, {0, 90, round, -90}},
                 {TW_GRID_PLANE, {0, 0, 8e6, 5e6}}};
    const int64_t choice = tw_random_below(state, sizeof grids / sizeof *grids);
    weather *w =
        make_weather(grids[choice].kind, nx, ny, levels, grids[choice].corners, rough_wind);
    /* The regional one of the curved grids is sheared, so that it really is. */
    for (int64_t column = 0; column < nx * ny && grids[choice].corners[0] == 150; column++)
        w->x[column] += w->y[column] / 5;
    return w;
}

static bool one_in(uint64_t *state, int64_t count) { return tw_random_below(state, count) == 0; }

static weather *draw_weather(uint64_t *state, uint64_t seed) {
    weather *w = draw_grid(state);
    tw_wind_grid *grid = &w->winds.grid;
    w->seed = seed, w->has_mountains = one_in(state, 3), w->winds.earth_relative = one_in(state, 2);
    grid->periodic = one_in(state, 2), grid->open_top = one_in(state, 4),
    grid->open_bottom = one_in(state, 4);
    if (one_in(state, 2))
        make_hybrid(w);
    if (!one_in(state, 3))
        make_unsteady(w, MOST_TIMES, 4 * 3600);
    return w;
}

static void draw_tracers(problem *p, uint64_t *state) {
    const spot middle = spot_of(p->weather, columns_of(p->weather) / 2, 0, 0);
    p->setup.tracer_count = one_in(state, 12) ? MOST_TRACERS : KINDS_OF_TRACER;
    for (int tracer = 0; tracer < p->setup.tracer_count; tracer++) {
        const tw_tracer kinds[] = {
            [UNIFORM] = {.initial = 0.75, .inflow = 0.75},
            [PATCHY] = {.inflow = 1.5, .zero_gradient = p->weather->seed % 2},
            [DECAYING] = {.half_life = 5 * 3600}};
        p->tracers[tracer] = kinds[tracer % KINDS_OF_TRACER];
        for (int number = 0; number < 3 && tracer % KINDS_OF_TRACER >= RELEASED; number++)
            p->releases[p->setup.release_count++] = (tw_release){tracer,
                                                                 middle.x,
                                                                 middle.y,
                                                                 number ? 0 : 3e4,
                                                                 1e3,
                                                                 number * 5000,
                                                                 number == 1 ? 20000 : 0};
    }
}

problem *draw_problem(uint64_t seed) {
    uint64_t state = seed;
    problem *p = calloc(1, sizeof *p);
    p->weather = draw_weather(&state, seed);
    p->setup = (tw_transport_setup){.winds = &p->weather->winds,
                                    .start = one_in(&state, 2) ? 1800 : 0,
                                    .duration = 11 * 3600,
                                    .scheme = seed % 3,
                                    .tracers = p->tracers,
                                    .releases = p->releases};
    p->setup.precision = one_in(&state, 3) ? TW_SINGLE : TW_DOUBLE;
    p->setup.filter = p->setup.scheme == TW_LEAPFROG && one_in(&state, 2) ? 0.1 : 0;
    draw_tracers(p, &state);
    for (int stop = 0; stop < STOPS; stop++)
        p->stops[stop] = 3600 * (stop == 0 ? 4 : stop == 1 ? 4 + 6 * tw_random_unit(&state) : 11);
    return p;
}

void free_problem(problem *p) { free(p->weather), free(p); }

void set_patches(const problem *p, tw_transport *run) {
    static double plane[MOST_COLUMNS];
    for (int tracer = PATCHY; tracer < p->setup.tracer_count; tracer += KINDS_OF_TRACER) {
        for (int64_t level = 0; level < p->weather->winds.grid.levels; level++) {
            for (int64_t column = 0; column < columns_of(p->weather); column++)
                plane[column] = fmin(2, fmax(1, 3 * noise(p->weather, 6, column / 2, level, 0)));
            assert_ok(tw_transport_set(run, tracer, level, plane));
        }
    }
}

void assert_same_bits(const problem *p, tw_transport *one, tw_transport *other) {
    const size_t bytes = columns_of(p->weather) * p->weather->winds.grid.levels * sizeof(double);
    for (int tracer = 0; tracer <= p->setup.tracer_count; tracer++) {
        const tw_transport_quantity quantity =
            tracer < p->setup.tracer_count ? TW_MIXING_RATIO : TW_AIR_MASS;
        const int number = quantity == TW_AIR_MASS ? 0 : tracer;
        double *first = get_all(one, quantity, number, p->weather),
               *second = get_all(other, quantity, number, p->weather);
        tw_budget budgets[2];
        assert_ok(tw_transport_budget(one, number, &budgets[0]));
        assert_ok(tw_transport_budget(other, number, &budgets[1]));
        const char *raw = (const char *)budgets;
        if (memcmp(first, second, bytes) != 0 ||
            memcmp(raw, raw + sizeof *budgets, sizeof *budgets) != 0)
            fail_msg("seed %d: tracer %d differs", (int)p->weather->seed, tracer);
        free(first), free(second);
    }
}
