/* What the tests of particular stages share. */
#ifndef TW_TESTS_STENCIL_STAGES_H
#define TW_TESTS_STENCIL_STAGES_H

#include "testing.h"

#include "base/random.h"

static inline void fill(double *values, int64_t count, uint64_t seed) {
    for (int64_t at = 0; at < count; at++)
        values[at] = tw_random_unit(&seed);
}

static inline void assert_described(tw_scheme *scheme, const char *words) {
    tw_stencil *plan;
    assert_ok(tw_stencil_create(scheme, NULL, &plan));
    if (!strstr(tw_stencil_describe(plan), words))
        fail_msg("expected '%s' in:\n%s", words, tw_stencil_describe(plan));
    tw_stencil_free(plan);
}

#endif
