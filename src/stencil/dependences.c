/* What must come before what: within a stage, where nothing may, and between the stages of a tile.
 */
#include "stencil/plan.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "stencil/boxes.h"

/* Whether one point of the stage could write, at `write`, a cell that another point uses at `use`.
 */
static bool points_collide(const tw_stencil *plan, const tw_planned_stage *stage,
                           const tw_planned_field *field, const tw_reach *write,
                           const tw_reach *use) {
    bool collide = false;
    TW_EACH_AXIS(axis) {
        const int64_t first = stage->box.first[axis], last = stage->box.end[axis] - 1;
        if (last < first)
            return false;
        const bool inside = first + tw_min(write->low[axis], use->low[axis]) >= 0 &&
                            last + tw_max(write->high[axis], use->high[axis]) < plan->size[axis];
        const int64_t least = use->low[axis] - write->high[axis],
                      most = use->high[axis] - write->low[axis];
        if (inside && field->strides[axis] && (least > last - first || most < first - last))
            return false;
        /* Offsets that stop at the last point bring several points to it. */
        const bool one_to_one =
            !least && !most && field->strides[axis] && (inside || tw_wraps(plan, axis));
        collide |= first < last && !one_to_one;
    }
    return collide;
}

static tw_status check_stage(tw_stencil *plan, const tw_planned_stage *stage) {
    TW_EACH_USE(plan, stage->reaches, number, level) {
        tw_planned_field *field = &plan->fields[number];
        const tw_reach *write = &stage->reaches[number][TW_LEVEL_OUT_],
                       *use = &stage->reaches[number][level];
        field->written |= write->used;
        if (write->used && tw_array_of(field, level, 0) == tw_array_of(field, TW_LEVEL_OUT_, 0) &&
            points_collide(plan, stage, field, write, use))
            return tw_fail(TW_BAD_INPUT,
                           "stage %s: the result would depend on the order of the points, because "
                           "one writes a cell of field %d that another %s",
                           stage->given->update->name, number,
                           level == TW_LEVEL_OUT_ && stage->given->update->at_points
                               ? "may write too; list each cell as a point of its own"
                           : level == TW_LEVEL_OUT_  ? "writes too"
                           : level == TW_LEVEL_NEXT_ ? "reads"
                                                     : "reads; give the field one more level");
    }
    return TW_OK;
}

tw_status tw_check_dependences(tw_stencil *plan) {
    tw_status status = TW_OK;
    for (int stage = 0; stage < plan->stage_count && status == TW_OK; stage++)
        status = check_stage(plan, &plan->stages[stage]);
    for (int number = 0; number < plan->field_count && status == TW_OK; number++) {
        const tw_planned_field *field = &plan->fields[number];
        TW_EACH_AXIS(axis)
        plan->whole[axis] |= plan->size[axis] == 1 || (field->written && !field->strides[axis]);
    }
    return status == TW_OK ? tw_check_overlaps(plan) : status;
}

/* For each array, the lag that a later stage needs at offset 0: to use it, and to write it. */
typedef struct frontier {
    tw_lag use, write;
} frontier;

/* Folding at a boundary moves an offset towards 0, so 0 always counts as reached. */
static int64_t down(const tw_reach *reach, int axis) { return tw_max(-reach->low[axis], 0); }
static int64_t up(const tw_reach *reach, int axis) { return tw_max(reach->high[axis], 0); }

static void raise_lag(tw_lag *lag, int axis, int64_t low, int64_t high) {
    lag->low[axis] = tw_clamp(low, lag->low[axis], TW_ANYWHERE);
    lag->high[axis] = tw_clamp(high, lag->high[axis], TW_ANYWHERE);
}

static bool writes(const tw_stencil *plan, const tw_planned_stage *stage, int field, int level) {
    const tw_box_update *declared = tw_as_box_update(stage->given->update);
    return level == TW_LEVEL_OUT_ || (declared && declared->changes_now && level == TW_LEVEL_NOW_ &&
                                      plan->fields[field].written);
}

/* A stage stays far enough inside a tile that all it reads has been written, and that all it
 * overwrites has been read. */
static tw_lag next_lag(const tw_stencil *plan, const tw_planned_stage *stage, int step,
                       frontier frontiers[][3]) {
    tw_lag lag = {0};
    TW_EACH_USE(plan, stage->reaches, field, level) {
        const frontier *f = &frontiers[field][tw_array_of(&plan->fields[field], level, step)];
        const tw_lag *behind = writes(plan, stage, field, level) ? &f->write : &f->use;
        const tw_reach *reach = &stage->reaches[field][level];
        TW_EACH_AXIS(axis) {
            /* What no stage writes matters only at the edge of a process's halo. */
            if (plan->fields[field].written ||
                (axis == plan->partition.axis && plan->fields[field].strides[axis]))
                raise_lag(&lag, axis, behind->low[axis] + down(reach, axis),
                          behind->high[axis] + up(reach, axis));
        }
    }
    TW_EACH_USE(plan, stage->reaches, field, level) {
        frontier *f = &frontiers[field][tw_array_of(&plan->fields[field], level, step)];
        const tw_reach *reach = &stage->reaches[field][level];
        TW_EACH_AXIS(axis) {
            const int64_t low = lag.low[axis] + up(reach, axis),
                          high = lag.high[axis] + down(reach, axis);
            raise_lag(&f->write, axis, low, high);
            if (writes(plan, stage, field, level))
                raise_lag(&f->use, axis, low, high);
        }
    }
    return lag;
}

tw_status tw_find_lags(tw_stencil *plan) {
    plan->lags = tw_allocate(plan->most_steps * plan->stage_count, sizeof *plan->lags);
    if (!plan->lags)
        return tw_fail_memory("the plan");
    frontier frontiers[TW_MAX_FIELDS][3] = {0};
    /* What the arrays hold at the start is there everywhere, but for the end of a halo. */
    for (int array = 0; array < 3 * plan->field_count; array++) {
        frontier *f = &frontiers[array / 3][array % 3];
        TW_EACH_AXIS(axis)
        f->use.low[axis] = f->use.high[axis] = axis == plan->partition.axis ? 0 : -TW_ANYWHERE;
        f->write = f->use;
    }
    for (int step = 0; step < plan->most_steps; step++)
        for (int stage = 0; stage < plan->stage_count; stage++)
            plan->lags[step * plan->stage_count + stage] =
                next_lag(plan, &plan->stages[stage], step, frontiers);
    const tw_lag most = tw_lag_after(plan, plan->most_steps);
    TW_EACH_AXIS(axis) plan->whole[axis] |= tw_max(most.low[axis], most.high[axis]) == TW_ANYWHERE;
    return TW_OK;
}

/* A point that writes at an offset has to be there for the cell that it writes. */
tw_lag tw_lag_after(const tw_stencil *plan, int steps) {
    tw_lag most = {0};
    for (int stage = 0; stage < plan->stage_count; stage++) {
        tw_lag lag = {0};
        for (int step = 0; step < steps; step++) {
            const tw_lag *at = &plan->lags[step * plan->stage_count + stage];
            TW_EACH_AXIS(axis) raise_lag(&lag, axis, at->low[axis], at->high[axis]);
        }
        for (int field = 0; field < plan->field_count; field++) {
            const tw_reach *out = &plan->stages[stage].reaches[field][TW_LEVEL_OUT_];
            TW_EACH_AXIS(axis)
            raise_lag(&most, axis, lag.low[axis] + up(out, axis), lag.high[axis] + down(out, axis));
        }
    }
    return most;
}
