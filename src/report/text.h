/* Numbers and names as people read them. */
#ifndef TW_REPORT_TEXT_H
#define TW_REPORT_TEXT_H

#include <limits.h>
#include <stdint.h>
#include <stdio.h>

/* A short string, returned by value so that there is nothing to free. It lives until the end of
 * the statement: printf("%s\n", tw_text_bytes(size).text). */
typedef struct tw_text {
    char text[256];
} tw_text;

/* Like sprintf; what does not fit is cut off. */
__attribute__((format(printf, 1, 2))) tw_text tw_text_of(const char *format, ...);

tw_text tw_text_count(int64_t count); /* 1,234,567 */
/* "1 entry", "2,000 entries" */
tw_text tw_text_counted(int64_t count, const char *singular, const char *plural);

/* These keep three significant digits, and give "-" for NaN and Inf. */
tw_text tw_text_bytes(int64_t bytes);                      /* 1.18 MiB */
tw_text tw_text_seconds(double seconds);                   /* 12.3 ms */
tw_text tw_text_rate(double per_second, const char *unit); /* 15.2 GB/s, for the unit "B" */
tw_text tw_text_percent(double share);                     /* 62.5%, for 0.625 */

/* Writes text from outside, such as a file name, so that it stays text: each byte that is not part
 * of a printable UTF-8 character becomes \xNN. Stops at `most_columns`, or INT_MAX for never. */
void tw_write_printable(FILE *stream, const char *text, int most_columns);

/* The terminal columns that all of it would take. */
int tw_printable_width(const char *text);

#endif
