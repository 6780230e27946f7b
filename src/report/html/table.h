/* A tw_table on a page. */
#ifndef TW_REPORT_HTML_TABLE_H
#define TW_REPORT_HTML_TABLE_H

#include "report/table.h"

#include <stdbool.h>

/* Writes the rows and frees them; nothing if there are none. A share such as "62.5%" or "12x" in a
 * column of shares lies on a bar. */
void tw_html_table(FILE *page, tw_table table, bool has_heading);

/* A cell on a bar of that length, from 0 to 1. */
void tw_html_bar_cell(FILE *page, const char *text, double share);

#endif
