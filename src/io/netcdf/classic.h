/* The netCDF library reads zeros past the end of a file in a classic format, and does not tell
 * where its variables lie. So the header is walked here, to catch a download that was cut short. */
#ifndef TW_IO_NETCDF_CLASSIC_H
#define TW_IO_NETCDF_CLASSIC_H

#include "base/status.h"

#include <stdio.h>

/* `stream` stands just after "CDF" and the version byte. */
tw_status tw_check_classic_length(FILE *stream, int version, const char *path);

#endif
