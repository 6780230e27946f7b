/* What kind of levels the winds are on, and the pressure of each. */
#ifndef TW_IO_NETCDF_LEVELS_H
#define TW_IO_NETCDF_LEVELS_H

#include "io/netcdf/catalog.h"
#include "io/netcdf/layers.h"

typedef enum tw_level_kind {
    TW_PRESSURE_LEVELS = 0,
    TW_LONE_LEVEL,    /* of another kind, taken to be at its usual pressure */
    TW_UNKNOWN_LEVEL, /* a lone one of no known pressure, such as that of 10 m winds */
    TW_SIGMA_LEVELS,
    TW_HYBRID_LEVELS,
    TW_ETA_LEVELS,   /* WRF's */
    TW_FITTED_LEVELS /* to a field of pressure, once the surface pressure is known */
} tw_level_kind;

typedef struct tw_levels {
    tw_level_kind kind;
    tw_layers layers;
    tw_words source;   /* the file that gave the coefficients, or the fields that were fitted */
    tw_words pressure; /* what the levels call the surface pressure */
    double model_top;  /* WRF's P_TOP */
    int fields[2];     /* whose sum is the pressure, for fitting; the second may be absent */
    double misfit;     /* the root mean square, in Pa */
} tw_levels;

/* What is needed to look for them. */
typedef struct tw_level_search {
    tw_shelf *shelf;
    const tw_catalog *catalog;
    const tw_piece *u;
    const tw_order *order; /* still the file's */
    const char *coefficients;
} tw_level_search;

/* Fills in the given part of the layers. `levels` starts as zeros. */
tw_status tw_find_levels(const tw_level_search *search, tw_levels *levels);

/* hybrid_levels.c. Leaves the middles empty if no file has coefficients. */
tw_status tw_find_hybrid_levels(const tw_level_search *search, tw_levels *levels);

/* wrf_levels.c. Leaves the middles empty if the file has no eta levels. */
tw_status tw_find_eta_levels(tw_variable u, const tw_axis *axis, tw_levels *levels);

#endif
