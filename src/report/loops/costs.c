#include "report/loops/costs.h"

#include <stdlib.h>
#include <string.h>

double tw_seconds_of_misses(const tw_analysis *analysis, const double *misses) {
    const tw_ceilings *ceilings = &analysis->ceilings;
    double seconds = 0;
    for (int level = 0; level < analysis->cache_levels; level++) {
        double speed =
            level + 1 < analysis->cache_levels ? ceilings->cache_bytes_per_second[level + 1] : 0;
        seconds += misses[level] * analysis->caches[level].line_bytes /
                   (speed > 0 ? speed : ceilings->memory_bytes_per_second);
    }
    return seconds;
}

static int costlier_first(const void *left, const void *right) {
    const tw_cost *a = left, *b = right;
    if (a->seconds != b->seconds)
        return a->seconds > b->seconds ? -1 : 1;
    return (a->reference > b->reference) - (a->reference < b->reference);
}

static tw_cost *item_for(tw_costs *costs, const tw_reference_report *reference, bool by_array) {
    for (int i = 0; by_array && i < costs->count; i++)
        if (strcmp(costs->items[i].reference->array, reference->array) == 0)
            return &costs->items[i];
    costs->items[costs->count].reference = reference;
    return &costs->items[costs->count++];
}

static tw_costs rank(const tw_analysis *analysis, const tw_nest_report *nest, bool by_array) {
    tw_costs costs = {.items = calloc(nest->reference_count + 1, sizeof(tw_cost))};
    if (!costs.items)
        return costs;
    for (int i = 0; i < nest->reference_count; i++) {
        const tw_reference_report *reference = &nest->references[i];
        tw_cost *item = item_for(&costs, reference, by_array);
        item->reference_count++;
        item->accesses += reference->accesses;
        for (int level = 0; level < analysis->cache_levels; level++)
            item->misses[level] += reference->misses[level].total;
    }
    for (int i = 0; i < costs.count; i++) {
        costs.items[i].seconds = tw_seconds_of_misses(analysis, costs.items[i].misses);
        costs.seconds += costs.items[i].seconds;
    }
    qsort(costs.items, costs.count, sizeof(tw_cost), costlier_first);
    return costs;
}

tw_costs tw_costs_of_references(const tw_analysis *analysis, const tw_nest_report *nest) {
    return rank(analysis, nest, false);
}

tw_costs tw_costs_of_arrays(const tw_analysis *analysis, const tw_nest_report *nest) {
    return rank(analysis, nest, true);
}
