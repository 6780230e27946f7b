/* tw_dense_solve on systems large enough for single-precision factors. */
#include "matrices.h"

#include <stdlib.h>

enum { N = 250 };

static matrix random_square(tw_layout layout, uint64_t seed) {
    return matrix_random(TW_DOUBLE, layout, N, N, 1, &seed);
}

/* Singular values from 1 down to 1 / condition, turned by a reflection on each side. */
static matrix with_condition(double condition) {
    const matrix a = random_square(TW_COLUMN_MAJOR, 0), v = random_square(TW_COLUMN_MAJOR, 1);
    EACH_ELEMENT(a, i, j) set(a, i, j, i == j ? pow(condition, -(double)(i * 7 % N) / (N - 1)) : 0);
    for (int side = 0; side < 2; side++) {
        const matrix m = matrix_turned(a, side);
        double dots[N] = {0}, length = 0;
        EACH_ELEMENT(m, i, j)
        dots[j] += get(v, i, side) * get(m, i, j), length += j ? 0 : pow(get(v, i, side), 2);
        EACH_ELEMENT(m, i, j) set(m, i, j, get(m, i, j) - 2 * get(v, i, side) * dots[j] / length);
    }
    matrix_free(v);
    return a;
}

/* The answer is no worse than that from factors in double precision. */
static tw_dense_solve_report assert_as_good_as_double(matrix a, double b_scale) {
    const matrix b = matrix_random(TW_DOUBLE, a.layout, N, 2, 1, &(uint64_t){9});
    EACH_ELEMENT(b, i, j) set(b, i, j, b_scale * get(b, i, j));
    const matrix x = matrix_copy(b), quiet = matrix_copy(b), plain = matrix_copy(b),
                 lu = matrix_copy(a);
    tw_dense_solve_report report;
    tw_set_threads(1);
    assert_ok(solve_into(x, a, b, &report));
    tw_set_threads(3);
    assert_ok(solve_into(quiet, a, quiet, NULL));
    assert_same_bits(x, quiet);
    int32_t pivots[N];
    assert_ok(tw_lu_factor(TW_DOUBLE, a.layout, N, N, lu.data, a.ld, pivots, NULL));
    assert_ok(tw_lu_solve(TW_DOUBLE, a.layout, TW_NO_TRANSPOSE, N, 2, lu.data, a.ld, pivots,
                          plain.data, b.ld));
    /* After a fallback the two differ only in the order of their sums. */
    assert_true(backward_error(a, x, b) <= backward_error(a, plain, b) * (report.fallback ? 3 : 1));
    assert_true((report.factored_in == TW_DOUBLE) == (report.fallback != NULL));
    matrix_free(a), matrix_free(b), matrix_free(x), matrix_free(quiet), matrix_free(plain),
        matrix_free(lu);
    return report;
}

TEST(ordinary_systems_are_refined) {
    static const double b_scales[] = {1, 1e-200, 1e200, 0};
    for (int round = 0; round < 4; round++) {
        const tw_dense_solve_report report =
            assert_as_good_as_double(random_square(round & 1, round), b_scales[round]);
        assert_int_equal(report.factored_in, TW_SINGLE);
        assert_in_range(report.refinements, 1, 5);
        assert_true(report.reciprocal_condition > 1e-8 && report.reciprocal_condition < 1e-3);
    }
}

TEST(stalling_is_noticed_early) {
    for (int digits = 2; digits <= 13; digits++) {
        const tw_dense_solve_report report =
            assert_as_good_as_double(with_condition(pow(10, digits)), 1);
        if (digits <= 6)
            assert_null(report.fallback);
        if (digits >= 12)
            assert_true(report.fallback && report.refinements <= 4);
    }
}

TEST(scaled_rows_and_columns_lose_nothing) {
    for (int columns = 0; columns < 2; columns++) {
        const matrix a = random_square(TW_ROW_MAJOR, 5);
        EACH_ELEMENT(a, i, j) set(a, i, j, get(a, i, j) * ((columns ? j : i) % 5 ? 1 : 1e7));
        assert_as_good_as_double(a, 1);
    }
}

/* Its solution falls by a factor of 2 + sqrt(3) from each row to the next. */
TEST(tiny_parts_of_the_solution_are_right) {
    for (int layout = 0; layout < 2; layout++) {
        const matrix a = random_square(layout, 0),
                     b = matrix_random(TW_DOUBLE, layout, N, 1, 0, &(uint64_t){0});
        EACH_ELEMENT(a, i, j) set(a, i, j, i == j ? 4 : -(llabs(i - j) == 1));
        EACH_ELEMENT(b, i, j) set(b, i, j, i == 0);
        assert_ok(solve_into(b, a, b, NULL));
        assert_true(fabs(get(b, 150, 0) * pow(2 + sqrt(3), 151) - 1) < 1e-12);
        matrix_free(a), matrix_free(b);
    }
}

TEST(values_beyond_floats_fall_back) {
    static const double scales[] = {1e60, 1e-60, 1e-42, 1e36};
    for (int round = 0; round < 4; round++) {
        const matrix a = random_square(TW_COLUMN_MAJOR, 6);
        EACH_ELEMENT(a, i, j) set(a, i, j, get(a, i, j) * scales[round]);
        const tw_dense_solve_report report = assert_as_good_as_double(a, 1);
        if (round < 2)
            assert_string_equal(report.fallback, round ? "zero pivot" : "overflow");
    }
}

/* With a consistent b, the caller's own column converges all the same. */
TEST(singular_systems_are_not_refined_into_solutions) {
    for (int kind = 0; kind < 2; kind++) {
        const matrix a = random_square(TW_COLUMN_MAJOR, 7),
                     b = matrix_random(TW_DOUBLE, a.layout, N, 1, 0, &(uint64_t){0});
        /* The second has exact factors, and an inverse that grows exponentially. */
        EACH_ELEMENT(a, i, j)
        set(a, i, j,
            kind ? (i == j) - 0.25 * (i < j)
                 : get(a, i == N - 1 ? 3 : i, j) + (i == N - 1) * get(a, 4, j));
        EACH_ELEMENT(b, i, j) set(b, i, j, get(a, i, 0));
        assert_fails(solve_into(b, a, b, NULL), TW_SINGULAR, "singular");
        matrix_free(a), matrix_free(b);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordinary_systems_are_refined),
        cmocka_unit_test(stalling_is_noticed_early),
        cmocka_unit_test(scaled_rows_and_columns_lose_nothing),
        cmocka_unit_test(tiny_parts_of_the_solution_are_right),
        cmocka_unit_test(values_beyond_floats_fall_back),
        cmocka_unit_test(singular_systems_are_not_refined_into_solutions),
    };
    return RUN_TESTS(tests);
}
