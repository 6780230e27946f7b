/* Grids that are known only by the longitude and latitude of each cell. */
#ifndef TW_TRANSPORT_GRID_CURVED_H
#define TW_TRANSPORT_GRID_CURVED_H

#include "transport/grid/geometry.h"

/* Fills in the areas, sides and normals. */
tw_status tw_measure_curved(const tw_wind_grid *grid, tw_geometry *geometry);

int64_t tw_locate_in_curved(const tw_wind_grid *grid, double longitude, double latitude);

#endif
