/* The help pages, written from the commands' own descriptions. */
#ifndef TW_CLI_HELP_H
#define TW_CLI_HELP_H

#include "cli/command.h"

/* `commands` ends with a null pointer. */
void cli_print_overview(const cli_command *const *commands, FILE *stream);
void cli_print_help(const cli_command *command, FILE *stream);

#endif
