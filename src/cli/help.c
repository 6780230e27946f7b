#include "cli/help.h"

#include "cli/options.h"
#include "report/table.h"

void cli_print_overview(const cli_command *const *commands, FILE *stream) {
    fputs("Tilewright: numerical kernels that move less data.\n\n"
          "Usage: tilewright COMMAND [ARGUMENTS] [OPTIONS]\n\nCommands:\n",
          stream);
    tw_table table = {.indent = 2};
    for (; *commands; commands++)
        tw_table_row(&table, (*commands)->name, (*commands)->summary);
    tw_table_print(&table, stream);
    fputs("\nEvery command takes --help, --threads N and --json. --version prints the version.\n"
          "Exit status: 0 done, 1 the job failed, 2 bad input or usage.\n\n"
          "Example:\n  tilewright solve matrix.mtx.gz -o x.mtx\n",
          stream);
}

static void add_option(tw_table *table, const cli_option *option) {
    tw_text letter = option->letter ? tw_text_of("-%c,", option->letter) : (tw_text){""};
    tw_text form =
        tw_text_of("%3s --%s %s", letter.text, option->name, option->value ? option->value : "");
    tw_table_row(table, form.text, option->help);
    if (option->choice)
        tw_table_row(table, "",
                     tw_text_of("  %s", cli_list_choices(option->choice_name).text).text);
}

void cli_print_help(const cli_command *command, FILE *stream) {
    fprintf(stream, "Usage: tilewright %s %s%s[OPTIONS]%s\n\n%s\nOptions:\n", command->name,
            command->operands, *command->operands ? " " : "",
            command->takes_flags ? " [-- FLAGS]" : "", command->details);
    tw_table table = {.indent = 2};
    const cli_option *option;
    for (int i = 0; (option = cli_option_at(command, i)); i++)
        add_option(&table, option);
    tw_table_print(&table, stream);
    fprintf(stream, "\nExamples:\n%s", command->examples);
}
