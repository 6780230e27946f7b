/* Finding the offsets at which a stage uses each field.
 *
 * Constant offsets come from the stage's sites, whether or not they are ever reached. The others
 * come from calling the stage at sample points. */
#include "stencil/plan.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/random.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 2000 };

typedef tw_reach reach_table[TW_MAX_FIELDS][TW_LEVEL_COUNT_];

typedef struct survey {
    const tw_stencil *plan;
    tw_planned_stage *stage;
    const tw_site *const *sites;
    int64_t site_count;
    int64_t *reached;          /* whether samples came to each of the sites */
    int64_t latest_site;       /* where the search for the next one starts */
    reach_table sampled;       /* at the latest point, through the sites that are not trusted */
    int64_t furthest[TW_AXES]; /* of the offsets that samples used */
    double discarded;          /* where a sample's writes go */
    tw_status status;
} survey;

static void widen(tw_reach *reach, const int64_t low[TW_AXES], const int64_t high[TW_AXES]) {
    TW_EACH_AXIS(axis) {
        reach->low[axis] = reach->used ? tw_min(reach->low[axis], low[axis]) : low[axis];
        reach->high[axis] = reach->used ? tw_max(reach->high[axis], high[axis]) : high[axis];
    }
    reach->used = true;
}

/* Keeps the first failure. */
#define refuse(s, site, format, ...)                                                               \
    ((s)->status = (s)->status                                                                     \
                       ? (s)->status                                                               \
                       : tw_fail(TW_BAD_INPUT, "stage %s, line %d: " format,                       \
                                 (s)->stage->given->update->name, (site)->line, __VA_ARGS__),      \
     false)

static bool is_usable(survey *s, const tw_site *site, int64_t field,
                      const int64_t offsets[TW_AXES]) {
    const tw_stencil *plan = s->plan;
    if (field < 0 || field >= plan->field_count)
        return refuse(s, site, "there is no field %lld; the scheme has %d", (long long)field,
                      plan->field_count);
    if (site->level == TW_LEVEL_PREVIOUS_ && plan->fields[field].level_count == 1)
        return refuse(s, site, "field %lld has one array, so it has no previous level",
                      (long long)field);
    TW_EACH_AXIS(axis) {
        const int64_t size = plan->size[axis];
        const bool too_far = offsets[axis] > size || offsets[axis] < -size;
        if (offsets[axis] && (!plan->scheme->size[axis] ||
                              (too_far && (tw_wraps(plan, axis) || !site->known[axis]))))
            return refuse(s, site, "an offset of %lld along %c, whose size is %lld",
                          (long long)offsets[axis], TW_AXIS_NAME(axis),
                          (long long)plan->scheme->size[axis]);
    }
    return true;
}

/* The stage's `reach` bounds the offsets that are not constants. */
static bool add_use(survey *s, const tw_site *site, const int64_t use[4], reach_table reaches) {
    if (!is_usable(s, site, use[3], use))
        return false;
    int64_t low[TW_AXES], high[TW_AXES];
    TW_EACH_AXIS(axis) {
        const int64_t bound =
            site->known[axis] ? 0 : tw_min(s->stage->given->reach, s->plan->scheme->size[axis]);
        low[axis] = bound ? tw_min(use[axis], -bound) : use[axis];
        high[axis] = bound ? tw_max(use[axis], bound) : use[axis];
        int64_t *margin = &s->stage->constant_margins[axis][use[axis] > 0];
        *margin = tw_max(*margin, site->known[axis] ? llabs(use[axis]) : 0);
    }
    widen(&reaches[use[3]][site->level], low, high);
    return true;
}

static void note_reached(survey *s, const tw_site *site) {
    /* The next site is usually beside the last, on one side or the other. */
    for (int64_t turn = 1; turn <= s->site_count; turn++) {
        const int64_t away = turn % 2 ? s->site_count - turn / 2 : turn / 2;
        const int64_t number = (s->latest_site + away) % s->site_count;
        if (s->sites[number] == site) {
            s->reached[s->latest_site = number] = true;
            return;
        }
    }
    (void)refuse(
        s, site, "%s",
        "the linker has dropped the section tw_stencil_sites, or a helper is in another library");
}

/* Stands in for each accessor while a stage is sampled. */
static void *probe(const tw_frame *frame, const tw_site *site, const int64_t at[3],
                   const int64_t use[4]) {
    survey *s = (survey *)((char *)frame->reaches - offsetof(survey, sampled));
    const tw_stencil *plan = s->plan;
    note_reached(s, site);
    if (!add_use(s, site, use, tw_is_trusted_(site) ? s->stage->reaches : s->sampled))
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

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH_USE(s, field, level)                                                                  \
    for (int field = 0; (field) < (s)->plan->field_count; (field)++)                               \
        for (int level = 0; (level) < TW_LEVEL_COUNT_; (level)++)
// NOLINTEND(bugprone-macro-parentheses)

/* Returns whether the reach grew. */
static bool sample(survey *s, const int64_t at[TW_AXES], int64_t point_number) {
    tw_frame frame = {.step = s->plan->scheme->step,
                      .point_number = point_number,
                      .data = s->stage->given->data,
                      .reaches = (const tw_reach(*)[TW_LEVEL_COUNT_])s->sampled,
                      .probe = probe};
    TW_EACH_AXIS(axis) frame.first[axis] = at[axis], frame.end[axis] = at[axis] + 1;
    memset(s->sampled, 0, s->plan->field_count * sizeof *s->sampled);
    s->stage->given->update->probe(frame);
    bool grew = false;
    EACH_USE(s, field, level) {
        const tw_reach *seen = &s->sampled[field][level], before = s->stage->reaches[field][level];
        if (seen->used)
            widen(&s->stage->reaches[field][level], seen->low, seen->high);
        grew |= memcmp(&before, &s->stage->reaches[field][level], sizeof before) != 0;
    }
    return grew;
}

static int64_t points_in(const tw_box *box) {
    int64_t points = 1;
    TW_EACH_AXIS(axis) points *= tw_max(box->end[axis] - box->first[axis], 0);
    return points;
}

/* A sum over a column has an end of its reach that stays in place as the point moves. Such a use
 * may go anywhere along the axis. */
static void find_anchors(survey *s, const int64_t around[TW_AXES], int axis) {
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
        EACH_USE(s, field, level) {
            const tw_reach *seen = &s->sampled[field][level];
            for (int side = 0; side < 2 && seen->used; side++) {
                const int64_t end = at[axis] + (side ? seen->high : seen->low)[axis];
                kept[field][level][side] +=
                    !kept[field][level][side] || end == ends[field][level][side];
                ends[field][level][side] = end;
            }
        }
    }
    EACH_USE(s, field, level) {
        if (kept[field][level][0] == places || kept[field][level][1] == places) {
            s->stage->reaches[field][level].low[axis] = -TW_ANYWHERE;
            s->stage->reaches[field][level].high[axis] = TW_ANYWHERE;
        }
    }
}

static bool is_in_function(const tw_site *site, const char *unit, const char *function) {
    return site->unit == unit && strcmp(site->function, function) == 0;
}

/* Whether it is in the stage, or in a helper that samples have entered. */
static bool belongs_to_stage(const survey *s, const tw_site *site) {
    const tw_update *update = s->stage->given->update;
    if (site->in_stage)
        return is_in_function(site, update->unit, update->function);
    for (int64_t other = 0; other < s->site_count; other++)
        if (s->reached[other] &&
            is_in_function(site, s->sites[other]->unit, s->sites[other]->function))
            return true;
    return false;
}

/* A site whose field is not a constant is left to the samples, and to the check in every run. */
static void add_sites(survey *s, bool sampled) {
    for (int64_t number = 0; number < s->site_count; number++) {
        const tw_site *site = s->sites[number];
        if (!site->known[3] || !belongs_to_stage(s, site))
            continue;
        const int64_t use[4] = {site->values[0], site->values[1], site->values[2], site->values[3]};
        if (s->stage->given->reach || (site->known[0] && site->known[1] && site->known[2]))
            (void)add_use(s, site, use, s->stage->reaches);
        else if (sampled && !s->reached[number])
            (void)refuse(s, site, "%s",
                         "the offset is not a constant, and no sample point came here. Set the "
                         "stage's reach");
    }
}

/* Whether the stage's sites tell all, with no helper in its file that it could call. */
static bool is_known(const survey *s) {
    for (int64_t number = 0; number < s->site_count; number++) {
        const tw_site *site = s->sites[number];
        if (site->in_stage ? belongs_to_stage(s, site) && !tw_is_trusted_(site)
                           : site->unit == s->stage->given->update->unit)
            return false;
    }
    return true;
}

static bool has_unreached_site(const survey *s) {
    for (int64_t number = 0; number < s->site_count; number++)
        if (!s->reached[number] && belongs_to_stage(s, s->sites[number]))
            return true;
    return false;
}

/* Every point of a small box. In a large one, each index is at an end one time in two. */
static void sample_box(survey *s, const tw_box box, bool known) {
    const int64_t points = points_in(&box);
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

static bool has_rim(const survey *s) {
    bool found = false;
    TW_EACH_AXIS(axis)
    found |= tw_leaves_rim(s->plan, s->stage, axis) &&
             s->stage->box.end[axis] - s->stage->box.first[axis] < s->plan->size[axis];
    return found;
}

/* Samples stay off the rim that is known so far, where a stage may index its own arrays wrongly. */
static bool take_samples(survey *s) {
    const tw_stage *given = s->stage->given;
    const tw_box *box = &s->stage->box;
    const bool known = is_known(s);
    tw_place_stage(s->plan, s->stage);
    if (!points_in(box) || (known && !has_rim(s)))
        return false;
    for (int64_t number = 0; number < given->point_count; number++)
        sample(s, given->points[number], number);
    if (given->points)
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

/* An offset in a branch that is switched off would widen the rim unnoticed. */
static void check_rim(survey *s, int axis) {
    const tw_box *box = &s->stage->box;
    if (s->status != TW_OK || !tw_leaves_rim(s->plan, s->stage, axis))
        return;
    if (box->first[axis] == box->end[axis])
        s->status = tw_fail(TW_BAD_INPUT,
                            "stage %s: the fixed rim along %c takes all %lld points. Set the "
                            "stage's ranges, or another boundary",
                            s->stage->given->update->name, TW_AXIS_NAME(axis),
                            (long long)s->plan->size[axis]);
    for (int64_t number = 0; number < s->site_count && points_in(box); number++) {
        const tw_site *site = s->sites[number];
        if (llabs(site->values[axis]) > s->furthest[axis] && belongs_to_stage(s, site))
            (void)refuse(s, site,
                         "no sample point used the offset of %d along %c, so the width of the "
                         "fixed rim is unclear. Set the stage's ranges",
                         site->values[axis], TW_AXIS_NAME(axis));
    }
}

static void check_listed(survey *s) {
    for (int64_t number = 0; number < s->site_count; number++)
        if (s->sites[number]->unit == s->stage->given->update->unit)
            return;
    s->status =
        tw_fail(TW_BAD_INPUT,
                "stage %s uses no field, or the linker has dropped the section tw_stencil_sites",
                s->stage->given->update->name);
}

/* Each process has seen other values, and so may have come to other sites. Their lists match
 * unless they run different programs, or one had no memory for its list. */
static void share_reached(survey *s) {
    const tw_partition *partition = &s->plan->partition;
    const int64_t count = s->reached ? s->site_count : 0;
    int64_t ends[] = {count, -count};
    partition->agree(partition->context, ends, 2);
    if (count && ends[0] == -ends[1])
        partition->agree(partition->context, s->reached, (int)count);
}

/* Turns a reach into values of which the larger is the wider, or back. An unused one must lose
 * every comparison. */
static void turn_reach(tw_reach *reach, int64_t unused) {
    TW_EACH_AXIS(axis) {
        reach->low[axis] = reach->used ? -reach->low[axis] : unused;
        reach->high[axis] = reach->used ? reach->high[axis] : unused;
    }
}

static void share_reaches(survey *s) {
    const tw_partition *partition = &s->plan->partition;
    tw_planned_stage *stage = s->stage;
    EACH_USE(s, field, level) turn_reach(&stage->reaches[field][level], INT64_MIN);
    partition->agree(partition->context, (int64_t *)stage->reaches,
                     s->plan->field_count * TW_LEVEL_COUNT_ *
                         (int)(sizeof(tw_reach) / sizeof(int64_t)));
    EACH_USE(s, field, level) turn_reach(&stage->reaches[field][level], 0);
    partition->agree(partition->context, (int64_t *)stage->constant_margins, 2 * TW_AXES);
    partition->agree(partition->context, s->furthest, TW_AXES);
}

tw_status tw_find_reach(tw_stencil *plan, tw_planned_stage *stage) {
    const tw_update *update = stage->given->update;
    survey s = {.plan = plan,
                .stage = stage,
                .sites = update->first_site,
                .site_count = update->first_site ? update->end_site - update->first_site : 0};
    check_listed(&s);
    s.reached = tw_allocate_zeroed(s.site_count, sizeof *s.reached);
    if (s.reached)
        add_sites(&s, false);
    else
        s.status = tw_fail_memory("the sites of a stage");
    const bool sampled = s.status == TW_OK && take_samples(&s);
    if (plan->partition.axis >= 0)
        share_reached(&s);
    if (s.reached)
        add_sites(&s, sampled);
    if (plan->partition.axis >= 0)
        share_reaches(&s);
    tw_place_stage(plan, stage);
    TW_EACH_AXIS(axis) check_rim(&s, axis);
    tw_free(s.reached);
    return s.status;
}
