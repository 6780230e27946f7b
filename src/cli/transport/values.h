/* Numbers and spans of time in the transport command's options. `what` names the option. */
#ifndef TW_CLI_TRANSPORT_VALUES_H
#define TW_CLI_TRANSPORT_VALUES_H

#include "base/status.h"
#include "report/text.h"

enum { CLI_HOUR = 3600, CLI_DAY = 24 * CLI_HOUR, CLI_PASCALS_PER_HPA = 100 };

typedef enum cli_range { CLI_FROM_ZERO, CLI_ABOVE_ZERO } cli_range;

/* Whether all of the text is a finite number. */
bool cli_is_number(const char *text, double *value);
tw_status cli_parse_number(const char *what, const char *text, cli_range range, double *value);

/* Hours, or a number and a unit: 30s, 20min, 6h, 8d. */
tw_status cli_parse_span(const char *what, const char *text, cli_range range, double *seconds);
/* "90 s", "20 min", "36 h", "12 d" */
tw_text cli_text_span(double seconds);

#endif
