/* What one step of the engine does, in a stretch of equal time steps. */
#ifndef TW_TRANSPORT_STEPS_H
#define TW_TRANSPORT_STEPS_H

#include <stdbool.h>
#include <stdint.h>

/* No wind time, and no start or end of a release, lies inside one. */
typedef struct tw_stretch {
    double from, dt;
    double interval_from, per_interval; /* of the two wind times; 0 for a steady wind */
    int64_t earlier_steps;
    bool leaps;
    double filter;
    /* Where leapfrog has no earlier level, it first takes a trial step of this share of dt. */
    double trial;
    bool earlier_is_kept; /* in an array of its own, and not in the one that the result replaces */
} tw_stretch;

typedef enum tw_base { TW_FROM_NOW, TW_FROM_PREVIOUS, TW_FROM_KEPT } tw_base;

/* result = base + span * the tendency of the present level. */
typedef struct tw_step {
    tw_base base;
    double span, ahead;                 /* seconds to the result, from the base and from now */
    double base_at, wind_at, result_at; /* as shares of the wind interval */
    bool retires_now;                   /* the present level becomes the earlier one */
    bool keeps_now;                     /* and goes, filtered, to the array for that */
    double filter;
    bool odd;
} tw_step;

static inline int64_t tw_engine_steps(const tw_stretch *s, int64_t steps) {
    return steps + (steps && s->trial > 0);
}

static inline double tw_share_at(const tw_stretch *s, double steps) {
    return (s->from + steps * s->dt - s->interval_from) * s->per_interval;
}

/* The times are in steps. */
static inline tw_step tw_step_between(const tw_stretch *s, double base, double now, double wind,
                                      double result) {
    return (tw_step){.span = (result - base) * s->dt,
                     .ahead = (result - now) * s->dt,
                     .base_at = tw_share_at(s, base),
                     .wind_at = tw_share_at(s, wind),
                     .result_at = tw_share_at(s, result)};
}

static inline tw_step tw_step_of(const tw_stretch *s, int64_t index) {
    const double n = (double)(index - (s->trial > 0));
    tw_step step;
    if (!s->leaps) {
        step = tw_step_between(s, n, n, n + 0.5, n + 1);
        step.odd = (s->earlier_steps + index) % 2;
    } else if (n < 0) {
        step = tw_step_between(s, 0, 0, 0, s->trial);
        step.retires_now = step.keeps_now = true;
    } else if (n == 0 && s->trial > 0) {
        step = tw_step_between(s, 0, s->trial, s->trial, 1);
        step.base = TW_FROM_KEPT;
    } else {
        step = tw_step_between(s, n - 1, n, n, n + 1);
        const bool first_leap = s->trial > 0 ? n == 1 : n == 0 && s->earlier_is_kept;
        step.retires_now = true, step.keeps_now = s->filter > 0, step.filter = s->filter;
        step.base = first_leap || step.keeps_now ? TW_FROM_KEPT : TW_FROM_PREVIOUS;
    }
    return step;
}

enum { TW_INWARDS, TW_OUTWARDS, TW_WAYS };

/* The tracer that has crossed the edges. Each level of leapfrog has its own history. */
typedef struct tw_tally {
    double now[TW_WAYS], earlier[TW_WAYS];
} tw_tally;

static inline void tw_tally_step(tw_tally *t, const tw_step *step, const double crossed[TW_WAYS]) {
    for (int way = 0; way < TW_WAYS; way++) {
        const double now = t->now[way], earlier = t->earlier[way];
        t->now[way] = (step->base == TW_FROM_NOW ? now : earlier) + crossed[way];
        if (step->retires_now)
            t->earlier[way] = now + step->filter * ((earlier - now) + (t->now[way] - now));
    }
}

#endif
