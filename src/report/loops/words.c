#include "report/loops/words.h"

#include "report/loops/figures.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const char tw_model_statement[] =
    "reads and writes, from cold LRU caches for each nest, with each array on a page boundary";
const char tw_footprints_caption[] =
    "Footprint of one run of each loop in the slowest nest, from the innermost outwards:";

/* A paragraph that is written in parts. If memory is short, it is lost. */
typedef struct draft {
    char *text;
} draft;

static void append_list(draft *d, const char *format, va_list arguments) {
    char *part, *whole;
    if (vasprintf(&part, format, arguments) < 0)
        return;
    if (asprintf(&whole, "%s%s", d->text ? d->text : "", part) >= 0) {
        free(d->text);
        d->text = whole;
    }
    free(part);
}

__attribute__((format(printf, 2, 3))) static void append(draft *d, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_list(d, format, arguments);
    va_end(arguments);
}

static void hand_over(draft *d, const tw_reader *reader) {
    if (d->text)
        reader->take(reader, d->text);
    free(d->text);
}

void tw_tell(const tw_reader *reader, const char *format, ...) {
    draft d = {0};
    va_list arguments;
    va_start(arguments, format);
    append_list(&d, format, arguments);
    va_end(arguments);
    hand_over(&d, reader);
}

void tw_tell_summary(const tw_reader *reader, const tw_version *version,
                     const tw_nest_report *nest) {
    draft d = {0};
    append(&d, "in %s: %s", nest->function, tw_figure_seconds(nest->roofline.seconds).text);
    if (version->nest_count > 1 && version->seconds > 0)
        append(&d, " (%s)", tw_figure_share(nest->roofline.seconds, version->seconds).text);
    if (nest->roofline.seconds > 0 && nest->roofline.limit)
        append(&d, ", limited by %s", nest->roofline.limit);
    hand_over(&d, reader);
}

void tw_tell_work(const tw_reader *reader, const tw_nest_report *nest) {
    const tw_roofline *roofline = &nest->roofline;
    draft d = {0};
    append(&d, "%s accesses, %s flops, %s from memory", tw_figure_count(nest->accesses).text,
           tw_figure_count(roofline->flops).text, tw_figure_bytes(roofline->memory_bytes).text);
    if (roofline->flops > 0 && roofline->memory_bytes > 0)
        append(&d, ": %s flops a byte, at most %s",
               roofline->intensity < 100 ? tw_text_of("%.3g", roofline->intensity).text
                                         : tw_figure_count(roofline->intensity).text,
               tw_text_rate(roofline->flops_per_second, "FLOP").text);
    hand_over(&d, reader);
}

void tw_tell_sizes(const tw_reader *reader, const tw_nest_report *nest) {
    static const char *const remarks[] = {[TW_SIZE_GIVEN] = "",
                                          [TW_SIZE_FROM_SOURCE] = " (from the source)",
                                          [TW_SIZE_ASSUMED] = " (ASSUMED)"};
    draft d = {0};
    for (int i = 0; i < nest->size_count; i++)
        append(&d, "%s%s = %" PRId64 "%s", i ? ", " : "with ", nest->sizes[i].name,
               nest->sizes[i].value, remarks[nest->sizes[i].origin]);
    hand_over(&d, reader);
}

void tw_tell_sharing(const tw_reader *reader, const tw_nest_report *nest) {
    const tw_parallel_report *parallel = &nest->parallel;
    if (parallel->threads < 2)
        return;
    draft d = {0};
    append(&d, "Lines passed between threads: %s by true sharing, %s by false sharing",
           tw_figure_count(parallel->true_sharing).text,
           tw_figure_count(parallel->false_sharing).text);
    const tw_reference_report *worst = NULL;
    for (int i = 0; i < nest->reference_count; i++)
        if (nest->references[i].false_sharing > (worst ? worst->false_sharing : 0))
            worst = &nest->references[i];
    if (worst)
        append(&d, " (most at %s, line %d)", worst->text, worst->line);
    hand_over(&d, reader);
}

void tw_tell_uncertainty(const tw_reader *reader, const tw_analysis *analysis,
                         const tw_nest_report *nest) {
    const double worth_telling = 0.05;
    draft d = {0};
    for (int level = 0; level < analysis->cache_levels; level++)
        if (nest->sampling_error[level] >= worth_telling)
            append(&d, "%s %s at L%d",
                   d.text ? "," : "the misses come from a sample, with a standard error of",
                   tw_figure_share(nest->sampling_error[level], 1).text, level + 1);
    hand_over(&d, reader);
}

void tw_tell_advice(const tw_reader *reader, const tw_analysis *analysis,
                    const tw_nest_report *nest, const tw_advice *advice) {
    draft d = {0};
    append(&d, "%s as fast: %s", tw_figure_ratio(advice->gain).text, advice->text);
    /* An end to false sharing saves transfers between threads, which are not among the misses. */
    int levels = advice->kind == TW_ADVICE_SHARING ? 0 : analysis->cache_levels, changed = 0;
    for (int level = 0; level < levels; level++) {
        double before = nest->misses[level].total, after = advice->misses[level];
        if (fabs(after - before) <= 0.1 * before)
            continue;
        append(&d, "%sL%d%s %s -> %s", changed ? ", " : " (", level + 1, changed ? "" : " misses",
               tw_figure_count(before).text, tw_figure_count(after).text);
        changed++;
    }
    append(&d, "%s", changed ? ")" : "");
    hand_over(&d, reader);
}

void tw_tell_skipped(const tw_reader *reader, const tw_skipped_nest *skipped) {
    tw_text cause = tw_text_of("line %d", skipped->cause_line);
    if (skipped->cause_line <= 0 || skipped->cause_line == skipped->line ||
        strstr(skipped->reason, cause.text))
        tw_tell(reader, "in %s: %s", skipped->function, skipped->reason);
    else
        tw_tell(reader, "in %s: %s (%s)", skipped->function, skipped->reason, cause.text);
}

bool tw_repeats_reason(const tw_analysis *analysis, int skipped) {
    const tw_skipped_nest *loop = &analysis->skipped[skipped];
    return skipped > 0 && loop[-1].cause_line == loop->cause_line &&
           !strcmp(loop[-1].function, loop->function) && strstr(loop[-1].reason, loop->reason);
}

/* By name, with the value in the slowest nest that assumes it. */
static void gather_assumed(const tw_version *version, json_t *sizes) {
    for (int i = 0; i < version->nest_count; i++) {
        const tw_nest_report *nest = version->ranking[i];
        for (const tw_size *size = nest->sizes; size < nest->sizes + nest->size_count; size++)
            if (size->origin == TW_SIZE_ASSUMED && !json_object_get(sizes, size->name))
                json_object_set_new_nocheck(sizes, size->name, json_integer(size->value));
    }
}

void tw_tell_assumed_sizes(const tw_reader *reader, const tw_study *study) {
    json_t *sizes = json_object(), *value;
    for (int i = 0; i < study->version_count; i++)
        gather_assumed(&study->versions[i], sizes);
    draft d = {0};
    if (json_object_size(sizes))
        append(&d, "%s",
               json_object_size(sizes) > 1 ? "sizes were assumed; give the real values for"
                                           : "a size was assumed; give the real value for");
    const char *name;
    json_object_foreach(sizes, name, value) {
        const char *quote = strpbrk(name, " >*[($") ? "'" : "";
        append(&d, " --param %s%s=%" PRId64 "%s", quote, name, (int64_t)json_integer_value(value),
               quote);
    }
    hand_over(&d, reader);
    json_decref(sizes);
}

void tw_tell_caveats(const tw_reader *reader, const tw_study *study) {
    double least_flops = INFINITY, most_flops = 0;
    bool incomplete = false;
    for (int i = 0; i < study->version_count; i++) {
        const tw_version *version = &study->versions[i];
        incomplete |= version->skipped_count > 0;
        if (version->nest_count && !version->skipped_count) {
            least_flops = fmin(least_flops, version->flops);
            most_flops = fmax(most_flops, version->flops);
        }
    }
    if (study->version_count == 1)
        tw_tell(reader, "There is only one version, so nothing to compare it with.");
    if (incomplete)
        tw_tell(reader, "An incomplete version has loops that are not modelled, so its figures are "
                        "too low, and it is not ranked.");
    if (most_flops > 1.1 * least_flops)
        tw_tell(reader, "The versions differ in their flops, so they may not do the same work.");
}

static void tell_caches(const tw_reader *reader, const tw_study *study) {
    const tw_analysis *analysis = study->versions[0].analysis;
    draft d = {0};
    const char *before = "Caches:";
    for (int level = 0; level < analysis->cache_levels; level++) {
        const tw_cache *cache = &analysis->caches[level];
        append(&d, "%s L%d %s", before, level + 1, tw_figure_cache(cache->bytes).text);
        if (cache->ways)
            append(&d, " %d-way", cache->ways);
        bool ends_group =
            level + 1 == analysis->cache_levels || cache[1].line_bytes != cache->line_bytes;
        before = ends_group ? ";" : ",";
        if (ends_group)
            append(&d, ", with %d-byte lines", cache->line_bytes);
    }
    append(&d, "%s", study->caches_given ? "" : " (this machine's)");
    hand_over(&d, reader);
}

void tw_tell_model(const tw_reader *reader, const tw_study *study) {
    const tw_analysis *analysis = study->versions[0].analysis;
    tw_tell(reader, "Misses: %s", tw_model_statement);
    tw_tell(reader, "Figures and shares are for one run of each nest, however often it is called.");
    tell_caches(reader, study);
    tw_tell(reader, "Times: estimates for one thread at %s ceilings of %s and %s%s",
            analysis->ceilings_measured ? "measured" : "typical",
            tw_text_rate(analysis->ceilings.flops[TW_DOUBLE], "FLOP").text,
            tw_text_rate(analysis->ceilings.memory_bytes_per_second, "B").text,
            analysis->ceilings_measured ? "" : " (see --measure)");
}
