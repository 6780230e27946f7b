/* The a and b of hybrid levels, as one netCDF file holds them. */
#ifndef TW_IO_NETCDF_COEFFICIENTS_H
#define TW_IO_NETCDF_COEFFICIENTS_H

#include "io/netcdf/layers.h"

/* Either list is empty if the file lacks it. */
typedef struct tw_coefficients {
    tw_hybrids middles, edges;
    int dimension;          /* of the middles, or -1 */
    tw_variable coordinate; /* along that */
} tw_coefficients;

static inline bool tw_names_coefficients(tw_variable level) {
    return *tw_formula_term(level, "b").text || tw_says(level, "B_var", "*");
}

/* `u` and the coordinate `level` are of one file. Either may be absent. */
tw_status tw_read_coefficients(tw_variable u, tw_variable level, tw_coefficients *found);

/* Reads a short list, of which a copy may have been stored for each time. `dimension` gets the one
 * that it runs along. */
tw_status tw_read_list(tw_variable variable, double values[2 * TW_MAX_LEVELS], int64_t *count,
                       int *dimension);

/* The first value of a pressure, in Pa. */
tw_status tw_read_pressure(tw_variable variable, double *pressure);

#endif
