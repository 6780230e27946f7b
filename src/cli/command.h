/* What a command is. A new one is a file that defines a cli_command declared below, and a line in
 * the table in main.c. machine.c is the shortest example. */
#ifndef TW_CLI_COMMAND_H
#define TW_CLI_COMMAND_H

#include "base/status.h"
#include "report/json.h"

/* The name of each value of a choice, from 0 up, and null past the last. */
typedef const char *cli_choice_name(int value);

/* Exactly one of the six targets is set, and says what the option takes. A target keeps its
 * first value unless the option is given. */
typedef struct cli_option {
    const char *name;  /* without the dashes */
    char letter;       /* of the short form, if there is one */
    const char *value; /* its placeholder in the help; null for a flag */
    const char *help;

    bool *flag;
    const char **text; /* not empty */
    int64_t *count;    /* from 1 to `most` */
    double *positive;  /* finite and above 0 */
    int *choice;       /* one of `choice_name`'s */
    /* Called each time the option is given, in the order of the line. `what` is its name. */
    tw_status (*take)(const char *what, const char *text);

    int64_t most; /* 0 for no limit */
    cli_choice_name *choice_name;
} cli_option;

typedef struct cli_job {
    char **operands;
    int operand_count;
    char **flags; /* what follows "--", if the command takes flags */
    int flag_count;
    const char *line; /* the whole command line, quoted for a shell; may be null */
    bool follower;    /* print nothing at all: another MPI rank does */
    bool json;        /* print nothing to standard output: `result` will be printed there */
    FILE *text;       /* where the summary goes otherwise: stdout, unless an output file is there */
    json_t *result;   /* an object for the command to fill, also when it fails */
} cli_job;

typedef struct cli_command {
    const char *name;
    const char *summary;  /* one line, for the list of commands */
    const char *operands; /* as the usage line shows them */
    int least_operands, most_operands;
    bool takes_flags;    /* what follows "--" is a compiler's flags, and no operand */
    bool joins_ranks;    /* under mpirun its processes do one job together */
    const char *details; /* lines of help, each ending in a newline */
    const char *examples;
    /* Ends with an empty element. --threads, --json and --help are added to every command. */
    const cli_option *options;
    /* Fails with `return tw_fail(...)` or a library's status; main prints the message. The exit
     * status is 2 for TW_BAD_INPUT, TW_IO_ERROR and TW_UNAVAILABLE, and 1 for the others. */
    tw_status (*run)(cli_job *job);
} cli_command;

extern const cli_command cli_solve_command, cli_multiply_command, cli_inspect_command,
    cli_machine_command, cli_transport_command, cli_analyze_command, cli_tile_command,
    cli_bench_command;

/* Sets *value to the choice that `text` names, or fails with the choices and a suggestion. `what`
 * is the option or operand, for the message. */
tw_status cli_parse_choice(const char *what, const char *text, cli_choice_name *name, int *value);

#endif
