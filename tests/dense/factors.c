/* LU factors, solves with them, and the condition estimate. */
#include "matrices.h"

#include "base/arithmetic.h"

#include <stdlib.h>

enum { MOST_PIVOTS = 512 };

typedef struct factors {
    matrix lu;
    int32_t pivots[MOST_PIVOTS];
    int64_t zero_pivot;
} factors;

static factors factor(matrix a) {
    factors f = {.lu = matrix_copy(a)};
    const tw_status status = tw_lu_factor(a.precision, a.layout, a.rows, a.cols, f.lu.data, a.ld,
                                          f.pivots, &f.zero_pivot);
    assert_int_equal(status, f.zero_pivot ? TW_SINGULAR : TW_OK);
    assert_gaps_untouched(f.lu);
    return f;
}

/* The textbook's elimination. */
static factors factor_plainly(matrix a) {
    factors f = {.lu = matrix_copy(a)};
    const matrix m = f.lu;
    for (int64_t step = 0; step < tw_min(m.rows, m.cols); step++) {
        int64_t row = step;
        for (int64_t i = step; i < m.rows; i++)
            row = fabs(get(m, i, step)) > fabs(get(m, row, step)) ? i : row;
        f.pivots[step] = (int32_t)row + 1;
        for (int64_t j = 0; j < m.cols; j++) {
            const double saved = get(m, step, j);
            set(m, step, j, get(m, row, j)), set(m, row, j, saved);
        }
        if (get(m, step, step) == 0 && !f.zero_pivot)
            f.zero_pivot = step + 1;
        for (int64_t i = step + 1; i < m.rows && get(m, step, step) != 0; i++) {
            set(m, i, step, get(m, i, step) / get(m, step, step));
            for (int64_t j = step + 1; j < m.cols && get(m, i, step) != 0; j++)
                set(m, i, j, get(m, i, j) - get(m, i, step) * get(m, step, j));
        }
    }
    return f;
}

/* P L U v = A v for a random v, row by row; and no multiplier exceeds 1. */
static void assert_factors(matrix a, const factors *f, uint64_t *seed) {
    const int64_t steps = tw_min(a.rows, a.cols);
    double *v = calloc(a.cols + 2 * a.rows + 1, sizeof *v), *uv = v + a.cols, *av = uv + a.rows;
    for (int64_t j = 0; j < a.cols; j++)
        v[j] = 2 * tw_random_unit(seed) - 1;
    EACH_ELEMENT(a, i, j) {
        av[i] += get(a, i, j) * v[j];
        uv[i] += i <= j ? get(f->lu, i, j) * v[j] : 0;
    }
    for (int64_t i = 0; i < steps; i++) {
        assert_in_range(f->pivots[i], i + 1, a.rows);
        const double saved = av[i];
        av[i] = av[f->pivots[i] - 1], av[f->pivots[i] - 1] = saved;
    }
    for (int64_t i = 0; i < a.rows; i++) {
        double luv = uv[i];
        for (int64_t j = 0; j < tw_min(i, steps); j++) {
            assert_true(fabs(get(f->lu, i, j)) <= 1);
            luv += get(f->lu, i, j) * uv[j];
        }
        if (!(fabs(luv - av[i]) <= 2 * epsilon_of(a) * (a.cols + 1) * sqrt(steps + 1.0)))
            fail_msg("row %d of %d x %d is off by %g", (int)i, (int)a.rows, (int)a.cols,
                     luv - av[i]);
    }
    free(v);
}

TEST(any_shape_is_factored) {
    uint64_t seed = 1;
    for (int round = 0; round < rounds(400); round++) {
        const int64_t m = round < 140 ? round / 2 : random_side(&seed, 200),
                      n = round < 140 ? m : random_side(&seed, 200);
        const matrix a = matrix_random(round & 1, coin(&seed), m, n, coin(&seed) ? 5 : 0, &seed);
        const factors f = factor(a);
        assert_int_equal(f.zero_pivot, 0);
        assert_factors(a, &f, &seed);
        matrix_free(a), matrix_free(f.lu);
    }
}

TEST(every_order_gives_the_same_bits_on_any_threads) {
    static const int64_t shapes[][2] = {{333, 333},  {420, 270}, {260, 500},
                                        {1301, 150}, {3001, 70}, {9000, 19}};
    uint64_t seed = 2;
    for (size_t shape = 0; shape < 2 * sizeof shapes / sizeof *shapes; shape++) {
        const matrix a = matrix_random(shape & 1, TW_COLUMN_MAJOR, shapes[shape / 2][0],
                                       shapes[shape / 2][1], 1, &seed);
        tw_set_threads(1);
        const factors serial = factor(a);
        assert_factors(a, &serial, &seed);
        tw_set_threads(shape & 1 ? 2 : 7);
        const factors threaded = factor(a);
        assert_same_bits(serial.lu, threaded.lu);
        assert_memory_equal(serial.pivots, threaded.pivots, sizeof serial.pivots);
        matrix_free(a), matrix_free(serial.lu), matrix_free(threaded.lu);
    }
    tw_set_threads(0);
}

/* An incidence matrix of a directed graph is eliminated exactly, with ties and zero pivots. */
TEST(ties_and_zero_pivots_are_the_textbooks) {
    uint64_t seed = 3;
    for (int round = 0; round < rounds(120); round++) {
        const matrix a = matrix_random(round & 1, TW_COLUMN_MAJOR, random_side(&seed, 220),
                                       random_side(&seed, 220), 0, &seed);
        EACH_ELEMENT(a, i, j) set(a, i, j, 0);
        for (int64_t i = 0; i < a.rows; i++) {
            set(a, i, tw_random_below(&seed, a.cols), 1);
            set(a, i, tw_random_below(&seed, a.cols), -1);
        }
        const factors ours = factor(a), plain = factor_plainly(a);
        assert_int_equal(ours.zero_pivot, plain.zero_pivot);
        assert_memory_equal(ours.pivots, plain.pivots, sizeof ours.pivots);
        EACH_ELEMENT(a, i, j) assert_true(get(ours.lu, i, j) == get(plain.lu, i, j));
        matrix_free(a), matrix_free(ours.lu), matrix_free(plain.lu);
    }
}

TEST(tiny_and_huge_pivots_give_right_multipliers) {
    uint64_t seed = 4;
    for (int round = 0; round < 8; round++) {
        const matrix a =
            matrix_random(round & 1, TW_COLUMN_MAJOR, round & 2 ? 100 : 3, 1, 0, &seed);
        const double unit =
            round & 4 ? (round & 1 ? 0x1p-145 : 0x1p-1070) : (round & 1 ? 0x1p125 : 0x1p1021);
        EACH_ELEMENT(a, i, j) set(a, i, j, i ? 3 * unit : 6 * unit);
        const factors f = factor(a);
        assert_true(get(f.lu, 1, 0) == 0.5 && get(f.lu, a.rows - 1, 0) == 0.5);
        matrix_free(a), matrix_free(f.lu);
    }
}

TEST(nan_and_inf_stay_visible_and_leave_valid_pivots) {
    uint64_t seed = 5;
    for (int round = 0; round < 120; round++) {
        const int64_t n = random_side(&seed, 100), column = tw_random_below(&seed, n);
        const matrix a = matrix_random(round & 1, TW_COLUMN_MAJOR, n, n, 0, &seed);
        for (int64_t i = round & 4 ? 0 : n - 1; i < n; i++)
            set(a, i, column, round & 2 ? NAN : INFINITY);
        const factors f = factor(a);
        bool finite = true;
        EACH_ELEMENT(a, i, j) finite &= isfinite(get(f.lu, i, j)) != 0;
        assert_false(finite);
        for (int64_t i = 0; i < n; i++)
            assert_in_range(f.pivots[i], i + 1, n);
        matrix_free(a), matrix_free(f.lu);
    }
}

static matrix solved(const factors *f, bool transpose, matrix b) {
    const matrix x = matrix_copy(b);
    assert_ok(tw_lu_solve(x.precision, x.layout, transpose, x.rows, x.cols, f->lu.data, f->lu.ld,
                          f->pivots, x.data, x.ld));
    return x;
}

TEST(factors_solve_often_and_transposed) {
    uint64_t seed = 6;
    for (int round = 0; round < rounds(60); round++) {
        const int64_t n = random_side(&seed, 150);
        const matrix a = matrix_random(round & 1, round >> 1 & 1, n, n, 1, &seed);
        const factors f = factor(a);
        for (int transpose = 0; transpose < 2; transpose++) {
            const matrix b =
                matrix_random(a.precision, a.layout, n, random_side(&seed, 20), coin(&seed), &seed);
            const matrix x = solved(&f, transpose, b);
            assert_true(backward_error(matrix_turned(a, transpose), x, b) < 2 + n / 20.0);
            matrix_free(b), matrix_free(x);
        }
        matrix_free(a), matrix_free(f.lu);
    }
}

TEST(the_condition_estimate_is_near_that_from_the_inverse) {
    uint64_t seed = 7;
    for (int round = 0; round < 60; round++) {
        const int64_t n = random_side(&seed, 140);
        const matrix a = matrix_random(round & 1, round >> 1 & 1, n, n, 2, &seed),
                     identity = matrix_copy(a);
        const double scale = round % 3 == 0 ? 1 : round % 3 == 1 ? 1e-25 : 1e25;
        EACH_ELEMENT(a, i, j)
        set(a, i, j, scale * get(a, i, j) / (i + 1)), set(identity, i, j, i == j);
        const factors f = factor(a);
        const matrix inverse = solved(&f, false, identity);
        double norm, estimate;
        assert_ok(tw_dense_norm(a.precision, a.layout, n, n, a.data, a.ld, &norm));
        assert_true(fabs(norm / matrix_norm(a) - 1) < 1e-5);
        assert_ok(
            tw_lu_reciprocal_condition(a.precision, a.layout, n, f.lu.data, a.ld, norm, &estimate));
        const double ratio = estimate * norm * matrix_norm(inverse);
        assert_true(ratio > 0.95 && ratio < 4);
        matrix_free(a), matrix_free(f.lu), matrix_free(identity), matrix_free(inverse);
    }
}

TEST(failures_are_named) {
    double a[] = {1, 2, 2, 4}, estimate;
    int32_t pivots[] = {0, 0};
    assert_fails(tw_lu_solve(TW_DOUBLE, 0, 0, 2, 1, a, 2, pivots, a, 2), TW_BAD_INPUT,
                 "pivots[0] is 0");
    assert_fails(tw_lu_factor(TW_DOUBLE, 0, 2, 2, a, 2, NULL, NULL), TW_BAD_INPUT,
                 "pivots is null");
    assert_fails(tw_lu_factor(TW_DOUBLE, 0, 2, 2, a, 2, pivots, NULL), TW_SINGULAR,
                 "pivot 2 is zero");
    assert_ok(tw_lu_reciprocal_condition(TW_DOUBLE, 0, 2, a, 2, 6, &estimate));
    assert_true(estimate == 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_shape_is_factored),
        cmocka_unit_test(every_order_gives_the_same_bits_on_any_threads),
        cmocka_unit_test(ties_and_zero_pivots_are_the_textbooks),
        cmocka_unit_test(tiny_and_huge_pivots_give_right_multipliers),
        cmocka_unit_test(nan_and_inf_stay_visible_and_leave_valid_pivots),
        cmocka_unit_test(factors_solve_often_and_transposed),
        cmocka_unit_test(the_condition_estimate_is_near_that_from_the_inverse),
        cmocka_unit_test(failures_are_named),
    };
    return RUN_TESTS(tests);
}
