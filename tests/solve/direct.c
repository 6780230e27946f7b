/* The direct solve, and the climb that ends with it. */
#include "problems.h"

#include "base/random.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

static const tw_solve_options direct = {.method = TW_METHOD_DIRECT}, automatic = {0};

TEST(it_reaches_rounding_level_in_both_precisions) {
    for (int variant = 0; variant < 4; variant++) {
        problem p =
            problem_from_box((box){.x = 9, .y = 8, .z = 5, .wind = 0.9, .precision = variant % 2});
        p.is_tiled = variant / 2;
        assert_solves(&p, (tw_solve_options){.method = TW_METHOD_DIRECT,
                                             .tolerance = variant % 2 ? 2e-6 : 1e-14});
        assert_in_range(p.report.iterations, 1, 3);
        problem_free(&p);
    }
}

TEST(a_hard_system_climbs_to_it) {
    problem p = problem_from_box((box){.x = 40, .y = 30, .z = 1, .wind = 0.05, .shift = 0.5});
    assert_solves(&p, automatic);
    assert_int_equal(p.report.attempts[0].preconditioner, TW_PRECONDITIONER_JACOBI);
    assert_int_equal(p.report.attempts[1].preconditioner, TW_PRECONDITIONER_ILU);
    assert_int_equal(p.report.method, TW_METHOD_DIRECT);
    problem_free(&p);
}

enum { MOST_ROWS = 24 };

/* A permutation with large entries, so that it is nonsingular, plus a few small ones; then the
 * columns are scaled wildly. */
static problem scrambled_problem(uint64_t *seed) {
    int32_t size = 1 + (int32_t)tw_random_below(seed, MOST_ROWS), order[MOST_ROWS] = {0};
    double entries[MOST_ROWS * MOST_ROWS] = {0};
    for (int32_t i = 0; i < size; i++) {
        int64_t other = tw_random_below(seed, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    for (int32_t row = 0; row < size; row++) {
        for (int i = 0; i < 3; i++)
            entries[row * size + tw_random_below(seed, size)] = tw_random_unit(seed) - 0.5;
        entries[row * size + order[row]] = 2;
    }
    for (int32_t column = 0; column < size; column++) {
        double scale = pow(10, 40 * tw_random_unit(seed) - 20);
        for (int32_t row = 0; row < size; row++)
            entries[row * size + column] *= scale;
    }
    return problem_from_dense(size, entries, TW_DOUBLE);
}

TEST(scrambled_and_badly_scaled_systems_are_solved) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 300; trial++) {
        problem p = scrambled_problem(&seed);
        assert_solves(&p, trial % 2 ? direct : automatic);
        problem_free(&p);
    }
}

TEST(singular_systems_are_solved_if_they_have_solutions) {
    const double cases[][9] = {
        {1, -1, 0, -1, 2, -1, 0, -1, 1}, /* a floating Laplacian */
        {1, 2, 3, 4, 5, 6, 7, 8, 9},     /* no pivot is exactly zero */
        {1, 2, 0, 0, 0, 0, 3, 0, 1},     /* an empty row */
        {1, 0, 2, 3, 0, 1, 1, 0, 1},     /* an empty column */
        {1, 1, 1, 1, 1, 1, 1, 1, 1},     /* rank 1 */
        {0, 1, 0, 0, 0, 1, 0, 0, 0},     /* nilpotent */
        {0},
    };
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        const double *a = cases[i / 2];
        problem p = problem_from_dense(3, a, TW_DOUBLE);
        problem_set_b(&p, (const double[]){a[0] + 2 * a[1], a[3] + 2 * a[4], a[6] + 2 * a[7]});
        assert_solves(&p, i % 2 ? direct : automatic);
        problem_set_b(&p, (const double[]){1, 0.3, 0.7});
        assert_fails(problem_solve(&p, i % 2 ? direct : automatic), TW_SINGULAR, "singular");
        assert_true(p.report.residual <= 1 && isfinite(((double *)p.x)[0]));
        problem_free(&p);
    }
}

/* Sparse random patterns are mostly singular whatever their values, which SuperLU cannot bear. */
TEST(any_pattern_gets_an_honest_answer) {
    uint64_t seed = 2;
    for (int trial = 0; trial < 400; trial++) {
        int32_t size = 1 + (int32_t)tw_random_below(&seed, MOST_ROWS);
        double entries[MOST_ROWS * MOST_ROWS] = {0};
        for (int64_t i = tw_random_below(&seed, 5 * size); i > 0; i--) {
            int64_t row = tw_random_below(&seed, size), column = tw_random_below(&seed, size);
            entries[row * size + column] = (double)tw_random_below(&seed, 5) - 2;
            if (trial % 4 < 2)
                entries[column * size + row] = entries[row * size + column];
        }
        problem p = problem_from_dense(size, entries, TW_DOUBLE);
        tw_status status = problem_solve(&p, trial % 2 ? direct : automatic);
        if (status == TW_OK)
            assert_true(problem_residual(&p) < 2e-8);
        else
            assert_fails(status, TW_SINGULAR, "singular");
        problem_free(&p);
    }
}

TEST(any_allocation_may_fail_in_silence) {
    FILE *log = tmpfile();
    assert_non_null(log);
    fflush(NULL);
    int out = dup(STDOUT_FILENO), err = dup(STDERR_FILENO);
    dup2(fileno(log), STDOUT_FILENO);
    dup2(fileno(log), STDERR_FILENO);
    problem grid = problem_from_box((box){.x = 12, .y = 10, .z = 1, .wind = 0.05, .shift = 0.5});
    problem singular =
        problem_from_dense(3, (const double[]){0, 1, 2, 0, 0, 0, 0, 3, 0}, TW_DOUBLE);
    problem_set_b_to_row_sums(&singular);
    assert_survives_allocation_failures(&grid, automatic);
    assert_survives_allocation_failures(&grid, direct);
    assert_survives_allocation_failures(&singular, direct);
    fflush(NULL);
    dup2(out, STDOUT_FILENO);
    dup2(err, STDERR_FILENO);
    assert_int_equal(lseek(fileno(log), 0, SEEK_END), 0);
    fclose(log);
    problem_free(&grid);
    problem_free(&singular);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_reaches_rounding_level_in_both_precisions),
        cmocka_unit_test(a_hard_system_climbs_to_it),
        cmocka_unit_test(scrambled_and_badly_scaled_systems_are_solved),
        cmocka_unit_test(singular_systems_are_solved_if_they_have_solutions),
        cmocka_unit_test(any_pattern_gets_an_honest_answer),
        cmocka_unit_test(any_allocation_may_fail_in_silence),
    };
    return RUN_TESTS(tests);
}
