/* The times of one variable in one file. */
#ifndef TW_IO_NETCDF_TIMES_H
#define TW_IO_NETCDF_TIMES_H

#include "io/netcdf/axes.h"
#include "io/netcdf/calendar.h"

typedef struct tw_times {
    bool dated; /* otherwise there is one moment, 0 */
    tw_calendar calendar;
    int coordinate; /* the variable that holds them, or the starts of their forecasts */
    /* While a variable is read: its units are `unit` seconds since the moment `epoch`. */
    double epoch, unit;
    double *moments; /* [time][step], NaN where the coordinate is missing; for tw_free */
} tw_times;

/* After a failure there is nothing to free. */
tw_status tw_read_times(tw_variable variable, const tw_axes *axes, tw_times *times);

#endif
