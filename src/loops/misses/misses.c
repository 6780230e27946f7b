#include "loops/misses/misses.h"

#include "loops/misses/distance.h"
#include "loops/misses/hierarchy.h"

#include <math.h>

/* The first three begin one event for each level. */
enum {
    MISS = 0,
    REPEATED_MISS = TW_MAX_CACHE_LEVELS,
    NARROW_HIT = 2 * TW_MAX_CACHE_LEVELS,
    FIRST_TOUCH = 3 * TW_MAX_CACHE_LEVELS,
    REUSE
};

typedef struct predictor {
    tw_hierarchy hierarchy;
    tw_survey survey;
    tw_prediction prediction;
} predictor;

static tw_answer ask_fate(void *hierarchy, const tw_sample *sample) {
    tw_fate fate = tw_fate_of(hierarchy, &sample->touch, sample->line);
    unsigned missed = (1U << fate.missed) - 1, cold = (1U << fate.cold) - 1;
    unsigned nearly = (unsigned)fate.nearly << fate.missed;
    return (tw_answer){missed << MISS | (missed & ~cold) << REPEATED_MISS | nearly << NARROW_HIT |
                           1U << (cold ? FIRST_TOUCH : REUSE),
                       nearly};
}

/* The first witness is always questioned, and the others while the work allows. */
static bool may_ask(const predictor *p, const tw_tally *tally, int event, int witness,
                    int64_t last_work) {
    return witness < tally->witness_counts[event] &&
           (witness == 0 || *p->hierarchy.trace->work <= last_work);
}

static double share_of_conflicts(predictor *p, const tw_tally *tally, int level,
                                 int64_t allowance) {
    const tw_cache *cache = &p->hierarchy.caches[level];
    if (cache->bytes == (int64_t)cache->ways * cache->line_bytes)
        return 0;
    int event = REPEATED_MISS + level;
    int64_t last_work = *p->hierarchy.trace->work +
                        (int64_t)(allowance * tally->counts[event] / p->survey.totals[event]);
    double all = 0, conflicts = 0;
    for (int w = 0; may_ask(p, tally, event, w, last_work); w++) {
        const tw_witness *witness = tally->witnesses[event][w];
        all += witness->weight;
        if (!tw_exceeds_capacity(p->hierarchy.trace, witness, cache, &p->hierarchy.crowd))
            conflicts += witness->weight;
    }
    return all ? conflicts / all : 0;
}

static void add_misses(tw_misses *sum, tw_misses more) {
    sum->total += more.total;
    sum->compulsory += more.compulsory;
    sum->capacity += more.capacity;
    sum->conflict += more.conflict;
}

static void attribute_misses(predictor *p, const tw_trial *trial) {
    int64_t allowance = trial->allowance / 10 / trial->levels;
    for (const tw_tally *t = p->survey.tallies; t < p->survey.tallies + p->survey.tally_count; t++)
        for (int level = 0; level < trial->levels; level++) {
            double total = t->counts[MISS + level], repeated = t->counts[REPEATED_MISS + level];
            double conflict = trial->detailed && repeated > 0
                                  ? repeated * share_of_conflicts(p, t, level, allowance)
                                  : 0;
            tw_misses misses = {total, total - repeated, repeated - conflict, conflict};
            add_misses(&p->prediction.misses[level], misses);
            add_misses(&p->prediction.by_reference[t->stratum.member->reference->number][level],
                       misses);
        }
}

static void add_to_curve(predictor *p, const tw_tally *tally, int64_t last_work) {
    const tw_trace *trace = p->hierarchy.trace;
    double distances[TW_WITNESSES], weights = 0, guess = 0;
    int count = 0;
    for (; may_ask(p, tally, REUSE, count, last_work); count++) {
        const tw_witness *witness = tally->witnesses[REUSE][count];
        guess = distances[count] = tw_reuse_distance(trace, witness, guess, &p->hierarchy.crowd);
        weights += witness->weight;
    }
    tw_curve_point *curve = p->prediction.curve;
    for (int w = 0; w < count; w++)
        for (int k = 0; k < TW_CURVE_POINTS; k++)
            if (distances[w] * trace->line_bytes >= curve[k].cache_bytes)
                curve[k].misses +=
                    tally->counts[REUSE] * tally->witnesses[REUSE][w]->weight / weights;
}

static void draw_curve(predictor *p, int64_t allowance) {
    for (int k = 0; k < TW_CURVE_POINTS; k++)
        p->prediction.curve[k] =
            (tw_curve_point){round(exp2(10 + k / 2.0)), p->survey.totals[FIRST_TOUCH]};
    int64_t started = *p->hierarchy.trace->work;
    for (int t = 0; t < p->survey.tally_count; t++)
        add_to_curve(p, &p->survey.tallies[t],
                     started + allowance * (t + 1) / p->survey.tally_count);
}

tw_prediction tw_predict_misses(tw_splitter *splitter, const tw_trial *trial) {
    tw_trace trace =
        tw_trace_nest(splitter, trial->placements, &trial->order, trial->caches[0].line_bytes);
    predictor p = {
        .hierarchy = {.trace = &trace, .levels = trial->levels, .caches = trial->caches}};
    p.prediction.by_reference = tw_arena_take(splitter->arena, splitter->nest->reference_count,
                                              sizeof *p.prediction.by_reference);
    if (splitter->refusal)
        return p.prediction;
    unsigned repeated = ((1U << trial->levels) - 1) << REPEATED_MISS;
    tw_question question = {.ask = ask_fate,
                            .context = &p.hierarchy,
                            .steering = trial->levels,
                            .precision = trial->precision,
                            .witnessed = trial->detailed ? repeated | 1U << REUSE : 0,
                            .allowance = trial->allowance};
    p.survey = tw_take_survey(splitter->arena, &trace, &question);
    memcpy(p.prediction.errors, p.survey.errors, sizeof p.survey.errors);
    memcpy(p.prediction.narrow_hits, p.survey.totals + NARROW_HIT, sizeof p.prediction.narrow_hits);
    attribute_misses(&p, trial);
    if (trial->detailed)
        draw_curve(&p, trial->allowance / 12);
    return p.prediction;
}
