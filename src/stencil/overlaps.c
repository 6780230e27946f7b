/* Dependences are traced by field and level, so no written array may share a cell with another. */
#include "stencil/plan.h"

#include <stdlib.h>
#include <string.h>

/* The cells of an array: from its lowest address, along strides that are positive and fall. */
typedef struct lattice {
    intptr_t start, end;
    int64_t strides[TW_AXES], sizes[TW_AXES]; /* in bytes; a size of 1 where there is no stride */
} lattice;

static lattice lattice_of(const tw_stencil *plan, int field, int array) {
    lattice l = {.start = (intptr_t)plan->scheme->fields[field].levels[array]};
    l.end = l.start + plan->real_bytes;
    TW_EACH_AXIS(axis) {
        const int64_t size = tw_stored_size(plan, axis),
                      stride = size > 1 ? plan->fields[field].strides[axis] * plan->real_bytes : 0;
        *(stride < 0 ? &l.start : &l.end) += stride * (size - 1);
        int place = axis;
        for (; place > 0 && l.strides[place - 1] < llabs(stride); place--)
            l.strides[place] = l.strides[place - 1], l.sizes[place] = l.sizes[place - 1];
        l.strides[place] = llabs(stride), l.sizes[place] = stride ? size : 1;
    }
    return l;
}

static bool folds_onto_itself(const lattice *l) {
    int64_t span = 0;
    for (int place = TW_AXES - 1; place >= 0; place--) {
        if (l->strides[place] && l->strides[place] <= span)
            return true;
        span += l->strides[place] * (l->sizes[place] - 1);
    }
    return false;
}

/* Whether `distance` is a whole number of strides, fewer than the size, from `place` on. */
static bool is_step_within(const lattice *l, int place, int64_t distance) {
    if (place == TW_AXES || !l->strides[place])
        return distance == 0;
    const int64_t stride = l->strides[place], whole = llabs(distance) / stride,
                  rest = llabs(distance) % stride;
    return (whole < l->sizes[place] && is_step_within(l, place + 1, rest)) ||
           (whole + 1 < l->sizes[place] && is_step_within(l, place + 1, rest - stride));
}

/* Arrays may interleave, as the members of an array of structures do, if their strides agree. */
static bool share_a_cell(const lattice *one, const lattice *other) {
    if (one->end <= other->start || other->end <= one->start)
        return false;
    return memcmp(one->strides, other->strides, sizeof one->strides) != 0 ||
           is_step_within(one, 0, other->start - one->start);
}

static tw_status check_array(const tw_stencil *plan, int field, int array) {
    const lattice cells = lattice_of(plan, field, array);
    if (folds_onto_itself(&cells))
        return tw_fail(
            TW_BAD_INPUT,
            "field %d is written, but its strides are too small to keep its points apart", field);
    for (int other = 0; other < plan->field_count; other++) {
        for (int level = 0; level < plan->fields[other].level_count; level++) {
            const lattice others = lattice_of(plan, other, level);
            if ((other != field || level != array) && share_a_cell(&cells, &others))
                return tw_fail(TW_BAD_INPUT,
                               "levels[%d] of field %d is written, and shares memory with "
                               "levels[%d] of field %d",
                               array, field, level, other);
        }
    }
    return TW_OK;
}

tw_status tw_check_overlaps(const tw_stencil *plan) {
    tw_status status = TW_OK;
    for (int field = 0; field < plan->field_count; field++)
        for (int array = 0; array < plan->fields[field].level_count && status == TW_OK; array++)
            status = plan->fields[field].written ? check_array(plan, field, array) : TW_OK;
    return status;
}
