#include "loops/misses/sharing.h"

#include "loops/misses/hierarchy.h"
#include "loops/misses/survey.h"

enum { ANY_SHARING, FALSE_SHARING };

typedef struct watcher {
    const tw_trace *trace;
    tw_cache all_threads; /* their private caches as one */
    tw_crowd crowd;
} watcher;

static bool passes_between(const tw_touch *previous, const tw_touch *touch) {
    return previous->thread != touch->thread &&
           (previous->member->reference->writes || touch->member->reference->writes);
}

static tw_answer ask_sharing(void *context, const tw_sample *sample) {
    watcher *w = context;
    const tw_touch *touch = &sample->touch;
    tw_bounds line = tw_line_at(sample->line, w->trace->line_bytes);
    tw_touch previous;
    if (!tw_nearest_touch(w->trace, line, &touch->time, -1, &previous) ||
        !passes_between(&previous, touch) ||
        !tw_ways_left(w->trace, &w->all_threads, line.low, &previous.time, &touch->time, &w->crowd))
        return (tw_answer){0, 0};
    tw_bounds own = {touch->address, touch->address + touch->member->reference->bytes - 1};
    bool needed = tw_nearest_touch(w->trace, own, &touch->time, -1, &previous) &&
                  previous.thread != touch->thread;
    return (tw_answer){1U << ANY_SHARING | (unsigned)!needed << FALSE_SHARING, 0};
}

tw_sharing tw_predict_sharing(tw_splitter *splitter, const tw_trial *trial) {
    tw_order order = {.threads = trial->order.threads, .sharers = trial->order.threads};
    tw_trace trace = tw_trace_nest(splitter, trial->placements, &order, trial->caches->line_bytes);
    tw_sharing sharing = {0, 0, TW_NEW(splitter->arena, double, splitter->nest->reference_count)};
    if (splitter->refusal)
        return sharing;
    watcher w = {.trace = &trace, .all_threads = *trial->caches};
    int64_t factor = tw_min(order.threads, (INT64_C(1) << 36) / w.all_threads.bytes);
    factor = tw_min(factor, INT32_MAX / w.all_threads.ways);
    w.all_threads.ways *= factor;
    w.all_threads.bytes *= factor;
    tw_question question = {ask_sharing, &w, 1, trial->precision, 0, trial->allowance};
    tw_survey survey = tw_take_survey(splitter->arena, &trace, &question);
    sharing.false_sharing = survey.totals[FALSE_SHARING];
    sharing.true_sharing = survey.totals[ANY_SHARING] - sharing.false_sharing;
    for (const tw_tally *t = survey.tallies; t < survey.tallies + survey.tally_count; t++)
        sharing.false_by_reference[t->stratum.member->reference->number] +=
            t->counts[FALSE_SHARING];
    return sharing;
}
