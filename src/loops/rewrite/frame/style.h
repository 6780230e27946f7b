/* New text in the manner of the user's file: its indentation, its line ends, and short lines. */
#ifndef TW_LOOPS_STYLE_H
#define TW_LOOPS_STYLE_H

#include "loops/rewrite/text/text.h"

typedef struct tw_style {
    const char *unit, *newline;
    const char *margin; /* before every line */
} tw_style;

/* Its margin is empty. */
tw_style tw_style_of(const char *source);

/* The start of the line in which a byte lies. */
const char *tw_line_start(const char *source, const char *at);

/* Writes whole lines that are indented by tabs, and breaks those that are too long. */
void tw_write_styled(tw_writer *out, const tw_style *style, const char *lines);

/* Writes the user's own text, which starts a line, so many levels deeper than it was. */
void tw_write_deeper(tw_writer *out, const tw_style *style, int levels, const char *text);

#endif
