/* The options that say which loops of a C file are meant, and at what sizes. `analyze` and `tile`
 * share them. */
#ifndef TW_CLI_ANALYZE_REQUEST_H
#define TW_CLI_ANALYZE_REQUEST_H

#include "cli/analyze/values.h"
#include "cli/command.h"
#include "tilewright/loops.h"

enum { CLI_MAX_NAMES = 128 };

typedef struct cli_request {
    char **files;
    int file_count;
    const char *functions[CLI_MAX_NAMES];
    int function_count;
    cli_parameter parameters[CLI_MAX_NAMES];
    int parameter_count;
    bool by_function;            /* each function is a version of its own */
    tw_analysis_options options; /* all but the functions and the parameters */
} cli_request;

/* What the options below fill in. */
extern cli_request cli_loops_request;

/* Completes that with the job's files and flags. */
cli_request *cli_request_of(const cli_job *job);

tw_status cli_take_function(const char *what, const char *text);
tw_status cli_take_parameter(const char *what, const char *text);
tw_status cli_take_cache(const char *what, const char *text);

/* clang-format off */
#define CLI_REQUEST_OPTIONS                                                                        \
    {"function", 0, "F", "only this function; may be repeated", .take = cli_take_function},        \
    {"param", 0, "NAME=VALUE", "a size, such as n=1e6 or 'g->nx=100'",                             \
     .take = cli_take_parameter},                                                                  \
    {"cache", 0, "SIZE,WAYS,LINE", "once for each level (default: this machine's)",                \
     .take = cli_take_cache},                                                                      \
    {"compile-commands", 'p', "PATH", "compile_commands.json, or its folder",                      \
     .text = &cli_loops_request.options.compile_commands}
/* clang-format on */

#endif
