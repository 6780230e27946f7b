/* Making a plan, and running it. */
#include "base/arithmetic.h"
#include "base/memory.h"
#include "stencil/keeper.h"
#include "stencil/rim.h"
#include "stencil/sweep.h"
#include "stencil/zones.h"

static int64_t agreed(const tw_stencil *plan, int64_t value) {
    if (plan->partition.axis >= 0)
        plan->partition.agree(plan->partition.context, &value, 1);
    return value;
}

/* Every process fails if any does, or the others would wait for it forever. */
static tw_status agreed_status(const tw_stencil *plan, tw_status status) {
    const tw_partition *p = &plan->partition;
    const tw_status common = p->axis < 0 ? status : p->agree_on_status(p->context, status);
    return common == TW_OK ? status : common;
}

static tw_status check_options(tw_stencil *plan) {
    const tw_stencil_options *options = &plan->options;
    if (options->callback && options->every < 1)
        return tw_fail(TW_BAD_INPUT, "there is a callback, but `every` is %lld",
                       (long long)options->every);
    if (options->tile_steps < 0 || (options->tile[0] | options->tile[1] | options->tile[2]) < 0)
        return tw_fail(TW_BAD_INPUT, "a tile's steps and sides cannot be negative");
    if (!options->tile_steps && (options->tile[0] | options->tile[1] | options->tile[2]))
        return tw_fail(TW_BAD_INPUT, "a tile has sides, but no tile_steps");
    return TW_OK;
}

static tw_status allocate_stages(tw_stencil *plan) {
    plan->stages = tw_allocate_zeroed(plan->stage_count + plan->field_count, sizeof *plan->stages);
    return plan->stages ? TW_OK : tw_fail_memory("the plan");
}

static tw_status find_reaches(tw_stencil *plan) {
    tw_status status = TW_OK;
    for (int stage = 0; stage < plan->stage_count && status == TW_OK; stage++) {
        plan->stages[stage].given = &plan->scheme->stages[stage];
        status = agreed_status(plan, tw_find_reach(plan, &plan->stages[stage]));
    }
    return status;
}

static tw_status prepare_exchange(tw_stencil *plan) {
    const tw_partition *p = &plan->partition;
    if (p->axis < 0)
        return TW_OK;
    const tw_lag lag = tw_lag_after(plan, plan->tiling.steps);
    return p->prepare(p->context, plan, tw_max(lag.low[p->axis], lag.high[p->axis]));
}

/* A plan that will take no more than `steps` at a time is made sooner, and fits them better. */
static tw_status create(tw_scheme *scheme, const tw_stencil_options *options,
                        const tw_partition *partition, int64_t steps, tw_stencil **stencil) {
    static tw_status (*const parts[])(tw_stencil *) = {
        check_options,        tw_check_scheme, allocate_stages,  find_reaches,
        tw_check_dependences, tw_check_rims,   tw_add_keepers,   tw_find_lags,
        tw_choose_tiling,     tw_order_points, tw_describe_plan, prepare_exchange};
    const tw_stencil start = {
        .scheme = scheme,
        .options = options ? *options : (tw_stencil_options){0},
        .most_steps =
            (int)tw_clamp(options && options->callback ? tw_min(steps, options->every) : steps, 1,
                          TW_MAX_TILE_STEPS),
        .partition = partition ? *partition : (tw_partition){.axis = -1}};
    tw_stencil *plan = tw_allocate(1, sizeof *plan);
    tw_status status = !scheme || !stencil
                           ? tw_fail(TW_BAD_INPUT, "%s is null", scheme ? "stencil" : "scheme")
                       : plan ? TW_OK
                              : tw_fail_memory("the plan");
    status = agreed_status(&start, status);
    if (plan)
        *plan = start;
    else if (partition)
        partition->release(partition->context);
    for (size_t part = 0; part < sizeof parts / sizeof *parts && status == TW_OK; part++)
        status = agreed_status(plan, parts[part](plan));
    if (status != TW_OK)
        tw_stencil_free(plan);
    if (stencil)
        *stencil = status == TW_OK ? plan : NULL;
    return status;
}

tw_status tw_stencil_create_in(tw_scheme *scheme, const tw_stencil_options *options,
                               const tw_partition *partition, tw_stencil **stencil) {
    return create(scheme, options, partition, INT64_MAX, stencil);
}

tw_status tw_stencil_create(tw_scheme *scheme, const tw_stencil_options *options,
                            tw_stencil **stencil) {
    return tw_stencil_create_in(scheme, options, NULL, stencil);
}

void tw_stencil_free(tw_stencil *plan) {
    if (!plan)
        return;
    for (int stage = 0; plan->stages && stage < plan->stage_count; stage++)
        tw_free(plan->stages[stage].point_order);
    if (plan->partition.axis >= 0)
        plan->partition.release(plan->partition.context);
    tw_free(plan->stages), tw_free(plan->lags), tw_free(plan->description), tw_free(plan);
}

static void move_levels_round(const tw_stencil *plan, int steps) {
    for (int number = 0; number < plan->field_count; number++) {
        const tw_planned_field *planned = &plan->fields[number];
        const tw_field before = plan->scheme->fields[number];
        for (int level = 0; level < planned->level_count; level++)
            plan->scheme->fields[number].levels[level] =
                before.levels[tw_array_of(planned, level, steps)];
    }
    plan->scheme->step += steps;
}

/* In time tiles of nearly equal length. */
static tw_status advance_without_pause(const tw_stencil *plan, int64_t steps) {
    tw_copy_rims(plan);
    int64_t strayed = 0;
    for (int64_t left = steps; left > 0 && !(strayed && plan->partition.axis < 0);) {
        const int length = (int)tw_divide_up(left, tw_divide_up(left, plan->tiling.steps));
        strayed = tw_max(strayed, tw_run_time_tile(plan, length, left == steps));
        move_levels_round(plan, length);
        left -= length;
    }
    if (!strayed)
        return TW_OK;
    return tw_fail(TW_BAD_INPUT,
                   "stage %s used an offset that planning did not find, so the fields are no "
                   "longer valid. Make the offset a constant, or set the stage's reach",
                   plan->stages[strayed - 1].given->update->name);
}

/* The largest complement belongs to the least value. */
static tw_status check_same_steps(const tw_stencil *plan, int64_t steps) {
    const tw_partition *p = &plan->partition;
    int64_t ends[] = {steps, ~steps, plan->scheme->step, ~plan->scheme->step};
    if (p->axis >= 0)
        p->agree(p->context, ends, 4);
    if (ends[0] == ~ends[1] && ends[2] == ~ends[3])
        return TW_OK;
    return tw_fail(TW_BAD_INPUT, "the ranks disagree about %s",
                   ends[0] == ~ends[1] ? "the scheme's step" : "the number of steps");
}

tw_status tw_stencil_advance(tw_stencil *plan, int64_t steps) {
    if (!plan)
        return tw_fail(TW_BAD_INPUT, "stencil is null");
    tw_scheme *scheme = plan->scheme;
    if (check_same_steps(plan, steps) != TW_OK)
        return TW_BAD_INPUT;
    if (steps < 0 || scheme->step < 0 || steps > INT64_MAX / 2 - scheme->step)
        return tw_fail(TW_BAD_INPUT, "cannot take %lld steps from step %lld", (long long)steps,
                       (long long)scheme->step);
    const tw_stencil_options *options = &plan->options;
    while (steps > 0) {
        const int64_t pause =
            options->callback ? options->every - scheme->step % options->every : INT64_MAX;
        const tw_status status =
            agreed_status(plan, advance_without_pause(plan, tw_min(steps, pause)));
        if (status != TW_OK || !options->callback || steps < pause)
            return status;
        steps -= pause;
        if (agreed(plan, !options->callback(options->context, scheme)))
            return tw_fail(TW_CANCELLED, "the callback ended the run at step %lld",
                           (long long)scheme->step);
    }
    return TW_OK;
}

tw_status tw_stencil_run(tw_scheme *scheme, int64_t steps, const tw_stencil_options *options) {
    /* Planning calls stages for the next step, for which their data may have no entry. */
    if (scheme && !steps)
        return TW_OK;
    tw_stencil *plan;
    tw_status status = create(scheme, options, NULL, steps, &plan);
    if (status == TW_OK)
        status = tw_stencil_advance(plan, steps);
    tw_stencil_free(plan);
    return status;
}
