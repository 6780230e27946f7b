/* Paragraphs for a terminal, wrapped, in the style of a compiler's messages. */
#ifndef TW_REPORT_LOOPS_MESSAGES_H
#define TW_REPORT_LOOPS_MESSAGES_H

#include "report/loops/words.h"

typedef struct tw_severity {
    const char *word, *colour;
} tw_severity;

/* What stands before a paragraph: "file:line:column: severity: ", or without a path an indent. */
typedef struct tw_lead {
    bool in_colour;
    const char *path;
    int line, column;
    const tw_severity *severity;
    int indent;
} tw_lead;

/* A reader that lives until the end of the block. The other arguments are a tw_lead's fields. */
#define TW_MESSAGE(stream, ...) (&(tw_reader){tw_print_message, stream, &(tw_lead){__VA_ARGS__}})
void tw_print_message(const tw_reader *reader, const char *paragraph);

bool tw_takes_colour(FILE *stream);

#endif
