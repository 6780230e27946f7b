/* The gyres come from the stream function X(x) Y(y) on the cells' corners, which weakens downwards.
 * The overturning is a wind along x, whose flux adds up to zero in each column. */
#include "transport/winds.h"

#include "base/memory.h"

#include <math.h>

static const double spacing = 10e3, speed = 20, ground = 1000e2;

typedef struct gyres {
    tw_winds winds;
    double *along_x, *along_y; /* X and Y */
    double room[];
} gyres;

double tw_uneven_sigma(int64_t interface, int64_t levels) {
    const double share = (double)interface / (double)levels;
    return share - 0.1 * sin(2 * M_PI * (double)(interface % levels) / (double)levels);
}

static void read_level(const gyres *made, int64_t level, int64_t first_row, int64_t rows, double *u,
                       double *v) {
    const tw_wind_grid *g = &made->winds.grid;
    const double *x_part = made->along_x, *y_part = made->along_y + first_row;
    const double sigma = (g->a[level] + g->a[level + 1]) / 2 / ground;
    const double gyre = speed * (1 - sigma / 2) * fmin(g->nx / 2.0, (double)g->ny) / M_PI;
    const double overturning = speed * (0.5 - sigma) * fmin(1, (double)g->nx / (double)g->levels);
    const double drift = g->periodic ? speed / 2 : 0;
    for (int64_t y = 0; y < rows; y++)
        for (int64_t x = 0; x <= g->nx; x++)
            *u++ = x_part[x] * (gyre * (y_part[y + 1] - y_part[y]) + overturning) + drift;
    for (int64_t y = 0; y <= rows; y++)
        for (int64_t x = 0; x < g->nx; x++)
            *v++ = -gyre * (x_part[x + 1] - x_part[x]) * y_part[y];
}

static tw_status read_winds(void *context, int64_t time, int64_t first_row, int64_t rows, double *u,
                            double *v) {
    (void)time;
    const gyres *made = context;
    const int64_t nx = made->winds.grid.nx;
    for (int64_t level = 0; level < made->winds.grid.levels; level++)
        read_level(made, level, first_row, rows, u + level * rows * (nx + 1),
                   v + level * (rows + 1) * nx);
    return TW_OK;
}

/* The wave is exactly zero at both ends. */
static void fill_axis(int64_t cells, double half_waves, double *centres, double *wave) {
    for (int64_t i = 0; i <= cells; i++) {
        centres[i] = (double)i * spacing;
        wave[i] = sin(half_waves * M_PI * (double)(i % cells) / (double)cells);
    }
}

tw_winds *tw_gyres_create(const tw_transport_input *input) {
    const int64_t nx = input->nx, ny = input->ny, levels = input->levels;
    gyres *made = tw_allocate(sizeof *made + (2 * (nx + ny + 2) + levels + 1) * sizeof(double), 1);
    if (!made)
        return NULL;
    made->along_x = made->room;
    made->along_y = made->along_x + nx + 1;
    double *x = made->along_y + ny + 1, *y = x + nx + 1, *pressures = y + ny + 1;
    fill_axis(nx, 2, x, made->along_x);
    fill_axis(ny, 1, y, made->along_y);
    for (int64_t interface = 0; interface <= levels; interface++)
        pressures[interface] = ground * tw_uneven_sigma(interface, levels);
    made->winds = (tw_winds){
        .grid = {TW_GRID_PLANE, nx, ny, levels, x, y, .periodic = input->periodic, .a = pressures},
        .time_count = 1,
        .staggered = true,
        .context = made,
        .read = read_winds,
        .name = input->name};
    return &made->winds;
}
