/* The order of tw_winds along one axis, and where each of its points lies in a file. */
#ifndef TW_IO_NETCDF_ORDERING_H
#define TW_IO_NETCDF_ORDERING_H

#include "io/netcdf/axes.h"

typedef struct tw_order {
    int64_t length;     /* in the file */
    int64_t count;      /* without repeated longitudes */
    int64_t *source;    /* [count]: positions in the file */
    int64_t *canonical; /* [length]: the reverse */
    double *keys;       /* [count]: the coordinates, or null if the file has none */
    bool cyclic;        /* they are longitudes */
} tw_order;

/* The file's own order, without keys. Free it even if this fails. */
tw_status tw_order_create(int64_t length, tw_order *order);
void tw_order_free(tw_order *order);

/* Takes the keys from the coordinate, in Pa or metres where its units allow. On a `staggered` axis
 * they are the midpoints of its values. */
tw_status tw_order_read_keys(tw_order *order, tw_variable coordinate, int dimension,
                             bool staggered);

void tw_order_reverse(tw_order *order);
/* Puts the points in the order of their `ranks`, which may be the keys. */
tw_status tw_order_sort(tw_order *order, const double *ranks);
/* Makes the keys rise. Longitudes start after the gap that is outside the grid, if there is one,
 * and lose their repeats; other repeats are refused. */
tw_status tw_order_by_keys(tw_order *order, tw_variable coordinate, bool cyclic);

/* Sets source[i] to the position in `other` of each key of `wanted`. Returns the first i that is
 * not there, or -1. */
int64_t tw_order_match(const tw_order *wanted, const tw_order *other, int64_t *source);

#endif
