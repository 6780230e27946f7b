/* libtilewright_netcdf, loaded when a run needs it. It brings dozens of other libraries with it,
 * and linking to it would make every command wait for them. */
#ifndef TW_CLI_TRANSPORT_NETCDF_H
#define TW_CLI_TRANSPORT_NETCDF_H

#include "tilewright/transport_output.h"

// clang-format off
#define CLI_NETCDF_FUNCTIONS(X) \
    X(wind_files_open) X(wind_files_close) X(wind_files_winds) X(wind_files_describe) \
    X(wind_files_date) X(wind_files_seconds) X(wind_files_read_field) \
    X(transport_output_open) X(transport_output_resume) X(transport_output_append) \
    X(transport_output_frames) X(transport_output_read) X(transport_output_partial_path) \
    X(transport_output_finish) X(transport_output_close)
// clang-format on

/* cli_netcdf.NAME is tw_NAME, once cli_load_netcdf has succeeded. */
#define CLI_DECLARE_POINTER(name) __typeof__(tw_##name) *(name);
extern struct cli_netcdf_functions { CLI_NETCDF_FUNCTIONS(CLI_DECLARE_POINTER) } cli_netcdf;

tw_status cli_load_netcdf(void);

#endif
