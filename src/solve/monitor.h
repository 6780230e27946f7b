/* Watches the residuals of one attempt and says when to stop. It judges by counts of iterations
 * and never by the clock, so the same system always takes the same path. */
#ifndef TW_SOLVE_MONITOR_H
#define TW_SOLVE_MONITOR_H

#include "tilewright/solve.h"

typedef enum tw_outcome {
    TW_OUTCOME_RUNNING = 0,
    TW_OUTCOME_CONVERGED,
    TW_OUTCOME_TOO_SLOW, /* the next method should cost less than going on */
    TW_OUTCOME_STALLED,
    TW_OUTCOME_AT_ROUNDING_LEVEL,
    TW_OUTCOME_DIVERGED,
    TW_OUTCOME_BROKE_DOWN,
    TW_OUTCOME_INDEFINITE,
    TW_OUTCOME_SINGULAR,
    TW_OUTCOME_OUT_OF_ITERATIONS,
    TW_OUTCOME_CANCELLED,
    TW_OUTCOME_NOT_SET_UP,
} tw_outcome;

const char *tw_outcome_name(tw_outcome outcome);

typedef struct tw_monitor {
    const tw_solve_options *options;
    tw_attempt *attempt;
    double started;  /* on the clock, for the progress callback */
    double b_norm;   /* in the units of the norms that the method reports */
    double target;   /* on the relative residual */
    int64_t limit;   /* on the attempt's iterations */
    int64_t drought; /* iterations without a new best that count as a stall */
    double budget;   /* iterations that cost as much as the next method; infinite if none */
    /* If set, gives a better budget. That takes as long as `revision_cost` iterations, so it is
     * asked only once several times as many have passed, and as many seem to remain. */
    double (*revise_budget)(void *context);
    void *revision_context;
    double revision_cost;
    /* If set, is told now and then how many iterations seem to remain. */
    void (*forecast)(void *context, double iterations);
    void *forecast_context;
    tw_outcome outcome;

    int64_t resumed_at;
    double first, best; /* residuals since then */
    int64_t best_iteration;
    double recent_bests[2]; /* one and two iterations ago */
    /* The best residual at the latest reviews, oldest first. */
    struct tw_review {
        int64_t iteration;
        double best;
    } reviews[4];
} tw_monitor;

/* Starts watching, or starts afresh, from a true relative residual. The fields before `outcome`
 * must be set. */
void tw_monitor_resume(tw_monitor *monitor, double residual);

bool tw_monitor_is_met(const tw_monitor *monitor, double squared_norm);

/* Counts an iteration that left ||r||^2 at `squared_norm`. False means stop. */
bool tw_monitor_step(tw_monitor *monitor, double squared_norm);

/* Stops for a reason that the method found. Returns false. */
bool tw_monitor_stop(tw_monitor *monitor, tw_outcome outcome);

#endif
