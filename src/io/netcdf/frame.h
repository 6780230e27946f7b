/* The grid of the winds, onto which every variable of every file is mapped. */
#ifndef TW_IO_NETCDF_FRAME_H
#define TW_IO_NETCDF_FRAME_H

#include "io/netcdf/maps.h"
#include "io/netcdf/ordering.h"
#include "tilewright/winds.h"

typedef struct tw_frame {
    const char *path; /* of the file that defines it */
    tw_grid_kind kind;
    bool staggered, frozen;
    tw_order orders[TW_SPACE_ROLES];
    double *x, *y; /* as in tw_wind_grid */
} tw_frame;

/* From u at its first time. The levels are left in the file's order. Set `staggered` and `frozen`
 * first, and free the frame even if this fails. */
tw_status tw_find_frame(tw_variable u, const tw_axes *axes, int64_t time, tw_frame *frame);
void tw_frame_free(tw_frame *frame);

/* Makes an axis's order as the file has it, with keys if a coordinate tells its points apart. */
tw_status tw_read_axis(tw_variable variable, const tw_axes *axes, tw_role role, bool staggered,
                       tw_order *order);

#endif
