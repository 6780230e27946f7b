/* From stored numbers to values: packing, units and the marks of missing data. */
#ifndef TW_IO_NETCDF_DECODING_H
#define TW_IO_NETCDF_DECODING_H

#include "io/netcdf/metadata.h"

enum { TW_MARKS = 3 };

typedef struct tw_decoding {
    nc_type type;
    int bytes;
    double scale, offset;
    /* A stored number is missing if it is one of the marks, or outside low..high. */
    int mark_count;
    double marks[TW_MARKS], low, high;
} tw_decoding;

/* The values will be `factor` times those in the variable's units. */
tw_status tw_find_decoding(tw_variable variable, double factor, tw_decoding *decoding);

/* Missing values become NaN. */
void tw_decode(const tw_decoding *decoding, const void *stored, int64_t count, double *values);

/* For coordinates and coefficients, which ignore valid_range: tools that shift longitudes leave it
 * stale. Null for `start` and `count` reads the whole variable. */
tw_status tw_read_numbers(tw_variable variable, const size_t *start, const size_t *count,
                          double *values);
/* All along one dimension, at the start of the others. With no such dimension, the first value. */
tw_status tw_read_along(tw_variable variable, int dimension, double *values);

#endif
