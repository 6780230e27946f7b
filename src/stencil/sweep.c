#include "stencil/sweep.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "stencil/boxes.h"

#include <stdlib.h>

/* A process reads across a periodic boundary in its halo, where nothing needs folding. */
static bool wraps_in_halo(const tw_stencil *plan, int axis) {
    return axis == plan->partition.axis && tw_wraps(plan, axis);
}

static tw_fold fold_of(const tw_stencil *plan, int axis) {
    const int64_t size = plan->size[axis];
    if (wraps_in_halo(plan, axis))
        return (tw_fold){INT64_MIN, INT64_MAX, 0, 0, 0};
    return tw_wraps(plan, axis) ? (tw_fold){0, size - 1, 0, size, -size}
                                : (tw_fold){0, size - 1, -1, 0, size - 1};
}

void tw_sweeper_start(tw_sweeper *s, const tw_stencil *plan, int thread) {
    *s = (tw_sweeper){.plan = plan, .thread = thread, .frame.field_count = plan->field_count};
    TW_EACH_AXIS(axis) s->frame.folds[axis] = fold_of(plan, axis);
    for (int field = 0; field < plan->field_count; field++) {
        TW_EACH_AXIS(axis) s->frame.fields[field].strides[axis] = plan->fields[field].strides[axis];
        for (int array = 0; array < plan->fields[field].level_count; array++)
            s->origins[field][array] = tw_origin_of(plan, field, array);
    }
}

/* `beyond` is how many points further along the processes' axis the box lies in memory. */
static void point_to_levels(tw_sweeper *s, int step, int64_t beyond) {
    const tw_stencil *plan = s->plan;
    for (int number = 0; number < plan->field_count; number++) {
        const tw_planned_field *field = &plan->fields[number];
        const int64_t shift =
            beyond ? beyond * field->strides[plan->partition.axis] * plan->real_bytes : 0;
        for (int level = 0; level < TW_LEVEL_OUT_; level++)
            s->frame.fields[number].levels[level] =
                s->origins[number][tw_array_of(field, level, step)] + shift;
    }
}

static void list_written(tw_sweeper *s, const tw_planned_stage *stage) {
    s->frame.written_count = 0;
    for (int field = 0; field < s->plan->field_count; field++)
        if (stage->reaches[field][TW_LEVEL_OUT_].used)
            s->frame.written[s->frame.written_count++] = (uint8_t)field;
}

static void call(tw_sweeper *s, const tw_planned_stage *stage, int kind, int64_t first,
                 int64_t end) {
    s->frame.first[0] = first, s->frame.end[0] = end;
    if (first < end && stage->given->update->sweeps[s->plan->isa][kind](s->frame))
        s->strayed = (int)(stage - s->plan->stages) + 1;
}

/* The part of [first, end) along an axis from which no offset leaves the grid. */
static void find_inner(const tw_stencil *plan, const tw_planned_stage *stage, const tw_box *box,
                       int axis, int64_t inner[2]) {
    const int64_t first = box->first[axis], end = box->end[axis];
    const bool folds = !wraps_in_halo(plan, axis);
    inner[0] = folds ? tw_clamp(stage->margins[axis][0], first, end) : first;
    inner[1] = folds ? tw_clamp(plan->size[axis] - stage->margins[axis][1], inner[0], end) : end;
}

static void sweep_rows(tw_sweeper *s, const tw_planned_stage *stage, const tw_box *box) {
    const tw_stencil *plan = s->plan;
    tw_frame *frame = &s->frame;
    TW_EACH_AXIS(axis) frame->first[axis] = box->first[axis], frame->end[axis] = box->end[axis];
    list_written(s, stage);
    /* The rows of a group must not fold, and must be equally far apart in all fields. */
    find_inner(plan, stage, box, 1, frame->grouped);
    if (!stage->shares_y_stride || !frame->written_count)
        frame->grouped[1] = frame->grouped[0];
    frame->row_bytes = stage->y_stride * plan->real_bytes;
    int64_t inner[2];
    find_inner(plan, stage, box, 0, inner);
    const int64_t vector_bytes = 16 << plan->isa;
    if (!stage->contiguous || !frame->written_count ||
        (inner[1] - inner[0]) * plan->real_bytes < vector_bytes)
        inner[0] = inner[1] = box->end[0];
    call(s, stage, TW_SWEEP_ROWS_, inner[0], inner[1]);
    call(s, stage, TW_SWEEP_EDGES_, box->first[0], inner[0]);
    call(s, stage, TW_SWEEP_EDGES_, inner[1], box->end[0]);
}

static void sweep_points(tw_sweeper *s, const tw_planned_stage *stage, const tw_box *box) {
    const tw_stage *given = stage->given;
    const int wave = s->plan->tiling.wave_axis;
    s->frame.grouped[1] = INT64_MIN;
    int64_t place = 0;
    for (int64_t end = given->point_count; place < end;) {
        const int64_t middle = (place + end) / 2;
        if (given->points[stage->point_order[middle]][wave] < box->first[wave])
            place = middle + 1;
        else
            end = middle;
    }
    for (; place < given->point_count &&
           given->points[stage->point_order[place]][wave] < box->end[wave];
         place++) {
        const int64_t *at = given->points[s->frame.point_number = stage->point_order[place]];
        bool inside = true;
        TW_EACH_AXIS(axis) {
            inside &= at[axis] >= box->first[axis] && at[axis] < box->end[axis];
            s->frame.first[axis] = at[axis], s->frame.end[axis] = at[axis] + 1;
        }
        if (inside)
            call(s, stage, TW_SWEEP_EDGES_, at[0], at[0] + 1);
    }
}

/* Cuts the box at the periodic boundaries of `axis` and those after it. */
static void sweep_pieces(tw_sweeper *s, const tw_planned_stage *stage, int step, tw_box box,
                         int axis, int64_t beyond) {
    const tw_stencil *plan = s->plan;
    if (axis == TW_AXES) {
        point_to_levels(s, step, beyond);
        const tw_box_update *declared = tw_as_box_update(stage->given->update);
        if (declared)
            declared->run(&s->frame, &box, s->thread);
        else
            (stage->given->update->at_points ? sweep_points : sweep_rows)(s, stage, &box);
        return;
    }
    const int64_t first = box.first[axis], end = box.end[axis], size = plan->size[axis];
    const bool wraps = tw_wraps(plan, axis);
    int64_t start = 0;
    while (wraps && start > first)
        start -= size;
    do {
        box.first[axis] = tw_max(first - start, stage->box.first[axis]);
        box.end[axis] = tw_min(end - start, stage->box.end[axis]);
        if (box.first[axis] < box.end[axis])
            sweep_pieces(s, stage, step, box, axis + 1,
                         axis == plan->partition.axis ? start : beyond);
        start += size;
    } while (wraps && start < end);
}

void tw_sweep(tw_sweeper *s, int stage, int step, tw_box box) {
    const tw_planned_stage *planned = &s->plan->stages[stage];
    s->frame.step = s->plan->scheme->step + step;
    s->frame.data = planned->given->data, s->frame.records = planned->given->records;
    s->frame.reaches = planned->reaches;
    sweep_pieces(s, planned, step, box, 0, 0);
}

typedef struct point_key {
    const int64_t (*points)[3];
    int axis;
} point_key;

/* Points in one place keep their order. */
static int compare_points(const void *one, const void *other, void *context) {
    const point_key *key = context;
    const int64_t a = *(const int64_t *)one, b = *(const int64_t *)other;
    const int64_t apart = key->points[a][key->axis] - key->points[b][key->axis];
    return apart ? (apart > 0) - (apart < 0) : (a > b) - (a < b);
}

tw_status tw_order_points(tw_stencil *plan) {
    for (tw_planned_stage *stage = plan->stages; stage < plan->stages + plan->stage_count;
         stage++) {
        const int64_t count = stage->given->point_count;
        if (!count)
            continue;
        if (!stage->point_order && !(stage->point_order = tw_allocate(count, sizeof(int64_t))))
            return tw_fail_memory("the order of the points");
        for (int64_t number = 0; number < count; number++)
            stage->point_order[number] = number;
        qsort_r(stage->point_order, count, sizeof(int64_t), compare_points,
                &(point_key){stage->given->points, plan->tiling.wave_axis});
    }
    return TW_OK;
}
