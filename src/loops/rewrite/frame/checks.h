/* What the new code tests before it runs. */
#ifndef TW_LOOPS_CHECKS_H
#define TW_LOOPS_CHECKS_H

#include "loops/rewrite/region/region.h"
#include "loops/rewrite/text/text.h"

typedef struct tw_limits {
    int64_t low, high;
} tw_limits;

typedef struct tw_checks {
    const tw_region *region;
    tw_arena *arena;
    const tw_names *names;
    const char **copies; /* by size */
    const char **guards; /* by size: null, or the condition on which its source may be read */
    tw_limits *limits;   /* by size */
    isl_set *known;      /* of the sizes, once the tests so far have passed */
    /* Each is fit to stand beside &&, and is safe to evaluate only after those before it. */
    int count;
    const char **tests;
    /* Lines that list spans of memory in the variable `rows`, once the tests have passed; or
     * nulls. Where no array has row pointers, a test does that work. */
    const char *listing, *rows;
} tw_checks;

/* A null test is none. */
static inline void tw_add_test(tw_checks *checks, const char *test) {
    if (test)
        *TW_APPEND(checks->arena, checks->tests, checks->count) = test;
}

/* These return null, or why the nest must stay as it is. */

/* Sets `limits`, so that no arithmetic of the new code can overflow. */
const char *tw_limit_sizes(tw_checks *checks);

/* Sets `known` and `guards`, and tests that the sizes are within their limits and as the region
 * assumes. */
void tw_test_sizes(tw_checks *checks);

const char *tw_test_overlap(tw_checks *checks);

/* Whether its source goes through a pointer. Such sizes are copied after the others. */
bool tw_is_loaded(const tw_script_size *size);

/* For each such size that the nest may never read, finds values of those copied before it at which
 * it does, and narrows `known` to them. */
void tw_guard_loads(tw_checks *checks, isl_set **guards);

/* The span, or an empty one if a pointer in the path, such as "g->u", is null. */
const char *tw_unless_null(const tw_checks *checks, const char *path, const char *span);

/* The values that a size's type has. */
tw_limits tw_limits_of_type(const tw_script_size *size);

/* A value below which an expression in the sizes does not fall; it may be minus infinity. */
double tw_least_value(const tw_checks *checks, const tw_expr *e);

#endif
