/* What each dimension of a variable stands for. */
#ifndef TW_IO_NETCDF_AXES_H
#define TW_IO_NETCDF_AXES_H

#include "io/netcdf/metadata.h"

typedef enum tw_role {
    TW_X = 0,
    TW_Y,
    TW_LEVEL,
    TW_TIME,
    TW_STEP,   /* a second dimension of time: that within a forecast */
    TW_MEMBER, /* of an ensemble */
    TW_EXPVER, /* ERA5's expver: each time has data in only one version */
    TW_ROLES,
    TW_NO_ROLE = TW_ROLES
} tw_role;

enum {
    TW_SPACE_ROLES = TW_LEVEL + 1,
    TW_MAX_SIDE = 100000,
    TW_MAX_COLUMNS = 1 << 27,
    TW_MAX_LEVELS = 1000,
    TW_MAX_TIMES = 2000000,
    TW_MAX_MEMBERS = 10000
};
#define TW_MAX_CELLS (INT64_C(1) << 32)

typedef struct tw_axis {
    int place, dimension; /* both -1 if the variable has no such dimension */
    int coordinate;       /* a variable's id or TW_ABSENT; a scalar if there is no dimension */
    int64_t length;       /* 1 if there is no dimension */
} tw_axis;

/* Other dimensions have a length of 1. */
typedef struct tw_axes {
    tw_axis of[TW_ROLES];
} tw_axes;

/* Refuses a variable that has no x and y, or exceeds the limits above. */
tw_status tw_find_axes(tw_variable variable, tw_axes *axes);

/* By its coordinate, or else its name. */
tw_role tw_role_of_dimension(tw_variable variable, int dimension);

/* Whether it holds true longitudes, for TW_X, or latitudes, for TW_Y. */
bool tw_is_geographic(tw_variable coordinate, tw_role role);

#endif
