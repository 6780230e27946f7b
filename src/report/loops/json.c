/* The report as JSON, which holds everything whatever the text shows. */
#include "report/loops/study.h"

#include "report/loops/costs.h"
#include "report/loops/words.h"

#include <math.h>
#include <stdlib.h>

/* Without a decimal point, if it is whole and fits. */
static json_t *plain_number(double value) {
    return value == rint(value) && fabs(value) < 0x1p63 ? json_integer((json_int_t)value)
                                                        : tw_json_number(value);
}

static void set_number(json_t *object, const char *key, double value) {
    json_object_set_new(object, key, plain_number(value));
}

static void set_count(json_t *object, const char *key, double count) {
    set_number(object, key, rint(count));
}

static void append_count(json_t *array, double count) {
    json_array_append_new(array, plain_number(rint(count)));
}

static void set_counts(json_t *object, const char *key, const double *counts, int levels) {
    json_t *array = tw_json_add_array(object, key);
    for (int level = 0; level < levels; level++)
        append_count(array, counts[level]);
}

static void set_shares(json_t *object, const char *key, const double *shares, int levels) {
    json_t *array = tw_json_add_array(object, key);
    for (int level = 0; level < levels; level++)
        json_array_append_new(array, tw_json_number(shares[level]));
}

/* The running sums are rounded, so that the parts still add up to the total. */
static void set_misses(json_t *object, const tw_misses *misses, int levels) {
    json_t *total = tw_json_add_array(object, "misses");
    json_t *compulsory = tw_json_add_array(object, "compulsory");
    json_t *capacity = tw_json_add_array(object, "capacity");
    json_t *conflict = tw_json_add_array(object, "conflict");
    for (const tw_misses *m = misses; m < misses + levels; m++) {
        double first = rint(m->compulsory), first_two = rint(m->compulsory + m->capacity);
        append_count(total, m->total);
        append_count(compulsory, first);
        append_count(capacity, first_two - first);
        append_count(conflict, rint(m->total) - first_two);
    }
}

static void record_loop(json_t *object, const tw_loop_report *loop, int levels) {
    tw_json_set_text(object, "iterator", loop->iterator);
    tw_json_set_count(object, "line", loop->line);
    tw_json_set_count(object, "depth", loop->depth);
    set_number(object, "trips", loop->trips);
    tw_json_set_flag(object, "parallel", loop->parallel);
    set_number(object, "footprint_lines", loop->footprint_lines);
    set_count(object, "footprint_bytes", loop->footprint_bytes);
    set_shares(object, "cache_share", loop->cache_share, levels);
    set_counts(object, "misses", loop->misses, levels);
}

static void record_reuse(json_t *object, const tw_nest_report *nest, const tw_reuse *reuse) {
    tw_json_set_count(object, "loop", reuse->loop);
    tw_json_set_text(object, "iterator", nest->loops[reuse->loop].iterator);
    set_number(object, "temporal", reuse->temporal);
    set_number(object, "spatial", reuse->spatial);
    set_number(object, "self", reuse->self);
    set_number(object, "group", reuse->group);
    set_number(object, "cumulative", reuse->cumulative);
    set_number(object, "footprint_lines", reuse->footprint_lines);
}

static void record_reference(json_t *object, const tw_nest_report *nest,
                             const tw_reference_report *reference, int levels) {
    tw_json_set_text(object, "text", reference->text);
    tw_json_set_text(object, "array", reference->array);
    tw_json_set_count(object, "line", reference->line);
    tw_json_set_count(object, "column", reference->column);
    tw_json_set_flag(object, "reads", reference->reads);
    tw_json_set_flag(object, "writes", reference->writes);
    set_count(object, "accesses", reference->accesses);
    set_misses(object, reference->misses, levels);
    set_count(object, "false_sharing", reference->false_sharing);
    json_t *reuse = tw_json_add_array(object, "reuse");
    for (int depth = 0; depth < reference->depth; depth++)
        record_reuse(tw_json_append_object(reuse), nest, &reference->reuse[depth]);
}

static void record_arrays(json_t *list, const tw_analysis *analysis, const tw_nest_report *nest) {
    tw_costs costs = tw_costs_of_arrays(analysis, nest);
    for (int i = 0; i < costs.count; i++) {
        json_t *object = tw_json_append_object(list);
        tw_json_set_text(object, "name", costs.items[i].reference->array);
        set_count(object, "accesses", costs.items[i].accesses);
        set_counts(object, "misses", costs.items[i].misses, analysis->cache_levels);
    }
    free(costs.items);
}

static void record_roofline(json_t *object, const tw_roofline *roofline) {
    set_count(object, "flops", roofline->flops);
    tw_json_set_text(object, "precision", roofline->precision == TW_SINGLE ? "single" : "double");
    set_count(object, "memory_bytes", roofline->memory_bytes);
    tw_json_set_number(object, "intensity", roofline->intensity);
    tw_json_set_number(object, "flops_per_second", roofline->flops_per_second);
    tw_json_set_text(object, "limit", roofline->limit);
    tw_json_set_number(object, "seconds", roofline->seconds);
}

static json_t *parallel_figures(const tw_parallel_report *parallel, int levels) {
    if (!parallel->threads)
        return json_null();
    json_t *object = json_object();
    tw_json_set_count(object, "threads", parallel->threads);
    json_t *shared = tw_json_add_array(object, "shared");
    for (int level = 0; level < levels; level++)
        json_array_append_new(shared, json_boolean(parallel->shared[level]));
    set_counts(object, "misses", parallel->misses, levels);
    set_count(object, "true_sharing", parallel->true_sharing);
    set_count(object, "false_sharing", parallel->false_sharing);
    return object;
}

static void record_advice(json_t *object, const tw_nest_report *nest, const tw_advice *advice,
                          int levels) {
    static const char *const kinds[] = {[TW_ADVICE_ORDER] = "order",
                                        [TW_ADVICE_TILES] = "tiles",
                                        [TW_ADVICE_PADDING] = "padding",
                                        [TW_ADVICE_SHARING] = "sharing"};
    tw_json_set_text(object, "kind", kinds[advice->kind]);
    tw_json_set_count(object, "line", advice->line);
    tw_json_set_text(object, "text", advice->text);
    tw_json_set_number(object, "gain", advice->gain);
    set_counts(object, "misses", advice->misses, levels);
    json_t *loops = tw_json_add_array(object, "loops");
    for (int i = 0; i < advice->loop_count; i++) {
        json_t *loop = tw_json_append_object(loops);
        tw_json_set_count(loop, "loop", advice->loops[i]);
        tw_json_set_text(loop, "iterator", nest->loops[advice->loops[i]].iterator);
        tw_json_set_count(loop, "tile_size", advice->tile_sizes[i]);
    }
    tw_json_set_count(object, "padding_bytes", advice->padding_bytes);
}

static void record_assumptions(json_t *object, const tw_nest_report *nest) {
    static const char *const origins[] = {
        [TW_SIZE_GIVEN] = "given", [TW_SIZE_FROM_SOURCE] = "source", [TW_SIZE_ASSUMED] = "assumed"};
    json_t *sizes = tw_json_add_array(object, "sizes"), *notes = tw_json_add_array(object, "notes");
    for (int i = 0; i < nest->size_count; i++) {
        json_t *size = tw_json_append_object(sizes);
        tw_json_set_text(size, "name", nest->sizes[i].name);
        tw_json_set_count(size, "value", nest->sizes[i].value);
        tw_json_set_text(size, "origin", origins[nest->sizes[i].origin]);
    }
    for (int i = 0; i < nest->note_count; i++)
        json_array_append_new(notes, tw_json_text(nest->notes[i]));
}

static void record_curve(json_t *list, const tw_curve_point *curve) {
    for (int i = 0; i < TW_CURVE_POINTS; i++) {
        json_t *point = tw_json_append_object(list);
        set_count(point, "cache_bytes", curve[i].cache_bytes);
        set_count(point, "misses", curve[i].misses);
    }
}

static void record_nest(json_t *object, const tw_analysis *analysis, const tw_nest_report *nest) {
    int levels = analysis->cache_levels;
    tw_json_set_count(object, "last_line", nest->last_line);
    set_count(object, "accesses", nest->accesses);
    set_misses(object, nest->misses, levels);
    set_shares(object, "sampling_error", nest->sampling_error, levels);
    set_counts(object, "narrow_hits", nest->narrow_hits, levels);
    record_assumptions(object, nest);
    record_roofline(tw_json_add_object(object, "roofline"), &nest->roofline);
    json_object_set_new(object, "parallel", parallel_figures(&nest->parallel, levels));
    json_t *advice = tw_json_add_array(object, "advice");
    for (int i = 0; i < nest->advice_count; i++)
        record_advice(tw_json_append_object(advice), nest, &nest->advice[i], levels);
    json_t *loops = tw_json_add_array(object, "loops");
    for (int i = 0; i < nest->loop_count; i++)
        record_loop(tw_json_append_object(loops), &nest->loops[i], levels);
    record_arrays(tw_json_add_array(object, "arrays"), analysis, nest);
    json_t *references = tw_json_add_array(object, "references");
    for (int i = 0; i < nest->reference_count; i++)
        record_reference(tw_json_append_object(references), nest, &nest->references[i], levels);
    record_curve(tw_json_add_array(object, "curve"), nest->curve);
}

static json_t *append_place(json_t *list, const tw_study *study, int version, const char *function,
                            int line, int column) {
    json_t *object = tw_json_append_object(list);
    if (study->compares)
        tw_json_set_count(object, "version", version);
    tw_json_set_text(object, "file", study->versions[version].analysis->path);
    tw_json_set_text(object, "function", function);
    tw_json_set_count(object, "line", line);
    tw_json_set_count(object, "column", column);
    return object;
}

static void record_findings(json_t *nests, json_t *skipped, const tw_study *study, int index) {
    const tw_version *version = &study->versions[index];
    const tw_analysis *analysis = version->analysis;
    for (int i = 0; i < analysis->nest_count; i++) {
        const tw_nest_report *nest = &analysis->nests[i];
        if (tw_version_has(version, nest->function))
            record_nest(append_place(nests, study, index, nest->function, nest->line, nest->column),
                        analysis, nest);
    }
    for (int i = 0; i < analysis->skipped_count; i++) {
        const tw_skipped_nest *loop = &analysis->skipped[i];
        if (!tw_version_has(version, loop->function))
            continue;
        json_t *object =
            append_place(skipped, study, index, loop->function, loop->line, loop->column);
        tw_json_set_count(object, "cause_line", loop->cause_line);
        tw_json_set_text(object, "reason", loop->reason);
    }
}

static void record_versions(json_t *list, const tw_study *study) {
    const tw_version *best = tw_study_best(study);
    for (int i = 0; i < study->version_count; i++) {
        const tw_version *version = &study->versions[i];
        json_t *object = tw_json_append_object(list);
        tw_json_set_text(object, "name", version->name.text);
        tw_json_set_text(object, "file", version->analysis->path);
        tw_json_set_text(object, "function", version->function);
        set_counts(object, "misses", version->misses, version->analysis->cache_levels);
        set_count(object, "footprint_bytes",
                  version->nest_count ? version->ranking[0]->loops[0].footprint_bytes : 0);
        set_count(object, "flops", version->flops);
        tw_json_set_number(object, "seconds", version->seconds);
        tw_json_set_flag(object, "complete", version->skipped_count == 0);
        tw_json_set_flag(object, "best", version == best);
    }
}

static void record_model(json_t *result, const tw_analysis *analysis) {
    tw_json_set_text(result, "model", tw_model_statement);
    json_t *caches = tw_json_add_array(result, "caches");
    for (int level = 0; level < analysis->cache_levels; level++)
        tw_json_append_cache(caches, level, &analysis->caches[level]);
    json_t *ceilings = tw_json_add_object(result, "ceilings");
    tw_json_set_flag(ceilings, "measured", analysis->ceilings_measured);
    json_t *flops = tw_json_add_object(ceilings, "flops");
    tw_json_set_number(flops, "double", analysis->ceilings.flops[TW_DOUBLE]);
    tw_json_set_number(flops, "single", analysis->ceilings.flops[TW_SINGLE]);
    set_counts(ceilings, "cache_bytes_per_second", analysis->ceilings.cache_bytes_per_second,
               analysis->cache_levels);
    set_count(ceilings, "memory_bytes_per_second", analysis->ceilings.memory_bytes_per_second);
}

void tw_study_record(const tw_study *study, json_t *result) {
    record_model(result, study->versions[0].analysis);
    if (study->compares)
        record_versions(tw_json_add_array(result, "versions"), study);
    json_t *nests = tw_json_add_array(result, "nests");
    json_t *skipped = tw_json_add_array(result, "skipped");
    for (int i = 0; i < study->version_count; i++)
        record_findings(nests, skipped, study, i);
}
