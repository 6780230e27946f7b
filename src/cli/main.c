/* Finds the command, runs it, and turns its status into a message and an exit status. */
#include "cli/help.h"
#include "cli/launcher.h"
#include "cli/options.h"
#include "cli/suggest.h"
#include "report/progress.h"
#include "tilewright/machine.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const cli_command *const commands[] = {
    &cli_solve_command,     &cli_multiply_command, &cli_inspect_command,
    &cli_transport_command, &cli_analyze_command,  &cli_tile_command,
    &cli_machine_command,   &cli_bench_command,    NULL,
};

enum { EXIT_DONE = 0, EXIT_JOB_FAILED = 1, EXIT_BAD_INPUT = 2 };

static const struct {
    const char *name;
    int exit_status;
} outcomes[] = {
    [TW_OK] = {"ok", EXIT_DONE},
    [TW_BAD_INPUT] = {"bad_input", EXIT_BAD_INPUT},
    [TW_NO_MEMORY] = {"no_memory", EXIT_JOB_FAILED},
    [TW_IO_ERROR] = {"io_error", EXIT_BAD_INPUT},
    [TW_UNAVAILABLE] = {"unavailable", EXIT_BAD_INPUT},
    [TW_NOT_CONVERGED] = {"not_converged", EXIT_JOB_FAILED},
    [TW_SINGULAR] = {"singular", EXIT_JOB_FAILED},
    [TW_CANCELLED] = {"cancelled", EXIT_JOB_FAILED},
    [TW_UNSTABLE] = {"unstable", EXIT_JOB_FAILED},
};

static const char *command_name(int index) {
    return commands[index] ? commands[index]->name : NULL;
}

static tw_status find_command(const char *word, const cli_command **command) {
    cli_suggestion suggestion = {.typed = word};
    for (int i = 0; (*command = commands[i]); i++) {
        if (strcmp(word, commands[i]->name) == 0)
            return TW_OK;
        cli_consider(&suggestion, commands[i]->name);
    }
    if (suggestion.best)
        return tw_fail(TW_BAD_INPUT, "there is no command '%s'%s", word,
                       cli_did_you_mean(&suggestion, "").text);
    return tw_fail(TW_BAD_INPUT, "the first argument must be a command (%s), not '%s'",
                   cli_list_choices(command_name).text, word);
}

static tw_status print_version(cli_job *job) {
    tw_json_set_text(job->result, "version", TW_VERSION);
    if (!job->json)
        puts("tilewright " TW_VERSION);
    return TW_OK;
}

/* `topic` is a command's name, or null or an option for the overview. */
static tw_status print_help(const char *topic, cli_job *job) {
    const cli_command *command = NULL;
    if (topic && *topic != '-' && find_command(topic, &command) != TW_OK)
        return TW_BAD_INPUT;
    job->json = false;
    if (command)
        cli_print_help(command, stdout);
    else
        cli_print_overview(commands, stdout);
    return TW_OK;
}

static tw_status run(int count, char **arguments, cli_job *job) {
    if (strcmp(arguments[1], "--version") == 0)
        return print_version(job);
    if (strcmp(arguments[1], "help") == 0)
        return print_help(arguments[2], job);
    if (cli_has_argument(count, arguments, "--help") || cli_has_argument(count, arguments, "-h"))
        return print_help(arguments[1], job);
    const cli_command *command;
    tw_status status = find_command(arguments[1], &command);
    if (status != TW_OK)
        return status;
    job->follower = command->joins_ranks && cli_launcher().rank > 0;
    status = cli_parse(command, count - 1, arguments + 1, job);
    /* A wrong TILEWRIGHT_ISA is told before any long read. */
    if (status == TW_OK)
        status = tw_machine_describe(&(tw_machine){0});
    return status == TW_OK ? command->run(job) : status;
}

static void print_error(const char *message) {
    fputs("tilewright: ", stderr);
    tw_write_printable(stderr, message, INT_MAX);
    fputc('\n', stderr);
}

static int finish(tw_status status, const cli_job *job) {
    /* Rank 0 tells of a failure. If another rank ended with one, mpirun might kill it first. */
    if (job->follower)
        return EXIT_DONE;
    tw_progress_clear();
    tw_json_set_text(job->result, "status", outcomes[status].name);
    if (status != TW_OK)
        tw_json_set_text(job->result, "error", tw_last_error());
    if (job->json)
        tw_json_print(job->result, stdout);
    bool written = fflush(stdout) == 0 && !ferror(stdout);
    if (!written)
        print_error(tw_text_of("cannot write to standard output: %s", strerror(errno)).text);
    if (status != TW_OK)
        print_error(tw_last_error());
    return status == TW_OK && !written ? EXIT_JOB_FAILED : outcomes[status].exit_status;
}

int main(int count, char **arguments) {
    /* Whole lines at a time, so that messages from several processes do not mix. */
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    if (count < 2) {
        cli_print_overview(commands, stderr);
        return EXIT_BAD_INPUT;
    }
    char *line = cli_quote_line(count, arguments);
    cli_job job = {.line = line,
                   .json = cli_has_argument(count, arguments, "--json"),
                   .text = stdout,
                   .result = json_object()};
    int exit_status = finish(run(count, arguments, &job), &job);
    json_decref(job.result);
    free(line);
    return exit_status;
}
