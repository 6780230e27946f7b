#include "report/html/table.h"

#include "base/arithmetic.h"
#include "report/html/page.h"

#include <math.h>
#include <stdlib.h>

void tw_html_bar_cell(FILE *page, const char *text, double share) {
    fprintf(page, "<td class=\"r bar\" style=\"--share:%.0f%%\">", 100 * fmin(fmax(share, 0), 1));
    tw_html_text(page, text);
    fputs("</td>", page);
}

static void write_cell(FILE *page, const char *text, char alignment, bool is_heading) {
    if (alignment == '%' && !is_heading) {
        char *unit;
        double number = strtod(text, &unit);
        tw_html_bar_cell(page, text, *unit == '%' ? number / 100 : number);
        return;
    }
    const char *tag = is_heading ? "th" : "td";
    fprintf(page, "<%s%s>", tag, alignment == 'l' ? "" : " class=\"r\"");
    tw_html_text(page, text);
    fprintf(page, "</%s>", tag);
}

void tw_html_table(FILE *page, tw_table table, bool has_heading) {
    if (!table.rows)
        return;
    size_t columns = 0;
    for (size_t i = 0; i < json_array_size(table.rows); i++)
        columns = tw_max(columns, json_array_size(json_array_get(table.rows, i)));
    fputs("<div class=\"figures\"><table>\n", page);
    for (size_t i = 0; i < json_array_size(table.rows); i++) {
        const json_t *row = json_array_get(table.rows, i);
        fputs("<tr>", page);
        for (size_t column = 0; column < columns; column++) {
            const char *cell = json_string_value(json_array_get(row, column));
            write_cell(page, cell ? cell : "", tw_table_alignment(&table, column),
                       has_heading && i == 0);
        }
        fputs("</tr>\n", page);
    }
    fputs("</table></div>\n", page);
    json_decref(table.rows);
}
