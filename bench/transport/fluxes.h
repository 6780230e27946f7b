/* The air's fluxes in steady winds on an evenly spaced plane with pressure levels, worked out apart
 * from the library, and laid out for the peers: in arrays with a rim one cell wide. */
#ifndef TW_BENCH_TRANSPORT_FLUXES_H
#define TW_BENCH_TRANSPORT_FLUXES_H

#include "harness/job.h"
#include "tilewright/transport.h"

static inline int64_t tw_rimmed_cells(const tw_wind_grid *grid) {
    return (grid->nx + 2) * (grid->ny + 2) * (grid->levels + 2);
}

static inline int64_t tw_rimmed_index(const tw_wind_grid *grid, int64_t x, int64_t y,
                                      int64_t level) {
    return ((level + 1) * (grid->ny + 2) + y + 1) * (grid->nx + 2) + x + 1;
}

/* A layer's air mass for each square metre, times gravity. */
static inline double tw_layer_depth(const tw_wind_grid *grid, int64_t level) {
    return grid->a[level + 1] - grid->a[level];
}

/* Fills three arrays, which start as zeros, with the fluxes through the face before each cell along
 * x, y and the levels. They are for each square metre of ground, in Pa/s. */
tw_status tw_derive_fluxes(const tw_winds *winds, double *fluxes);

/* The largest share of a cell's air that leaves it in a second. */
double tw_fastest_outflow(const tw_wind_grid *grid, const double *fluxes);

void tw_rimmed_put(const tw_wind_grid *grid, const double *plane, int64_t level, double *array);

/* Between such an array and the run's first tracer. */
tw_status tw_rimmed_set(const tw_wind_grid *grid, const double *array, tw_transport *run);
tw_status tw_rimmed_get(const tw_wind_grid *grid, tw_transport *run, double *array);

/* Tells the peers nx, ny and nz, with the rim. */
void tw_rimmed_share_size(const tw_wind_grid *grid, tw_job *job);

#endif
