/* A text table of the a and b of a model's half levels, as ECMWF and CDO give it. */
#ifndef TW_IO_NETCDF_LEVEL_TABLE_H
#define TW_IO_NETCDF_LEVEL_TABLE_H

#include "io/netcdf/layers.h"

/* `path` is for messages. The edges come from the top down. */
tw_status tw_read_level_table(const char *local, const char *path, tw_hybrids *edges);

#endif
