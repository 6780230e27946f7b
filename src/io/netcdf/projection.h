/* From the coordinates of a CF grid mapping to longitudes and latitudes. */
#ifndef TW_IO_NETCDF_PROJECTION_H
#define TW_IO_NETCDF_PROJECTION_H

#include "io/netcdf/metadata.h"

/* The variable's grid mapping, unless it has none or that is plain longitude and latitude. */
tw_variable tw_mapping_of(tw_variable variable);

typedef struct tw_projection {
    enum { TW_ROTATED_POLE, TW_CONIC, TW_MERCATOR } kind;
    double longitude; /* in radians: of the central meridian, or of the rotated pole */
    double pole_latitude, pole_turn;
    double eccentricity;
    /* On a cone, a parallel of isometric latitude q has the radius scale * exp(-cone * q). The
     * polar stereographic projection is the flat cone, of 1 or -1. */
    double cone, scale, origin_radius;
    double false_easting, false_northing;
} tw_projection;

/* `metres` is the length of the coordinates' unit, which the false easting and northing share. */
tw_status tw_find_projection(tw_variable mapping, double metres, tw_projection *projection);

/* x and y are in metres, or in degrees about a rotated pole. The results are in degrees. */
void tw_unproject(const tw_projection *projection, double x, double y, double *lon, double *lat);

#endif
