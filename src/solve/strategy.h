/* Which methods to try, in which order, and how long to wait for each. */
#ifndef TW_SOLVE_STRATEGY_H
#define TW_SOLVE_STRATEGY_H

#include "solve/fill.h"
#include "solve/monitor.h"
#include "solve/system.h"

typedef struct tw_step {
    tw_method method;
    tw_preconditioner preconditioner;
    double budget;        /* as in tw_monitor */
    int64_t drought;      /* the same */
    double revision_cost; /* the same; 0 if the budget is not worth revising */
} tw_step;

typedef struct tw_strategy {
    tw_system *system;
    const tw_solve_options *options;
    bool may_be_definite;
    int64_t diagonal_zeros;
    tw_step step;     /* the one to run; its method is TW_METHOD_AUTO when none is left */
    tw_step fallback; /* to run with full patience if the direct solve cannot be set up */
    bool fell_back;
    tw_direct_price direct_price;
} tw_strategy;

/* Chooses the first step. */
tw_status tw_strategy_start(tw_system *system, const tw_solve_options *options,
                            tw_strategy *strategy);

/* The monitor's `revise_budget`, with the strategy as its context. */
double tw_strategy_revise_budget(void *context);

/* Chooses the step that follows one that ended without converging. */
tw_status tw_strategy_advance(tw_strategy *strategy, tw_outcome outcome);

#endif
