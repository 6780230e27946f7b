/* Levels that are known only from a field of pressure. */
#ifndef TW_IO_NETCDF_FITTING_H
#define TW_IO_NETCDF_FITTING_H

#include "io/netcdf/levels.h"
#include "io/netcdf/surface.h"

/* Sets each middle to the a + b ps that is nearest to the pressures at the time of `first`, a
 * record of u. The frame's levels are still in the file's order. */
tw_status tw_fit_levels(tw_surface *surface, const tw_record *first, tw_levels *levels);

#endif
