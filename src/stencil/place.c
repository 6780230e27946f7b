/* From a stage's reach to the points that it updates. */
#include "stencil/plan.h"

#include "base/arithmetic.h"

/* How far the stage reaches down and up an axis. A use that may go anywhere counts if `anywhere`.
 */
static void find_margins(const tw_stencil *plan, const tw_planned_stage *stage, int axis,
                         bool anywhere, int64_t margins[2]) {
    margins[0] = stage->constant_margins[axis][0], margins[1] = stage->constant_margins[axis][1];
    TW_EACH_USE(plan, stage->reaches, field, level) {
        const tw_reach *reach = &stage->reaches[field][level];
        if (anywhere || reach->high[axis] != TW_ANYWHERE) {
            margins[0] = tw_max(margins[0], -reach->low[axis]);
            margins[1] = tw_max(margins[1], reach->high[axis]);
        }
    }
}

bool tw_leaves_rim(const tw_stencil *plan, const tw_planned_stage *stage, int axis) {
    return !stage->given->update->at_points && !stage->given->ranges[axis].count &&
           plan->scheme->boundaries[axis] == TW_FIXED;
}

static void place_along(const tw_stencil *plan, tw_planned_stage *stage, int axis) {
    const tw_stage *given = stage->given;
    const tw_range range = given->ranges[axis];
    const int64_t size = plan->size[axis];
    int64_t first = 0, end = size;
    if (given->update->at_points) {
        first = size, end = 0;
        for (int64_t number = 0; number < given->point_count; number++) {
            first = tw_min(first, given->points[number][axis]);
            end = tw_max(end, given->points[number][axis] + 1);
        }
    } else if (range.count) {
        first = range.first < 0 ? range.first + size : range.first, end = first + range.count;
    } else if (tw_leaves_rim(plan, stage, axis)) {
        int64_t margins[2];
        find_margins(plan, stage, axis, false, margins);
        first = margins[0], end = size - margins[1];
    }
    stage->box.first[axis] = first, stage->box.end[axis] = tw_max(first, end);
}

void tw_place_stage(const tw_stencil *plan, tw_planned_stage *stage) {
    TW_EACH_AXIS(axis) place_along(plan, stage, axis);
    TW_EACH_AXIS(axis) find_margins(plan, stage, axis, true, stage->margins[axis]);
    stage->contiguous = stage->shares_y_stride = true;
    bool first = true;
    TW_EACH_USE(plan, stage->reaches, field, level) {
        const int64_t *strides = plan->fields[field].strides;
        stage->shares_y_stride &= first || strides[1] == stage->y_stride;
        stage->y_stride = strides[1], first = false;
        stage->contiguous &= strides[0] == 1;
        const tw_reach *reach = &stage->reaches[field][level];
        TW_EACH_AXIS(axis)
        stage->contiguous &= level != TW_LEVEL_OUT_ || !(reach->low[axis] | reach->high[axis]);
    }
}
