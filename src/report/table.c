/* The rows are kept as JSON arrays of strings, which grow and free themselves. */
#include "report/table.h"

#include "report/json.h"
#include "report/text.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { GAP = 2 };

void tw_table_add_cell(tw_table *table, const char *cell) {
    json_t *row = json_array_get(table->rows, json_array_size(table->rows) - 1);
    json_array_append_new(row, tw_json_text(cell));
}

void tw_table_add_row(tw_table *table, const char *const *null_terminated_cells) {
    if (!table->rows)
        table->rows = json_array();
    json_array_append_new(table->rows, json_array());
    for (const char *const *cell = null_terminated_cells; *cell; cell++)
        tw_table_add_cell(table, *cell);
}

void tw_table_rowf(tw_table *table, const char *label, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        text = NULL;
    va_end(arguments);
    tw_table_row(table, label, text);
    free(text);
}

static const char *cell_at(const json_t *row, size_t column) {
    const char *cell = json_string_value(json_array_get(row, column));
    return cell ? cell : "";
}

static int column_width(const tw_table *table, size_t column) {
    int widest = 0;
    for (size_t i = 0; i < json_array_size(table->rows); i++) {
        int width = tw_printable_width(cell_at(json_array_get(table->rows, i), column));
        widest = width > widest ? width : widest;
    }
    return widest;
}

char tw_table_alignment(const tw_table *table, size_t column) {
    return table->align && column < strlen(table->align) ? table->align[column] : 'l';
}

static void print_row(const tw_table *table, const json_t *row, const json_t *widths,
                      FILE *stream) {
    /* Spaces wait until text follows them, so that no line ends in any. */
    int spaces = table->indent;
    for (size_t column = 0; column < json_array_size(row); column++) {
        const char *cell = cell_at(row, column);
        int room = (int)json_integer_value(json_array_get(widths, column));
        room -= tw_printable_width(cell);
        bool right = tw_table_alignment(table, column) != 'l';
        spaces += right ? room : 0;
        if (*cell) {
            fprintf(stream, "%*s%s", spaces, "", cell);
            spaces = 0;
        }
        spaces += (right ? 0 : room) + GAP;
    }
    fputc('\n', stream);
}

void tw_table_print(tw_table *table, FILE *stream) {
    json_t *widths = json_array();
    for (size_t i = 0; i < json_array_size(table->rows); i++) {
        const json_t *row = json_array_get(table->rows, i);
        for (size_t column = json_array_size(widths); column < json_array_size(row); column++)
            json_array_append_new(widths, json_integer(column_width(table, column)));
        print_row(table, row, widths, stream);
    }
    json_decref(widths);
    json_decref(table->rows);
    table->rows = NULL;
}
