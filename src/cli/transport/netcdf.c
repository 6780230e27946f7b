#include "cli/transport/netcdf.h"

#include "base/module.h"

struct cli_netcdf_functions cli_netcdf;

tw_status cli_load_netcdf(void) {
    void *library = tw_load_module("libtilewright_netcdf.so.0");
    bool all_found = library;
    if (library) {
#define FIND(name) cli_netcdf.name = tw_find_in_module(library, "tw_" #name, &all_found);
        CLI_NETCDF_FUNCTIONS(FIND)
    }
    return all_found ? TW_OK
                     : tw_fail(TW_UNAVAILABLE,
                               "this build cannot read or write netCDF: install the packages "
                               "libnetcdf-dev and libudunits2-dev and build Tilewright again (%s)",
                               tw_last_error());
}
