/* A core library that has no direct solver beside it. */
#include "problems.h"

TEST(the_missing_package_is_named) {
    problem p = problem_from_dense(2, (const double[]){1, 2, 3, 6}, TW_DOUBLE);
    assert_fails(problem_solve(&p, (tw_solve_options){.method = TW_METHOD_DIRECT}), TW_UNAVAILABLE,
                 "libsuperlu-dev");
    assert_fails(problem_solve(&p, (tw_solve_options){0}), TW_NOT_CONVERGED, "libsuperlu-dev");
    problem_free(&p);
}

TEST(iteration_goes_on_in_its_place) {
    problem p = problem_from_box((box){.x = 40, .y = 30, .z = 1, .shift = 0.5});
    assert_solves(&p, (tw_solve_options){0});
    assert_string_equal(p.report.attempts[p.report.attempt_count - 2].outcome, "not set up");
    assert_int_equal(p.report.method, TW_METHOD_MINRES);
    problem_free(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_missing_package_is_named),
        cmocka_unit_test(iteration_goes_on_in_its_place),
    };
    return RUN_TESTS(tests);
}
