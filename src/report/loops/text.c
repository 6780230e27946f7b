/* The report for a terminal, in the style of a compiler's messages. */
#include "report/loops/study.h"

#include "base/arithmetic.h"
#include "report/loops/figures.h"
#include "report/loops/messages.h"
#include "report/loops/tables.h"

#include <stdlib.h>
#include <string.h>

enum { INDENT = 2 };
/* What a report shows unless it is verbose. */
enum { REFERENCE_ROWS = 4, ARRAY_ROWS = 3, LOOP_ROWS = 8, FOOTPRINT_COLUMNS = 5 };
enum { ADVICE_LINES = 3, BRIEF_NESTS = 12 };

typedef struct printer {
    const tw_study *study;
    FILE *stream;
    bool in_colour;
} printer;

static const tw_severity plain = {"", ""}, advice = {"advice: ", "1;32"}, note = {"note: ", "1;36"},
                         warning = {"warning: ", "1;35"}, skipped = {"skipped: ", "1;35"};

#define READER(p, ...) TW_MESSAGE((p)->stream, .in_colour = (p)->in_colour, __VA_ARGS__)
#define AT(p, file, row, col, kind)                                                                \
    READER(p, .path = (file), .line = (row), .column = (col), .severity = &(kind))
#define INDENTED(p, columns) READER(p, .indent = (columns))

static void print_table(const printer *p, tw_table table) {
    table.indent = INDENT;
    if (table.rows)
        fputc('\n', p->stream);
    tw_table_print(&table, p->stream);
}

static int at_most(const printer *p, int count) { return p->study->verbose ? INT_MAX : count; }

static void print_advice(const printer *p, const tw_analysis *analysis, const tw_nest_report *nest,
                         int most) {
    for (int i = 0; i < tw_min(nest->advice_count, most); i++)
        tw_tell_advice(AT(p, analysis->path, nest->advice[i].line, 0, advice), analysis, nest,
                       &nest->advice[i]);
}

static void print_tables(const printer *p, const tw_analysis *analysis,
                         const tw_nest_report *nest) {
    print_table(p, tw_table_of_levels(analysis, nest));
    tw_tell_sharing(INDENTED(p, INDENT), nest);
    print_table(p, tw_table_of_references(analysis, nest, at_most(p, REFERENCE_ROWS)));
    print_table(p, tw_table_of_arrays(analysis, nest, at_most(p, ARRAY_ROWS)));
    print_table(p, tw_table_of_loops(analysis, nest, at_most(p, LOOP_ROWS)));
    if (p->study->verbose)
        print_table(p, tw_table_of_reuse(nest));
}

static void print_nest(const printer *p, const tw_version *version, const tw_nest_report *nest) {
    const tw_analysis *analysis = version->analysis;
    tw_tell_summary(AT(p, analysis->path, nest->line, nest->column, plain), version, nest);
    tw_tell_sizes(INDENTED(p, INDENT), nest);
    tw_tell_work(INDENTED(p, INDENT), nest);
    if (nest->accesses > 0)
        print_tables(p, analysis, nest);
    fputc('\n', p->stream);
    long before = ftell(p->stream);
    print_advice(p, analysis, nest, at_most(p, ADVICE_LINES));
    for (int i = 0; i < nest->note_count; i++)
        tw_tell(AT(p, analysis->path, nest->line, 0, note), "%s", nest->notes[i]);
    tw_tell_uncertainty(AT(p, analysis->path, nest->line, 0, note), analysis, nest);
    if (ftell(p->stream) != before)
        fputc('\n', p->stream);
}

static void print_other_nests(const printer *p, const tw_version *version, int first) {
    const tw_analysis *analysis = version->analysis;
    int end = (int)tw_min(version->nest_count, (int64_t)first + at_most(p, BRIEF_NESTS));
    for (int i = first; i < end; i++) {
        const tw_nest_report *nest = version->ranking[i];
        tw_tell_summary(AT(p, analysis->path, nest->line, nest->column, plain), version, nest);
        print_advice(p, analysis, nest, 1);
    }
    double seconds = 0;
    for (int i = end; i < version->nest_count; i++)
        seconds += version->ranking[i]->roofline.seconds;
    if (end < version->nest_count)
        tw_tell(INDENTED(p, 0), "... and %s, with %s of the time.",
                tw_text_counted(version->nest_count - end, "more nest", "more nests").text,
                tw_figure_share(seconds, version->seconds).text);
    tw_tell(INDENTED(p, 0), "To see these in full, give --top N or --function F.");
    fputc('\n', p->stream);
}

static void print_nests(const printer *p, const tw_version *version) {
    int in_full = (int)tw_min(version->nest_count, p->study->top);
    for (int i = 0; i < in_full; i++)
        print_nest(p, version, version->ranking[i]);
    if (in_full < version->nest_count)
        print_other_nests(p, version, in_full);
}

/* Versions that differ only in their sizes have the same skipped loops. */
static bool is_told_before(const tw_study *study, const tw_version *version,
                           const tw_skipped_nest *loop) {
    for (const tw_version *earlier = study->versions; earlier < version; earlier++) {
        const tw_analysis *analysis = earlier->analysis;
        if (strcmp(analysis->path, version->analysis->path) != 0 ||
            !tw_version_has(earlier, loop->function))
            continue;
        for (int i = 0; i < analysis->skipped_count; i++)
            if (analysis->skipped[i].line == loop->line &&
                analysis->skipped[i].column == loop->column)
                return true;
    }
    return false;
}

static void print_skipped(const printer *p, const tw_version *version) {
    const tw_analysis *analysis = version->analysis;
    for (int i = 0; i < analysis->skipped_count; i++) {
        const tw_skipped_nest *loop = &analysis->skipped[i];
        if (tw_version_has(version, loop->function) && !tw_repeats_reason(analysis, i) &&
            !is_told_before(p->study, version, loop))
            tw_tell_skipped(AT(p, analysis->path, loop->line, loop->column, skipped), loop);
    }
    if (version->nest_count + version->skipped_count == 0)
        tw_tell(AT(p, analysis->path, 0, 0, note), "there are no loops to analyse%s%s",
                version->function ? " in " : "", version->function ? version->function : "");
}

static void print_comparison(const printer *p) {
    const tw_study *study = p->study;
    for (int i = 0; i < study->version_count && study->top > 0; i++) {
        tw_tell(INDENTED(p, 0), "Version %s:", study->versions[i].name.text);
        print_nests(p, &study->versions[i]);
    }
    tw_table versions = tw_table_of_versions(study);
    tw_table footprints = tw_table_of_footprints(study, at_most(p, FOOTPRINT_COLUMNS));
    tw_table_print(&versions, p->stream);
    tw_tell_caveats(INDENTED(p, 0), study);
    if (footprints.rows)
        fprintf(p->stream, "\n%s\n", tw_footprints_caption);
    tw_table_print(&footprints, p->stream);
    fputc('\n', p->stream);
}

static void print_report(const printer *p) {
    const tw_study *study = p->study;
    if (study->compares)
        print_comparison(p);
    else
        print_nests(p, &study->versions[0]);
    long before = ftell(p->stream);
    int nest_count = 0;
    for (int i = 0; i < study->version_count; i++) {
        print_skipped(p, &study->versions[i]);
        nest_count += study->versions[i].nest_count;
    }
    tw_tell_assumed_sizes(AT(p, study->versions[0].analysis->path, 0, 0, warning), study);
    if (nest_count == 0)
        return;
    if (ftell(p->stream) != before)
        fputc('\n', p->stream);
    tw_tell_model(INDENTED(p, 0), study);
}

/* The report is made in memory, where ftell can say whether a part of it came out empty. */
void tw_study_print(const tw_study *study, FILE *stream) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *memory = open_memstream(&text, &bytes);
    print_report(&(printer){study, memory ? memory : stream, tw_takes_colour(stream)});
    if (memory && fclose(memory) == 0)
        fwrite(text, 1, bytes, stream);
    free(text);
}
