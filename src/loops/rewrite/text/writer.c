#include "loops/rewrite/text/text.h"

#include <stdarg.h>
#include <string.h>

static char *extend(tw_writer *writer, size_t bytes) {
    if (writer->length + bytes >= writer->room) {
        writer->room = 2 * (writer->length + bytes) + 64;
        char *larger = TW_NEW(writer->arena, char, writer->room);
        writer->text = writer->text ? memcpy(larger, writer->text, writer->length) : larger;
    }
    writer->length += bytes;
    writer->text[writer->length] = '\0';
    return writer->text + writer->length - bytes;
}

void tw_write_bytes(tw_writer *writer, const char *bytes, size_t count) {
    memcpy(extend(writer, count), bytes, count);
}

static void write_lines(tw_writer *writer, const char *text) {
    /* After a backslash, a tab might land inside a token. */
    for (bool continues = false; *text;) {
        size_t length = strcspn(text, "\n");
        if (length && !continues)
            memset(extend(writer, writer->depth), '\t', writer->depth);
        tw_write_bytes(writer, text, length);
        tw_write_bytes(writer, "\n", 1);
        continues = length && text[length - 1] == '\\';
        text += length + (text[length] == '\n');
    }
}

void tw_write(tw_writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = tw_arena_vprint(writer->arena, format, arguments);
    va_end(arguments);
    write_lines(writer, text);
}

void tw_write_open(tw_writer *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *head = tw_arena_vprint(writer->arena, format, arguments);
    va_end(arguments);
    tw_write(writer, "%s%s{", head, *head ? " " : "");
    writer->depth++;
}

void tw_write_else(tw_writer *writer) {
    writer->depth--;
    tw_write_open(writer, "} else");
}

void tw_write_close(tw_writer *writer) {
    writer->depth--;
    write_lines(writer, "}");
}
