#include "solve/attempt.h"

#include "solve/direct.h"
#include "solve/iteration.h"

/* Iterative refinement: each round solves for the residual that the last one left. */
static tw_status refine(tw_system *system, tw_monitor *monitor, tw_direct *direct) {
    for (int idle_rounds = 0; idle_rounds < TW_MOST_IDLE_ROUNDS;) {
        double before = system->residual;
        tw_system_begin_round(system);
        tw_status status = tw_direct_solve(direct, system->r, system->correction);
        if (status != TW_OK)
            return status;
        tw_system_end_round(system);
        double norm = system->residual * system->b_norm;
        if (!tw_monitor_step(monitor, norm * norm))
            return TW_OK;
        idle_rounds +=
            system->residual < before ? system->residual > before / 2 : TW_MOST_IDLE_ROUNDS;
    }
    return tw_explain_stall(system, monitor);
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
                           : tw_iterate(system, monitor);
    if (status != TW_OK)
        monitor->outcome = TW_OUTCOME_NOT_SET_UP;
    else if (system->residual <= monitor->options->tolerance)
        monitor->outcome = TW_OUTCOME_CONVERGED;
    return status;
}
