/* The machine model, on the made-up caches that CMakeLists.txt hands to hwloc. */
#include "testing.h"

#include <math.h>
#include <stdlib.h>

TEST(the_description_follows_hwloc_and_the_chosen_kernels) {
    tw_machine machine;
    assert_ok(tw_machine_describe(&machine));
    assert_string_equal(machine.isa, getenv("TILEWRIGHT_ISA"));
    assert_int_equal(machine.cores, 2);
    assert_int_equal(machine.cache_levels, 3);
    for (int level = 0; level < 3; level++) {
        assert_int_equal(machine.caches[level].bytes, 1024 << 2 * level);
        assert_int_equal(machine.caches[level].cores, level < 2 ? 1 : 2);
    }
}

static const char *limit_name(int64_t bytes, double operations) {
    tw_limit limit;
    assert_ok(tw_machine_limit(bytes, operations, TW_DOUBLE, &limit));
    assert_true(isfinite(limit.flops) && limit.flops > 0);
    assert_true(isfinite(limit.bytes_per_second) && limit.bytes_per_second > 0);
    assert_true(limit.seconds ==
                fmax((double)bytes / limit.bytes_per_second, operations / limit.flops));
    return limit.name;
}

TEST(the_limit_names_the_ceiling_that_sets_it) {
    tw_set_threads(1);
    assert_string_equal(limit_name(4000, 0), "L2 bandwidth");
    assert_string_equal(limit_name(100000, 1), "memory bandwidth");
    assert_string_equal(limit_name(100000, 1e15), "FMA peak");
    tw_set_threads(0);
}

TEST(a_limit_refuses_impossible_work) {
    tw_limit limit;
    assert_fails(tw_machine_limit(-1, 1, TW_DOUBLE, &limit), TW_BAD_INPUT, "not negative");
    assert_fails(tw_machine_limit(1, NAN, TW_DOUBLE, &limit), TW_BAD_INPUT, "not negative");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_description_follows_hwloc_and_the_chosen_kernels),
        cmocka_unit_test(the_limit_names_the_ceiling_that_sets_it),
        cmocka_unit_test(a_limit_refuses_impossible_work),
    };
    return RUN_TESTS(tests);
}
