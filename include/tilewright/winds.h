/* Winds on a grid, as tracer transport takes them. Fill one in over your own arrays, or get one
 * from files (wind_files.h) or a built-in case (transport_cases.h). */
#ifndef TILEWRIGHT_WINDS_H
#define TILEWRIGHT_WINDS_H

#include "base.h"

typedef enum tw_grid_kind {
    /* x[nx] and y[ny] are rising longitudes and latitudes, in degrees. Longitudes that go once
     * round the earth are periodic, and latitudes that come within a row of a pole reach it. */
    TW_GRID_LON_LAT = 0,
    /* x[ny][nx] and y[ny][nx] are the longitudes and latitudes of a projected or rotated grid. */
    TW_GRID_CURVED,
    /* x[nx] and y[ny] rise, in metres. */
    TW_GRID_PLANE
} tw_grid_kind;

/* The coordinates are the centres of cells, whose sides lie halfway between them. */
typedef struct tw_wind_grid {
    tw_grid_kind kind;
    int64_t nx, ny, levels;
    const double *x, *y;
    bool periodic; /* along x, on a plane */
    /* From the top down, levels + 1 of each: layer k lies between the pressures a[k] + b[k] ps and
     * a[k + 1] + b[k + 1] ps, in Pa. On pressure levels b is null. */
    const double *a, *b;
    /* Whether the atmosphere goes on beyond the layers, so that air may cross there. */
    bool open_top, open_bottom;
} tw_wind_grid;

typedef struct tw_winds {
    tw_wind_grid grid;
    /* Rising, in seconds from any moment. One time is a steady wind, and then `times` may be null.
     */
    int64_t time_count;
    const double *times;

    /* u and v point east and north. Otherwise they point along the grid's x and y, which differs
     * only on a curved grid. */
    bool earth_relative;
    /* u and v lie on the cells' sides and point along the grid, as in WRF. Then u has nx + 1
     * columns, and v has one row more. */
    bool staggered;

    /* Both get `context`, and an index into `times`. They may call tw_fail_reading. */
    void *context;
    /* Fills u[levels][rows][nx] and v likewise, in m/s, from row `first_row` on. Unless they are
     * staggered, NaN marks a cell under the ground. */
    tw_status (*read)(void *context, int64_t time, int64_t first_row, int64_t rows, double *u,
                      double *v);
    /* Fills ps[ny][nx], in Pa. It is needed with b. On pressure levels it is optional, and puts
     * the layers whose middle it does not reach under the ground. */
    tw_status (*read_surface_pressure)(void *context, int64_t time, double *ps);

    /* Optional, with both ends open: the air that sinks through the top, [ny][nx] in Pa/s. */
    const double *top_omega;
    /* Optional: what messages call these winds, such as their file. */
    const char *name;
} tw_winds;

/* Sets the message of tw_last_error(), and returns TW_IO_ERROR. */
TW_API tw_status tw_fail_reading(const char *message);

#endif
