#include "report/loops/tiling.h"

#include "report/loops/figures.h"
#include "report/loops/messages.h"

static const tw_severity changed = {"changed: ", "1;32"}, unchanged = {"unchanged: ", "1;36"};

int tw_changed_nests(const tw_tiling *tiling) {
    int count = 0;
    for (int i = 0; i < tiling->nest_count; i++)
        count += tiling->nests[i].changed;
    return count;
}

static bool has_parallel_nest(const tw_tiling *tiling) {
    for (int i = 0; i < tiling->nest_count; i++)
        if (tiling->nests[i].changed && tiling->nests[i].parallel)
            return true;
    return false;
}

static void print_nest(const char *path, const tw_tiled_nest *nest, FILE *stream) {
    tw_text gain = {""};
    if (nest->changed && nest->gain > 0)
        gain = tw_text_of(" (predicted gain %s)", tw_figure_ratio(nest->gain).text);
    tw_tell(TW_MESSAGE(stream, tw_takes_colour(stream), path, nest->line, nest->column,
                       .severity = nest->changed ? &changed : &unchanged),
            "in %s: %s%s", nest->function, nest->reason, gain.text);
}

static void tell_outcome(const tw_reader *reader, const tw_tiling_report *report) {
    const tw_tiling *tiling = report->tiling;
    const int count = tw_changed_nests(tiling);
    const tw_text nests = tw_text_counted(tiling->nest_count, "nest", "nests");
    const tw_text outcome = tiling->nest_count == 0 ? tw_text_of("There are no loops to rewrite.")
                            : report->only_reports
                                ? tw_text_of("Would change %d of %s.", count, nests.text)
                                : tw_text_of("Changed %d of %s.", count, nests.text);
    if (report->saved_as)
        tw_tell(reader, "%s Wrote %s.", outcome.text, report->saved_as);
    else if (report->only_reports && count > 0)
        tw_tell(reader, "%s To get the new code, add -o OUT.c, --diff or --in-place.",
                outcome.text);
    else
        tw_tell(reader, "%s", outcome.text);
}

void tw_tiling_print(const tw_tiling_report *report, FILE *stream) {
    const tw_tiling *tiling = report->tiling;
    const tw_reader *plain = TW_MESSAGE(stream, .indent = 0);
    for (int i = 0; i < tiling->nest_count; i++)
        print_nest(tiling->path, &tiling->nests[i], stream);
    if (tiling->nest_count > 0)
        fputc('\n', stream);
    tell_outcome(plain, report);
    if (tw_changed_nests(tiling) == 0)
        return;
    tw_tell(plain, "Compile with -O3 -march=native%s.",
            has_parallel_nest(tiling) ? ", and with -fopenmp for threads" : "");
    tw_tell(plain, "%s",
            report->reassociates
                ? "Sums and products may round otherwise than before, as --reassociate allows."
                : "Old and new give the same bits if both are compiled with -ffp-contract=off.");
}

void tw_tiling_record_nests(const tw_tiling *tiling, json_t *result) {
    json_t *nests = tw_json_add_array(result, "nests");
    for (int i = 0; i < tiling->nest_count; i++) {
        const tw_tiled_nest *nest = &tiling->nests[i];
        json_t *record = tw_json_append_object(nests);
        tw_json_set_text(record, "function", nest->function);
        tw_json_set_count(record, "line", nest->line);
        tw_json_set_count(record, "column", nest->column);
        tw_json_set_count(record, "last_line", nest->last_line);
        tw_json_set_flag(record, "changed", nest->changed);
        tw_json_set_text(record, "reason", nest->reason);
        json_object_set_new(record, "gain",
                            nest->gain > 0 ? tw_json_number(nest->gain) : json_null());
        tw_json_set_flag(record, "parallel", nest->parallel);
    }
}
