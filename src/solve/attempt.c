#include "solve/attempt.h"

#include "base/memory.h"
#include "solve/direct.h"
#include "solve/krylov.h"

#include <math.h>

/* Rounds that may fail to halve the true residual, although the method saw it meet the target. */
enum { MOST_IDLE_ROUNDS = 3 };

static const struct {
    void (*run)(const tw_krylov *k);
    int vectors, products;
} methods[TW_METHOD_COUNT] = {
    [TW_METHOD_CG] = {tw_cg, TW_CG_VECTORS, 1},
    [TW_METHOD_MINRES] = {tw_minres, TW_MINRES_VECTORS, 1},
    [TW_METHOD_BICGSTAB] = {tw_bicgstab, TW_BICGSTAB_VECTORS, 2},
    [TW_METHOD_GMRES] = {tw_gmres, TW_GMRES_VECTORS, 1},
};

/* A stall where rounding alone explains the residual is no fault of the method. */
static tw_status explain_stall(tw_system *system, tw_monitor *monitor) {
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
    bool idle = !(system->residual < (1 - 1e-6) * before) || *idle_rounds >= MOST_IDLE_ROUNDS;
    return idle ? explain_stall(system, monitor) : TW_OK;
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

typedef struct investor {
    tw_space *space;
    tw_inverse *inverse;
    int products; /* in an iteration */
} investor;

static void invest(void *context, double iterations) {
    const investor *i = context;
    tw_inverse_expect(i->inverse, iterations * i->products);
    tw_space_expect(i->space, iterations * i->products);
}

static tw_status iterate(tw_system *system, tw_monitor *monitor) {
    tw_method method = monitor->attempt->method;
    tw_inverse inverse;
    tw_krylov k = {.space = &system->space,
                   .inverse = &inverse,
                   .monitor = monitor,
                   .restart = method == TW_METHOD_GMRES ? monitor->options->restart : 0,
                   .x = system->correction,
                   .r = system->r};
    tw_status status = set_up_inverse(system, monitor, &inverse);
    if (status == TW_OK) {
        k.work = tw_space_allocate(k.space, methods[method].vectors + k.restart);
        k.scalars = tw_allocate(tw_gmres_scalars(k.restart), sizeof(double));
        if (!k.work || !k.scalars)
            status = tw_fail_memory("the solver's vectors");
    }
    investor i = {&system->space, &inverse, methods[method].products};
    monitor->forecast = invest;
    monitor->forecast_context = &i;
    for (int idle_rounds = 0; status == TW_OK && monitor->outcome == TW_OUTCOME_RUNNING;) {
        tw_system_begin_round(system);
        methods[method].run(&k);
        status = end_round(system, monitor, &idle_rounds);
    }
    monitor->forecast_context = NULL;
    tw_free(k.scalars);
    tw_free(k.work);
    tw_inverse_free(&inverse);
    return status;
}

/* Iterative refinement: each round solves for the residual that the last one left. */
static tw_status refine(tw_system *system, tw_monitor *monitor, tw_direct *direct) {
    for (int idle_rounds = 0; idle_rounds < MOST_IDLE_ROUNDS;) {
        double before = system->residual;
        tw_system_begin_round(system);
        tw_status status = tw_direct_solve(direct, system->r, system->correction);
        if (status != TW_OK)
            return status;
        tw_system_end_round(system);
        double norm = system->residual * system->b_norm;
        if (!tw_monitor_step(monitor, norm * norm))
            return TW_OK;
        idle_rounds += system->residual < before ? system->residual > before / 2 : MOST_IDLE_ROUNDS;
    }
    return explain_stall(system, monitor);
}

/* Starts afresh, because what an earlier method has put into x along a null vector stays there. */
static tw_status solve_afresh(tw_system *system, tw_monitor *monitor, tw_direct *direct) {
    tw_system fresh;
    tw_status status = tw_system_fork(system, &fresh);
    if (status != TW_OK)
        return status;
    tw_monitor_resume(monitor, fresh.residual);
    if (monitor->outcome == TW_OUTCOME_RUNNING)
        status = refine(&fresh, monitor, direct);
    /* Rounding errors this large come from an x that is mostly a null vector. */
    if (monitor->outcome == TW_OUTCOME_AT_ROUNDING_LEVEL && fresh.residual > 1e-3)
        monitor->outcome = TW_OUTCOME_STALLED;
    tw_system_join(system, &fresh);
    return status;
}

static tw_status solve_directly(tw_system *system, tw_monitor *monitor) {
    tw_direct *direct = NULL;
    tw_status status = tw_operator_need_csr(system->space.a);
    if (status == TW_OK)
        status = tw_direct_create(&system->space.a->csr, &direct);
    if (status != TW_OK)
        return status;
    monitor->outcome = TW_OUTCOME_SINGULAR;
    for (int pivoting = tw_direct_first_pivoting(direct);
         pivoting < TW_PIVOTING_COUNT && monitor->outcome == TW_OUTCOME_SINGULAR && status == TW_OK;
         pivoting++) {
        status = tw_direct_factor(direct, pivoting);
        if (status == TW_OK)
            status = solve_afresh(system, monitor, direct);
        /* Partial pivoting reaches rounding level unless a pivot is itself a rounding error. */
        if (status == TW_SINGULAR || (status == TW_OK && monitor->outcome == TW_OUTCOME_STALLED)) {
            monitor->outcome = TW_OUTCOME_SINGULAR;
            status = TW_OK;
        }
    }
    tw_direct_free(direct);
    return status;
}

tw_status tw_attempt_run(tw_system *system, tw_monitor *monitor) {
    tw_monitor_resume(monitor, system->residual);
    tw_status status = monitor->attempt->method == TW_METHOD_DIRECT
                           ? solve_directly(system, monitor)
                           : iterate(system, monitor);
    if (status != TW_OK)
        monitor->outcome = TW_OUTCOME_NOT_SET_UP;
    else if (system->residual <= monitor->options->tolerance)
        monitor->outcome = TW_OUTCOME_CONVERGED;
    return status;
}
