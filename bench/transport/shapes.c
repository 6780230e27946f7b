/* The usual test of solid-body rotation, on a square of 100 m. */
#include "transport/winds.h"

#include "base/memory.h"

#include <math.h>

static const double side = 100, radius = 15;

typedef struct shapes {
    tw_winds winds;
    double centres[]; /* from the middle, along x and y alike */
} shapes;

static tw_status read_winds(void *context, int64_t time, int64_t first_row, int64_t rows, double *u,
                            double *v) {
    (void)time;
    const tw_wind_grid *g = context;
    const double turning = 2 * M_PI / tw_shapes_period;
    for (int64_t y = first_row; y < first_row + rows; y++)
        for (int64_t x = 0; x < g->nx; x++) {
            *u++ = -turning * g->y[y];
            *v++ = turning * g->x[x];
        }
    return TW_OK;
}

tw_winds *tw_shapes_create(const tw_transport_input *input) {
    static const double pressures[] = {0, 1000e2};
    const int64_t n = input->nx;
    shapes *made = tw_allocate(sizeof *made + n * sizeof(double), 1);
    if (!made)
        return NULL;
    for (int64_t i = 0; i < n; i++)
        made->centres[i] = side * (((double)i + 0.5) / (double)n - 0.5);
    made->winds =
        (tw_winds){.grid = {TW_GRID_PLANE, n, n, 1, made->centres, made->centres, .a = pressures},
                   .time_count = 1,
                   .context = &made->winds.grid,
                   .read = read_winds,
                   .name = input->name};
    return &made->winds;
}

static double height_at(double x, double y) {
    const double cylinder = hypot(x, y - 25) / radius, cone = hypot(x, y + 25) / radius;
    const double hump = hypot(x + 25, y) / radius;
    if (cylinder <= 1)
        return fabs(x) >= 2.5 || y >= 35;
    return cone <= 1 ? 1 - cone : hump <= 1 ? (1 + cos(M_PI * hump)) / 2 : 0;
}

void tw_shapes_field(const tw_wind_grid *grid, double *plane) {
    for (int64_t y = 0; y < grid->ny; y++)
        for (int64_t x = 0; x < grid->nx; x++)
            *plane++ = height_at(grid->x[x], grid->y[y]);
}
