/* dsgesv, at a size where refinement pays. Netlib's tester stops well short of it. */
#include "blas/blas.h"
#include "blas/systems.h"
#include "testing.h"

#include <math.h>
#include <stdlib.h>

enum { N = 600, COUNT = 2, LDA = N + 3, LDB = N + 1, LDX = N + 2 };

typedef struct outcome {
    int info, iterations;
    bool kept_a;
    double error;         /* of X */
    double factors_error; /* of dgetrs with what A and the pivots hold afterwards */
} outcome;

static double *random_a(void) { return random_values(LDA * N, 1); }

/* Frees `a`. The work arrays have just the sizes that LAPACK asks for. */
static outcome solve(double *a) {
    double *factors = random_a(), *b = random_values(LDB * COUNT, 2);
    double *x = random_values(LDX * COUNT, 3), *again = random_values(LDB * COUNT, 2);
    double *work = malloc(sizeof *work * N * COUNT);
    float *single_work = malloc(sizeof *single_work * N * (N + COUNT));
    int pivots[N], info;
    outcome result = {.kept_a = true};
    memcpy(factors, a, sizeof *a * LDA * N);
    dsgesv_(INT(N), INT(COUNT), factors, INT(LDA), pivots, b, INT(LDB), x, INT(LDX), work,
            single_work, &result.iterations, &result.info);
    assert_memory_equal(b, again, sizeof *b * LDB * COUNT);
    for (int i = 0; i < LDA * N; i++)
        result.kept_a &= factors[i] == a[i];
    result.error = backward_error(N, COUNT, a, LDA, b, LDB, x, LDX);
    dgetrs_("N", INT(N), INT(COUNT), factors, INT(LDA), pivots, again, INT(LDB), &info);
    result.factors_error = backward_error(N, COUNT, a, LDA, b, LDB, again, LDB);
    void *arrays[] = {a, factors, b, x, again, work, single_work};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    return result;
}

static void expect_double_factors(double *a, int iterations) {
    outcome result = solve(a);
    assert_int_equal(result.info, 0);
    assert_int_equal(result.iterations, iterations);
    assert_true(result.error < sqrt(N));
    assert_true(result.factors_error < sqrt(N));
}

TEST(refines_and_leaves_a_alone) {
    outcome result = solve(random_a());
    assert_int_equal(result.info, 0);
    assert_in_range(result.iterations, 1, 30);
    assert_true(result.kept_a);
    assert_true(result.error < sqrt(N));
}

TEST(falls_back_where_single_precision_overflows) {
    double *a = random_a();
    a[7 + 9 * LDA] = 1e60;
    expect_double_factors(a, -2);
}

TEST(falls_back_where_single_precision_is_singular) {
    double *a = random_a();
    for (int i = 0; i < N; i++)
        a[i + 5 * LDA] *= 1e-60;
    expect_double_factors(a, -3);
}

TEST(falls_back_where_refinement_cannot_converge) {
    double *a = random_a();
    for (int i = 0; i < N; i++)
        a[i] = a[i + LDA] + a[i + 2 * LDA] + 1e-9 * a[i];
    expect_double_factors(a, -31);
}

TEST(names_the_zero_pivot) {
    double *a = random_a();
    memset(a + 400 * LDA, 0, N * sizeof *a);
    outcome result = solve(a);
    assert_int_equal(result.info, 401);
    assert_int_equal(result.iterations, -3);
}

TEST(takes_no_right_hand_sides) {
    double *a = random_a();
    float *single_work = malloc(sizeof *single_work * N * N);
    int pivots[N], iterations, info;
    dsgesv_(INT(N), INT(0), a, INT(LDA), pivots, NULL, INT(N), NULL, INT(N), NULL, single_work,
            &iterations, &info);
    assert_int_equal(info, 0);
    free(a);
    free(single_work);
}

TEST(a_tiny_system_goes_straight_to_double_precision) {
    double a = 4, b = 2, x, work;
    float single_work[2];
    int pivot, iterations, info;
    dsgesv_(INT(1), INT(1), &a, INT(1), &pivot, &b, INT(1), &x, INT(1), &work, single_work,
            &iterations, &info);
    assert_int_equal(info, 0);
    assert_int_equal(iterations, -1);
    assert_true(x == 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(refines_and_leaves_a_alone),
        cmocka_unit_test(falls_back_where_single_precision_overflows),
        cmocka_unit_test(falls_back_where_single_precision_is_singular),
        cmocka_unit_test(falls_back_where_refinement_cannot_converge),
        cmocka_unit_test(names_the_zero_pivot),
        cmocka_unit_test(takes_no_right_hand_sides),
        cmocka_unit_test(a_tiny_system_goes_straight_to_double_precision),
    };
    return RUN_TESTS(tests);
}
