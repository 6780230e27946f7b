/* Checking a scheme's sizes, fields and stages. */
#include "stencil/plan.h"

#include "base/arithmetic.h"
#include "simd/variants.h"

#include <math.h>

/* Far beyond any memory, and small enough that no offset in bytes overflows. */
static const double MOST_ELEMENTS = 0x1p56;

static tw_status check_grid(tw_stencil *plan) {
    const tw_scheme *scheme = plan->scheme;
    double points = 1;
    TW_EACH_AXIS(axis) {
        if (scheme->size[axis] < (axis == 0))
            return tw_fail(TW_BAD_INPUT, "the size along %c is %lld", TW_AXIS_NAME(axis),
                           (long long)scheme->size[axis]);
        if ((unsigned)scheme->boundaries[axis] > TW_ZERO_GRADIENT)
            return tw_fail(TW_BAD_INPUT, "the boundary along %c is %d, which is no tw_boundary",
                           TW_AXIS_NAME(axis), (int)scheme->boundaries[axis]);
        plan->own.end[axis] = plan->size[axis] = tw_max(scheme->size[axis], 1);
        points *= (double)plan->size[axis];
    }
    const tw_partition *p = &plan->partition;
    if (p->axis >= 0)
        plan->own.first[p->axis] = p->first, plan->own.end[p->axis] = p->first + p->count;
    return points <= MOST_ELEMENTS ? TW_OK
                                   : tw_fail(TW_BAD_INPUT, "the grid is larger than any memory");
}

static tw_status check_field(tw_stencil *plan, int number) {
    const tw_field *given = &plan->scheme->fields[number];
    tw_planned_field *field = &plan->fields[number];
    if (given->levels[2] && !given->levels[1])
        return tw_fail(TW_BAD_INPUT, "field %d has a third level but no second", number);
    field->level_count = given->levels[2] ? 3 : given->levels[1] ? 2 : 1;
    const bool packed = !(given->strides[0] | given->strides[1] | given->strides[2]);
    int64_t below = 1;
    TW_EACH_AXIS(axis) {
        const int64_t stored = tw_stored_size(plan, axis);
        field->strides[axis] = packed ? below : given->strides[axis];
        below *= stored;
        if (fabs((double)field->strides[axis]) * (double)stored > MOST_ELEMENTS)
            return tw_fail(TW_BAD_INPUT, "field %d is larger than any memory", number);
    }
    return TW_OK;
}

static tw_status check_points(const tw_stencil *plan, const tw_stage *stage) {
    const char *name = stage->update->name;
    if (!stage->update->at_points && (stage->points || stage->point_count))
        return tw_fail(TW_BAD_INPUT, "stage %s has points, so define it with TW_POINT_STAGE", name);
    if (stage->point_count < 0 || (stage->point_count && !stage->points))
        return tw_fail(TW_BAD_INPUT, "stage %s has %lld points at %p", name,
                       (long long)stage->point_count, (const void *)stage->points);
    for (int64_t number = 0; number < stage->point_count; number++) {
        TW_EACH_AXIS(axis) {
            const int64_t index = stage->points[number][axis];
            if (index < 0 || index >= plan->size[axis])
                return tw_fail(TW_BAD_INPUT,
                               "stage %s: points[%lld] has %c = %lld, outside the grid's %lld",
                               name, (long long)number, TW_AXIS_NAME(axis), (long long)index,
                               (long long)plan->size[axis]);
        }
    }
    return TW_OK;
}

static tw_status check_stage(const tw_stencil *plan, const tw_stage *stage) {
    const char *name = stage->update->name;
    if (stage->update->real_bytes != plan->real_bytes)
        return tw_fail(TW_BAD_INPUT, "stages %s and %s differ in precision",
                       plan->scheme->stages[0].update->name, name);
    if (stage->reach < 0)
        return tw_fail(TW_BAD_INPUT, "stage %s has a reach of %d", name, stage->reach);
    TW_EACH_AXIS(axis) {
        const tw_range range = stage->ranges[axis];
        const int64_t size = plan->size[axis],
                      first = range.first < 0 ? range.first + size : range.first;
        if (range.count && stage->update->at_points)
            return tw_fail(TW_BAD_INPUT, "stage %s has ranges, so define it with TW_STAGE", name);
        if (range.first && !range.count)
            return tw_fail(TW_BAD_INPUT, "stage %s: the range along %c has a start but no count",
                           name, TW_AXIS_NAME(axis));
        if (first < 0 || range.count < 0 || range.count > size - first)
            return tw_fail(TW_BAD_INPUT,
                           "stage %s: %lld points from %c = %lld do not fit in the grid's %lld",
                           name, (long long)range.count, TW_AXIS_NAME(axis), (long long)range.first,
                           (long long)size);
    }
    return check_points(plan, stage);
}

static tw_status count_entries(tw_stencil *plan) {
    const tw_scheme *scheme = plan->scheme;
    for (int field = 0; field < TW_MAX_FIELDS; field++)
        if (scheme->fields[field].levels[0] && plan->field_count++ != field)
            return tw_fail(TW_BAD_INPUT, "field %d has no array, but field %d has",
                           plan->field_count - 1, field);
    for (int stage = 0; stage < TW_MAX_STAGES; stage++)
        if (scheme->stages[stage].update && plan->stage_count++ != stage)
            return tw_fail(TW_BAD_INPUT, "stage %d has no update, but stage %d has",
                           plan->stage_count - 1, stage);
    if (!plan->field_count || !plan->stage_count)
        return tw_fail(TW_BAD_INPUT, "the scheme has no %s",
                       plan->field_count ? "stages" : "fields");
    plan->real_bytes = scheme->stages[0].update->real_bytes;
    return TW_OK;
}

static tw_status choose_isa(tw_stencil *plan) {
    tw_isa isa;
    const tw_status status = tw_isa_select(&isa);
    plan->isa = isa;
#ifdef TW_EMULATE_AVX512
    /* Stages are compiled for the real thing. */
    plan->isa = (int)tw_min(isa, TW_ISA_avx2);
#endif
    return status;
}

tw_status tw_check_scheme(tw_stencil *plan) {
    tw_status status = choose_isa(plan);
    if (status == TW_OK)
        status = check_grid(plan);
    if (status == TW_OK)
        status = count_entries(plan);
    for (int field = 0; field < plan->field_count && status == TW_OK; field++)
        status = check_field(plan, field);
    for (int stage = 0; stage < plan->stage_count && status == TW_OK; stage++)
        status = check_stage(plan, &plan->scheme->stages[stage]);
    return status;
}
