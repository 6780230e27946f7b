/* The order of the page, and its look. */
#include "report/loops/page_parts.h"

#include "report/html/page.h"
#include "report/html/table.h"
#include "report/loops/figures.h"
#include "report/loops/tables.h"

#include <math.h>
#include <string.h>

enum { TABLE_ROWS = 12, OPEN_NESTS = 3 };

static const char style[] =
    "body{max-width:960px}\n"
    "a{color:#2f7fc1}\n"
    "svg a{color:inherit}\n"
    "code,.listing{font:13px/1.55 ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace}\n"
    "summary{cursor:pointer}\n"
    ".advice,.skipped,.assumed{padding:.3em .8em;border-left:4px solid}\n"
    ".advice{border-color:#009e73;background:#009e731c}\n"
    ".skipped{border-color:var(--dim);background:var(--faint)}\n"
    ".assumed{border-color:#e69f00;background:#e69f0028}\n"
    ".assumed::first-letter{text-transform:uppercase}\n"
    ".assumed code{display:inline-block;margin-right:.4em}\n"
    ".note{font-size:13px;color:var(--dim)}\n"
    ".chart{overflow-x:auto}\n"
    ".chart svg{display:block;width:100%;min-width:680px;max-width:880px;height:auto}\n"
    ".part{border:1px solid var(--rule);border-radius:6px;padding:.5em 14px;margin:.7em 0}\n"
    ".part>summary{font-weight:600}\n"
    ".part details>summary{color:var(--dim)}\n"
    ".listing{overflow-x:auto;container-type:inline-size;"
    "border:1px solid var(--rule);border-radius:6px;margin:.6em 0}\n"
    ".listing>div{min-width:760px}\n"
    ".listing p{font-family:system-ui,sans-serif;margin:2px 0;position:sticky;left:0;"
    "width:100cqw;box-sizing:border-box}\n"
    ".listing summary{padding-left:1em;color:var(--dim);background:var(--faint)}\n"
    ".row{display:flex;white-space:pre-wrap;background:rgb(230 100 0/calc(.34*var(--heat,0)))}\n"
    ".row:target{outline:2px solid #2f7fc1;outline-offset:-2px;scroll-margin:30vh}\n"
    ".row span{flex:none;min-width:7ch;text-align:right}\n"
    ".row .number{min-width:6ch;padding-right:1ch;color:var(--dim);user-select:none;"
    "border-right:1px solid var(--rule)}\n"
    ".row code{padding:0 1.5ch}\n"
    ".heading{color:var(--dim);border-bottom:1px solid var(--rule)}\n";

static void write_paragraph(const tw_reader *reader, const char *paragraph) {
    fprintf(reader->stream, "<p class=\"%s\">", (const char *)reader->context);
    tw_html_text(reader->stream, paragraph);
    fputs("</p>\n", reader->stream);
}

tw_reader tw_page_reader(FILE *page, const char *class_name) {
    return (tw_reader){write_paragraph, page, class_name};
}

static void write_plainly(const tw_reader *reader, const char *paragraph) {
    tw_html_text(reader->stream, paragraph);
}

/* A browser would break an option at its hyphens. */
static void write_with_options(const tw_reader *reader, const char *paragraph) {
    fputs("<p class=\"assumed\">", reader->stream);
    for (const char *at = paragraph, *end; *at; at = end + (*end != '\0')) {
        end = strstr(at, " --") ? strstr(at, " --") : at + strlen(at);
        tw_html_element(reader->stream, at == paragraph ? "span" : "code",
                        tw_text_of("%.*s", (int)(end - at), at).text);
    }
    fputs("</p>\n", reader->stream);
}

tw_text tw_nest_anchor(const tw_study *study, const tw_version *version,
                       const tw_nest_report *nest) {
    return tw_text_of("nest-%td-%td", version - study->versions, nest - version->analysis->nests);
}

tw_text tw_line_anchor(const tw_study *study, const tw_version *version, int line) {
    return tw_text_of("line-%td-%d", version - study->versions, line);
}

static void write_nest_row(FILE *page, const tw_study *study, const tw_version *version,
                           const tw_nest_report *nest) {
    double seconds = nest->roofline.seconds;
    fprintf(page, "<tr><td><a href=\"#%s\">", tw_nest_anchor(study, version, nest).text);
    tw_html_text(page, tw_shortened(nest->function, 32).text);
    fprintf(page, "</a></td><td class=\"r\"><a href=\"#%s\">%d</a></td>",
            tw_line_anchor(study, version, nest->line).text, nest->line);
    tw_html_bar_cell(page, tw_figure_seconds(seconds).text, seconds / version->seconds);
    for (int level = 0; level < version->analysis->cache_levels; level++)
        fprintf(page, "<td class=\"r\">%s</td>", tw_figure_count(nest->misses[level].total).text);
    tw_html_element(page, "td", seconds > 0 ? nest->roofline.limit : "");
    fprintf(page, "<td class=\"r\">%s</td></tr>\n",
            nest->advice_count ? tw_figure_ratio(nest->advice[0].gain).text : "");
}

static void write_overview(FILE *page, const tw_study *study, const tw_version *version) {
    if (version->nest_count == 0) {
        tw_html_element(page, "p",
                        version->skipped_count ? "No loop could be modelled."
                                               : "There are no loops to analyse.");
        return;
    }
    fputs("<div class=\"figures\"><table>\n<tr><th>nest in</th><th class=\"r\">line</th>"
          "<th class=\"r\">estimated time</th>",
          page);
    for (int level = 0; level < version->analysis->cache_levels; level++)
        fprintf(page, "<th class=\"r\">L%d misses</th>", level + 1);
    fputs("<th>limited by</th><th class=\"r\">advice gains</th></tr>\n", page);
    for (int i = 0; i < version->nest_count; i++)
        write_nest_row(page, study, version, version->ranking[i]);
    fputs("</table></div>\n", page);
}

static void write_nest_tables(FILE *page, const tw_study *study, const tw_analysis *analysis,
                              const tw_nest_report *nest) {
    int most_rows = study->verbose ? INT_MAX : TABLE_ROWS;
    tw_html_table(page, tw_table_of_references(analysis, nest, most_rows), true);
    tw_html_table(page, tw_table_of_arrays(analysis, nest, most_rows), true);
    tw_html_table(page, tw_table_of_loops(analysis, nest, INT_MAX), true);
    if (nest->reference_count == 0)
        return;
    fputs("<details><summary>Wolfe's reuse factors</summary>\n", page);
    tw_html_table(page, tw_table_of_reuse(nest), true);
    fputs("</details>\n", page);
}

static void write_nest(FILE *page, const tw_study *study, const tw_version *version, int rank) {
    const tw_analysis *analysis = version->analysis;
    const tw_nest_report *nest = version->ranking[rank];
    tw_reader body = tw_page_reader(page, ""), note = tw_page_reader(page, "note");
    tw_reader advice = tw_page_reader(page, "advice");
    fprintf(page, "<details class=\"part\"%s><summary>Line %d, ",
            rank < fmax(study->top, OPEN_NESTS) ? " open" : "", nest->line);
    tw_tell_summary(&(tw_reader){write_plainly, page, NULL}, version, nest);
    /* A link to something inside a closed part opens it. */
    fprintf(page, "</summary>\n<div id=\"%s\" style=\"scroll-margin:4em\">\n",
            tw_nest_anchor(study, version, nest).text);
    tw_tell_sizes(&body, nest);
    tw_tell_work(&body, nest);
    for (int i = 0; i < nest->advice_count; i++)
        tw_tell_advice(&advice, analysis, nest, &nest->advice[i]);
    tw_html_table(page, tw_table_of_levels(analysis, nest), true);
    tw_tell_sharing(&body, nest);
    tw_draw_nest_curve(page, analysis, nest);
    write_nest_tables(page, study, analysis, nest);
    for (int i = 0; i < nest->note_count; i++)
        tw_tell(&note, "%s", nest->notes[i]);
    tw_tell_uncertainty(&note, analysis, nest);
    fputs("</div></details>\n", page);
}

static void write_skipped(FILE *page, const tw_study *study, const tw_version *version) {
    const tw_analysis *analysis = version->analysis;
    for (int i = 0; i < analysis->skipped_count; i++) {
        const tw_skipped_nest *loop = &analysis->skipped[i];
        if (!tw_version_has(version, loop->function) || tw_repeats_reason(analysis, i))
            continue;
        fprintf(page, "<p class=\"skipped\">Skipped <a href=\"#%s\">line %d</a>, ",
                tw_line_anchor(study, version, loop->line).text, loop->line);
        tw_tell_skipped(&(tw_reader){write_plainly, page, NULL}, loop);
        fputs("</p>\n", page);
    }
}

static tw_status write_version(FILE *page, const tw_study *study, const tw_version *version) {
    const char *heading = study->compares ? "h3" : "h2";
    write_overview(page, study, version);
    write_skipped(page, study, version);
    tw_html_element(page, heading, "Source");
    tw_status status = tw_write_listing(page, study, version);
    if (!study->compares)
        tw_draw_roofline(page, study);
    if (version->nest_count)
        tw_html_element(page, heading, "Nests, the slowest first");
    for (int rank = 0; rank < version->nest_count; rank++)
        write_nest(page, study, version, rank);
    return status;
}

static tw_status write_comparison(FILE *page, const tw_study *study) {
    const tw_version *best = tw_study_best(study);
    tw_reader body = tw_page_reader(page, ""), advice = tw_page_reader(page, "advice");
    if (best)
        tw_tell(&advice, "The best version is %s, at an estimated %s.", best->name.text,
                tw_figure_seconds(best->seconds).text);
    tw_html_table(page, tw_table_of_versions(study), true);
    tw_tell_caveats(&body, study);
    tw_draw_version_curves(page, study);
    tw_html_element(page, "h2", "Footprints");
    tw_tell(&body, "%s", tw_footprints_caption);
    tw_html_table(page, tw_table_of_footprints(study, INT_MAX), false);
    tw_draw_roofline(page, study);
    tw_html_element(page, "h2", "Each version");
    tw_status status = TW_OK;
    for (int i = 0; i < study->version_count && status == TW_OK; i++) {
        fputs("<details class=\"part\">", page);
        tw_html_element(page, "summary", study->versions[i].name.text);
        status = write_version(page, study, &study->versions[i]);
        fputs("</details>\n", page);
    }
    return status;
}

static tw_text title_of(const tw_study *study) {
    const char *path = study->versions[0].analysis->path;
    tw_text name = tw_shortened(path, 60);
    tw_text versions = tw_text_counted(study->version_count, "version", "versions");
    if (!study->compares)
        return tw_text_of("Cache misses of %s", name.text);
    if (strcmp(path, study->versions[study->version_count - 1].analysis->path) != 0)
        return tw_text_of("Cache misses of %s", versions.text);
    return tw_text_of("Cache misses of %s in %s", versions.text, name.text);
}

static tw_status write_page(const void *content, FILE *page) {
    const tw_study *study = content;
    tw_html_begin_styled(page, title_of(study).text, style);
    tw_reader body = tw_page_reader(page, "");
    tw_tell_assumed_sizes(&(tw_reader){write_with_options, page, NULL}, study);
    tw_status status = study->compares ? write_comparison(page, study)
                                       : write_version(page, study, &study->versions[0]);
    tw_html_element(page, "h2", "Model");
    tw_tell_model(&body, study);
    if (study->command_line)
        tw_html_element(page, "code", study->command_line);
    tw_html_end(page);
    return status;
}

tw_status tw_study_save_page(const tw_study *study, const char *path) {
    return tw_html_save(path, write_page, study);
}
