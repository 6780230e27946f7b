/* A unified diff from the edits that the rewriter made, with no search for common lines. */
#include "report/loops/tiling.h"

#include "base/arithmetic.h"
#include "base/status.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { CONTEXT_LINES = 3 };

typedef struct lines {
    const char *text;
    int64_t count;
    size_t *starts; /* and one more, where the text ends */
} lines;

/* Lines counted from 0, without the one at `end`. */
typedef struct span {
    int64_t first, end;
} span;

typedef struct change {
    span old, new;
} change;

typedef struct diff {
    lines old, new;
    change *changes;
    int change_count;
    FILE *stream;
} diff;

static int64_t newlines_before(const char *text, size_t offset) {
    int64_t count = 0;
    for (size_t at = 0; at < offset; at++)
        count += text[at] == '\n';
    return count;
}

static lines split_lines(const char *text, size_t bytes) {
    lines all = {text, 0, calloc(newlines_before(text, bytes) + 2, sizeof(size_t))};
    for (size_t at = 1; all.starts && at <= bytes; at++)
        if (text[at - 1] == '\n' || at == bytes)
            all.starts[++all.count] = at;
    return all;
}

static size_t line_bytes(const lines *all, int64_t line) {
    return all->starts[line + 1] - all->starts[line];
}

static bool are_equal(const diff *d, int64_t old, int64_t new) {
    return line_bytes(&d->old, old) == line_bytes(&d->new, new) &&
           memcmp(d->old.text + d->old.starts[old], d->new.text + d->new.starts[new],
                  line_bytes(&d->old, old)) == 0;
}

/* It takes in the line where the bytes end, as that line's start may have changed. */
static span lines_touched(const lines *all, size_t start, size_t end) {
    return (span){newlines_before(all->text, start), newlines_before(all->text, end) + 1};
}

/* Leaves out the lines at either end that stayed as they were, and adds what remains. */
static void add_change(diff *d, change c) {
    c.old.end = tw_min(c.old.end, d->old.count);
    c.new.end = tw_min(c.new.end, d->new.count);
    while (c.old.first < c.old.end &&
           c.new.first < c.new.end &&are_equal(d, c.old.first, c.new.first))
        c.old.first++, c.new.first++;
    while (c.old.first < c.old.end &&
           c.new.first < c.new.end &&are_equal(d, c.old.end - 1, c.new.end - 1))
        c.old.end--, c.new.end--;
    if (c.old.first < c.old.end || c.new.first < c.new.end)
        d->changes[d->change_count++] = c;
}

/* Edits that share a line make one change. */
static void find_changes(diff *d, const tw_edit *edits, int count) {
    change open = {0};
    for (const tw_edit *edit = edits; edit < edits + count; edit++) {
        change next = {lines_touched(&d->old, edit->source_start, edit->source_end),
                       lines_touched(&d->new, edit->output_start, edit->output_end)};
        if (next.old.first < open.old.end) {
            next.old.first = open.old.first;
            next.new.first = open.new.first;
        } else {
            add_change(d, open);
        }
        open = next;
    }
    add_change(d, open);
}

static bool needs_escape(char c) { return c == '"' || c == '\\' || iscntrl((unsigned char)c); }

/* Without quotes, only a tab tells that a space does not end the name. */
static void print_name(const char *mark, char side, const char *name, FILE *stream) {
    bool in_quotes = false;
    for (const char *at = name; *at; at++)
        in_quotes |= needs_escape(*at);
    fprintf(stream, "%s %s%c/", mark, in_quotes ? "\"" : "", side);
    for (const char *at = name; *at; at++)
        fprintf(stream, needs_escape(*at) ? "\\%03o" : "%c", (unsigned char)*at);
    fputs(in_quotes ? "\"\n" : strchr(name, ' ') ? "\t\n" : "\n", stream);
}

/* An empty span is named by the line before it. */
static void print_span(char mark, span s, FILE *stream) {
    fprintf(stream, " %c%" PRId64 ",%" PRId64, mark, s.first + (s.first < s.end), s.end - s.first);
}

static void print_lines(char mark, const lines *all, span s, FILE *stream) {
    for (int64_t line = s.first; line < s.end; line++) {
        fputc(mark, stream);
        fwrite(all->text + all->starts[line], 1, line_bytes(all, line), stream);
        if (all->text[all->starts[line + 1] - 1] != '\n')
            fputs("\n\\ No newline at end of file\n", stream);
    }
}

static void print_hunk(const diff *d, const change *first, const change *last) {
    const int64_t before = tw_min(CONTEXT_LINES, first->old.first);
    const int64_t after = tw_min(CONTEXT_LINES, d->old.count - last->old.end);
    fputs("@@", d->stream);
    print_span('-', (span){first->old.first - before, last->old.end + after}, d->stream);
    print_span('+', (span){first->new.first - before, last->new.end + after}, d->stream);
    fputs(" @@\n", d->stream);
    int64_t line = first->old.first - before;
    for (const change *c = first; c <= last; line = c++->old.end) {
        print_lines(' ', &d->old, (span){line, c->old.first}, d->stream);
        print_lines('-', &d->old, c->old, d->stream);
        print_lines('+', &d->new, c->new, d->stream);
    }
    print_lines(' ', &d->old, (span){line, line + after}, d->stream);
}

static void print_diff(const diff *d, const char *name) {
    if (d->change_count == 0)
        return;
    print_name("---", 'a', name, d->stream);
    print_name("+++", 'b', name, d->stream);
    const change *first = d->changes, *end = first + d->change_count;
    for (const change *last = first; last < end; last++)
        if (last + 1 == end || last[1].old.first - CONTEXT_LINES > last->old.end + CONTEXT_LINES) {
            print_hunk(d, first, last);
            first = last + 1;
        }
}

tw_status tw_tiling_print_diff(const tw_tiling *tiling, const char *name, FILE *stream) {
    diff d = {.old = split_lines(tiling->source, tiling->source_bytes),
              .new = split_lines(tiling->output, tiling->output_bytes),
              .changes = calloc(tiling->edit_count + 1, sizeof(change)),
              .stream = stream};
    const bool has_memory = d.old.starts && d.new.starts &&d.changes;
    if (has_memory) {
        find_changes(&d, tiling->edits, tiling->edit_count);
        print_diff(&d, name);
    }
    free(d.old.starts);
    free(d.new.starts);
    free(d.changes);
    return has_memory ? TW_OK : tw_fail_memory("the diff");
}
