/* An HTML page that needs no other file, and its text. */
#ifndef TW_REPORT_HTML_PAGE_H
#define TW_REPORT_HTML_PAGE_H

#include "report/text.h"
#include "tilewright/base.h"

/* Everything up to the main heading, and everything after the content. */
void tw_html_begin(FILE *page, const char *title);
void tw_html_end(FILE *page);
/* tw_html_begin, with more CSS. It can use the colours that page.c names, which follow dark mode.
 */
void tw_html_begin_styled(FILE *page, const char *title, const char *own_style);

/* Has `write` make a page, and puts it at `path` only once it is whole. */
typedef tw_status tw_html_writer(const void *content, FILE *page);
tw_status tw_html_save(const char *path, tw_html_writer *write, const void *content);

/* Writes any bytes so that they stay text, in an element or in a quoted attribute. */
void tw_html_text(FILE *page, const char *text);
/* <tag>text</tag> */
void tw_html_element(FILE *page, const char *tag, const char *text);

/* A table's row of a label and a text. */
void tw_html_row(FILE *page, const char *label, const char *text);

/* With at most that many significant digits: 0.25, −3×10⁻⁷, 10¹². A dash for NaN and Inf. */
tw_text tw_html_number(double value, int digits);

#endif
