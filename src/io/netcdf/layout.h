/* How the planes of tw_winds map back to the input, for output that keeps its coordinates. */
#ifndef TW_IO_NETCDF_LAYOUT_H
#define TW_IO_NETCDF_LAYOUT_H

#include "tilewright/wind_files.h"

/* Names are those in the layout's file, and are empty for what it lacks. */
typedef struct tw_axis_layout {
    /* Through the cells' centres, even where the winds are staggered. */
    const char *dimension;
    /* A variable along the dimension. For a level without a dimension, a scalar. */
    const char *coordinate;
    int64_t length; /* in the file; 1 without a dimension */
    /* [length]: the index in tw_winds that each of the file's positions holds. This covers flips
     * and rolls, and a repeated cyclic column, whose index appears twice. */
    const int64_t *canonical;
} tw_axis_layout;

typedef struct tw_wind_layout {
    const char *path; /* holds u at the first time; safe to give to nc_open */
    const char *u;
    tw_axis_layout x, y, level;

    /* On a curved grid, the file's variables, which may also run along time. Where they are empty,
     * the values in tw_wind_grid were computed from the mapping. */
    const char *longitudes, *latitudes;
    const char *mapping;

    /* Both are empty in a file without times. The coordinate may be a scalar, or WRF's text. */
    const char *time_dimension, *time_coordinate;
    const char *calendar;
} tw_wind_layout;

/* Lasts as long as `files`. */
const tw_wind_layout *tw_wind_files_layout(const tw_wind_files *files);

#endif
