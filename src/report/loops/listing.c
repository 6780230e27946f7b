#include "report/loops/page_parts.h"

#include "base/arithmetic.h"
#include "base/status.h"
#include "report/html/page.h"
#include "report/loops/costs.h"
#include "report/loops/figures.h"
#include "report/loops/words.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TAB_COLUMNS = 4, CONTEXT_LINES = 3, SHORTEST_FOLD = 6 };

typedef struct source_line {
    const char *text; /* not terminated */
    size_t length;
    double misses[TW_MAX_CACHE_LEVELS];
    bool has_references, is_near_a_loop;
    const tw_nest_report *nest; /* that starts here */
} source_line;

typedef struct listing {
    FILE *page;
    const tw_study *study;
    const tw_version *version;
    source_line *lines; /* from 1 */
    int count;
    double most_seconds; /* of any line's misses */
} listing;

/* Lines end as a compiler ends them: in LF, CR LF or CR. `lines` may be null, to count them. */
static int split_lines(const char *text, source_line *lines) {
    int count = 0;
    while (*text) {
        size_t length = strcspn(text, "\r\n");
        count++;
        if (lines)
            lines[count] = (source_line){.text = text, .length = length};
        text += length;
        text += strncmp(text, "\r\n", 2) == 0 ? 2 : *text != '\0';
    }
    return count;
}

static bool has_line(const listing *l, int line) { return line >= 1 && line <= l->count; }

static void keep_in_view(const listing *l, int first, int last) {
    for (int line = (int)tw_max(first - CONTEXT_LINES, 1);
         line <= tw_min(last + CONTEXT_LINES, l->count); line++)
        l->lines[line].is_near_a_loop = true;
}

static void annotate_nest(listing *l, const tw_nest_report *nest) {
    const tw_analysis *analysis = l->version->analysis;
    keep_in_view(l, nest->line, nest->last_line);
    if (has_line(l, nest->line) && !l->lines[nest->line].nest)
        l->lines[nest->line].nest = nest;
    for (int i = 0; i < nest->reference_count; i++) {
        const tw_reference_report *reference = &nest->references[i];
        if (!has_line(l, reference->line))
            continue;
        source_line *line = &l->lines[reference->line];
        line->has_references = line->is_near_a_loop = true;
        for (int level = 0; level < analysis->cache_levels; level++)
            line->misses[level] += reference->misses[level].total;
        l->most_seconds = fmax(l->most_seconds, tw_seconds_of_misses(analysis, line->misses));
    }
}

static void annotate(listing *l) {
    const tw_analysis *analysis = l->version->analysis;
    for (int i = 0; i < l->version->nest_count; i++)
        annotate_nest(l, l->version->ranking[i]);
    for (int i = 0; i < analysis->skipped_count; i++) {
        const tw_skipped_nest *loop = &analysis->skipped[i];
        if (tw_version_has(l->version, loop->function))
            keep_in_view(l, loop->line, (int)tw_max(loop->line, loop->cause_line));
    }
}

static void write_code(FILE *page, const source_line *line) {
    char *text = strndup(line->text, line->length), *rest = text;
    int column = 0;
    for (const char *piece; (piece = strsep(&rest, "\t"));) {
        tw_html_text(page, piece);
        column += tw_printable_width(piece);
        if (rest)
            column += fprintf(page, "%*s", TAB_COLUMNS - column % TAB_COLUMNS, "");
    }
    free(text);
}

static void write_line(const listing *l, int number) {
    const tw_analysis *analysis = l->version->analysis;
    const source_line *line = &l->lines[number];
    fprintf(l->page, "<div class=\"row\" id=\"%s\"",
            tw_line_anchor(l->study, l->version, number).text);
    if (line->has_references && l->most_seconds > 0)
        fprintf(l->page, " style=\"--heat:%.2f\"",
                tw_seconds_of_misses(analysis, line->misses) / l->most_seconds);
    fputc('>', l->page);
    for (int level = 0; level < analysis->cache_levels; level++)
        fprintf(l->page, "<span>%s</span>",
                line->has_references ? tw_figure_count(line->misses[level]).text : "");
    if (line->nest)
        fprintf(l->page, "<span class=\"number\"><a href=\"#%s\">%d</a></span><code>",
                tw_nest_anchor(l->study, l->version, line->nest).text, number);
    else
        fprintf(l->page, "<span class=\"number\">%d</span><code>", number);
    write_code(l->page, line);
    fputs("</code></div>\n", l->page);
}

/* Above a loop: why it is skipped, or the best advice for it. */
static void write_remarks(const listing *l, int number) {
    const tw_analysis *analysis = l->version->analysis;
    tw_reader warning = tw_page_reader(l->page, "skipped");
    tw_reader advice = tw_page_reader(l->page, "advice");
    for (int i = 0; i < analysis->skipped_count; i++) {
        const tw_skipped_nest *loop = &analysis->skipped[i];
        if (loop->line == number && tw_version_has(l->version, loop->function) &&
            !tw_repeats_reason(analysis, i))
            tw_tell(&warning, "Skipped: %s", loop->reason);
    }
    for (int i = 0; i < l->version->nest_count; i++) {
        const tw_nest_report *nest = l->version->ranking[i];
        if (nest->advice_count && nest->advice[0].line == number)
            tw_tell(&advice, "%s as fast: %s", tw_figure_ratio(nest->advice[0].gain).text,
                    nest->advice[0].text);
    }
}

/* Writes the lines from `first` that are all near a loop, or all far. Returns the next. */
static int write_stretch(const listing *l, int first) {
    bool is_near = l->lines[first].is_near_a_loop;
    int end = first;
    while (end <= l->count && l->lines[end].is_near_a_loop == is_near)
        end++;
    bool folds = !is_near && end - first >= SHORTEST_FOLD;
    if (folds)
        fprintf(l->page, "<details><summary>lines %d to %d</summary>\n", first, end - 1);
    for (int number = first; number < end; number++) {
        if (is_near)
            write_remarks(l, number);
        write_line(l, number);
    }
    fputs(folds ? "</details>\n" : "", l->page);
    return end;
}

tw_status tw_write_listing(FILE *page, const tw_study *study, const tw_version *version) {
    const tw_analysis *analysis = version->analysis;
    listing l = {page, study, version, .count = split_lines(analysis->source, NULL)};
    l.lines = calloc(l.count + 1, sizeof *l.lines);
    if (!l.lines)
        return tw_fail_memory("the report");
    split_lines(analysis->source, l.lines);
    annotate(&l);
    fputs("<div class=\"listing\"><div>\n<div class=\"row heading\">", page);
    for (int level = 0; level < analysis->cache_levels; level++)
        fprintf(page, "<span>L%d</span>", level + 1);
    fputs("<span class=\"number\"></span><code>misses of each line</code></div>\n", page);
    for (int first = 1; first <= l.count;)
        first = write_stretch(&l, first);
    fputs("</div></div>\n", page);
    free(l.lines);
    return TW_OK;
}
