/* Calling a stage at sample points, to see the offsets that are not constants. */
#include "stencil/survey.h"

#include "base/random.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 2000 };

static void note_reached(tw_survey *s, const tw_site *site) {
    /* The next site is usually beside the last, on one side or the other. */
    for (int64_t turn = 1; turn <= s->site_count; turn++) {
        const int64_t away = turn % 2 ? s->site_count - turn / 2 : turn / 2;
        const int64_t number = (s->latest_site + away) % s->site_count;
        if (s->sites[number] == site) {
            s->reached[s->latest_site = number] = true;
            return;
        }
    }
    (void)tw_refuse(
        s, site, "%s",
        "the linker has dropped the section tw_stencil_sites, or a helper is in another library");
}

/* Stands in for each accessor while a stage is sampled. */
static void *probe(const tw_frame *frame, const tw_site *site, const int64_t at[3],
                   const int64_t use[4]) {
    tw_survey *s = (tw_survey *)((char *)frame->reaches - offsetof(tw_survey, sampled));
    const tw_stencil *plan = s->plan;
    note_reached(s, site);
    if (site->level == TW_CALL_ ||
        !tw_add_use(s, site, use, tw_is_trusted_(site) ? s->stage->reaches : s->sampled))
        return &s->discarded;
    const tw_planned_field *field = &plan->fields[use[3]];
    char *cell = tw_origin_of(plan, (int)use[3], tw_array_of(field, site->level, 0));
    TW_EACH_AXIS(axis) {
        s->furthest[axis] = tw_max(s->furthest[axis], llabs(use[axis]));
        const int64_t index =
            tw_clamp(at[axis] + use[axis], plan->own.first[axis], plan->own.end[axis] - 1);
        cell += index * field->strides[axis] * plan->real_bytes;
    }
    return site->level == TW_LEVEL_OUT_ ? memcpy(&s->discarded, cell, plan->real_bytes) : cell;
}

/* Returns whether the reach grew. */
static bool sample(tw_survey *s, const int64_t at[TW_AXES], int64_t point_number) {
    tw_frame frame = {.step = s->plan->scheme->step,
                      .point_number = point_number,
                      .data = s->stage->given->data,
                      .reaches = (const tw_reach(*)[TW_LEVEL_COUNT_])s->sampled,
                      .probe = probe};
    TW_EACH_AXIS(axis) frame.first[axis] = at[axis], frame.end[axis] = at[axis] + 1;
    memset(s->sampled, 0, s->plan->field_count * sizeof *s->sampled);
    s->stage->given->update->probe(frame);
    bool grew = false;
    TW_EACH_LEVEL(s, field, level) {
        const tw_reach *seen = &s->sampled[field][level], before = s->stage->reaches[field][level];
        if (seen->used)
            tw_widen_reach(&s->stage->reaches[field][level], seen->low, seen->high);
        grew |= memcmp(&before, &s->stage->reaches[field][level], sizeof before) != 0;
    }
    return grew;
}

/* A sum over a column has an end of its reach that stays in place as the point moves. Such a use
 * may go anywhere along the axis. */
static void find_anchors(tw_survey *s, const int64_t around[TW_AXES], int axis) {
    enum { PLACES = 3 };
    const tw_box *box = &s->stage->box;
    const int places = (int)tw_min(PLACES, box->end[axis] - box->first[axis]);
    if (places < 2)
        return;
    int64_t at[TW_AXES], ends[TW_MAX_FIELDS][TW_LEVEL_COUNT_][2];
    int kept[TW_MAX_FIELDS][TW_LEVEL_COUNT_][2] = {0};
    memcpy(at, around, sizeof at);
    at[axis] = tw_clamp(at[axis] - 1, box->first[axis], box->end[axis] - places);
    for (int place = 0; place < places; place++, at[axis]++) {
        sample(s, at, 0);
        TW_EACH_LEVEL(s, field, level) {
            const tw_reach *seen = &s->sampled[field][level];
            for (int side = 0; side < 2 && seen->used; side++) {
                const int64_t end = at[axis] + (side ? seen->high : seen->low)[axis];
                kept[field][level][side] +=
                    !kept[field][level][side] || end == ends[field][level][side];
                ends[field][level][side] = end;
            }
        }
    }
    TW_EACH_LEVEL(s, field, level) {
        if (kept[field][level][0] == places || kept[field][level][1] == places) {
            s->stage->reaches[field][level].low[axis] = -TW_ANYWHERE;
            s->stage->reaches[field][level].high[axis] = TW_ANYWHERE;
        }
    }
}

static bool has_unreached_site(const tw_survey *s) {
    for (int64_t number = 0; number < s->site_count; number++)
        if (!s->reached[number] && tw_belongs_to_stage(s, s->sites[number]))
            return true;
    return false;
}

/* Every point of a small box. In a large one, each index is at an end one time in two. */
static void sample_box(tw_survey *s, const tw_box box, bool known) {
    const int64_t points = tw_points_in(&box);
    uint64_t state = 0;
    for (int64_t number = 0; number < tw_min(points, SAMPLES) && s->status == TW_OK &&
                             (!known || has_unreached_site(s));
         number++) {
        int64_t at[TW_AXES], rest = number;
        TW_EACH_AXIS(axis) {
            const int64_t side = box.end[axis] - box.first[axis];
            at[axis] = box.first[axis] +
                       (points <= SAMPLES
                            ? rest % side
                            : tw_clamp(tw_random_below(&state, 2 * side) - side / 2, 0, side - 1));
            rest /= side;
        }
        if (sample(s, at, 0))
            TW_EACH_AXIS(axis) find_anchors(s, at, axis);
    }
}

static bool has_rim(const tw_survey *s) {
    bool found = false;
    TW_EACH_AXIS(axis)
    found |= tw_leaves_rim(s->plan, s->stage, axis) &&
             s->stage->box.end[axis] - s->stage->box.first[axis] < s->plan->size[axis];
    return found;
}

bool tw_take_samples(tw_survey *s) {
    const tw_stage *given = s->stage->given;
    const tw_box *box = &s->stage->box;
    const bool known = tw_sites_tell_all(s);
    tw_place_stage(s->plan, s->stage);
    if (!tw_points_in(box) || (known && !has_rim(s)))
        return false;
    for (int64_t number = 0; number < given->point_count; number++)
        sample(s, given->points[number], number);
    if (given->update->at_points)
        return true;
    tw_box middle;
    TW_EACH_AXIS(axis) {
        middle.first[axis] = tw_max((box->first[axis] + box->end[axis]) / 2 - 1, box->first[axis]);
        middle.end[axis] = tw_min(middle.first[axis] + 3, box->end[axis]);
    }
    sample_box(s, middle, known);
    tw_place_stage(s->plan, s->stage);
    sample_box(s, *box, known);
    return true;
}
