/* The values of --param and --cache, as people type them. */
#ifndef TW_CLI_ANALYZE_VALUES_H
#define TW_CLI_ANALYZE_VALUES_H

#include "report/text.h"
#include "tilewright/machine.h"

enum { CLI_MAX_VALUES = 64 };

typedef struct cli_parameter {
    tw_text name;
    int count;
    int64_t values[CLI_MAX_VALUES];
} cli_parameter;

/* NAME=VALUE or NAME=VALUE,VALUE,... `what` is the option, for the message. */
tw_status cli_parse_parameter(const char *what, const char *text, cli_parameter *parameter);

/* SIZE, SIZE,WAYS or SIZE,WAYS,LINE. Whether they make a cache is for the library to say. */
tw_status cli_parse_cache(const char *what, const char *text, tw_cache *cache);

#endif
