#include "stencil/rim.h"

#include "base/arithmetic.h"
#include "base/threads.h"
#include "stencil/keeper.h"

#include <string.h>

enum { ROWS_A_THREAD = 2000 };

typedef struct rim {
    const tw_stencil *plan;
    int field, count;
    tw_box written[TW_MAX_STAGES];
    tw_box cells; /* this process's, and one along an axis with no stride */
} rim;

static void find_written(rim *r) {
    const tw_stencil *plan = r->plan;
    for (const tw_planned_stage *stage = plan->stages; stage < plan->stages + plan->stage_count;
         stage++) {
        const tw_reach *out = &stage->reaches[r->field][TW_LEVEL_OUT_];
        if (!tw_writes_range(stage, r->field))
            continue;
        tw_box *box = &r->written[r->count++];
        TW_EACH_AXIS(axis) {
            const bool varies = plan->fields[r->field].strides[axis],
                       empty = stage->box.first[axis] == stage->box.end[axis];
            box->first[axis] = varies ? stage->box.first[axis] + out->low[axis] : 0;
            box->end[axis] = empty    ? box->first[axis]
                             : varies ? stage->box.end[axis] + out->high[axis]
                                      : plan->size[axis];
        }
    }
}

static void copy_cells(const rim *r, int64_t first, int64_t end, int64_t y, int64_t z) {
    const tw_stencil *plan = r->plan;
    const tw_planned_field *field = &plan->fields[r->field];
    const int64_t bytes = plan->real_bytes, run = field->strides[0] == 1 ? end - first : 1;
    for (int array = 1; array < field->level_count; array++) {
        for (int64_t x = first; x < end; x += run) {
            const int64_t at =
                (x * field->strides[0] + y * field->strides[1] + z * field->strides[2]) * bytes;
            memcpy(tw_origin_of(plan, r->field, array) + at, tw_origin_of(plan, r->field, 0) + at,
                   run * bytes);
        }
    }
}

static void copy_row(const rim *r, int64_t y, int64_t z) {
    for (int64_t x = r->cells.first[0]; x < r->cells.end[0];) {
        int64_t covered = x, gap_end = r->cells.end[0];
        for (const tw_box *box = r->written; box < r->written + r->count; box++) {
            if (y < box->first[1] || y >= box->end[1] || z < box->first[2] || z >= box->end[2])
                continue;
            if (box->first[0] <= x)
                covered = tw_max(covered, box->end[0]);
            else
                gap_end = tw_min(gap_end, box->first[0]);
        }
        if (covered == x)
            copy_cells(r, x, gap_end, y, z);
        x = covered == x ? gap_end : covered;
    }
}

static int64_t rows_of(const rim *r) {
    return (r->cells.end[1] - r->cells.first[1]) * (r->cells.end[2] - r->cells.first[2]);
}

static void copy_share(void *context, int thread, int team) {
    const rim *r = context;
    const int64_t rows = rows_of(r), height = r->cells.end[1] - r->cells.first[1];
    for (int64_t row = rows * thread / team; row < rows * (thread + 1) / team; row++)
        copy_row(r, r->cells.first[1] + row % height, r->cells.first[2] + row / height);
}

/* Returns false for a field that has nothing to copy. */
static bool find_rim(rim *r, const tw_stencil *plan, int field) {
    if (!plan->fields[field].written || plan->fields[field].level_count == 1)
        return false;
    *r = (rim){.plan = plan, .field = field, .cells = plan->own};
    TW_EACH_AXIS(axis) {
        if (!plan->fields[field].strides[axis])
            r->cells.end[axis] = r->cells.first[axis] + 1;
    }
    find_written(r);
    return true;
}

void tw_copy_rims(const tw_stencil *plan) {
    rim r;
    for (int field = 0; field < plan->field_count; field++) {
        if (find_rim(&r, plan, field))
            tw_run_team(tw_threads_for(rows_of(&r), ROWS_A_THREAD), copy_share, &r);
    }
}

static bool is_written_around(const rim *r, const int64_t at[3], const tw_reach *out) {
    bool found = false;
    for (const tw_box *box = r->written; box < r->written + r->count && !found; box++) {
        found = true;
        TW_EACH_AXIS(axis)
        found &= at[axis] + out->low[axis] >= box->first[axis] &&
                 at[axis] + out->high[axis] < box->end[axis];
    }
    return found;
}

tw_status tw_check_rims(tw_stencil *plan) {
    rim r;
    for (int field = 0; field < plan->field_count; field++) {
        if (!find_rim(&r, plan, field))
            continue;
        for (int stage = 0; stage < plan->stage_count; stage++) {
            const tw_stage *given = plan->stages[stage].given;
            const tw_reach *out = &plan->stages[stage].reaches[field][TW_LEVEL_OUT_];
            for (int64_t number = 0; out->used && number < given->point_count; number++)
                if (!is_written_around(&r, given->points[number], out))
                    return tw_fail(TW_BAD_INPUT,
                                   "stage %s: points[%lld] lies where field %d is fixed, because "
                                   "no stage over a range writes it there",
                                   given->update->name, (long long)number, field);
        }
    }
    return TW_OK;
}
