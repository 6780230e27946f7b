#include "solve/iteration.h"

#include "base/memory.h"
#include "solve/krylov.h"
#include "solve/rounded.h"

#include <math.h>

/* In single precision: how far the residual falls between replacements, how much higher the true
 * one may then be, and how many iterations may pass without one: rounding delays slow solves most.
 */
static const double REPLACEMENT_FALL = 1e-3, MOST_DRIFT = 1.1;
enum { LONGEST_ROUNDED_ROUND = 200 };

static const struct {
    void (*run)(const tw_krylov *k);
    int vectors, products;
} methods[TW_METHOD_COUNT] = {
    [TW_METHOD_CG] = {tw_cg, TW_CG_VECTORS, 1},
    [TW_METHOD_MINRES] = {tw_minres, TW_MINRES_VECTORS, 1},
    [TW_METHOD_BICGSTAB] = {tw_bicgstab, TW_BICGSTAB_VECTORS, 2},
    [TW_METHOD_GMRES] = {tw_gmres, TW_GMRES_VECTORS, 1},
};

tw_status tw_explain_stall(tw_system *system, tw_monitor *monitor) {
    double level = 0;
    tw_status status = tw_system_rounding_level(system, &level);
    monitor->outcome =
        system->residual <= 4 * level ? TW_OUTCOME_AT_ROUNDING_LEVEL : TW_OUTCOME_STALLED;
    return status;
}

/* Applies a round's correction. Leaves the monitor running if another round is worth its cost. */
static tw_status end_round(tw_system *system, tw_monitor *monitor, int *idle_rounds) {
    double before = system->residual;
    tw_system_end_round(system);
    if (system->residual <= monitor->options->tolerance) {
        monitor->outcome = TW_OUTCOME_CONVERGED;
        return TW_OK;
    }
    if (monitor->outcome == TW_OUTCOME_CONVERGED) {
        /* The recurrence has drifted from the true residual. Aiming lower leaves room for that. */
        tw_monitor_resume(monitor, system->residual);
        monitor->target = fmin(monitor->target, system->residual / 4);
        *idle_rounds += system->residual > before / 2;
    }
    if (monitor->outcome != TW_OUTCOME_RUNNING)
        return TW_OK;
    bool idle = !(system->residual < (1 - 1e-6) * before) || *idle_rounds >= TW_MOST_IDLE_ROUNDS;
    return idle ? tw_explain_stall(system, monitor) : TW_OK;
}

static tw_status set_up_inverse(tw_system *system, const tw_monitor *monitor, tw_inverse *inverse) {
    const tw_space *space = &system->space;
    tw_method method = monitor->attempt->method;
    tw_preconditioner kind = monitor->attempt->preconditioner;
    *inverse = (tw_inverse){.space = space,
                            .is_diagonal = kind == TW_PRECONDITIONER_NONE,
                            .user = kind == TW_PRECONDITIONER_USER ? monitor->options : NULL};
    if (inverse->is_diagonal || inverse->user)
        return TW_OK;
    if (kind == TW_PRECONDITIONER_JACOBI)
        return tw_inverse_from_diagonal(
            system, method == TW_METHOD_CG || method == TW_METHOD_MINRES, inverse);
    return tw_inverse_from_factors(system, kind == TW_PRECONDITIONER_IC, inverse);
}

typedef struct iteration {
    tw_system *system;
    tw_rounded *rounded; /* if set, the method runs on this */
    tw_system *working;  /* the system that the method runs on */
    tw_monitor *monitor;
    tw_inverse inverse;
    int64_t round_start; /* the iteration at which the residual was last recomputed */
} iteration;

static void invest(void *context, double iterations) {
    iteration *it = context;
    double products = iterations * methods[it->monitor->attempt->method].products;
    tw_inverse_expect(&it->inverse, products);
    tw_space_expect(&it->working->space, products);
}

static void begin_round(iteration *it) {
    it->round_start = it->monitor->attempt->iterations;
    if (it->rounded)
        tw_rounded_begin_round(it->rounded);
    else
        tw_system_begin_round(it->system);
}

/* Single precision is good for a few digits at a time. Replacing its residual by the true one
 * before the two have parted lets the method go on as if in double precision. */
static bool replace_residual(void *context) {
    iteration *it = context;
    const tw_attempt *attempt = it->monitor->attempt;
    if (attempt->residual > REPLACEMENT_FALL * it->system->residual) {
        bool is_stuck = attempt->iterations - it->round_start > LONGEST_ROUNDED_ROUND;
        return is_stuck && tw_monitor_stop(it->monitor, TW_OUTCOME_STALLED);
    }
    tw_rounded_deliver(it->rounded);
    tw_system_end_round(it->system);
    begin_round(it);
    return it->system->residual < MOST_DRIFT * attempt->residual ||
           tw_monitor_stop(it->monitor, TW_OUTCOME_BROKE_DOWN);
}

static tw_status run_rounds(iteration *it, const tw_krylov *k) {
    tw_monitor *monitor = it->monitor;
    tw_status status = TW_OK;
    monitor->forecast = invest;
    monitor->forecast_context = it;
    for (int idle_rounds = 0; status == TW_OK && monitor->outcome == TW_OUTCOME_RUNNING;) {
        begin_round(it);
        methods[monitor->attempt->method].run(k);
        if (it->rounded)
            tw_rounded_deliver(it->rounded);
        status = end_round(it->system, monitor, &idle_rounds);
    }
    monitor->forecast_context = NULL;
    return status;
}

static tw_status iterate_on(tw_system *system, tw_rounded *rounded, tw_monitor *monitor) {
    tw_method method = monitor->attempt->method;
    iteration it = {.system = system,
                    .rounded = rounded,
                    .working = rounded ? &rounded->system : system,
                    .monitor = monitor};
    tw_krylov k = {.space = &it.working->space,
                   .inverse = &it.inverse,
                   .monitor = monitor,
                   .restart = method == TW_METHOD_GMRES ? monitor->options->restart : 0,
                   .x = it.working->correction,
                   .r = it.working->r,
                   .replace_residual = rounded ? replace_residual : NULL,
                   .context = &it};
    tw_status status = set_up_inverse(it.working, monitor, &it.inverse);
    if (status == TW_OK) {
        k.work = tw_space_allocate(k.space, methods[method].vectors + k.restart);
        k.scalars = tw_allocate(tw_gmres_scalars(k.restart), sizeof(double));
        status = k.work && k.scalars ? run_rounds(&it, &k) : tw_fail_memory("the solver's vectors");
    }
    tw_free(k.scalars);
    tw_free(k.work);
    tw_inverse_free(&it.inverse);
    return status;
}

/* The other methods lose in iterations what they would gain in bytes, and so do the hard systems
 * that need a factorisation. */
static bool bears_rounding(const tw_attempt *attempt) {
    return attempt->method == TW_METHOD_CG && (attempt->preconditioner == TW_PRECONDITIONER_NONE ||
                                               attempt->preconditioner == TW_PRECONDITIONER_JACOBI);
}

/* Returns false if double precision must take over. */
static bool iterate_rounded(tw_system *system, tw_monitor *monitor) {
    tw_rounded rounded;
    if (!bears_rounding(monitor->attempt) || !tw_rounded_create(system, &rounded))
        return false;
    tw_status status = iterate_on(system, &rounded, monitor);
    tw_rounded_free(&rounded);
    tw_outcome end = monitor->outcome;
    if (status == TW_OK && (end == TW_OUTCOME_CONVERGED || end == TW_OUTCOME_TOO_SLOW ||
                            end == TW_OUTCOME_OUT_OF_ITERATIONS || end == TW_OUTCOME_CANCELLED))
        return true;
    tw_monitor_resume(monitor, system->residual);
    return false;
}

tw_status tw_iterate(tw_system *system, tw_monitor *monitor) {
    return iterate_rounded(system, monitor) ? TW_OK : iterate_on(system, NULL, monitor);
}
