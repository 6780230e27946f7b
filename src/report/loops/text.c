/* The report for a terminal, in the style of a compiler's messages. */
#include "report/loops/study.h"

#include "base/arithmetic.h"
#include "report/loops/figures.h"
#include "report/loops/tables.h"
#include "report/loops/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WIDTH = 100, INDENT = 2, HANGING_INDENT = 4 };
/* What a report shows unless it is verbose. */
enum { REFERENCE_ROWS = 4, ARRAY_ROWS = 3, LOOP_ROWS = 8, FOOTPRINT_COLUMNS = 5 };
enum { ADVICE_LINES = 3, BRIEF_NESTS = 12 };

typedef struct printer {
    const tw_study *study;
    FILE *stream;
    bool in_colour;
} printer;

typedef struct severity {
    const char *word, *colour;
} severity;

static const severity plain = {"", ""}, advice = {"advice: ", "1;32"}, note = {"note: ", "1;36"},
                      warning = {"warning: ", "1;35"}, skipped = {"skipped: ", "1;35"};

/* What stands before a paragraph: "file:line:column: severity: ", or else an indent. */
typedef struct lead {
    const printer *printer;
    const char *path;
    int line, column;
    const severity *severity;
    int indent;
} lead;

static void set_colour(const printer *p, const char *code) {
    if (p->in_colour)
        fprintf(p->stream, "\033[0;%sm", code);
}

/* Returns the columns that it takes. */
static int print_lead(const lead *l) {
    FILE *stream = l->printer->stream;
    if (!l->path)
        return fprintf(stream, "%*s", l->indent, "");
    set_colour(l->printer, "1");
    tw_write_printable(stream, l->path, INT_MAX);
    int columns = tw_printable_width(l->path);
    columns += l->line ? fprintf(stream, ":%d", l->line) : 0;
    columns += l->column ? fprintf(stream, ":%d", l->column) : 0;
    columns += fprintf(stream, ": ");
    set_colour(l->printer, l->severity->colour);
    columns += fprintf(stream, "%s", l->severity->word);
    set_colour(l->printer, "");
    return columns;
}

/* A number stays with its unit, an option with its value, and an operator with both sides. */
static bool may_break(const char *piece, const char *space) {
    if (space == piece || strncmp(space, " --", 3) == 0)
        return space > piece;
    bool after_option = strncmp(piece, "--param ", space - piece + 1) == 0;
    bool at_operator = strchr("=>", space[-1]) || space[1] == '=' || strncmp(space, " -> ", 4) == 0;
    return !isdigit((unsigned char)space[-1]) && !after_option && !at_operator;
}

/* Like strsep, at the next space where a line may break. */
static char *next_piece(char **rest) {
    char *piece = *rest, *space = piece ? strchr(piece, ' ') : NULL;
    while (space && !may_break(piece, space))
        space = strchr(space + 1, ' ');
    if (space)
        *space++ = '\0';
    *rest = space;
    return piece;
}

static void print_paragraph(const tw_reader *reader, const char *paragraph) {
    const lead *l = reader->context;
    int column = print_lead(l), indent = l->path ? HANGING_INDENT : l->indent + INDENT;
    char *words = strdup(paragraph), *rest = words;
    for (char *word; (word = next_piece(&rest));) {
        int width = tw_printable_width(word);
        if (word != words && column + 1 + width > WIDTH)
            column = fprintf(reader->stream, "\n%*s", indent, "") - 1;
        else if (word != words)
            column += fprintf(reader->stream, " ");
        tw_write_printable(reader->stream, word, INT_MAX);
        column += width;
    }
    fputc('\n', reader->stream);
    free(words);
}

/* Readers that live until the end of the block. */
#define READER(p, ...)                                                                             \
    (&(tw_reader){print_paragraph, (p)->stream, &(lead){.printer = (p), __VA_ARGS__}})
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

static bool takes_colour(FILE *stream) {
    const char *terminal = getenv("TERM"), *refusal = getenv("NO_COLOR");
    return isatty(fileno(stream)) && terminal && strcmp(terminal, "dumb") != 0 &&
           !(refusal && *refusal);
}

/* The report is made in memory, where ftell can say whether a part of it came out empty. */
void tw_study_print(const tw_study *study, FILE *stream) {
    char *text = NULL;
    size_t bytes = 0;
    FILE *memory = open_memstream(&text, &bytes);
    print_report(&(printer){study, memory ? memory : stream, takes_colour(stream)});
    if (memory && fclose(memory) == 0)
        fwrite(text, 1, bytes, stream);
    free(text);
}
