/* What the records of a stage's accessors tell, whether or not they are ever reached. */
#include "stencil/survey.h"

#include <stdlib.h>
#include <string.h>

void tw_widen_reach(tw_reach *reach, const int64_t low[TW_AXES], const int64_t high[TW_AXES]) {
    TW_EACH_AXIS(axis) {
        reach->low[axis] = reach->used ? tw_min(reach->low[axis], low[axis]) : low[axis];
        reach->high[axis] = reach->used ? tw_max(reach->high[axis], high[axis]) : high[axis];
    }
    reach->used = true;
}

static bool is_usable(tw_survey *s, const tw_site *site, int64_t field,
                      const int64_t offsets[TW_AXES]) {
    const tw_stencil *plan = s->plan;
    if (field < 0 || field >= plan->field_count)
        return tw_refuse(s, site, "there is no field %lld; the scheme has %d", (long long)field,
                         plan->field_count);
    if (site->level == TW_LEVEL_PREVIOUS_ && plan->fields[field].level_count == 1)
        return tw_refuse(s, site, "field %lld has one array, so it has no previous level",
                         (long long)field);
    TW_EACH_AXIS(axis) {
        const int64_t size = plan->size[axis];
        const bool too_far = offsets[axis] > size || offsets[axis] < -size;
        if (offsets[axis] && (!plan->scheme->size[axis] ||
                              (too_far && (tw_wraps(plan, axis) || !site->known[axis]))))
            return tw_refuse(s, site, "an offset of %lld along %c, whose size is %lld",
                             (long long)offsets[axis], TW_AXIS_NAME(axis),
                             (long long)plan->scheme->size[axis]);
    }
    return true;
}

bool tw_add_use(tw_survey *s, const tw_site *site, const int64_t use[4], tw_reach_table reaches) {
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
    tw_widen_reach(&reaches[use[3]][site->level], low, high);
    return true;
}

static bool is_in_function(const tw_site *site, const char *unit, const char *function) {
    return site->unit == unit && strcmp(site->function, function) == 0;
}

bool tw_belongs_to_stage(const tw_survey *s, const tw_site *site) {
    const tw_update *update = s->stage->given->update;
    if (site->in_stage)
        return is_in_function(site, update->unit, update->function);
    for (int64_t other = 0; other < s->site_count; other++)
        if (s->reached[other] &&
            is_in_function(site, s->sites[other]->unit, s->sites[other]->function))
            return true;
    return false;
}

/* A call that no sample came to could lead to any helper in the file. A stage with a `reach` takes
 * on what they all read. */
static void add_call(tw_survey *s, const tw_site *call) {
    for (int64_t number = 0; number < s->site_count; number++) {
        const tw_site *site = s->sites[number];
        if (site->in_stage || site->unit != call->unit || tw_belongs_to_stage(s, site))
            continue;
        const int64_t use[4] = {site->values[0], site->values[1], site->values[2], site->values[3]};
        if (!s->stage->given->reach)
            (void)tw_refuse(s, call, "%s",
                            "no sample point came to this call of a helper. Set the stage's reach, "
                            "or make the helper a macro");
        else if (site->known[3] && site->level != TW_CALL_ && site->level != TW_LEVEL_OUT_)
            (void)tw_add_use(s, site, use, s->stage->reaches);
    }
}

void tw_add_sites(tw_survey *s, bool sampled) {
    for (int64_t number = 0; number < s->site_count; number++) {
        const tw_site *site = s->sites[number];
        if (!site->known[3] || !tw_belongs_to_stage(s, site))
            continue;
        if (site->level == TW_CALL_) {
            if (sampled && !s->reached[number])
                add_call(s, site);
            continue;
        }
        const int64_t use[4] = {site->values[0], site->values[1], site->values[2], site->values[3]};
        if (s->stage->given->reach || (site->known[0] && site->known[1] && site->known[2]))
            (void)tw_add_use(s, site, use, s->stage->reaches);
        else if (sampled && !s->reached[number])
            (void)tw_refuse(s, site, "%s",
                            "the offset is not a constant, and no sample point came here. Set the "
                            "stage's reach");
    }
}

bool tw_sites_tell_all(const tw_survey *s) {
    for (int64_t number = 0; number < s->site_count; number++) {
        const tw_site *site = s->sites[number];
        if (tw_belongs_to_stage(s, site) && (site->level == TW_CALL_ || !tw_is_trusted_(site)))
            return false;
    }
    return true;
}

void tw_check_sites_listed(tw_survey *s) {
    for (int64_t number = 0; number < s->site_count; number++)
        if (s->sites[number]->unit == s->stage->given->update->unit)
            return;
    s->status =
        tw_fail(TW_BAD_INPUT,
                "stage %s uses no field, or the linker has dropped the section tw_stencil_sites",
                s->stage->given->update->name);
}
