#include "report/loops/messages.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WIDTH = 100, INDENT = 2, HANGING_INDENT = 4 };

static void set_colour(const tw_lead *l, FILE *stream, const char *code) {
    if (l->in_colour)
        fprintf(stream, "\033[0;%sm", code);
}

/* Returns the columns that it takes. */
static int print_lead(const tw_lead *l, FILE *stream) {
    if (!l->path)
        return fprintf(stream, "%*s", l->indent, "");
    set_colour(l, stream, "1");
    tw_write_printable(stream, l->path, INT_MAX);
    int columns = tw_printable_width(l->path);
    columns += l->line ? fprintf(stream, ":%d", l->line) : 0;
    columns += l->column ? fprintf(stream, ":%d", l->column) : 0;
    columns += fprintf(stream, ": ");
    set_colour(l, stream, l->severity->colour);
    columns += fprintf(stream, "%s", l->severity->word);
    set_colour(l, stream, "");
    return columns;
}

/* A number stays with its unit, an option with its value, and an operator with both sides. */
static bool may_break(const char *piece, const char *space) {
    if (space == piece || strncmp(space, " --", 3) == 0)
        return space > piece;
    bool after_option = strncmp(piece, "--param ", space - piece + 1) == 0;
    bool at_operator = strchr("=>", space[-1]) || space[1] == '=' || strncmp(space, " -> ", 4) == 0;
    return !isdigit((unsigned char)space[-1]) && !after_option && !at_operator;
}

/* Like strsep, at the next space where a line may break. */
static char *next_piece(char **rest) {
    char *piece = *rest, *space = piece ? strchr(piece, ' ') : NULL;
    while (space && !may_break(piece, space))
        space = strchr(space + 1, ' ');
    if (space)
        *space++ = '\0';
    *rest = space;
    return piece;
}

void tw_print_message(const tw_reader *reader, const char *paragraph) {
    const tw_lead *l = reader->context;
    int column = print_lead(l, reader->stream),
        indent = l->path ? HANGING_INDENT : l->indent + INDENT;
    char *words = strdup(paragraph), *rest = words;
    for (char *word; (word = next_piece(&rest));) {
        int width = tw_printable_width(word);
        if (word != words && column + 1 + width > WIDTH)
            column = fprintf(reader->stream, "\n%*s", indent, "") - 1;
        else if (word != words)
            column += fprintf(reader->stream, " ");
        tw_write_printable(reader->stream, word, INT_MAX);
        column += width;
    }
    fputc('\n', reader->stream);
    free(words);
}

bool tw_takes_colour(FILE *stream) {
    const char *terminal = getenv("TERM"), *refusal = getenv("NO_COLOR");
    return isatty(fileno(stream)) && terminal && strcmp(terminal, "dumb") != 0 &&
           !(refusal && *refusal);
}
