#include "report/loops/tables.h"

#include "report/loops/costs.h"
#include "report/loops/figures.h"

#include <stdlib.h>

enum { WIDEST_REFERENCE = 36, WIDEST_ITERATOR = 16, WIDEST_NAME = 32 };

static void add(tw_table *table, tw_text cell) { tw_table_add_cell(table, cell.text); }

static void add_miss_headings(tw_table *table, const tw_analysis *analysis) {
    for (int level = 0; level < analysis->cache_levels; level++)
        add(table, tw_text_of("L%d misses", level + 1));
}

static void add_misses(tw_table *table, const tw_analysis *analysis, const double *misses) {
    for (int level = 0; level < analysis->cache_levels; level++)
        add(table, tw_figure_count(misses[level]));
}

tw_table tw_table_of_levels(const tw_analysis *analysis, const tw_nest_report *nest) {
    const tw_parallel_report *parallel = &nest->parallel;
    tw_table table = {.align = "lrr%rrrrl"};
    tw_table_row(&table, "cache", "size", "misses", "of accesses", "compulsory", "capacity",
                 "conflict");
    if (parallel->threads)
        add(&table,
            tw_text_of("on %s", tw_text_counted(parallel->threads, "thread", "threads").text));
    for (int level = 0; level < analysis->cache_levels; level++) {
        const tw_misses *misses = &nest->misses[level];
        tw_table_row(&table, tw_text_of("L%d", level + 1).text,
                     tw_figure_cache(analysis->caches[level].bytes).text,
                     tw_figure_count(misses->total).text,
                     tw_figure_share(misses->total, nest->accesses).text,
                     tw_figure_count(misses->compulsory).text,
                     tw_figure_count(misses->capacity).text,
                     tw_figure_count(misses->conflict).text);
        if (parallel->threads) {
            add(&table, tw_figure_count(parallel->misses[level]));
            tw_table_add_cell(&table, parallel->shared[level] ? "shared" : "private");
        }
    }
    return table;
}

/* A last row for one item would save nothing. */
static int rows_shown(int count, int most_rows) {
    return count - 1 <= most_rows ? count : most_rows;
}

static void add_cost(tw_table *table, const tw_analysis *analysis, const tw_cost *cost,
                     double all_seconds) {
    add(table, tw_figure_share(cost->seconds, all_seconds));
    add_misses(table, analysis, cost->misses);
}

static tw_cost sum_from(const tw_costs *costs, int first) {
    tw_cost sum = {0};
    for (int i = first; i < costs->count; i++) {
        sum.seconds += costs->items[i].seconds;
        for (int level = 0; level < TW_MAX_CACHE_LEVELS; level++)
            sum.misses[level] += costs->items[i].misses[level];
    }
    return sum;
}

static void start_reference(tw_table *table, const tw_cost *cost) {
    const tw_reference_report *reference = cost->reference;
    const char *use = !reference->writes ? "read" : reference->reads ? "update" : "write";
    tw_table_row(table, tw_shortened(reference->text, WIDEST_REFERENCE).text, use,
                 tw_text_of("%d", reference->line).text);
}

tw_table tw_table_of_references(const tw_analysis *analysis, const tw_nest_report *nest,
                                int most_rows) {
    tw_table table = {.align = "llr%rrrr"};
    tw_costs costs = tw_costs_of_references(analysis, nest);
    int shown = rows_shown(costs.count, most_rows);
    if (costs.count) {
        tw_table_row(&table, "reference", "", "line", "cost");
        add_miss_headings(&table, analysis);
    }
    for (int i = 0; i < shown; i++) {
        start_reference(&table, &costs.items[i]);
        add_cost(&table, analysis, &costs.items[i], costs.seconds);
    }
    if (shown < costs.count) {
        tw_cost rest = sum_from(&costs, shown);
        tw_table_row(&table, tw_text_of("%d others", costs.count - shown).text, "", "");
        add_cost(&table, analysis, &rest, costs.seconds);
    }
    free(costs.items);
    return table;
}

tw_table tw_table_of_arrays(const tw_analysis *analysis, const tw_nest_report *nest,
                            int most_rows) {
    tw_table table = {.align = "lr%rrrr"};
    tw_costs costs = tw_costs_of_arrays(analysis, nest);
    /* With one array, or one reference to each, the other tables have said it all. */
    int count = costs.count > 1 && costs.count < nest->reference_count ? costs.count : 0;
    int shown = rows_shown(count, most_rows);
    if (count) {
        tw_table_row(&table, "array", "references", "cost");
        add_miss_headings(&table, analysis);
    }
    for (int i = 0; i < shown; i++) {
        const tw_cost *cost = &costs.items[i];
        tw_table_row(&table, tw_shortened(cost->reference->array, WIDEST_NAME).text,
                     tw_text_count(cost->reference_count).text);
        add_cost(&table, analysis, cost, costs.seconds);
    }
    if (shown < count) {
        tw_cost rest = sum_from(&costs, shown);
        tw_table_row(&table, tw_text_of("%d others", count - shown).text, "");
        add_cost(&table, analysis, &rest, costs.seconds);
    }
    free(costs.items);
    return table;
}

/* How many loops have costlier misses. A loop comes before those inside it. */
static int rank_of_loop(const tw_analysis *analysis, const tw_nest_report *nest, int loop) {
    double own = tw_seconds_of_misses(analysis, nest->loops[loop].misses);
    int rank = 0;
    for (int i = 0; i < nest->loop_count; i++) {
        double other = tw_seconds_of_misses(analysis, nest->loops[i].misses);
        rank += other > own || (other == own && i < loop);
    }
    return rank;
}

static void add_loop(tw_table *table, const tw_analysis *analysis, const tw_loop_report *loop) {
    tw_table_row(
        table,
        tw_text_of("%*s%s%s", loop->depth, "", tw_shortened(loop->iterator, WIDEST_ITERATOR).text,
                   loop->parallel ? " (parallel)" : "")
            .text,
        tw_text_of("%d", loop->line).text, tw_figure_factor(loop->trips).text,
        tw_figure_bytes(loop->footprint_bytes).text, tw_figure_factor(loop->footprint_lines).text);
    for (int level = 0; level < analysis->cache_levels; level++)
        add(table, tw_figure_share(loop->cache_share[level], 1));
}

tw_table tw_table_of_loops(const tw_analysis *analysis, const tw_nest_report *nest, int most_rows) {
    tw_table table = {.align = "lrrrr%%%%"};
    tw_table_row(&table, "loop", "line", "trips", "footprint", "in lines");
    for (int level = 0; level < analysis->cache_levels; level++)
        add(&table, tw_text_of("of L%d", level + 1));
    int shown = rows_shown(nest->loop_count, most_rows);
    for (int i = 0; i < nest->loop_count; i++)
        if (shown == nest->loop_count || rank_of_loop(analysis, nest, i) < shown)
            add_loop(&table, analysis, &nest->loops[i]);
    if (shown < nest->loop_count)
        tw_table_row(&table, tw_text_of("%d others", nest->loop_count - shown).text);
    return table;
}

static void add_reuse(tw_table *table, const tw_nest_report *nest,
                      const tw_reference_report *reference) {
    tw_text name = tw_shortened(reference->text, WIDEST_NAME);
    for (int depth = 0; depth < reference->depth; depth++) {
        const tw_reuse *reuse = &reference->reuse[depth];
        tw_table_row(table, depth ? "" : name.text,
                     depth ? "" : tw_text_of("%d", reference->line).text,
                     tw_shortened(nest->loops[reuse->loop].iterator, WIDEST_ITERATOR).text);
        const double factors[] = {reuse->temporal, reuse->spatial,    reuse->self,
                                  reuse->group,    reuse->cumulative, reuse->footprint_lines};
        for (size_t i = 0; i < sizeof factors / sizeof *factors; i++)
            add(table, tw_figure_factor(factors[i]));
    }
}

tw_table tw_table_of_reuse(const tw_nest_report *nest) {
    tw_table table = {.align = "lrlrrrrrr"};
    if (nest->reference_count)
        tw_table_row(&table, "reuse of", "line", "loop", "temporal", "spatial", "self", "group",
                     "cumulative", "lines");
    for (int i = 0; i < nest->reference_count; i++)
        add_reuse(&table, nest, &nest->references[i]);
    return table;
}

static tw_text verdict_on(const tw_version *version, const tw_version *best) {
    if (version->skipped_count)
        return tw_text_of("incomplete");
    if (!version->nest_count)
        return tw_text_of("no loops");
    if (!best || version == best)
        return tw_text_of("%s", best ? "best" : "");
    return tw_text_of("%s as long", tw_figure_ratio(version->seconds / best->seconds).text);
}

tw_table tw_table_of_versions(const tw_study *study) {
    const tw_analysis *analysis = study->versions[0].analysis;
    const tw_version *best = tw_study_best(study);
    static const char *const aligns[] = {"lrr", "lrrr", "lrrrr", "lrrrrr", "lrrrrrr"};
    tw_table table = {.align = aligns[analysis->cache_levels]};
    tw_table_row(&table, "version");
    add_miss_headings(&table, analysis);
    tw_table_add_cell(&table, "flops");
    tw_table_add_cell(&table, "time");
    for (int i = 0; i < study->version_count; i++) {
        const tw_version *version = &study->versions[i];
        tw_table_row(&table, tw_shortened(version->name.text, WIDEST_NAME).text);
        add_misses(&table, analysis, version->misses);
        add(&table, tw_figure_count(version->flops));
        add(&table, tw_figure_seconds(version->seconds));
        add(&table, verdict_on(version, best));
    }
    return table;
}

/* The costliest loop directly inside another, or null. */
static const tw_loop_report *costliest_child(const tw_analysis *analysis,
                                             const tw_nest_report *nest,
                                             const tw_loop_report *parent) {
    const tw_loop_report *found = NULL, *end = nest->loops + nest->loop_count;
    for (const tw_loop_report *loop = parent + 1; loop < end && loop->depth > parent->depth; loop++)
        if (loop->depth == parent->depth + 1 &&
            (!found || tw_seconds_of_misses(analysis, loop->misses) >
                           tw_seconds_of_misses(analysis, found->misses)))
            found = loop;
    return found;
}

/* From the inside out, so that the loops of a tile line up whatever lies around them. Returns
 * how many loops it has passed. */
static int add_footprints(tw_table *table, const tw_analysis *analysis, const tw_nest_report *nest,
                          const tw_loop_report *loop, int most_loops) {
    const tw_loop_report *child = costliest_child(analysis, nest, loop);
    int inside = child ? add_footprints(table, analysis, nest, child, most_loops) : 0;
    if (inside < most_loops)
        add(table, tw_text_of("%s %s", tw_shortened(loop->iterator, WIDEST_ITERATOR).text,
                              tw_figure_bytes(loop->footprint_bytes).text));
    return inside + 1;
}

tw_table tw_table_of_footprints(const tw_study *study, int most_loops) {
    tw_table table = {0};
    for (int i = 0; i < study->version_count; i++) {
        const tw_version *version = &study->versions[i];
        if (!version->nest_count)
            continue;
        tw_table_row(&table, tw_shortened(version->name.text, WIDEST_NAME).text);
        add_footprints(&table, version->analysis, version->ranking[0], version->ranking[0]->loops,
                       most_loops);
    }
    return table;
}
