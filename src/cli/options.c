#include "cli/options.h"

#include "base/threads.h"
#include "cli/suggest.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 64, FIRST_LONG_CODE = 256 };

static int64_t threads;
/* main looks for these two by itself, as they also apply to a line that does not parse. */
static bool unused_flag;

static const cli_option common_options[] = {
    {"threads", 0, "N", "use at most N threads (default: all available)", .count = &threads,
     .most = TW_MAX_THREADS},
    {"json", 0, NULL, "print one JSON object instead of text", .flag = &unused_flag},
    {"help", 'h', NULL, "print this help", .flag = &unused_flag},
};

const cli_option *cli_option_at(const cli_command *command, int index) {
    for (const cli_option *option = command->options; option && option->name; option++)
        if (index-- == 0)
            return option;
    int common_count = sizeof common_options / sizeof *common_options;
    return index < common_count ? &common_options[index] : NULL;
}

tw_text cli_list_choices(cli_choice_name *name) {
    tw_text list = tw_text_of("%s", name(0));
    for (int i = 1; name(i); i++)
        list = tw_text_of("%s%s%s", list.text, name(i + 1) ? ", " : " or ", name(i));
    return list;
}

bool cli_has_argument(int count, char **arguments, const char *word) {
    for (int i = 1; i < count && strcmp(arguments[i], "--") != 0; i++)
        if (strcmp(arguments[i], word) == 0)
            return true;
    return false;
}

static void write_quoted(FILE *stream, const char *word) {
    bool is_plain = *word && !strpbrk(word, " \t\n!\"#$&'()*;<>?[\\]^`{|}~");
    fputs(is_plain ? "" : "'", stream);
    for (; *word; word++)
        *word == '\'' ? fputs("'\\''", stream) : fputc(*word, stream);
    fputs(is_plain ? "" : "'", stream);
}

char *cli_quote_line(int count, char **arguments) {
    char *line = NULL;
    size_t length;
    FILE *stream = open_memstream(&line, &length);
    if (!stream)
        return NULL;
    fputs("tilewright", stream);
    for (int i = 1; i < count; i++) {
        fputc(' ', stream);
        write_quoted(stream, arguments[i]);
    }
    fclose(stream);
    return line;
}

tw_status cli_parse_choice(const char *what, const char *text, cli_choice_name *name, int *value) {
    cli_suggestion suggestion = {.typed = text};
    for (int i = 0; name(i); i++) {
        if (strcmp(text, name(i)) == 0) {
            *value = i;
            return TW_OK;
        }
        cli_consider(&suggestion, name(i));
    }
    return tw_fail(TW_BAD_INPUT, "%s takes %s, not '%s'%s", what, cli_list_choices(name).text, text,
                   cli_did_you_mean(&suggestion, "").text);
}

static tw_status parse_count(const char *what, const char *text, int64_t most, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (isdigit((unsigned char)*text) && !*end && !errno && *value > 0 && (!most || *value <= most))
        return TW_OK;
    return tw_fail(TW_BAD_INPUT, "%s takes a whole number from 1 %s%s, not '%s'", what,
                   most ? "to " : "up", most ? tw_text_count(most).text : "", text);
}

static tw_status parse_positive(const char *what, const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    if (!*end && isfinite(*value) && *value > 0)
        return TW_OK;
    return tw_fail(TW_BAD_INPUT, "%s takes a number above 0, such as 0.5 or 1e-6, not '%s'", what,
                   text);
}

static tw_status refuse_missing_value(const cli_option *option) {
    return tw_fail(TW_BAD_INPUT, "--%s needs a value: %s", option->name,
                   option->choice ? cli_list_choices(option->choice_name).text : option->value);
}

static tw_status set_target(const cli_option *option, const char *text) {
    if (option->flag) {
        *option->flag = true;
        return TW_OK;
    }
    /* In `-o --json` the value was forgotten; nobody means a file of that name. */
    if (!*text || strncmp(text, "--", 2) == 0)
        return refuse_missing_value(option);
    tw_text what = tw_text_of("--%s", option->name);
    if (option->count)
        return parse_count(what.text, text, option->most, option->count);
    if (option->positive)
        return parse_positive(what.text, text, option->positive);
    if (option->choice)
        return cli_parse_choice(what.text, text, option->choice_name, option->choice);
    if (option->take)
        return option->take(what.text, text);
    *option->text = text;
    return TW_OK;
}

static const cli_option *option_of_code(const cli_command *command, int code) {
    const cli_option *option;
    for (int i = 0; (option = cli_option_at(command, i)); i++)
        if (code == FIRST_LONG_CODE + i || (code && code == option->letter))
            break;
    return option;
}

static tw_status refuse_unknown(const cli_command *command, const char *argument) {
    tw_text word = tw_text_of("%.*s", (int)strcspn(argument, "="), argument);
    cli_suggestion suggestion = {.typed = word.text + strspn(word.text, "-")};
    const cli_option *option;
    for (int i = 0; (option = cli_option_at(command, i)); i++)
        cli_consider(&suggestion, option->name);
    if (command->takes_flags && argument[1] != '-' && !suggestion.best)
        return tw_fail(TW_BAD_INPUT, "%s has no option '%s'; a compiler's flags follow '--'",
                       command->name, argument);
    return tw_fail(TW_BAD_INPUT, "%s has no option '%s'%s", command->name, word.text,
                   cli_did_you_mean(&suggestion, "--").text);
}

/* Acts on one answer of getopt_long, which was about `argument`. */
static tw_status accept(const cli_command *command, int code, const char *argument) {
    const cli_option *option = option_of_code(command, code == '?' || code == ':' ? optopt : code);
    if (!option)
        return refuse_unknown(command, argument);
    /* An abbreviation would change its meaning when a new option arrives. */
    if (argument[1] == '-' && strcspn(argument + 2, "=") != strlen(option->name))
        return refuse_unknown(command, argument);
    if (code == '?')
        return tw_fail(TW_BAD_INPUT, "--%s takes no value", option->name);
    return code == ':' ? refuse_missing_value(option) : set_target(option, optarg);
}

typedef struct getopt_tables {
    char letters[2 * MAX_OPTIONS + 3];
    struct option words[MAX_OPTIONS + 1];
} getopt_tables;

static getopt_tables make_tables(const cli_command *command) {
    /* '-' hands over the operands in order; ':' leaves the messages to us. */
    getopt_tables tables = {.letters = "-:"};
    char *letters = tables.letters + 2;
    const cli_option *option;
    for (int i = 0; (option = cli_option_at(command, i)); i++) {
        assert(i < MAX_OPTIONS);
        int takes = option->flag ? no_argument : required_argument;
        tables.words[i] = (struct option){option->name, takes, NULL, FIRST_LONG_CODE + i};
        if (option->letter)
            *letters++ = option->letter;
        if (option->letter && !option->flag)
            *letters++ = ':';
    }
    return tables;
}

static tw_status check_operands(const cli_command *command, const cli_job *job) {
    if (job->operand_count < command->least_operands)
        return tw_fail(TW_BAD_INPUT, "too few arguments: the form is 'tilewright %s %s'",
                       command->name, command->operands);
    if (job->operand_count > command->most_operands)
        return tw_fail(TW_BAD_INPUT, "'%s' is one argument too many for %s",
                       job->operands[command->most_operands], command->name);
    return TW_OK;
}

tw_status cli_parse(const cli_command *command, int count, char **arguments, cli_job *job) {
    getopt_tables tables = make_tables(command);
    /* The operands gather at the front, over arguments that have been read. */
    job->operands = arguments;
    while (optind < count) {
        const char *argument = arguments[optind];
        int code = getopt_long(count, arguments, tables.letters, tables.words, NULL);
        if (code == -1)
            break;
        if (code == 1)
            job->operands[job->operand_count++] = optarg;
        else if (accept(command, code, argument) != TW_OK)
            return TW_BAD_INPUT;
    }
    if (command->takes_flags) {
        job->flags = arguments + optind;
        job->flag_count = count - optind;
    }
    while (optind < count && !command->takes_flags)
        job->operands[job->operand_count++] = arguments[optind++];
    tw_set_threads((int)threads);
    return check_operands(command, job);
}
