/* The sparse benchmark's own reference: how it sorts matrices, and what its checks let through. */
#include "testing.h"

#include "sparse/problem.h"

static tw_structure structure_of(const char *name) {
    tw_sparse_arrays matrix;
    tw_structure structure;
    assert_ok(tw_generate(name, 30000, 1, &matrix));
    assert_ok(tw_find_structure(&matrix, &structure));
    tw_generated_free(&matrix);
    return structure;
}

TEST(generated_matrices_fall_into_their_groups) {
    static const char *const groups[][2] = {{"mesh", "symmetric"},
                                            {"mesh-elastic", "symmetric"},
                                            {"mesh-flow", "unsymmetric"},
                                            {"grid7", "few-valued"},
                                            {"grid7-varying", "symmetric"},
                                            {"graph", "few-valued"},
                                            {"graph-weighted", "unsymmetric"}};
    for (size_t i = 0; i < sizeof groups / sizeof *groups; i++)
        assert_string_equal(structure_of(groups[i][0]).group, groups[i][1]);
    assert_int_equal(structure_of("mesh-elastic").blocks[0], 3);
    assert_int_equal(structure_of("graph").blocks[0], 0);
    assert_true(structure_of("mesh-flow").positive_diagonal);
    assert_false(structure_of("graph").full_diagonal);
}

TEST(symmetry_needs_both_pattern_and_values) {
    int32_t starts[] = {0, 2, 4}, columns[] = {0, 1, 0, 1};
    double values[] = {-1, 2, 2, 3};
    tw_sparse_arrays a = {.rows = 2,
                          .cols = 2,
                          .entries = 4,
                          .row_index = starts,
                          .col_index = columns,
                          .values = values};
    tw_structure s;
    assert_ok(tw_find_structure(&a, &s));
    assert_true(s.symmetric && s.full_diagonal && !s.positive_diagonal);
    values[2] = nextafter(2, 3);
    assert_ok(tw_find_structure(&a, &s));
    assert_false(s.symmetric);
    a.entries = starts[2] = 2;
    assert_ok(tw_find_structure(&a, &s));
    assert_false(s.symmetric || s.full_diagonal);
}

static void nudge(tw_problem *problem, double amount) {
    tw_precision precision = problem->matrix.precision;
    int64_t last = problem->matrix.rows - 1;
    tw_set_real(problem->result, precision, last,
                tw_real_at(problem->result, precision, last) + amount);
}

static tw_status try_the_checks(tw_board *board, tw_problem *problem) {
    (void)board;
    bool single = problem->matrix.precision == TW_SINGLE;
    tw_sparse *matrix;
    problem->result = problem->own;
    assert_ok(tw_sparse_create(&problem->matrix, NULL, &matrix));
    assert_ok(tw_sparse_multiply(matrix, TW_NO_TRANSPOSE, 1, problem->x, 0, problem->result));
    tw_sparse_free(matrix);
    assert_ok(tw_problem_check_product(problem));
    nudge(problem, single ? 1e-3 : 1e-11);
    assert_fails(tw_problem_check_product(problem), TW_NOT_CONVERGED, "of the product");

    problem->result = problem->x;
    assert_ok(tw_problem_check_solution(problem, single ? 1e-6 : 1e-15));
    nudge(problem, 0.01);
    assert_fails(tw_problem_check_solution(problem, 1e-5), TW_NOT_CONVERGED, "true residual");
    nudge(problem, NAN);
    assert_fails(tw_problem_check_solution(problem, 1), TW_NOT_CONVERGED, "true residual");
    return TW_CANCELLED;
}

TEST(the_checks_allow_rounding_and_no_more) {
    tw_board board = {.settings = &(tw_settings){.seed = 1}};
    tw_input input = {.generator = &tw_generators[0], .entries = 5000};
    assert_int_equal(tw_with_problem(&board, &input, TW_DOUBLE, try_the_checks), TW_CANCELLED);
    assert_int_equal(tw_with_problem(&board, &input, TW_SINGLE, try_the_checks), TW_CANCELLED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_matrices_fall_into_their_groups),
        cmocka_unit_test(symmetry_needs_both_pattern_and_values),
        cmocka_unit_test(the_checks_allow_rounding_and_no_more),
    };
    return RUN_TESTS(tests);
}
