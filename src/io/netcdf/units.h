/* Units, through UDUNITS. */
#ifndef TW_IO_NETCDF_UNITS_H
#define TW_IO_NETCDF_UNITS_H

#include "io/netcdf/metadata.h"

/* Loads the database of units, once in a process. The rest needs it. */
tw_status tw_units_prepare(void);

/* What multiplies a value in `units` to give it in `target`; 0 if they measure different things. */
double tw_unit_factor(const char *units, const char *target);

static inline double tw_factor_of(tw_variable variable, const char *target) {
    return tw_unit_factor(tw_attribute(variable, "units").text, target);
}

static inline bool tw_has_units(tw_variable variable) {
    return tw_says(variable, "units", "*") && !tw_says(variable, "units", "-|~|unknown|none");
}

#endif
