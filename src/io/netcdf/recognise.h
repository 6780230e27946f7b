/* Telling winds and surface pressures from the other variables, by metadata and usual names. */
#ifndef TW_IO_NETCDF_RECOGNISE_H
#define TW_IO_NETCDF_RECOGNISE_H

#include "io/netcdf/metadata.h"

typedef enum tw_quantity {
    TW_WIND_U = 0,
    TW_WIND_V,
    TW_SURFACE_PRESSURE,
    TW_DRY_MASS,      /* WRF's MU */
    TW_BASE_DRY_MASS, /* and its MUB */
    TW_QUANTITIES
} tw_quantity;

/* How many signs there are that the variable is that quantity; 0 if it is not. */
int tw_evidence(tw_variable variable, tw_quantity quantity);

/* Whether its metadata say that it is the logarithm of a pressure, and nothing else. */
bool tw_is_plainly_logarithmic(tw_variable pressure);

/* Whether levels are of height, temperature or the like, from which no pressure follows. */
bool tw_is_foreign_level(tw_variable level);

/* The name that a level coordinate gives for the surface pressure. */
tw_words tw_linked_pressure(tw_variable level);

/* Whether a wind on a curved grid points east rather than along x. `stated` tells whether the
 * metadata say so either way. */
bool tw_points_east(tw_variable u, bool *stated);

#endif
