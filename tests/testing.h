/* What every C test includes. */
#ifndef TW_TESTS_TESTING_H
#define TW_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "tilewright.h"

enum { EXIT_SKIPPED = 77 };

#define TEST(name) static void name(void **state __attribute__((unused)))

#define assert_ok(call)                                                                            \
    do {                                                                                           \
        if ((call) != TW_OK)                                                                       \
            fail_msg("%s: %s", #call, tw_last_error());                                            \
    } while (0)

/* The call fails with `status`, and its message contains `words`. */
#define assert_fails(call, status, words)                                                          \
    do {                                                                                           \
        assert_int_equal((call), (status));                                                        \
        if (!strstr(tw_last_error(), (words)))                                                     \
            fail_msg("expected '%s' in: %s", (words), tw_last_error());                            \
    } while (0)

/* `count`, times TILEWRIGHT_TEST_ROUNDS for a longer or a shorter run; at least 1. */
static inline int rounds(int count) {
    const char *factor = getenv("TILEWRIGHT_TEST_ROUNDS");
    int scaled = factor ? (int)(count * strtod(factor, NULL)) : count;
    return scaled > 1 ? scaled : 1;
}

/* The body of main: runs the tests, unless TILEWRIGHT_ISA names a set that the processor lacks. */
#define RUN_TESTS(tests)                                                                           \
    (tw_machine_describe(&(tw_machine){0}) == TW_OK ? cmocka_run_group_tests(tests, NULL, NULL)    \
                                                    : EXIT_SKIPPED)

#endif
