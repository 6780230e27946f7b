/* The options that describe tracers. --tracer NAME begins one, and those that follow belong to it,
 * in any order. Without --tracer they all describe one tracer, called "tracer". */
#ifndef TW_CLI_TRANSPORT_TRACERS_H
#define TW_CLI_TRANSPORT_TRACERS_H

#include "tilewright/transport.h"

/* Where a tracer's initial field is. Null for a uniform one. */
typedef struct cli_field {
    char *path;
    const char *variable;
} cli_field;

typedef struct cli_tracers {
    int count;
    const char *names[TW_MAX_TRACERS];
    tw_tracer tracers[TW_MAX_TRACERS];
    cli_field fields[TW_MAX_TRACERS];
    int64_t release_count;
    tw_release *releases;
} cli_tracers;

/* For cli_option's `take`. */
tw_status cli_take_tracer(const char *what, const char *text);
tw_status cli_take_release(const char *what, const char *text);
/* --amount, --duration, --delay, --init, --inflow or --half-life, as `what` says. */
tw_status cli_take_property(const char *what, const char *text);

/* What the options have described, once all are in. A built-in case takes none of them, and gets
 * only its tracer's name. */
tw_status cli_finish_tracers(bool are_built_in, const cli_tracers **tracers);
void cli_free_tracers(void);

#endif
