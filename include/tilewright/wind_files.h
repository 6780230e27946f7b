/* Winds from netCDF files, as they are downloaded. Link with -ltilewright_netcdf -ltilewright.
 * docs/winds.md says what is recognised. The netCDF library allows only one thread at a time. */
#ifndef TILEWRIGHT_WIND_FILES_H
#define TILEWRIGHT_WIND_FILES_H

#include "winds.h"

/* How u and v point on a projected or rotated grid. */
typedef enum tw_wind_direction {
    TW_DIRECTION_OF_FILE = 0, /* as the metadata say; without any, along the grid */
    TW_EARTH_RELATIVE,
    TW_GRID_RELATIVE
} tw_wind_direction;

/* All zeros, or a null pointer, leaves everything to the files. */
typedef struct tw_wind_options {
    const char *u, *v, *surface_pressure; /* names of variables */
    bool log_surface_pressure;            /* it holds ln(Pa) */
    const char *coefficients;             /* a file with the hybrid levels' a and b */
    const char *member;                   /* of an ensemble, by its coordinate's value */
    bool freeze_grid;                     /* for a moving nest */
    tw_wind_direction direction;
} tw_wind_options;

typedef struct tw_wind_files tw_wind_files;

TW_API tw_status tw_wind_files_open(const char *const *paths, int64_t count,
                                    const tw_wind_options *options, tw_wind_files **files);
TW_API void tw_wind_files_close(tw_wind_files *files);

/* These last as long as `files`. */
TW_API const tw_winds *tw_wind_files_winds(const tw_wind_files *files);
/* What was found, as lines of the form "Label\tText\n". */
TW_API const char *tw_wind_files_describe(const tw_wind_files *files);

/* Between dates in the files' calendar, such as "2010-10-26 12:00:00", and seconds after their
 * first time. */
enum { TW_DATE_BYTES = 32 };
TW_API void tw_wind_files_date(const tw_wind_files *files, double seconds,
                               char date[TW_DATE_BYTES]);
TW_API tw_status tw_wind_files_seconds(const tw_wind_files *files, const char *date,
                                       double *seconds);

/* Reads a variable on the winds' grid, such as an initial field, and passes each level to `take`,
 * as a plane in the order of tw_winds. Missing values are NaN. A variable without levels is given
 * for each. Of several times, it is interpolated to `seconds` after the winds' first. */
typedef tw_status tw_level_taker(void *context, int64_t level, const double *plane);
TW_API tw_status tw_wind_files_read_field(const tw_wind_files *files, const char *path,
                                          const char *variable, double seconds,
                                          tw_level_taker *take, void *context);

#endif
