#include "loops/misses/survey.h"

#include "base/random.h"

#include <math.h>

enum { FIRST_DRAWS = 16 };

/* An event that no sample of a stratum has shown may still befall one in so many of them. The fear
 * of that is capped at these multiples of the total, or vast strata of hits would take all work. */
static const double FEAR_IF_NEARLY = 20, FEAR_OTHERWISE = 0.25;

typedef struct progress {
    double draws, weights, work;
    double sums[TW_MAX_EVENTS], squares[TW_MAX_CACHE_LEVELS];
    unsigned nearly;
    bool exact, too_many;
    double need; /* the variance that one more unit of work would take away */
} progress;

typedef struct surveyor {
    tw_arena *arena;
    const tw_trace *trace;
    const tw_question *question;
    int64_t last_work;
    tw_survey survey;
    progress *progress;
} surveyor;

static void list_strata(surveyor *s, const tw_stream *stream) {
    for (int m = 0; m < stream->member_count; m++)
        for (int index = -1; index < s->trace->slot_index; index++) {
            int unknown = index < 0 ? -1 : stream->ticks[index].unknown;
            if (index < 0 || (unknown >= 0 && tw_bounds_size(stream->box.of[unknown]) > 1))
                TW_APPEND(s->arena, s->survey.tallies, s->survey.tally_count)->stratum =
                    (tw_stratum){stream, &stream->members[m], index};
        }
}

static void keep_witness(surveyor *s, tw_tally *tally, const tw_sample *sample, unsigned events) {
    tw_witness *witness = NULL;
    for (int e = 0; e < TW_MAX_EVENTS; e++) {
        if (!(events >> e & 1) || tally->witness_counts[e] == TW_WITNESSES)
            continue;
        if (!witness) {
            size_t time_bytes = (s->trace->slot_index + 1) * sizeof(int64_t);
            witness = tw_arena_take(s->arena, 1, sizeof *witness + time_bytes);
            *witness = (tw_witness){sample->weight, sample->line};
            memcpy(witness->time, sample->touch.time.at, time_bytes);
        }
        *TW_APPEND(s->arena, tally->witnesses[e], tally->witness_counts[e]) = witness;
    }
}

static void draw_one(surveyor *s, tw_tally *tally, progress *p, tw_chooser *chooser) {
    tw_sample sample;
    tw_draw(s->trace, &tally->stratum, chooser, &sample);
    p->weights += sample.weight;
    if (!sample.belongs)
        return;
    tw_answer answer = s->question->ask(s->question->context, &sample);
    p->nearly |= answer.nearly | answer.events;
    for (int e = 0; e < TW_MAX_EVENTS; e++)
        if (answer.events >> e & 1)
            p->sums[e] += sample.weight;
    for (int e = 0; e < s->question->steering; e++)
        if (answer.events >> e & 1)
            p->squares[e] += sample.weight * sample.weight;
    keep_witness(s, tally, &sample, answer.events & s->question->witnessed);
}

static bool is_spent(const surveyor *s) { return *s->trace->work > s->last_work; }

static void draw_more(surveyor *s, int t, int count) {
    tw_tally *tally = &s->survey.tallies[t];
    progress *p = &s->progress[t];
    tw_chooser chooser;
    chooser.seed = tw_mix(t + 1);
    chooser.draws = p->draws;
    chooser.in_turn = false;
    chooser.count = 0;
    int64_t started = *s->trace->work;
    do {
        draw_one(s, tally, p, &chooser);
        tw_chooser_advance(&chooser);
    } while (--count > 0 && !is_spent(s));
    p->draws = chooser.draws;
    p->work += *s->trace->work - started;
    for (int e = 0; e < TW_MAX_EVENTS; e++)
        tally->counts[e] = p->sums[e] / p->draws;
}

static double population(const progress *p) { return p->weights / p->draws; }

/* Makes every possible draw, unless they turn out to be far more than was estimated. */
static void draw_all(surveyor *s, int t) {
    tw_tally *tally = &s->survey.tallies[t];
    progress all = {0}, *p = &s->progress[t];
    tw_chooser chooser = {.in_turn = true};
    do {
        draw_one(s, tally, &all, &chooser);
        p->exact = !tw_chooser_advance(&chooser);
    } while (!p->exact && chooser.draws < 4 * population(p) + 100 && !is_spent(s));
    p->too_many = !p->exact;
    if (p->exact)
        memcpy(tally->counts, all.sums, sizeof all.sums);
}

static double variance(const progress *p, int e) {
    double mean = p->sums[e] / p->draws;
    if (p->exact || p->draws == 1)
        return p->exact ? 0 : mean * mean;
    return fmax(0, p->squares[e] / p->draws - mean * mean) / (p->draws - 1);
}

static void add_up(surveyor *s) {
    tw_survey *survey = &s->survey;
    for (int e = 0; e < TW_MAX_EVENTS; e++) {
        survey->totals[e] = 0;
        for (int t = 0; t < survey->tally_count; t++)
            survey->totals[e] += survey->tallies[t].counts[e];
    }
    for (int e = 0; e < s->question->steering; e++) {
        double sum = 0;
        for (int t = 0; t < survey->tally_count; t++)
            sum += variance(&s->progress[t], e);
        survey->errors[e] = sum ? sqrt(sum) / survey->totals[e] : 0;
    }
}

/* A stratum's part in the variance of the totals, each relative to its size. */
static double doubt(const surveyor *s, const progress *p) {
    double worst = 0;
    for (int e = 0; e < s->question->steering && !p->exact; e++) {
        double total = fmax(s->survey.totals[e], 1);
        double cap = p->nearly >> e & 1 ? FEAR_IF_NEARLY : FEAR_OTHERWISE;
        double fear = fmin(population(p) / total, cap) / p->draws;
        worst = fmax(worst, variance(p, e) / (total * total) + fear * fear);
    }
    return worst;
}

/* Most of the allowance is kept for totals that are still far from certain. */
static bool is_good_enough(const surveyor *s) {
    bool enough = s->last_work - *s->trace->work < 0.65 * s->question->allowance;
    for (int e = 0; e < s->question->steering; e++)
        enough = enough && s->survey.errors[e] <= 5 * s->question->precision;
    return enough;
}

/* False once the totals are certain enough. */
static bool draw_where_needed(surveyor *s) {
    double doubts = 0, greatest = 0;
    for (int t = 0; t < s->survey.tally_count; t++) {
        progress *p = &s->progress[t];
        double own = doubt(s, p);
        doubts += own;
        p->need = own / p->work;
        greatest = fmax(greatest, p->need);
    }
    if (sqrt(doubts) <= s->question->precision)
        return false;
    for (int t = 0; t < s->survey.tally_count && !is_spent(s); t++) {
        const progress *p = &s->progress[t];
        if (p->need < greatest / 4)
            continue;
        if (!p->too_many && population(p) <= 2 * p->draws)
            draw_all(s, t);
        else
            draw_more(s, t, 1 + (int)(p->draws / 2));
    }
    return true;
}

/* A small nest is counted to the last access. */
static void finish_if_small(surveyor *s) {
    double work = 0;
    for (const progress *p = s->progress; p < s->progress + s->survey.tally_count; p++)
        work += p->exact ? 0 : population(p) * p->work / p->draws;
    for (int t = 0; t < s->survey.tally_count && work < s->question->allowance / 3.0; t++)
        if (!s->progress[t].exact)
            draw_all(s, t);
}

tw_survey tw_take_survey(tw_arena *arena, const tw_trace *trace, const tw_question *question) {
    int64_t started = *trace->work;
    surveyor s = {arena, trace, question, .last_work = started + question->allowance};
    for (int k = 0; k < trace->stream_count; k++)
        list_strata(&s, trace->streams[k]);
    s.progress = TW_NEW(arena, progress, s.survey.tally_count);
    for (int draw = 0; draw < FIRST_DRAWS && *trace->work - started <= question->allowance / 4;
         draw++)
        for (int t = 0; t < s.survey.tally_count; t++)
            draw_more(&s, t, 1);
    finish_if_small(&s);
    do
        add_up(&s);
    while (!is_spent(&s) && !is_good_enough(&s) && draw_where_needed(&s));
    return s.survey;
}
