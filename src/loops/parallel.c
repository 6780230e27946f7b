#include "loops/parallel.h"

#include "loops/misses/sharing.h"

#include <math.h>

static const double SHARE_OF_WORK = 0.07, PRECISION = 0.01;

static bool has_parallel_loop(const tw_nest *nest) {
    for (int k = 0; k < nest->loop_count; k++)
        if (nest->loops[k]->loop.parallel_loops)
            return true;
    return false;
}

static int sharers_of(const tw_study *study, int level) {
    return (int)tw_min(study->analysis->caches[level].cores, study->threads);
}

/* Levels that the same threads share are one hierarchy. It is taken to see every access. */
static int predict_levels(tw_study *study, tw_trial trial, int first) {
    double *misses = study->report->parallel.misses;
    trial.order.sharers = sharers_of(study, first);
    trial.caches += first;
    int end = first + 1;
    while (end < trial.levels && sharers_of(study, end) == trial.order.sharers)
        end++;
    trial.levels = end - first;
    tw_prediction prediction = tw_predict_misses(&study->splitter, &trial);
    for (int level = first; level < end; level++) {
        misses[level] =
            fmin(prediction.misses[level - first].total, level ? misses[level - 1] : INFINITY);
        study->report->parallel.shared[level] = trial.order.sharers > 1;
    }
    return end;
}

static void predict_sharing(tw_study *study, tw_trial trial) {
    tw_parallel_report *report = &study->report->parallel;
    if (report->shared[0])
        return;
    for (int level = 1; level < trial.levels && !report->shared[level]; level++)
        trial.caches++;
    study->shared_line_bytes = trial.caches->line_bytes;
    tw_sharing sharing = tw_predict_sharing(&study->splitter, &trial);
    report->true_sharing = sharing.true_sharing;
    report->false_sharing = sharing.false_sharing;
    for (int r = 0; r < study->splitter.nest->reference_count; r++)
        study->references[r].false_sharing = sharing.false_by_reference[r];
}

void tw_study_threads(tw_study *study) {
    tw_parallel_report *report = &study->report->parallel;
    if (!has_parallel_loop(study->splitter.nest))
        return;
    tw_trial trial = tw_plain_trial(study, SHARE_OF_WORK, PRECISION);
    report->threads = trial.order.threads = study->threads;
    if (study->threads == 1) {
        for (int level = 0; level < trial.levels; level++)
            report->misses[level] = study->report->misses[level].total;
        return;
    }
    for (int level = 0; level < trial.levels;)
        level = predict_levels(study, trial, level);
    predict_sharing(study, trial);
    if (study->splitter.refusal) {
        tw_add_note(study,
                    tw_arena_print(study->splitter.arena, "Its threads are not modelled, as %s.",
                                   study->splitter.refusal));
        *report = (tw_parallel_report){0};
        study->splitter.refusal = NULL;
    }
}
