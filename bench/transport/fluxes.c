#include "transport/fluxes.h"

#include "base/arithmetic.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

/* The wind on face `face` of a line of `cells` cells, whose values are `stride` apart. */
static double on_face(const tw_winds *winds, const double *line, int64_t stride, int64_t face,
                      int64_t cells) {
    if (winds->staggered)
        return line[face * stride];
    return (line[tw_max(face - 1, 0) * stride] + line[tw_min(face, cells - 1) * stride]) / 2;
}

static void derive_level(const tw_winds *winds, int64_t level, const double *u, const double *v,
                         double *fluxes) {
    const tw_wind_grid *g = &winds->grid;
    const int64_t cells = tw_rimmed_cells(g), row = g->nx + 2, plane = row * (g->ny + 2);
    double *east = fluxes, *north = fluxes + cells, *down = fluxes + 2 * cells;
    const double depth = tw_layer_depth(g, level), dx = g->x[1] - g->x[0], dy = g->y[1] - g->y[0];
    for (int64_t y = 0; y < g->ny; y++)
        for (int64_t x = 0; x <= g->nx; x++)
            east[tw_rimmed_index(g, x, y, level)] =
                on_face(winds, u + y * (g->nx + winds->staggered), 1, x, g->nx) * depth / dx;
    for (int64_t y = 0; y <= g->ny; y++)
        for (int64_t x = 0; x < g->nx; x++)
            north[tw_rimmed_index(g, x, y, level)] =
                on_face(winds, v + x, g->nx, y, g->ny) * depth / dy;
    for (int64_t y = 0; y < g->ny; y++)
        for (int64_t x = 0, i = tw_rimmed_index(g, 0, y, level); x < g->nx; x++, i++) {
            if (level == 0 && winds->top_omega)
                down[i] = winds->top_omega[y * g->nx + x];
            if (level + 1 < g->levels || g->open_bottom)
                down[i + plane] = down[i] - (east[i + 1] - east[i]) - (north[i + row] - north[i]);
        }
}

tw_status tw_derive_fluxes(const tw_winds *winds, double *fluxes) {
    const tw_wind_grid *g = &winds->grid;
    const int64_t u_plane = g->ny * (g->nx + winds->staggered);
    const int64_t v_plane = (g->ny + winds->staggered) * g->nx;
    double *u = tw_allocate(g->levels * (u_plane + v_plane), sizeof *u);
    if (!u)
        return tw_fail_memory("the peers' winds");
    double *v = u + g->levels * u_plane;
    const tw_status status = winds->read(winds->context, 0, 0, g->ny, u, v);
    for (int64_t level = 0; level < g->levels && status == TW_OK; level++)
        derive_level(winds, level, u + level * u_plane, v + level * v_plane, fluxes);
    tw_free(u);
    return status;
}

double tw_fastest_outflow(const tw_wind_grid *grid, const double *fluxes) {
    const int64_t strides[] = {1, grid->nx + 2, (grid->nx + 2) * (grid->ny + 2)};
    double fastest = 0;
    for (int64_t level = 0; level < grid->levels; level++)
        for (int64_t y = 0; y < grid->ny; y++)
            for (int64_t x = 0; x < grid->nx; x++) {
                const double *before = fluxes + tw_rimmed_index(grid, x, y, level);
                double through = 0; /* as much enters as leaves */
                for (int axis = 0; axis < 3; axis++, before += tw_rimmed_cells(grid))
                    through += fabs(before[0]) + fabs(before[strides[axis]]);
                fastest = fmax(fastest, through / 2 / tw_layer_depth(grid, level));
            }
    return fastest;
}

void tw_rimmed_put(const tw_wind_grid *grid, const double *plane, int64_t level, double *array) {
    for (int64_t y = 0; y < grid->ny; y++)
        memcpy(array + tw_rimmed_index(grid, 0, y, level), plane + y * grid->nx,
               grid->nx * sizeof *plane);
}

tw_status tw_rimmed_set(const tw_wind_grid *grid, const double *array, tw_transport *run) {
    double *plane = tw_allocate(grid->nx * grid->ny, sizeof *plane);
    tw_status status = plane ? TW_OK : tw_fail_memory("a level");
    for (int64_t level = 0; level < grid->levels && status == TW_OK; level++) {
        for (int64_t y = 0; y < grid->ny; y++)
            memcpy(plane + y * grid->nx, array + tw_rimmed_index(grid, 0, y, level),
                   grid->nx * sizeof *plane);
        status = tw_transport_set(run, 0, level, plane);
    }
    tw_free(plane);
    return status;
}

tw_status tw_rimmed_get(const tw_wind_grid *grid, tw_transport *run, double *array) {
    double *plane = tw_allocate(grid->nx * grid->ny, sizeof *plane);
    tw_status status = plane ? TW_OK : tw_fail_memory("a level");
    for (int64_t level = 0; level < grid->levels && status == TW_OK; level++) {
        status = tw_transport_get(run, TW_MIXING_RATIO, 0, level, plane);
        if (status == TW_OK)
            tw_rimmed_put(grid, plane, level, array);
    }
    tw_free(plane);
    return status;
}

void tw_rimmed_share_size(const tw_wind_grid *grid, tw_job *job) {
    tw_job_add(job, "nx=%lld", (long long)grid->nx + 2);
    tw_job_add(job, "ny=%lld", (long long)grid->ny + 2);
    tw_job_add(job, "nz=%lld", (long long)grid->levels + 2);
}
