/* The search for one stage's reach, which sites.c, samples.c and reach.c share. */
#ifndef TW_STENCIL_SURVEY_H
#define TW_STENCIL_SURVEY_H

#include "base/arithmetic.h"
#include "stencil/plan.h"

typedef tw_reach tw_reach_table[TW_MAX_FIELDS][TW_LEVEL_COUNT_];

typedef struct tw_survey {
    const tw_stencil *plan;
    tw_planned_stage *stage;
    const tw_site *const *sites;
    int64_t site_count;
    int64_t *reached;          /* whether samples came to each of the sites */
    int64_t latest_site;       /* where the search for the next one starts */
    tw_reach_table sampled;    /* at the latest point, through the sites that are not trusted */
    int64_t furthest[TW_AXES]; /* of the offsets that samples used */
    double discarded;          /* where a sample's writes go */
    tw_status status;
} tw_survey;

/* Keeps the first failure. */
#define tw_refuse(s, site, format, ...)                                                            \
    ((s)->status = (s)->status                                                                     \
                       ? (s)->status                                                               \
                       : tw_fail(TW_BAD_INPUT, "stage %s, line %d: " format,                       \
                                 (s)->stage->given->update->name, (site)->line, __VA_ARGS__),      \
     false)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define TW_EACH_LEVEL(s, field, level)                                                             \
    for (int field = 0; (field) < (s)->plan->field_count; (field)++)                               \
        for (int level = 0; (level) < TW_LEVEL_COUNT_; (level)++)
// NOLINTEND(bugprone-macro-parentheses)

static inline int64_t tw_points_in(const tw_box *box) {
    int64_t points = 1;
    TW_EACH_AXIS(axis) points *= tw_max(box->end[axis] - box->first[axis], 0);
    return points;
}

void tw_widen_reach(tw_reach *reach, const int64_t low[TW_AXES], const int64_t high[TW_AXES]);
/* The stage's `reach` bounds the offsets that are not constants. */
bool tw_add_use(tw_survey *s, const tw_site *site, const int64_t use[4], tw_reach_table reaches);
/* Whether it is in the stage, or in a helper that samples have entered. */
bool tw_belongs_to_stage(const tw_survey *s, const tw_site *site);
/* A site whose field is not a constant is left to the samples, and to the check in every run. */
void tw_add_sites(tw_survey *s, bool sampled);
/* Whether the stage's sites tell all: they are constant, and it calls no helper. */
bool tw_sites_tell_all(const tw_survey *s);
/* Samples stay off the rim that is known so far, where a stage may index its own arrays wrongly. */
bool tw_take_samples(tw_survey *s);
void tw_check_sites_listed(tw_survey *s);

#endif
