/* Keeping netCDF off the network. */
#ifndef TW_IO_NETCDF_LOCAL_PATH_H
#define TW_IO_NETCDF_LOCAL_PATH_H

#include "base/status.h"

#include <limits.h>

/* The absolute path of an existing regular file, which netCDF cannot take for a URL. */
tw_status tw_local_path(const char *path, char local[PATH_MAX]);

#endif
