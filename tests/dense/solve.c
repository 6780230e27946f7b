/* tw_dense_solve with factors in the system's own precision, and its batch form. */
#include "matrices.h"

/* Solves with a report and without, which must agree. A failure leaves X alone. */
static tw_dense_solve_report assert_outcome(matrix a, matrix b, tw_status status,
                                            const char *words) {
    tw_dense_solve_report report;
    for (int reported = 0; reported < 2; reported++) {
        const matrix x = matrix_copy(b);
        if (status == TW_OK) {
            assert_ok(solve_into(x, a, reported ? x : b, reported ? &report : NULL));
            assert_true(backward_error(a, x, b) < 2 + a.rows / 10.0);
            assert_gaps_untouched(x);
        } else {
            assert_fails(solve_into(x, a, b, reported ? &report : NULL), status, words);
            assert_same_bits(x, b);
        }
        matrix_free(x);
    }
    matrix_free(a), matrix_free(b);
    return report;
}

/* A times ones, which is consistent even if A is singular. */
static matrix row_sums(matrix a) {
    const matrix b = matrix_random(a.precision, a.layout, a.rows, 1, 0, &(uint64_t){0});
    EACH_ELEMENT(a, i, j) set(b, i, 0, get(a, i, j) + (j ? get(b, i, 0) : 0));
    return b;
}

TEST(random_systems_are_solved) {
    uint64_t seed = 1;
    for (int round = 0; round < rounds(80); round++) {
        const int64_t n = random_side(&seed, 110) - (round < 4), count = random_side(&seed, 12) - 1;
        const matrix a = matrix_random(round & 1, round >> 1 & 1, n, n, coin(&seed), &seed);
        const tw_dense_solve_report report = assert_outcome(
            a, matrix_random(a.precision, a.layout, n, count, coin(&seed), &seed), TW_OK, "");
        assert_true(report.factored_in == a.precision && !report.fallback);
        assert_true(report.backward_error < 10 * epsilon_of(a) && report.reciprocal_condition > 0);
    }
}

TEST(a_zero_pivot_is_placed) {
    const matrix a = matrix_random(TW_DOUBLE, TW_ROW_MAJOR, 50, 50, 0, &(uint64_t){2});
    for (int64_t i = 0; i < a.rows; i++)
        set(a, i, 36, 0);
    assert_int_equal(assert_outcome(a, row_sums(a), TW_SINGULAR, "pivot 37 is zero").zero_pivot,
                     37);
}

TEST(a_dependent_row_is_never_passed_off) {
    uint64_t seed = 3;
    for (int round = 0; round < rounds(200); round++) {
        const int64_t n = 2 + random_side(&seed, 60);
        const matrix a = matrix_random(round & 1, round >> 1 & 1, n, n, 0, &seed);
        for (int64_t j = 0; j < n; j++)
            set(a, n - 1, j, get(a, 0, j) - get(a, 1, j));
        assert_outcome(a, row_sums(a), TW_SINGULAR, "singular");
    }
}

TEST(hilbert_matrices_fail_from_order_twelve) {
    for (int64_t n = 9; n < 16; n++) {
        const matrix a = matrix_random(TW_DOUBLE, TW_COLUMN_MAJOR, n, n, 0, &(uint64_t){0});
        EACH_ELEMENT(a, i, j) set(a, i, j, 1.0 / (double)(i + j + 1));
        const tw_dense_solve_report report =
            assert_outcome(a, row_sums(a), n < 12 ? TW_OK : TW_SINGULAR, "working precision");
        assert_true((report.reciprocal_condition < DBL_EPSILON) == (n >= 12));
    }
}

TEST(a_column_of_rounding_noise_is_singular) {
    const matrix a = matrix_random(TW_DOUBLE, TW_ROW_MAJOR, 20, 20, 1, &(uint64_t){4});
    for (int64_t i = 0; i < a.rows; i++)
        set(a, i, 7, get(a, i, 7) * 1e-17);
    assert_outcome(a, row_sums(a), TW_SINGULAR, "working precision");
}

/* Partial pivoting doubles the last column at each step, though the matrix is well conditioned. */
TEST(growth_of_the_factors_is_cured) {
    uint64_t seed = 5;
    for (int64_t n = 30; n < 200; n += 55) {
        const matrix a = matrix_random(n & 1, TW_COLUMN_MAJOR, n, n, 0, &seed);
        EACH_ELEMENT(a, i, j) set(a, i, j, i == j || j == n - 1 ? 1 : -(i > j));
        assert_outcome(a, matrix_random(a.precision, a.layout, n, 2, 0, &seed), TW_OK, "");
    }
}

TEST(the_ends_of_the_range_are_solved_or_refused) {
    double x[2];
    assert_ok(tw_dense_solve(TW_DOUBLE, 0, 2, 1, (double[]){1e308, 1e308, 1e308, -1e308}, 2,
                             (double[]){1e308, 1e308}, 2, x, 2, NULL));
    assert_true(x[0] == 1 && x[1] == 0);
    assert_ok(tw_dense_solve(TW_DOUBLE, 0, 2, 1, (double[]){4e-320, 0, 0, 2e-320}, 2,
                             (double[]){4e-320, 4e-320}, 2, x, 2, NULL));
    assert_true(x[0] == 1 && x[1] == 2);
    assert_fails(
        tw_dense_solve(TW_DOUBLE, 0, 1, 1, (double[]){1e-200}, 1, (double[]){1e200}, 1, x, 1, NULL),
        TW_BAD_INPUT, "overflows");
}

TEST(nan_and_inf_are_placed) {
    for (int in_b = 0; in_b < 2; in_b++) {
        const matrix a = matrix_random(in_b, in_b, 9, 9, 0, &(uint64_t){6}), b = row_sums(a);
        set(in_b ? b : a, 6, in_b ? 0 : 2, in_b ? -INFINITY : NAN);
        assert_outcome(a, b, TW_BAD_INPUT,
                       in_b ? "B holds Inf in row 7, column 1" : "A holds NaN in row 7, column 3");
    }
}

TEST(a_batch_solves_each_and_tells_of_the_first_failure) {
    enum { N = 6, BATCH = 300 };
    uint64_t seed = 7;
    const matrix a = matrix_random(TW_DOUBLE, TW_COLUMN_MAJOR, N * N, BATCH, 3, &seed);
    const matrix b = matrix_random(TW_DOUBLE, TW_COLUMN_MAJOR, N, BATCH, 0, &seed),
                 x = matrix_copy(b);
    for (int64_t i = 0; i < N; i++)
        set(a, i, 290, 0), set(a, N + i, 41, 0);
    tw_status statuses[BATCH];
    tw_set_threads(3);
    assert_fails(tw_dense_solve_batch(TW_DOUBLE, TW_COLUMN_MAJOR, N, 1, a.data, N, a.ld, x.data, N,
                                      N, x.data, N, N, BATCH, statuses),
                 TW_SINGULAR, "system 42 of 300: the matrix is singular: pivot 2");
    tw_set_threads(0);
    for (int64_t item = 0; item < BATCH; item++) {
        double *column = (double *)b.data + item * N;
        assert_int_equal(statuses[item], tw_dense_solve(TW_DOUBLE, TW_COLUMN_MAJOR, N, 1,
                                                        (double *)a.data + item * a.ld, N, column,
                                                        N, column, N, NULL));
    }
    assert_same_bits(x, b);
    matrix_free(a), matrix_free(b), matrix_free(x);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_systems_are_solved),
        cmocka_unit_test(a_zero_pivot_is_placed),
        cmocka_unit_test(a_dependent_row_is_never_passed_off),
        cmocka_unit_test(hilbert_matrices_fail_from_order_twelve),
        cmocka_unit_test(a_column_of_rounding_noise_is_singular),
        cmocka_unit_test(growth_of_the_factors_is_cured),
        cmocka_unit_test(the_ends_of_the_range_are_solved_or_refused),
        cmocka_unit_test(nan_and_inf_are_placed),
        cmocka_unit_test(a_batch_solves_each_and_tells_of_the_first_failure),
    };
    return RUN_TESTS(tests);
}
