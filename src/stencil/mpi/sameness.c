#include "stencil/mpi/sameness.h"

#include "base/random.h"
#include "stencil/plan.h"

/* The largest complement belongs to the least value, so one reduction finds both. */
tw_status tw_check_same_facts(tw_group *group, const tw_fact facts[TW_MOST_FACTS]) {
    int64_t ends[TW_MOST_FACTS][2];
    for (int at = 0; at < TW_MOST_FACTS; at++)
        ends[at][0] = facts[at].value, ends[at][1] = ~facts[at].value;
    tw_group_maximum(group, (int64_t *)ends, 2 * TW_MOST_FACTS);
    for (int at = 0; at < TW_MOST_FACTS; at++)
        if (ends[at][0] != ~ends[at][1])
            return tw_fail(TW_BAD_INPUT, "the ranks disagree about %s", facts[at].name);
    return TW_OK;
}

static void stir(int64_t *hash, int64_t value) {
    *hash = (int64_t)tw_mix(tw_mix((uint64_t)*hash + 1) ^ (uint64_t)value);
}

/* Strides may differ, as long as the same ones are 0. */
static void stir_field(int64_t *hash, const tw_scheme *scheme, const tw_field *field) {
    for (int level = 0; level < 3; level++)
        stir(hash, field->levels[level] != NULL);
    const bool packed = !(field->strides[0] | field->strides[1] | field->strides[2]);
    TW_EACH_AXIS(axis)
    stir(hash, field->levels[0] && scheme->size[axis] > 1 && !packed && !field->strides[axis]);
}

static void stir_stage(int64_t *hash, const tw_stage *stage) {
    stir(hash, stage->update ? stage->update->real_bytes : 0);
    if (!stage->update)
        return;
    for (const char *letter = stage->update->name; *letter; letter++)
        stir(hash, *letter);
    stir(hash, stage->reach), stir(hash, stage->point_count);
    TW_EACH_AXIS(axis) {
        stir(hash, stage->ranges[axis].first), stir(hash, stage->ranges[axis].count);
        for (int64_t number = 0; stage->points && number < stage->point_count; number++)
            stir(hash, stage->points[number][axis]);
    }
}

tw_status tw_check_same_scheme(tw_group *group, const tw_scheme *scheme, const tw_share *share) {
    int64_t size = 0, boundaries = 0, fields = 0, stages = 0;
    TW_EACH_AXIS(axis) stir(&size, scheme->size[axis]), stir(&boundaries, scheme->boundaries[axis]);
    for (int field = 0; field < TW_MAX_FIELDS; field++)
        stir_field(&fields, scheme, &scheme->fields[field]);
    for (int stage = 0; stage < TW_MAX_STAGES; stage++)
        stir_stage(&stages, &scheme->stages[stage]);
    const tw_fact facts[TW_MOST_FACTS] = {
        {"the scheme's size, which is that of the whole grid", size},
        {"the boundaries", boundaries},
        {"the fields, their levels, or which of their strides are 0", fields},
        {"the stages, their ranges or their points", stages},
        {"the axis", share->axis},
        {"the halo", share->halo}};
    return tw_check_same_facts(group, facts);
}
