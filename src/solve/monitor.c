#include "solve/monitor.h"

#include "base/arithmetic.h"
#include "base/clock.h"

#include <math.h>
#include <string.h>

enum { REVIEW_GAP = 8, FIRST_FORECAST = 3, LAST_FORECAST = 64 };

/* A residual this far above the best one has lost the digits that convergence would need. */
static const double DIVERGENCE = 1e12;
/* The rate is trusted once this share of the budget has been spent on measuring it. */
static const double TRIAL_SHARE = 0.125;
static const double REVISION_PATIENCE = 2;
/* A forecast expects at least this share of the mean rate so far. */
static const double LASTING_SHARE = 0.3;

const char *tw_outcome_name(tw_outcome outcome) {
    static const char *const names[] = {
        [TW_OUTCOME_CONVERGED] = "converged",
        [TW_OUTCOME_TOO_SLOW] = "too slow",
        [TW_OUTCOME_STALLED] = "stalled",
        [TW_OUTCOME_AT_ROUNDING_LEVEL] = "at rounding level",
        [TW_OUTCOME_DIVERGED] = "diverged",
        [TW_OUTCOME_BROKE_DOWN] = "broke down",
        [TW_OUTCOME_INDEFINITE] = "indefinite",
        [TW_OUTCOME_SINGULAR] = "singular",
        [TW_OUTCOME_OUT_OF_ITERATIONS] = "out of iterations",
        [TW_OUTCOME_CANCELLED] = "cancelled",
        [TW_OUTCOME_NOT_SET_UP] = "not set up",
    };
    return names[outcome];
}

void tw_monitor_resume(tw_monitor *monitor, double residual) {
    int64_t iteration = monitor->attempt->iterations;
    monitor->outcome =
        iteration < monitor->limit ? TW_OUTCOME_RUNNING : TW_OUTCOME_OUT_OF_ITERATIONS;
    monitor->best = monitor->recent_bests[0] = monitor->recent_bests[1] = residual;
    monitor->best_iteration = iteration;
    monitor->resumed_at = iteration;
    monitor->first = residual;
    for (size_t i = 0; i < sizeof monitor->reviews / sizeof *monitor->reviews; i++)
        monitor->reviews[i] = (struct tw_review){iteration, residual};
}

bool tw_monitor_stop(tw_monitor *monitor, tw_outcome outcome) {
    monitor->outcome = outcome;
    return false;
}

bool tw_monitor_is_met(const tw_monitor *monitor, double squared_norm) {
    return sqrt(squared_norm) / monitor->b_norm <= monitor->target;
}

/* Reviews come at iteration counts that grow by a quarter, so the oldest one that is kept lies
 * about half-way. The rate since then predicts the iterations that remain. */
static bool is_too_slow(tw_monitor *monitor, int64_t iteration) {
    struct tw_review *reviews = monitor->reviews;
    size_t last = sizeof monitor->reviews / sizeof *reviews - 1;
    if (iteration < reviews[last].iteration + tw_max(REVIEW_GAP, reviews[last].iteration / 4))
        return false;
    memmove(reviews, reviews + 1, last * sizeof *reviews);
    reviews[last] = (struct tw_review){iteration, monitor->best};
    double rate = log(reviews[0].best / monitor->best) / (double)(iteration - reviews[0].iteration);
    double remaining = rate > 0 ? log(monitor->best / monitor->target) / rate : INFINITY;
    if (monitor->revise_budget &&
        fmin((double)iteration, remaining) > REVISION_PATIENCE * monitor->revision_cost) {
        monitor->budget = monitor->revise_budget(monitor->revision_context);
        monitor->revise_budget = NULL;
    }
    return (double)iteration >= TRIAL_SHARE * monitor->budget && remaining > monitor->budget;
}

static tw_outcome judge(tw_monitor *monitor, double residual) {
    int64_t iteration = monitor->attempt->iterations;
    if (residual <= monitor->target)
        return TW_OUTCOME_CONVERGED;
    if (!(residual < DIVERGENCE * fmax(monitor->best, 1)))
        return TW_OUTCOME_DIVERGED;
    if (iteration >= monitor->limit)
        return TW_OUTCOME_OUT_OF_ITERATIONS;
    if (residual < 0.999 * monitor->best) {
        monitor->best = residual;
        monitor->best_iteration = iteration;
    }
    if (iteration - monitor->best_iteration > tw_max(monitor->drought, monitor->best_iteration))
        return TW_OUTCOME_STALLED;
    return is_too_slow(monitor, iteration) ? TW_OUTCOME_TOO_SLOW : TW_OUTCOME_RUNNING;
}

/* From the latest two iterations, as the first ones are often much faster than the rest; but a
 * short pause in a fast solve does not count as its rate. A solve that has run for long has shown
 * that it was worth any set-up. */
static void make_forecast(tw_monitor *monitor) {
    int64_t iteration = monitor->attempt->iterations, age = iteration - monitor->resumed_at;
    double before = monitor->recent_bests[1];
    monitor->recent_bests[1] = monitor->recent_bests[0];
    monitor->recent_bests[0] = monitor->best;
    if (!monitor->forecast || age < FIRST_FORECAST || age > LAST_FORECAST)
        return;
    double rate = fmax(log(before / monitor->best) / 2,
                       LASTING_SHARE * log(monitor->first / monitor->best) / (double)age);
    double remaining = log(monitor->best / monitor->target) / rate;
    if (age == LAST_FORECAST)
        remaining = INFINITY;
    monitor->forecast(monitor->forecast_context,
                      fmin(remaining, (double)(monitor->limit - iteration)));
}

bool tw_monitor_step(tw_monitor *monitor, double squared_norm) {
    const tw_solve_options *options = monitor->options;
    tw_attempt *attempt = monitor->attempt;
    attempt->iterations++;
    attempt->residual = sqrt(squared_norm) / monitor->b_norm;
    if (options->progress) {
        attempt->seconds = tw_seconds() - monitor->started;
        if (!options->progress(options->context, attempt))
            return tw_monitor_stop(monitor, TW_OUTCOME_CANCELLED);
    }
    monitor->outcome = judge(monitor, attempt->residual);
    if (monitor->outcome != TW_OUTCOME_RUNNING)
        return false;
    make_forecast(monitor);
    return true;
}
