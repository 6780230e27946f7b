#include "loops/rewrite/frame/style.h"

#include "loops/model/lexemes.h"

#include <string.h>

enum { COLUMNS = 100, LEAST_ROOM = 56, TAB_COLUMNS = 4, WIDEST_UNIT = 8, CONTINUATION_LEVELS = 2 };

static const char *next_line(const char *line) {
    line += strcspn(line, "\r\n");
    return line + tw_newline_bytes(line);
}

/* The most common step from one line's indentation to the next's. */
static const char *unit_of(const char *source) {
    static const char spaces[] = "        ";
    int votes[WIDEST_UNIT + 1] = {0}; /* by spaces; 0 is a tab */
    const char *before = source;
    size_t width_before = 0;
    for (const char *line = source; *line; line = next_line(line)) {
        size_t width = strspn(line, " \t");
        if (strchr("*#\r\n", line[width]))
            continue;
        if (width > width_before && !strncmp(line, before, width_before)) {
            size_t step = width - width_before;
            if (line[width_before] == '\t')
                votes[0]++;
            else if (step <= WIDEST_UNIT)
                votes[step]++;
        }
        before = line;
        width_before = width;
    }
    int best = 4;
    for (int k = 0; k <= WIDEST_UNIT; k++)
        best = votes[k] > votes[best] ? k : best;
    return best ? spaces + WIDEST_UNIT - best : "\t";
}

tw_style tw_style_of(const char *source) {
    const char *end = source + strcspn(source, "\r\n");
    const char *newline = *end != '\r' ? "\n" : end[1] == '\n' ? "\r\n" : "\r";
    return (tw_style){unit_of(source), newline, ""};
}

const char *tw_line_start(const char *source, const char *at) {
    while (at > source && !tw_newline_bytes(at - 1))
        at--;
    return at;
}

static void put(tw_writer *out, const char *text) { tw_write_bytes(out, text, strlen(text)); }

static void put_units(tw_writer *out, const tw_style *style, int levels) {
    while (levels-- > 0)
        put(out, style->unit);
}

static int columns_of(const char *blanks) {
    int columns = 0;
    for (; *blanks; blanks++)
        columns += *blanks == '\t' ? TAB_COLUMNS : 1;
    return columns;
}

static bool is_continued(const char *line, const char *end) {
    while (end > line && strchr(" \t\r\n", end[-1]))
        end--;
    return end > line && (end[-1] == '\\' || (end - line >= 3 && !strncmp(end - 3, "?\?/", 3)));
}

/* How bad it is to end a line at this space; -1 unless a sign comes before it. */
static int cost_of_break(const char *line, const char *space) {
    static const struct {
        const char *sign;
        int cost;
    } BREAKS[] = {{";", 0}, {",", 1},   {"||", 1},  {"&&", 2},  {"?", 2},
                  {":", 2}, {"<=", 12}, {">=", 12}, {"==", 12}, {"!=", 12},
                  {"=", 4}, {"+", 4},   {"-", 4},   {"*", 7},   {"/", 7}};
    for (size_t k = 0; k < sizeof BREAKS / sizeof *BREAKS; k++) {
        size_t length = strlen(BREAKS[k].sign);
        if (space > line + length && !strncmp(space - length, BREAKS[k].sign, length))
            return BREAKS[k].cost;
    }
    return -1;
}

/* The space at which to break: late, in few brackets, and after a loose sign. It may be null. */
static const char *find_break(const char *line, int room) {
    enum { COST_OF_BRACKET = 6, COLUMNS_A_COST = 8 };
    const char *best = NULL;
    int depth = 0, least = 0;
    TW_FOR_LEXEMES(each, line) {
        int column = (int)(each.begin - line);
        if (best && column > room)
            break;
        if (each.kind == TW_LEXEME_SIGN)
            depth += strchr("([{", *each.begin) ? 1 : strchr(")]}", *each.begin) ? -1 : 0;
        int cost = each.kind == TW_LEXEME_SPACE && *each.end ? cost_of_break(line, each.begin) : -1;
        if (cost < 0)
            continue;
        cost = (cost + depth * COST_OF_BRACKET) * COLUMNS_A_COST - column;
        if (!best || cost <= least) {
            best = each.begin;
            least = cost;
        }
    }
    return best;
}

static const char *find_break_in_comment(const char *line, int room) {
    const char *best = NULL;
    for (const char *at = strchr(line, ' '); at && (!best || at - line <= room);
         at = strchr(at + 1, ' '))
        best = strcmp(at, " */") ? at : best;
    return best;
}

static void put_wrapped(tw_writer *out, const tw_style *style, int levels, const char *line) {
    tw_lexeme first = tw_lexeme_at(line);
    bool is_comment = first.kind == TW_LEXEME_COMMENT && line[1] == '*' && !*first.end;
    bool may_break = *line != '#' && !is_continued(line, line + strlen(line));
    for (int part = 0; line; part++) {
        int depth = levels + (part && !is_comment ? CONTINUATION_LEVELS : 0);
        const char *lead = part && is_comment ? " * " : "";
        int room = COLUMNS - columns_of(style->margin) - depth * columns_of(style->unit) -
                   columns_of(lead);
        room = room < LEAST_ROOM ? LEAST_ROOM : room;
        const char *end = NULL;
        if (may_break && strlen(line) > (size_t)room)
            end = is_comment ? find_break_in_comment(line, room) : find_break(line, room);
        put(out, style->margin);
        put_units(out, style, depth);
        put(out, lead);
        tw_write_bytes(out, line, end ? (size_t)(end - line) : strlen(line));
        put(out, style->newline);
        line = end ? end + strspn(end, " \t") : NULL;
    }
}

void tw_write_styled(tw_writer *out, const tw_style *style, const char *lines) {
    for (const char *line = lines, *before = lines; *line; before = line, line = next_line(line)) {
        int levels = (int)strspn(line, "\t"), length = (int)strcspn(line, "\r\n");
        if (levels < length && !is_continued(before, line)) {
            put_wrapped(out, style, levels,
                        tw_arena_print(out->arena, "%.*s", length - levels, line + levels));
        } else {
            tw_write_bytes(out, line, levels < length ? length : 0);
            put(out, style->newline);
        }
    }
}

void tw_write_deeper(tw_writer *out, const tw_style *style, int levels, const char *text) {
    for (const char *line = text, *before = text; *line; before = line, line = next_line(line)) {
        size_t width = strspn(line, " \t");
        /* Tabs go before any spaces, and spaces after any tabs. */
        size_t kept = *style->unit == '\t' ? 0 : width;
        tw_write_bytes(out, line, kept);
        if (*line != '#' && !tw_newline_bytes(line + width) && !is_continued(before, line))
            put_units(out, style, levels);
        tw_write_bytes(out, line + kept, next_line(line) - line - kept);
    }
}
