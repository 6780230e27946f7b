/* From a command line to a job. */
#ifndef TW_CLI_OPTIONS_H
#define TW_CLI_OPTIONS_H

#include "cli/command.h"
#include "report/text.h"

/* The command's own options and then the common ones, from 0 up; null past the last. */
const cli_option *cli_option_at(const cli_command *command, int index);

/* "a, b or c" */
tw_text cli_list_choices(cli_choice_name *name);

/* Whether a word is among the arguments before any "--". It can be asked of a wrong line too. */
bool cli_has_argument(int count, char **arguments, const char *word);

/* The whole command line, as a shell would take it. Null if memory is short; free it. */
char *cli_quote_line(int count, char **arguments);

/* Sets the options' targets, the thread count and the job. arguments[0] is the command's name. */
tw_status cli_parse(const cli_command *command, int count, char **arguments, cli_job *job);

#endif
