/* Choosing u and v among the winds in the files. */
#ifndef TW_IO_NETCDF_PAIRING_H
#define TW_IO_NETCDF_PAIRING_H

#include "io/netcdf/catalog.h"

/* Gives a piece of each, or refuses if there is no pair or no best one. */
tw_status tw_choose_winds(tw_shelf *shelf, const tw_catalog *catalog,
                          const char *const names[TW_QUANTITIES], const tw_piece *pair[2]);

/* Says that no file has the variable which `option` names or would name, and lists what there is.
 */
tw_status tw_refuse_absent(tw_shelf *shelf, const char *what, const char *name, const char *option);

#endif
