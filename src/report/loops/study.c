#include "report/loops/study.h"

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

bool tw_version_has(const tw_version *version, const char *function) {
    return !version->function || strcmp(version->function, function) == 0;
}

static int slower_first(const void *left, const void *right) {
    const tw_nest_report *a = *(const tw_nest_report *const *)left;
    const tw_nest_report *b = *(const tw_nest_report *const *)right;
    if (a->roofline.seconds != b->roofline.seconds)
        return a->roofline.seconds > b->roofline.seconds ? -1 : 1;
    return (a > b) - (a < b);
}

static void add_nest(tw_version *version, const tw_nest_report *nest) {
    version->ranking[version->nest_count++] = nest;
    version->seconds += nest->roofline.seconds;
    version->flops += nest->roofline.flops;
    for (int level = 0; level < version->analysis->cache_levels; level++)
        version->misses[level] += nest->misses[level].total;
}

tw_status tw_version_sum_up(tw_version *version) {
    const tw_analysis *analysis = version->analysis;
    version->ranking = calloc(analysis->nest_count + 1, sizeof(void *));
    if (!version->ranking)
        return tw_fail_memory("the report");
    for (int i = 0; i < analysis->nest_count; i++)
        if (tw_version_has(version, analysis->nests[i].function))
            add_nest(version, &analysis->nests[i]);
    for (int i = 0; i < analysis->skipped_count; i++)
        version->skipped_count += tw_version_has(version, analysis->skipped[i].function);
    qsort(version->ranking, version->nest_count, sizeof(void *), slower_first);
    return TW_OK;
}

void tw_version_free(tw_version *version) { free(version->ranking); }

const tw_size *tw_version_size(const tw_version *version, const char *name) {
    const tw_size *found = NULL;
    for (int i = 0; i < version->nest_count; i++) {
        const tw_nest_report *nest = version->ranking[i];
        for (int k = 0; k < nest->size_count; k++)
            if (!found && strcmp(nest->sizes[k].name, name) == 0)
                found = &nest->sizes[k];
    }
    return found;
}

static bool nests_agree(const tw_nest_report *a, const tw_nest_report *b) {
    bool agree = a->roofline.seconds == b->roofline.seconds && a->loop_count == b->loop_count;
    for (int level = 0; level < TW_MAX_CACHE_LEVELS; level++)
        agree &= a->misses[level].total == b->misses[level].total;
    for (int i = 0; i < a->loop_count && agree; i++)
        agree = a->loops[i].trips == b->loops[i].trips;
    return agree;
}

bool tw_versions_agree(const tw_version *a, const tw_version *b) {
    bool agree = a->nest_count == b->nest_count && a->skipped_count == b->skipped_count;
    for (int i = 0; i < a->nest_count && agree; i++)
        agree = nests_agree(a->ranking[i], b->ranking[i]);
    return agree;
}

const tw_version *tw_study_best(const tw_study *study) {
    const tw_version *best = NULL;
    int rivals = 0;
    for (int i = 0; i < study->version_count; i++) {
        const tw_version *version = &study->versions[i];
        if (version->nest_count == 0 || version->skipped_count > 0)
            continue;
        rivals++;
        if (!best || version->seconds < best->seconds)
            best = version;
    }
    return rivals > 1 ? best : NULL;
}
