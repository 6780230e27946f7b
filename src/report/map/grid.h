/* A horizontal grid as maps need it: shrunk to a bounded size, and able to find a point. */
#ifndef TW_REPORT_MAP_GRID_H
#define TW_REPORT_MAP_GRID_H

#include "tilewright/winds.h"

#include <math.h>

/* Enough for the globe at a quarter of a degree. */
enum { TW_MAP_CELLS = 1 << 20 };

static const double tw_degree = M_PI / 180;

/* Longitude and latitude, or metres on a plane. */
typedef struct tw_place {
    double x, y;
} tw_place;

/* In cells from the grid's corner, so that the first cell's centre is at (0.5, 0.5). */
typedef struct tw_spot {
    double column, row;
} tw_spot;

typedef struct tw_map_grid {
    tw_grid_kind kind;
    bool periodic;
    int64_t nx, ny;
    int64_t block_x, block_y; /* the given cells that make one of these */
    double *areas;
    double *x, *y;           /* unless it is curved */
    double (*directions)[3]; /* from the earth's centre, if it is */
} tw_map_grid;

/* Free the grid even if this fails. */
tw_status tw_map_grid_create(const tw_wind_grid *given, const double *areas, tw_map_grid *grid);
void tw_map_grid_free(tw_map_grid *grid);

/* Goes on beyond the edges. NaN for a place that a curved grid's edge cannot be drawn out to. */
tw_spot tw_map_locate(const tw_map_grid *grid, tw_place place);

tw_place tw_map_centre_of(const tw_map_grid *grid, int64_t column, int64_t row);

/* A typical cell's width over its height on the ground, in that row. */
double tw_map_cell_shape(const tw_map_grid *grid, int64_t row);

/* The mean distance between n coordinates. */
static inline double tw_mean_spacing(const double *centres, int64_t n) {
    return n > 1 ? (centres[n - 1] - centres[0]) / (double)(n - 1) : 1;
}

#endif
