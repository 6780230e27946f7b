/* Finding the offsets at which a stage uses each field: from its sites and samples, in all
 * processes. */
#include "stencil/survey.h"

#include "base/memory.h"
#include "stencil/boxes.h"

#include <stdlib.h>
#include <string.h>

/* An offset in a branch that is switched off would widen the rim unnoticed. */
static void check_rim(tw_survey *s, int axis) {
    const tw_box *box = &s->stage->box;
    if (s->status != TW_OK || !tw_leaves_rim(s->plan, s->stage, axis))
        return;
    if (box->first[axis] == box->end[axis])
        s->status = tw_fail(TW_BAD_INPUT,
                            "stage %s: the fixed rim along %c takes all %lld points. Set the "
                            "stage's ranges, or another boundary",
                            s->stage->given->update->name, TW_AXIS_NAME(axis),
                            (long long)s->plan->size[axis]);
    for (int64_t number = 0; number < s->site_count && tw_points_in(box); number++) {
        const tw_site *site = s->sites[number];
        if (llabs(site->values[axis]) > s->furthest[axis] && tw_belongs_to_stage(s, site))
            (void)tw_refuse(s, site,
                            "no sample point used the offset of %d along %c, so the width of the "
                            "fixed rim is unclear. Set the stage's ranges",
                            site->values[axis], TW_AXIS_NAME(axis));
    }
}

/* Each process has seen other values, and so may have come to other sites. Their lists match
 * unless they run different programs, or one had no memory for its list. */
static void share_reached(tw_survey *s) {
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

static void share_reaches(tw_survey *s) {
    const tw_partition *partition = &s->plan->partition;
    tw_planned_stage *stage = s->stage;
    TW_EACH_LEVEL(s, field, level) turn_reach(&stage->reaches[field][level], INT64_MIN);
    partition->agree(partition->context, (int64_t *)stage->reaches,
                     s->plan->field_count * TW_LEVEL_COUNT_ *
                         (int)(sizeof(tw_reach) / sizeof(int64_t)));
    TW_EACH_LEVEL(s, field, level) turn_reach(&stage->reaches[field][level], 0);
    partition->agree(partition->context, (int64_t *)stage->constant_margins, 2 * TW_AXES);
    partition->agree(partition->context, s->furthest, TW_AXES);
}

tw_status tw_find_reach(tw_stencil *plan, tw_planned_stage *stage) {
    const tw_update *update = stage->given->update;
    const tw_box_update *declared = tw_as_box_update(update);
    if (declared) {
        memcpy(stage->reaches, declared->reaches, sizeof stage->reaches);
        tw_place_stage(plan, stage);
        return TW_OK;
    }
    tw_survey s = {.plan = plan,
                   .stage = stage,
                   .sites = update->first_site,
                   .site_count = update->first_site ? update->end_site - update->first_site : 0};
    tw_check_sites_listed(&s);
    s.reached = tw_allocate_zeroed(s.site_count, sizeof *s.reached);
    if (s.reached)
        tw_add_sites(&s, false);
    else
        s.status = tw_fail_memory("the sites of a stage");
    const bool sampled = s.status == TW_OK && tw_take_samples(&s);
    if (plan->partition.axis >= 0)
        share_reached(&s);
    if (s.reached)
        tw_add_sites(&s, sampled);
    if (plan->partition.axis >= 0)
        share_reaches(&s);
    tw_place_stage(plan, stage);
    TW_EACH_AXIS(axis) check_rim(&s, axis);
    tw_free(s.reached);
    return s.status;
}
