#include "io/text.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static int64_t count_lines(const char *start, size_t bytes) {
    int64_t lines = 0;
    for (size_t at = 0; at < bytes; at++)
        lines += start[at] == '\n';
    return lines;
}

/* Moves what was not handed out to the start of `buffer`, and reads on until that is full. */
static tw_status fill(tw_text *text, char *buffer) {
    size_t bytes = text->filled - text->lines.start, added = 0;
    memmove(buffer, text->lines.start, bytes);
    tw_status status = TW_OK;
    if (!text->ended)
        status = tw_source_read(text->source, buffer + bytes, TW_CHUNK_BYTES - bytes, &added);
    bytes += added;
    text->ended |= bytes < TW_CHUNK_BYTES;
    if (status != TW_OK) {
        text->lines_lost = count_lines(buffer, bytes) + 1;
        return status;
    }
    if (text->ended && bytes > 0 && buffer[bytes - 1] != '\n')
        buffer[bytes++] = '\n';
    memset(buffer + bytes, 0, sizeof(uint64_t));
    const char *last = memrchr(buffer, '\n', bytes);
    text->lines = (tw_span){buffer, last ? last + 1 : buffer};
    text->filled = buffer + bytes;
    if (last || bytes == 0)
        return TW_OK;
    text->lines_lost = 1;
    return tw_fail(TW_BAD_INPUT, "the line is longer than %d KiB", TW_CHUNK_BYTES >> 10);
}

tw_status tw_text_open(tw_source *source, const tw_read_options *options, tw_text *text) {
    char *buffer = tw_allocate(TW_CHUNK_ROOM, 1);
    *text = (tw_text){.source = source,
                      .options = options,
                      .buffer = buffer,
                      .lines = {buffer, buffer},
                      .filled = buffer};
    return buffer ? fill(text, buffer) : tw_fail_memory("reading");
}

void tw_text_close(tw_text *text) { tw_free(text->buffer); }

tw_status tw_text_next_line(tw_text *text, tw_span *line) {
    *line = (tw_span){0};
    if (tw_span_length(text->lines) == 0) {
        tw_status status = tw_text_report(text, tw_text_share_read(text));
        if (status == TW_OK)
            status = fill(text, text->buffer);
        if (status != TW_OK || tw_span_length(text->lines) == 0)
            return status;
    }
    *line = (tw_span){text->lines.start, rawmemchr(text->lines.start, '\n')};
    text->lines.start = line->end + 1;
    text->line++;
    while (line->end > line->start && line->end[-1] == '\r')
        line->end--;
    return TW_OK;
}

tw_status tw_text_next_chunk(tw_text *text, char *buffer, tw_span *lines) {
    tw_status status = fill(text, buffer);
    if (status != TW_OK)
        return status;
    *lines = text->lines;
    size_t rest = text->filled - lines->end;
    memcpy(text->buffer, lines->end, rest);
    text->lines = (tw_span){text->buffer, text->buffer};
    text->filled = text->buffer + rest;
    return TW_OK;
}

double tw_text_share_read(const tw_text *text) {
    const tw_stream *stream = text->source->stream;
    double size = (double)tw_stream_size(stream);
    return size > 0 ? fmin((double)tw_stream_position(stream) / size, 1) : 0;
}

tw_status tw_text_report(const tw_text *text, double share) {
    const tw_read_options *options = text->options;
    if (options->progress && !options->progress(options->context, share))
        return tw_fail(TW_CANCELLED, "reading was cancelled");
    return TW_OK;
}

tw_span tw_span_trim(tw_span span) {
    while (span.start < span.end && tw_is_blank(*span.start))
        span.start++;
    while (span.start < span.end && tw_is_blank(span.end[-1]))
        span.end--;
    return span;
}

int tw_span_split(tw_span line, tw_span *words, int room) {
    int count = 0;
    for (const char *at = line.start;; count++) {
        while (at < line.end && tw_is_blank(*at))
            at++;
        if (at == line.end)
            return count;
        const char *start = at;
        while (at < line.end && !tw_is_blank(*at))
            at++;
        if (count < room)
            words[count] = (tw_span){start, at};
    }
}

bool tw_span_is(tw_span span, const char *word) {
    for (; span.start < span.end && *word; span.start++, word++)
        if (tw_lower(*span.start) != *word)
            return false;
    return span.start == span.end && !*word;
}

tw_excerpt tw_span_excerpt(tw_span span) {
    tw_excerpt excerpt = {{0}};
    size_t used = 0;
    for (; span.start < span.end && used + sizeof "\\xff..." <= sizeof excerpt.text; span.start++) {
        unsigned char c = *span.start;
        if (c >= ' ' && c <= '~')
            excerpt.text[used++] = (char)c;
        else
            used += snprintf(excerpt.text + used, sizeof "\\xff", "\\x%02x", c);
    }
    if (span.start < span.end)
        memcpy(excerpt.text + used, "...", sizeof "...");
    return excerpt;
}
