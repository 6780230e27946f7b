/* Reading part of a variable into an array in the order of tw_winds. */
#ifndef TW_IO_NETCDF_SLAB_H
#define TW_IO_NETCDF_SLAB_H

#include "io/netcdf/axes.h"
#include "io/netcdf/chunks.h"
#include "io/netcdf/decoding.h"

typedef struct tw_slab {
    tw_variable variable;
    tw_decoding decoding;
    tw_chunk_cache *cache;     /* of this variable, or null */
    size_t start[TW_MAX_RANK]; /* along the dimensions that are not of space */
    struct tw_slab_side {
        int place; /* of the dimension, or -1 */
        int64_t count;
        const int64_t *source; /* [count]: positions in the file */
    } sides[TW_SPACE_ROLES];
} tw_slab;

/* Fills values[levels][rows][columns]. */
tw_status tw_read_slab(const tw_slab *slab, double *values);

#endif
