/* A stage of the engine's own, which carries a fixed rim into each step's result.
 *
 * It is needed where another stage covers that rim, as a limiter or a sponge does. That stage must
 * find the boundary values there, and what it makes of them must reach the next step. */
#include "stencil/keeper.h"

#include "base/arithmetic.h"

#include <string.h>

static void copy_cells(const tw_frame *frame, int64_t first, int64_t end, int64_t y, int64_t z) {
    const tw_keeper *keeper = frame->data;
    const int64_t *strides = frame->fields[frame->written[0]].strides;
    char *const *levels = frame->fields[frame->written[0]].levels;
    for (int64_t x = first; x < end; x++) {
        const int64_t at = (x * strides[0] + y * strides[1] + z * strides[2]) * keeper->real_bytes;
        memcpy(levels[TW_LEVEL_NEXT_] + at, levels[TW_LEVEL_NOW_] + at, keeper->real_bytes);
    }
}

static bool copy_rim(tw_frame frame) {
    const tw_box *inside = &((const tw_keeper *)frame.data)->inside;
    const int64_t first = frame.first[0], end = frame.end[0];
    for (int64_t z = frame.first[2]; z < frame.end[2]; z++) {
        for (int64_t y = frame.first[1]; y < frame.end[1]; y++) {
            const bool crosses = y >= inside->first[1] && y < inside->end[1] &&
                                 z >= inside->first[2] && z < inside->end[2];
            const int64_t gap = crosses ? tw_clamp(inside->first[0], first, end) : end;
            copy_cells(&frame, first, gap, y, z);
            copy_cells(&frame, tw_clamp(inside->end[0], gap, end), end, y, z);
        }
    }
    return false;
}

static const tw_update keep_rim = {
    .name = "keep_rim",
    .sweeps = {{copy_rim, copy_rim}, {copy_rim, copy_rim}, {copy_rim, copy_rim}}};

bool tw_writes_range(const tw_planned_stage *stage, int field) {
    return stage->reaches[field][TW_LEVEL_OUT_].used && !stage->given->update->at_points &&
           stage->given->update != &keep_rim;
}

static tw_box inside_fixed_rims(const tw_stencil *plan, int field) {
    tw_box inside = {.end = {plan->size[0], plan->size[1], plan->size[2]}};
    for (const tw_planned_stage *stage = plan->stages; stage < plan->stages + plan->stage_count;
         stage++) {
        TW_EACH_AXIS(axis) {
            if (tw_writes_range(stage, field) && tw_leaves_rim(plan, stage, axis) &&
                plan->fields[field].strides[axis]) {
                inside.first[axis] = tw_max(inside.first[axis], stage->box.first[axis]);
                inside.end[axis] = tw_min(inside.end[axis], stage->box.end[axis]);
            }
        }
    }
    return inside;
}

/* With two arrays, the copy would destroy a previous level that a stage on the rim reads. */
static bool needs_keeper(const tw_stencil *plan, int field, const tw_box *inside) {
    const int levels = plan->fields[field].level_count;
    bool covered = false, reads_previous = false;
    for (const tw_planned_stage *stage = plan->stages; stage < plan->stages + plan->stage_count;
         stage++) {
        const tw_reach *uses = stage->reaches[field], *out = &uses[TW_LEVEL_OUT_];
        bool on_rim = false;
        TW_EACH_AXIS(axis) {
            on_rim |= tw_max(stage->box.first[axis] + out->low[axis], 0) < inside->first[axis] ||
                      tw_min(stage->box.end[axis] + out->high[axis], plan->size[axis]) >
                          inside->end[axis];
        }
        on_rim &= tw_writes_range(stage, field);
        covered |= on_rim, reads_previous |= on_rim && uses[TW_LEVEL_PREVIOUS_].used;
    }
    return covered && levels > 1 + reads_previous;
}

static void insert_before_first_writer(tw_stencil *plan, int field) {
    tw_planned_stage *stage = plan->stages;
    while (!stage->reaches[field][TW_LEVEL_OUT_].used)
        stage++;
    memmove(stage + 1, stage, (plan->stages + plan->stage_count++ - stage) * sizeof *stage);
    *stage = (tw_planned_stage){.given = &plan->keepers[field].stage};
    stage->reaches[field][TW_LEVEL_NOW_].used = stage->reaches[field][TW_LEVEL_OUT_].used = true;
    tw_place_stage(plan, stage);
}

tw_status tw_add_keepers(tw_stencil *plan) {
    for (int field = 0; field < plan->field_count; field++) {
        tw_keeper *keeper = &plan->keepers[field];
        *keeper = (tw_keeper){{.update = &keep_rim, .data = keeper},
                              inside_fixed_rims(plan, field),
                              plan->real_bytes};
        if (needs_keeper(plan, field, &keeper->inside))
            insert_before_first_writer(plan, field);
    }
    return TW_OK;
}
