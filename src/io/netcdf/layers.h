/* From the pressures of levels to the layers round them. */
#ifndef TW_IO_NETCDF_LAYERS_H
#define TW_IO_NETCDF_LAYERS_H

#include "io/netcdf/ordering.h"

/* The surface pressure at which levels are compared, in Pa. */
#define TW_USUAL_SURFACE 1e5

/* The pressure a + b ps, in Pa. */
typedef struct tw_hybrid {
    double a, b;
} tw_hybrid;

static inline double tw_usual_pressure(tw_hybrid level) {
    return level.a + level.b * TW_USUAL_SURFACE;
}

typedef struct tw_hybrids {
    int64_t count;
    tw_hybrid at[2 * TW_MAX_LEVELS];
} tw_hybrids;

/* From the top down, and without repeats. */
void tw_sort_hybrids(tw_hybrids *list);
/* One halfway between each two neighbours. */
void tw_middles_between(const tw_hybrids *edges, tw_hybrids *middles);

typedef struct tw_layers {
    /* These are given. */
    tw_hybrids middles; /* in the file's order, until the layers are made */
    tw_hybrids edges;   /* those that are known, which may be more or fewer than are needed */
    bool follow_ground; /* otherwise every b is 0 */
    bool has_lid;       /* the highest known edge is the top of a model */

    /* These are made, as tw_wind_grid has them. */
    double a[TW_MAX_LEVELS + 1], b[TW_MAX_LEVELS + 1];
    bool open_top, open_bottom;
} tw_layers;

/* Also puts `order` from the top down. `variable` is for messages. */
tw_status tw_make_layers(tw_variable variable, tw_order *order, tw_layers *layers);

#endif
