/* Advice on where data lies: padding against conflicts, and against false sharing. */
#include "loops/advice/adviser.h"

#include "loops/roofline.h"

#include <inttypes.h>

/* About what it takes to fetch a line from another core. */
static const double PASSING_SECONDS = 40e-9;

static double conflict_seconds(const tw_study *study, const tw_misses *misses) {
    double seconds = 0;
    for (int level = 0; level < study->analysis->cache_levels; level++)
        seconds += tw_miss_seconds(study->analysis, level, misses[level].conflict);
    return seconds;
}

typedef struct round_arrays {
    bool *variables;
    const char *names;
    bool rows, planes;
} round_arrays;

static void note_if_round(const tw_study *study, const tw_reference *reference, round_arrays *all) {
    const int64_t *strides = study->placements[reference->number].strides;
    for (int d = 0; d + 1 < reference->rank; d++) {
        if (reference->subscripts[d].spacing == TW_BUFFERS || strides[d] % TW_ROUND_STRIDE)
            continue;
        *(strides[d + 1] < TW_ROUND_STRIDE ? &all->rows : &all->planes) = true;
        if (!all->variables[reference->variable])
            all->names = tw_add_to_list(study->splitter.arena, all->names,
                                        study->references[reference->number].array);
        all->variables[reference->variable] = true;
    }
}

static round_arrays find_round_arrays(const tw_study *study) {
    const tw_nest *nest = study->splitter.nest;
    round_arrays all = {.variables = TW_NEW(study->splitter.arena, bool, nest->variable_count)};
    for (int s = 0; s < nest->statement_count; s++) {
        const tw_statement *statement = &nest->statements[s]->statement;
        for (int r = 0; r < statement->reference_count; r++) {
            const tw_reference_report *report = &study->references[statement->references[r].number];
            if (conflict_seconds(study, report->misses) > study->report->roofline.seconds / 200)
                note_if_round(study, &statement->references[r], &all);
        }
    }
    return all;
}

static const char *padding_text(tw_arena *arena, const round_arrays *all, int64_t bytes) {
    if (!all->rows)
        return tw_arena_print(arena, "pad each plane of %s by one row", all->names);
    return tw_arena_print(arena, "pad each row of %s by %" PRId64 " bytes%s", all->names, bytes,
                          all->planes ? ", and each plane by one row" : "");
}

static double advise_on_rows(tw_adviser *adviser) {
    const tw_study *study = adviser->study;
    double seconds = study->report->roofline.seconds;
    round_arrays all = find_round_arrays(study);
    if (!all.names)
        return seconds;
    tw_change change = {.padding = {all.variables, study->analysis->caches[0].line_bytes, 0}};
    tw_try_change(adviser, &change);
    tw_advice *advice = tw_recommend(adviser, &change, seconds);
    if (!advice)
        return seconds;
    advice->kind = TW_ADVICE_PADDING;
    advice->padding_bytes = all.rows ? change.padding.row_bytes : 0;
    advice->text = padding_text(study->splitter.arena, &all, change.padding.row_bytes);
    return change.seconds;
}

void tw_advise_on_padding(tw_adviser *adviser) {
    const tw_study *study = adviser->study;
    if (conflict_seconds(study, study->report->misses) < study->report->roofline.seconds / 20)
        return;
    double seconds = advise_on_rows(adviser);
    /* Three lines keep the neighbours of a stencil apart as well. */
    tw_change change = {.padding.shift_bytes = 3 * study->analysis->caches[0].line_bytes};
    tw_try_change(adviser, &change);
    tw_advice *advice = tw_recommend(adviser, &change, seconds);
    if (!advice)
        return;
    advice->kind = TW_ADVICE_PADDING;
    advice->text = tw_arena_print(study->splitter.arena,
                                  "pad the start of each array, so that it lies %" PRId64
                                  " bytes further into its page "
                                  "than the one before",
                                  change.padding.shift_bytes);
}

void tw_advise_on_sharing(tw_adviser *adviser) {
    const tw_study *study = adviser->study;
    const tw_nest_report *report = study->report;
    double gain = 1 + report->parallel.false_sharing * PASSING_SECONDS / report->roofline.seconds;
    if (!(gain >= TW_WORTHWHILE))
        return;
    const tw_reference_report *worst = report->references;
    for (int r = 1; r < report->reference_count; r++)
        if (report->references[r].false_sharing > worst->false_sharing)
            worst = &report->references[r];
    tw_advice *advice = TW_APPEND(study->splitter.arena, adviser->advice, adviser->advice_count);
    *advice = (tw_advice){.kind = TW_ADVICE_SHARING, .line = worst->line, .gain = gain};
    memcpy(advice->misses, report->parallel.misses, sizeof advice->misses);
    advice->text = tw_arena_print(
        study->splitter.arena,
        "end the false sharing of %s: give each thread whole lines of %s, by larger chunks, a "
        "reduction, or padding to %d bytes",
        worst->text, worst->array, study->analysis->caches[0].line_bytes);
}
