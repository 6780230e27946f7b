/* What an open set of wind files holds. */
#ifndef TW_IO_NETCDF_WIND_FILES_H
#define TW_IO_NETCDF_WIND_FILES_H

#include "io/netcdf/layout.h"
#include "io/netcdf/surface.h"

enum { TW_DESCRIPTION_BYTES = 4096, TW_LAYOUT_NAMES = 16 };

struct tw_wind_files {
    tw_shelf shelf;
    tw_catalog catalog;
    tw_frame frame;
    tw_levels levels;
    tw_series u, v;
    tw_surface surface;
    tw_words member;

    const tw_record *records; /* those of u at the winds' times */
    double *times;
    tw_winds winds;

    bool direction_assumed;
    char unused_surface[1024]; /* why a surface pressure was passed over */
    char description[TW_DESCRIPTION_BYTES];

    tw_wind_layout layout;
    tw_words layout_names[TW_LAYOUT_NAMES];
    int layout_name_count;
};

static inline tw_calendar tw_calendar_of(const tw_wind_files *files) {
    return files->records[0].piece->times.calendar;
}

/* Both are for the end of opening, and take u at its first time. */
void tw_fill_layout(tw_wind_files *files, tw_variable u, tw_words x_dimension);
void tw_fill_description(tw_wind_files *files, tw_variable u);

#endif
