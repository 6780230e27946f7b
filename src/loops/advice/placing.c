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

/* For each array whose conflicts matter, one of its references, or else null. */
static const tw_reference **find_conflicting(const tw_study *study) {
    const tw_nest *nest = study->splitter.nest;
    const tw_reference **found =
        TW_NEW(study->splitter.arena, const tw_reference *, nest->variable_count);
    for (int s = 0; s < nest->statement_count; s++) {
        const tw_statement *statement = &nest->statements[s]->statement;
        for (int r = 0; r < statement->reference_count; r++) {
            const tw_reference *reference = &statement->references[r];
            if (conflict_seconds(study, study->references[reference->number].misses) >
                study->report->roofline.seconds / 200)
                found[reference->variable] = reference;
        }
    }
    return found;
}

typedef struct padded_arrays {
    const tw_study *study;
    const tw_reference **references; /* by variable */
    const tw_placement *placements;
} padded_arrays;

/* What the dimension `inner` places from the last has gained: bytes for the last, else items. */
static int64_t growth_of(const padded_arrays *p, int variable, int inner) {
    const tw_reference *reference = p->references[variable];
    int d = reference ? reference->rank - 2 - inner : -1;
    if (d < 0 || reference->subscripts[d].spacing == TW_BUFFERS)
        return 0;
    const int64_t *old = p->study->placements[reference->number].strides;
    const int64_t *new = p->placements[reference->number].strides;
    if (old[d + 1] <= 0 || new[d + 1] <= 0 || old[d] % TW_ROUND_STRIDE)
        return 0;
    return inner ? new[d] / new[d + 1] - tw_divide_up(old[d], old[d + 1]) : new[d] - old[d];
}

/* The arrays that gain as much as this one; null unless it is the first of them. */
static const char *arrays_like(const padded_arrays *p, int variable, int inner) {
    const tw_nest *nest = p->study->splitter.nest;
    const char *names = NULL;
    for (int v = 0; v < nest->variable_count; v++) {
        if (growth_of(p, v, inner) != growth_of(p, variable, inner))
            continue;
        if (v < variable)
            return NULL;
        names = tw_add_to_list(p->study->splitter.arena, names, nest->variables[v].name);
    }
    return names;
}

static const char *padding_text(const padded_arrays *p, int64_t *row_bytes) {
    tw_arena *arena = p->study->splitter.arena;
    const char *text = NULL;
    for (int inner = 0; inner < TW_MAX_RANK; inner++)
        for (int v = 0; v < p->study->splitter.nest->variable_count; v++) {
            int64_t growth = growth_of(p, v, inner);
            const char *names = growth > 0 ? arrays_like(p, v, inner) : NULL;
            if (!names)
                continue;
            const char *start = text ? tw_arena_print(arena, "%s, and", text) : "pad";
            if (inner == 0) {
                text = tw_arena_print(arena, "%s each row of %s by %" PRId64 " bytes", start, names,
                                      growth);
                *row_bytes = growth;
            } else if (inner == 1) {
                text = tw_arena_print(arena, "%s each plane of %s by %" PRId64 " row%s", start,
                                      names, growth, growth > 1 ? "s" : "");
            } else {
                text = tw_arena_print(arena, "%s the last dimension but %d of %s by %" PRId64,
                                      start, inner, names, growth);
            }
        }
    return text;
}

static double advise_on_rows(tw_adviser *adviser) {
    const tw_study *study = adviser->study;
    tw_splitter splitter = study->splitter;
    double seconds = study->report->roofline.seconds;
    padded_arrays padded = {study, find_conflicting(study), NULL};
    bool *variables = TW_NEW(splitter.arena, bool, splitter.nest->variable_count);
    for (int v = 0; v < splitter.nest->variable_count; v++)
        variables[v] = padded.references[v];
    tw_change change = {.padding = {variables, study->analysis->caches[0].line_bytes, 0}};
    padded.placements = tw_lay_out(&splitter, change.padding);
    int64_t row_bytes = 0;
    const char *text = splitter.refusal ? NULL : padding_text(&padded, &row_bytes);
    if (!text)
        return seconds;
    tw_try_change(adviser, &change);
    tw_advice *advice = tw_recommend(adviser, &change, seconds);
    if (!advice)
        return seconds;
    advice->kind = TW_ADVICE_PADDING;
    advice->padding_bytes = row_bytes;
    advice->text = text;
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
        worst->text, worst->array, study->shared_line_bytes);
}
