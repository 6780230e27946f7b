/* Each field is a product of one wave along x and one factor for each row, so that making it costs
 * about as much as copying it would. */
#include "transport/winds.h"

#include "base/memory.h"

#include <math.h>

enum { TIMES = 25, WAVES_ROUND_THE_EARTH = 6 };
static const double degree = M_PI / 180, top = 10e2;

typedef struct weather {
    tw_winds winds;
    double times[TIMES];
    double *waves; /* [TIMES][2][nx]: a sine and a cosine that travel east */
    double room[];
} weather;

static tw_status read_winds(void *context, int64_t time, int64_t first_row, int64_t rows, double *u,
                            double *v) {
    const weather *made = context;
    const tw_wind_grid *g = &made->winds.grid;
    const double *sine = made->waves + time * 2 * g->nx, *cosine = sine + g->nx;
    for (int64_t level = 0; level < g->levels; level++)
        for (int64_t y = first_row; y < first_row + rows; y++) {
            const double sigma = (g->b[level] + g->b[level + 1]) / 2;
            const double jet = (8 + 42 * sin(M_PI * sqrt(sigma))) * cos(g->y[y] * degree);
            const double eddy = jet * sin(2 * g->y[y] * degree) / 2;
            for (int64_t x = 0; x < g->nx; x++) {
                *u++ = jet + eddy * sine[x] * (0.5 - sigma) / 2;
                *v++ = eddy * cosine[x];
            }
        }
    return TW_OK;
}

static tw_status read_surface_pressure(void *context, int64_t time, double *ps) {
    const weather *made = context;
    const tw_wind_grid *g = &made->winds.grid;
    for (int64_t y = 0; y < g->ny; y++) {
        const double swing = 15e2 * sin(2 * g->y[y] * degree);
        for (int64_t x = 0; x < g->nx; x++)
            *ps++ = 1000e2 + swing * made->waves[time * 2 * g->nx + x];
    }
    return TW_OK;
}

static void fill_waves(weather *made, const double *longitudes, int64_t nx) {
    for (int64_t time = 0; time < TIMES; time++) {
        made->times[time] = 3600.0 * (double)time;
        for (int64_t x = 0; x < nx; x++) {
            const double phase = WAVES_ROUND_THE_EARTH * (longitudes[x] - 0.4 * (double)time);
            made->waves[time * 2 * nx + x] = sin(phase * degree);
            made->waves[(time * 2 + 1) * nx + x] = cos(phase * degree);
        }
    }
}

tw_winds *tw_weather_create(const tw_transport_input *input) {
    const int64_t nx = input->nx, ny = input->ny, levels = input->levels;
    const int64_t values = nx + ny + 2 * (levels + 1) + 2 * nx * TIMES;
    weather *made = tw_allocate(sizeof *made + values * sizeof(double), 1);
    if (!made)
        return NULL;
    double *x = made->room, *y = x + nx, *a = y + ny, *b = a + levels + 1;
    made->waves = b + levels + 1;
    const bool global = input->kind == TW_GLOBAL;
    for (int64_t i = 0; i < nx; i++)
        x[i] = (global ? 360.0 : 60.0) * (double)i / (double)nx;
    for (int64_t j = 0; j < ny; j++)
        y[j] = (global ? -90 : 25) + (global ? 180.0 : 40.0) * (double)j / (double)(ny - 1);
    for (int64_t interface = 0; interface <= levels; interface++) {
        b[interface] = tw_uneven_sigma(interface, levels);
        a[interface] = top * (1 - b[interface]);
    }
    fill_waves(made, x, nx);
    made->winds = (tw_winds){.grid = {TW_GRID_LON_LAT, nx, ny, levels, x, y, .a = a, .b = b},
                             .time_count = TIMES,
                             .times = made->times,
                             .context = made,
                             .read = read_winds,
                             .read_surface_pressure = read_surface_pressure,
                             .name = input->name};
    return &made->winds;
}
