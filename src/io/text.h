/* A matrix's text, as single lines or as chunks of whole lines, and the words on a line.
 *
 * Readers fail with the cause alone. Their caller adds the file's name and `line`. */
#ifndef TW_IO_TEXT_H
#define TW_IO_TEXT_H

#include "io/source.h"
#include "tilewright/io.h"

enum {
    TW_CHUNK_BYTES = 256 << 10, /* stays in L2 between reading and parsing; the longest line */
    TW_CHUNK_ROOM = TW_CHUNK_BYTES + 16 /* with a last newline, and zeros for wide loads */
};

typedef struct tw_span {
    const char *start, *end;
} tw_span;

typedef struct tw_text {
    tw_source *source;
    const tw_read_options *options;
    int64_t line;       /* the latest that was dealt with, counted from 1 */
    int64_t lines_lost; /* those between `line` and a failure of the source */
    char *buffer;
    tw_span lines; /* whole lines not yet handed out; a part of one follows, up to `filled` */
    const char *filled;
    bool ended;
} tw_text;

/* Loads the first lines. Close the text even if this fails. */
tw_status tw_text_open(tw_source *source, const tw_read_options *options, tw_text *text);
void tw_text_close(tw_text *text);

/* The next line, without its line end and valid until the next call. At the end it is null. */
tw_status tw_text_next_line(tw_text *text, tw_span *line);

/* Puts the next lines, each with its newline, into a buffer of TW_CHUNK_ROOM. At the end there are
 * none. The caller counts them. Once this was called, tw_text_next_line may not be. */
tw_status tw_text_next_chunk(tw_text *text, char *buffer, tw_span *lines);

double tw_text_share_read(const tw_text *text);

/* Tells the user's callback, which may cancel. */
tw_status tw_text_report(const tw_text *text, double share);

static inline bool tw_is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
static inline int64_t tw_span_length(tw_span span) { return span.end - span.start; }

tw_span tw_span_trim(tw_span span);

/* Stores the first `room` blank-separated words of the line, and returns how many it has in all. */
int tw_span_split(tw_span line, tw_span *words, int room);

/* Compares with a lower-case word, ignoring case in any locale. */
bool tw_span_is(tw_span span, const char *word);

static inline char tw_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); }

/* A file's text made safe for a message: shortened, with all but printable ASCII escaped. */
typedef struct tw_excerpt {
    char text[96];
} tw_excerpt;
tw_excerpt tw_span_excerpt(tw_span span);

#endif
