/* The two-dimensional longitudes and latitudes that come with a variable. */
#ifndef TW_IO_NETCDF_MAPS_H
#define TW_IO_NETCDF_MAPS_H

#include "io/netcdf/axes.h"

typedef struct tw_maps {
    tw_variable of[2]; /* longitudes for TW_X and latitudes for TW_Y; both or neither exist */
    int64_t nx, ny;    /* of the cells */
    int dimensions[2], time_dimension;
    bool has_times;
    double *lon, *lat; /* [ny][nx] at the cells' centres, in the file's order, once read */
} tw_maps;

/* `staggered` is the axis along which the variable lies on the cells' sides, or TW_NO_ROLE. */
tw_maps tw_find_maps(tw_variable variable, const tw_axes *axes, tw_role staggered);
void tw_maps_free(tw_maps *maps);

tw_status tw_read_maps(tw_maps *maps, int64_t time);

/* Which axes run against those of the projection. That is all there is to go by where x and y have
 * no coordinates, as in WRF. */
void tw_maps_find_flips(const tw_maps *maps, bool flipped[2]);

/* The straight distance between two points, on a sphere of radius 1. */
double tw_chord(double lon, double lat, double other_lon, double other_lat);

#endif
