/* CG in single precision on large double-precision systems, and its way back to double. */
#include "problems.h"

static const tw_solve_options cg = {.method = TW_METHOD_CG,
                                    .preconditioner = TW_PRECONDITIONER_JACOBI};

/* Just over a million entries. */
static problem large_problem(double shift) {
    return problem_from_box(
        (box){.x = 11, .y = 11, .z = 11, .unknowns = 6, .corners = true, .shift = shift});
}

/* A matrix that comes tiled is never rounded. */
static int64_t iterations_in_double(problem *p, tw_solve_options options) {
    p->is_tiled = true;
    assert_solves(p, options);
    p->is_tiled = false;
    return p->report.iterations;
}

TEST(it_reaches_double_accuracy_in_as_many_iterations_on_any_threads) {
    problem p = large_problem(0);
    tw_solve_options options = cg;
    options.tolerance = 1e-13;
    int64_t expected = iterations_in_double(&p, options);
    assert_same_bits(&p, options);
    assert_in_range(p.report.iterations, expected - 2, expected + 6);
    problem_free(&p);
}

TEST(an_entry_too_large_for_a_float_is_no_obstacle) {
    problem p = large_problem(0);
    ((double *)p.values)[p.starts[p.size] - 1] = 1e50;
    assert_solves(&p, cg);
    problem_free(&p);
}

TEST(a_matrix_that_rounding_makes_singular_is_solved) {
    problem p = large_problem(0.02);
    for (int32_t row = 0; row < p.size; row++)
        for (int32_t at = p.starts[row]; at < p.starts[row + 1]; at++)
            if (p.columns[at] == row)
                ((double *)p.values)[at] -= 0.1 - 1e-6;
    int64_t expected = iterations_in_double(&p, cg);
    assert_solves(&p, cg);
    assert_in_range(p.report.iterations, expected, 3 * expected);
    problem_free(&p);
}

TEST(any_allocation_may_fail) {
    problem p = large_problem(-30);
    assert_survives_allocation_failures(&p, cg);
    problem_free(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_reaches_double_accuracy_in_as_many_iterations_on_any_threads),
        cmocka_unit_test(an_entry_too_large_for_a_float_is_no_obstacle),
        cmocka_unit_test(a_matrix_that_rounding_makes_singular_is_solved),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return RUN_TESTS(tests);
}
