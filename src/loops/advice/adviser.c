#include "loops/advice/adviser.h"

#include "loops/roofline.h"

#include <math.h>
#include <stdlib.h>

/* Shares of the study's allowance of work, and standard errors. */
static const double ALL_ROUGH_TRIALS = 0.35, ROUGH_TRIAL = 0.02, CLOSE_TRIAL = 0.06;
static const double ROUGH = 0.04, CLOSE = 0.01;

/* What advice has to gain over simpler advice for the same loops. */
static const double FURTHER_GAIN = 1.1;

/* The study is a copy, as a change may be past a limit that the nest itself is within. */
static tw_prediction predict(tw_study study, tw_change *change, double share, double precision) {
    if (change->expands)
        tw_expand_temporaries(&study, change->order.band);
    if (change->expands || change->padding.variables || change->padding.shift_bytes)
        study.placements = tw_lay_out(&study.splitter, change->padding);
    tw_trial trial = tw_plain_trial(&study, share, precision);
    trial.order = change->order;
    tw_prediction prediction = tw_predict_misses(&study.splitter, &trial);
    change->seconds = study.splitter.refusal
                          ? INFINITY
                          : tw_place_on_roofline(&study, &change->order, &prediction).seconds;
    return prediction;
}

void tw_try_change(tw_adviser *adviser, tw_change *change) {
    change->seconds = INFINITY;
    if (*adviser->study->splitter.work < adviser->last_work)
        predict(*adviser->study, change, ROUGH_TRIAL, ROUGH);
}

tw_advice *tw_recommend(tw_adviser *adviser, tw_change *change, double rival_seconds) {
    const tw_study *study = adviser->study;
    double longest =
        fmin(study->report->roofline.seconds / TW_WORTHWHILE, rival_seconds / FURTHER_GAIN);
    if (!(change->seconds <= longest))
        return NULL;
    tw_prediction prediction = predict(*study, change, CLOSE_TRIAL, CLOSE);
    if (!(change->seconds <= longest))
        return NULL;
    tw_advice *advice = TW_APPEND(study->splitter.arena, adviser->advice, adviser->advice_count);
    advice->line = study->report->line;
    advice->gain = study->report->roofline.seconds / change->seconds;
    for (int level = 0; level < TW_MAX_CACHE_LEVELS; level++)
        advice->misses[level] = prediction.misses[level].total;
    return advice;
}

static int by_falling_gain(const void *first, const void *second) {
    const tw_advice *a = first, *b = second;
    return a->gain != b->gain ? (a->gain < b->gain) - (a->gain > b->gain) : a->line - b->line;
}

static tw_status advise(void *context) {
    tw_adviser *adviser = context;
    tw_advise_on_sharing(adviser);
    tw_advise_on_padding(adviser);
    tw_advise_on_loops(adviser);
    if (adviser->advice)
        qsort(adviser->advice, adviser->advice_count, sizeof(tw_advice), by_falling_gain);
    adviser->study->report->advice = adviser->advice;
    adviser->study->report->advice_count = adviser->advice_count;
    return TW_OK;
}

tw_status tw_advise(tw_study *study) {
    if (study->report->accesses == 0)
        return TW_OK;
    tw_adviser adviser = {.study = study,
                          .dependences = tw_dependences_create(study->splitter.nest),
                          .last_work = *study->splitter.work +
                                       (int64_t)(ALL_ROUGH_TRIALS * study->allowance)};
    if (!adviser.dependences)
        return tw_fail_memory("the dependences of a loop");
    tw_status status = tw_arena_run(study->splitter.arena, advise, &adviser);
    tw_dependences_free(adviser.dependences);
    return status;
}
