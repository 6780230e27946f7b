/* The surface pressure that goes with the winds. */
#ifndef TW_IO_NETCDF_SURFACE_H
#define TW_IO_NETCDF_SURFACE_H

#include "io/netcdf/levels.h"
#include "io/netcdf/series.h"

/* It is main + base + offset, of which the last two are for WRF, or else exp(main). */
typedef struct tw_surface {
    tw_series main, base;
    double offset;
    bool logarithmic;
} tw_surface;

static inline bool tw_surface_exists(const tw_surface *surface) { return surface->main.example; }

/* Finds it for each of the `count` records of u from `first` on. If the files have none, and the
 * levels need none, it does not exist. Free it even if this fails. */
tw_status tw_find_surface(const tw_series *u, const tw_record *first, int64_t count,
                          const tw_catalog *catalog, const tw_levels *levels,
                          const tw_wind_options *options, tw_surface *surface);
void tw_surface_free(tw_surface *surface);

/* At the time of a record of u. */
tw_status tw_surface_read(tw_surface *surface, const tw_record *when, double *pressures);

#endif
