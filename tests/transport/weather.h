/* Winds from formulas, and random problems in them. */
#ifndef TW_TESTS_TRANSPORT_WEATHER_H
#define TW_TESTS_TRANSPORT_WEATHER_H

#include "testing.h"

#include <math.h>

#define EARTH 6371229.0
#define GRAVITY 9.80665
#define DEGREE (M_PI / 180)

enum {
    MOST_SIDE = 300,
    MOST_COLUMNS = 1 << 14,
    MOST_LEVELS = 100,
    MOST_TIMES = 4,
    MOST_TRACERS = 18
};

typedef struct weather weather;

/* A cell, with the coordinates of its centre. */
typedef struct spot {
    int64_t column, level, time;
    double x, y;
} spot;

typedef void wind_formula(const weather *w, spot at, double *u, double *v);

struct weather {
    tw_winds winds;
    wind_formula *wind;
    double x[MOST_COLUMNS], y[MOST_COLUMNS], a[MOST_LEVELS + 1], b[MOST_LEVELS + 1],
        times[MOST_TIMES];
    uint64_t seed;
    bool has_mountains;
    int reads;
};

/* Steady, on even levels from 0 to 1000 hPa, with x and y from corner[0, 1] to corner[2, 3].
 * Release it with free. */
weather *make_weather(tw_grid_kind kind, int64_t nx, int64_t ny, int64_t levels,
                      const double corners[4], wind_formula *wind);
void make_hybrid(weather *w);
void make_unsteady(weather *w, int64_t times, double apart);
double surface_pressure(const weather *w, int64_t column, int64_t time);
spot spot_of(const weather *w, int64_t column, int64_t level, int64_t time);
static inline int64_t columns_of(const weather *w) { return w->winds.grid.nx * w->winds.grid.ny; }

/* All levels. Release them with free. */
double *get_all(tw_transport *run, tw_transport_quantity quantity, int tracer, const weather *w);

enum { UNIFORM, PATCHY, RELEASED, DECAYING, KINDS_OF_TRACER, STOPS = 3 };

/* Rough winds that conserve nothing, on any kind of grid. Tracer n is of kind n % KINDS_OF_TRACER.
 */
typedef struct problem {
    weather *weather;
    tw_transport_setup setup;
    tw_tracer tracers[MOST_TRACERS];
    tw_release releases[3 * MOST_TRACERS];
    double stops[STOPS];
} problem;

problem *draw_problem(uint64_t seed);
void free_problem(problem *p);

/* A patchy tracer is between 1 and 2. */
void set_patches(const problem *p, tw_transport *run);

/* In all tracers and their budgets. */
void assert_same_bits(const problem *p, tw_transport *one, tw_transport *other);

#endif
