/* tw_trsm. */
#include "matrices.h"

typedef struct problem {
    matrix a, b;
    bool right, upper, transpose, unit;
} problem;

/* What must not be used is NaN. */
static problem problem_make(int64_t order, int64_t count, unsigned kind, uint64_t *seed) {
    problem p = {.right = kind >> 2 & 1,
                 .upper = kind >> 3 & 1,
                 .transpose = kind >> 4 & 1,
                 .unit = kind >> 5 & 1};
    p.a = matrix_random(kind & 1, kind >> 1 & 1, order, order, coin(seed) ? 3 : 0, seed);
    p.b = matrix_random(kind & 1, kind >> 1 & 1, p.right ? count : order, p.right ? order : count,
                        coin(seed) ? 2 : 0, seed);
    EACH_ELEMENT(p.a, i, j) {
        const double value = get(p.a, i, j);
        if (i == j)
            set(p.a, i, j, p.unit ? NAN : copysign(1, value) + value);
        else
            set(p.a, i, j, (i < j) == p.upper ? value / sqrt((double)order) : NAN);
    }
    return p;
}

static matrix solved(const problem *p, double alpha) {
    const matrix x = matrix_copy(p->b);
    assert_ok(tw_trsm(x.precision, x.layout, p->right, p->upper, p->transpose, p->unit, x.rows,
                      x.cols, alpha, p->a.data, p->a.ld, x.data, x.ld));
    return x;
}

static void assert_solves(problem p, double alpha) {
    const matrix x = solved(&p, alpha);
    assert_gaps_untouched(x);
    EACH_ELEMENT(p.a, i, j) if (isnan(get(p.a, i, j))) set(p.a, i, j, i == j);
    EACH_ELEMENT(p.b, i, j) set(p.b, i, j, alpha * get(p.b, i, j));
    assert_true(backward_error(matrix_turned(p.a, p.transpose != p.right),
                               matrix_turned(x, p.right), matrix_turned(p.b, p.right)) < 3);
    matrix_free(x), matrix_free(p.a), matrix_free(p.b);
}

TEST(every_variant_solves) {
    uint64_t seed = 1;
    for (int round = 0; round < rounds(320); round++) {
        int64_t order, count;
        do
            order = random_side(&seed, 300), count = random_side(&seed, 300);
        while (order * order * count > 100000);
        assert_solves(problem_make(order, count, round, &seed), coin(&seed) ? 1 : -2);
    }
}

/* Among many, a few solutions are checked, by standing in for all. */
TEST(large_triangles_solve_alike_on_any_threads) {
    uint64_t seed = 2;
    for (int round = 0; round < rounds(8); round++) {
        const int64_t order = round % 2 ? 301 : 90, count = 211;
        problem p =
            problem_make(order, count, (tw_random(&seed) & 51) | (round / 2 % 4) << 2, &seed);
        tw_set_threads(1);
        const matrix serial = solved(&p, 1);
        tw_set_threads(5);
        const matrix threaded = solved(&p, 1);
        assert_same_bits(serial, threaded);
        EACH_ELEMENT(p.a, i, j) if (isnan(get(p.a, i, j))) set(p.a, i, j, i == j);
        matrix x = matrix_turned(serial, p.right), b = matrix_turned(p.b, p.right);
        for (int64_t i = 0; i < order; i++)
            for (int64_t j = 0; j < 4; j++)
                set(x, i, j, get(x, i, j * 70)), set(b, i, j, get(b, i, j * 70));
        b.cols = 4;
        assert_true(backward_error(matrix_turned(p.a, p.transpose != p.right), x, b) < 3);
        matrix_free(serial), matrix_free(threaded), matrix_free(p.a), matrix_free(p.b);
    }
    tw_set_threads(0);
}

TEST(quotients_are_exact_and_do_not_overflow) {
    double a[] = {49, 0, 0, 1e-320}, b[] = {49, 3e-320};
    assert_ok(tw_trsm(TW_DOUBLE, TW_COLUMN_MAJOR, TW_LEFT, TW_UPPER, TW_NO_TRANSPOSE,
                      TW_STORED_DIAGONAL, 2, 1, 1, a, 2, b, 2));
    assert_true(b[0] == 1 && b[1] == 3);
}

TEST(alpha_of_zero_reads_nothing) {
    double b[] = {NAN, 1};
    assert_ok(tw_trsm(TW_DOUBLE, TW_ROW_MAJOR, TW_RIGHT, TW_LOWER, TW_TRANSPOSE, TW_STORED_DIAGONAL,
                      1, 2, 0, NULL, 2, b, 2));
    assert_true(b[0] == 0 && b[1] == 0);
    assert_fails(tw_trsm(TW_DOUBLE, 0, TW_RIGHT, 0, 0, 0, 1, 2, 1, b, 1, b, 1), TW_BAD_INPUT,
                 "lda is 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_variant_solves),
        cmocka_unit_test(large_triangles_solve_alike_on_any_threads),
        cmocka_unit_test(quotients_are_exact_and_do_not_overflow),
        cmocka_unit_test(alpha_of_zero_reads_nothing),
    };
    return RUN_TESTS(tests);
}
