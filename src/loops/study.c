#include "loops/study.h"

#include "loops/parallel.h"
#include "loops/roofline.h"
#include "loops/wolfe.h"

#include <inttypes.h>
#include <math.h>

static const double PRECISION = 0.002;

static void describe_loops(tw_study *study) {
    const tw_nest *nest = study->splitter.nest;
    const tw_analysis *analysis = study->analysis;
    tw_apply_wolfe(study->splitter.arena, nest, analysis->caches[0].line_bytes, study->loops,
                   study->references);
    for (int k = 0; k < nest->loop_count; k++) {
        const tw_node *node = nest->loops[k];
        tw_loop_report *loop = &study->loops[k];
        loop->iterator = node->loop.iterator;
        loop->line = node->place.line;
        loop->depth = node->depth;
        loop->parallel = node->loop.parallel_loops > 0;
        for (int level = 0; level < analysis->cache_levels; level++)
            loop->cache_share[level] = loop->footprint_bytes / analysis->caches[level].bytes;
    }
}

static void describe_references(tw_study *study, int s, const tw_prediction *prediction) {
    const tw_nest *nest = study->splitter.nest;
    const tw_node *node = nest->statements[s];
    study->runs[s] = tw_count_at(&study->splitter, node, NULL);
    for (int r = 0; r < node->statement.reference_count; r++) {
        const tw_reference *reference = &node->statement.references[r];
        if (nest->variables[reference->variable].is_scalar)
            continue;
        tw_reference_report *report = &study->references[reference->number];
        report->text = reference->text;
        report->array = nest->variables[reference->variable].name;
        report->line = reference->place.line;
        report->column = reference->place.column;
        report->reads = reference->reads;
        report->writes = reference->writes;
        report->accesses = (reference->reads + reference->writes) *
                           (reference->guard ? tw_count_at(&study->splitter, node, reference->guard)
                                             : study->runs[s]);
        study->report->accesses += report->accesses;
        memcpy(report->misses, prediction->by_reference[reference->number], sizeof report->misses);
        for (const tw_node *loop = node->parent; loop; loop = loop->parent)
            for (int level = 0; level < TW_MAX_CACHE_LEVELS; level++)
                study->loops[loop->loop.number].misses[level] += report->misses[level].total;
    }
}

static void list_array_references(const tw_study *study) {
    const tw_nest *nest = study->splitter.nest;
    tw_reference_report *listed =
        TW_NEW(study->splitter.arena, tw_reference_report, nest->reference_count);
    for (int r = 0; r < nest->reference_count; r++)
        if (study->references[r].text)
            listed[study->report->reference_count++] = study->references[r];
    study->report->references = listed;
}

void tw_add_note(const tw_study *study, const char *note) {
    tw_nest_report *report = study->report;
    const char **notes = (const char **)report->notes;
    *TW_APPEND(study->splitter.arena, notes, report->note_count) = note;
    report->notes = notes;
}

/* In a cache of one or two ways nearly every hit is narrow, and that is no news. */
static void note_full_caches(const tw_study *study) {
    const tw_nest_report *report = study->report;
    for (int level = 0; level < study->analysis->cache_levels; level++) {
        double growth = 1 + report->narrow_hits[level] / report->misses[level].total;
        if (study->analysis->caches[level].ways > 2 && growth > 1.25 && isfinite(growth))
            tw_add_note(study, tw_arena_print(study->splitter.arena,
                                              "Sets of L%d are just full: the stack, the order of "
                                              "loads or the arrays' places "
                                              "may make its misses up to %.*f times as many.",
                                              level + 1, growth < 10, growth));
    }
}

static void note_pitches(const tw_study *study) {
    tw_arena *arena = study->splitter.arena;
    const tw_nest *nest = study->splitter.nest;
    bool *seen = TW_NEW(arena, bool, nest->variable_count);
    const char *list = NULL;
    for (int s = 0; s < nest->statement_count; s++) {
        const tw_statement *statement = &nest->statements[s]->statement;
        for (int r = 0; r < statement->reference_count; r++) {
            const tw_reference *reference = &statement->references[r];
            const tw_variable *variable = &nest->variables[reference->variable];
            int d = tw_row_subscript(reference);
            if (d < 0 || variable->pitch || seen[reference->variable] ||
                !study->references[reference->number].accesses)
                continue;
            seen[reference->variable] = true;
            list = tw_add_to_list(arena, list,
                                  tw_arena_print(arena, "pitch(%s)=%" PRId64, variable->name,
                                                 study->placements[reference->number].strides[d]));
        }
    }
    if (list)
        tw_add_note(study,
                    tw_arena_print(
                        arena,
                        "The bytes from one row to the next are guessed, and may be set as sizes: "
                        "%s. Short rows that each come from malloc lie 16 bytes further apart.",
                        list));
}

void tw_study_nest(tw_study *study) {
    tw_arena *arena = study->splitter.arena;
    const tw_nest *nest = study->splitter.nest;
    study->placements = tw_lay_out(&study->splitter, (tw_padding){0});
    tw_trial trial = tw_plain_trial(study, 1, PRECISION);
    trial.detailed = true;
    tw_prediction prediction = tw_predict_misses(&study->splitter, &trial);
    if (study->splitter.refusal)
        return;
    study->runs = TW_NEW(arena, double, nest->statement_count);
    study->loops = TW_NEW(arena, tw_loop_report, nest->loop_count);
    study->references = TW_NEW(arena, tw_reference_report, nest->reference_count);
    tw_nest_report *report = study->report;
    *report = (tw_nest_report){.function = nest->function,
                               .line = nest->root->place.line,
                               .column = nest->root->place.column,
                               .last_line = nest->root->place.last_line,
                               .loop_count = nest->loop_count,
                               .size_count = nest->size_count,
                               .loops = study->loops,
                               .sizes = nest->sizes};
    memcpy(report->misses, prediction.misses, sizeof report->misses);
    memcpy(report->sampling_error, prediction.errors, sizeof report->sampling_error);
    memcpy(report->curve, prediction.curve, sizeof report->curve);
    memcpy(report->narrow_hits, prediction.narrow_hits, sizeof report->narrow_hits);
    for (int k = 0; k < nest->note_count; k++)
        tw_add_note(study, nest->notes[k]);
    note_full_caches(study);
    describe_loops(study);
    for (int s = 0; s < nest->statement_count; s++)
        describe_references(study, s, &prediction);
    report->roofline = tw_place_on_roofline(study, &trial.order, &prediction);
    note_pitches(study);
    tw_study_threads(study);
    list_array_references(study);
}
