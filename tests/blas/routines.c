/* What Netlib's testers leave out. No call here passes the lengths of its strings. */
#include "blas/blas.h"
#include "blas/systems.h"
#include "testing.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>

#define assert_values(array, ...)                                                                  \
    assert_memory_equal(array, ((double[]){__VA_ARGS__}), sizeof(array))

/* [1 3; 2 4], and a second factor that swaps columns. */
static const double counting[] = {1, 2, 3, 4}, swap[] = {0, 1, 1, 0};

static void multiply_2x2(const char *transpose_a, const char *transpose_b, double alpha,
                         const double *a, const double *b, double beta, double *c) {
    dgemm_(transpose_a, transpose_b, INT(2), INT(2), INT(2), &alpha, a, INT(2), b, INT(2), &beta, c,
           INT(2));
}

TEST(gemm_takes_small_letters_and_whole_words) {
    double c[4] = {0};
    multiply_2x2("n", "No transpose", 1, counting, swap, 0, c);
    assert_values(c, 3, 4, 1, 2);
    multiply_2x2("t", "n", 1, counting, swap, 0, c);
    assert_values(c, 2, 4, 1, 3);
    multiply_2x2("n", "conjugate", 1, swap, counting, 0, c);
    assert_values(c, 3, 1, 4, 2);
}

TEST(cblas_takes_conjugation_alone) {
    double c[4];
    cblas_dgemm(CBLAS_COLUMN_MAJOR, CBLAS_CONJUGATE, CBLAS_NO_TRANSPOSE, 2, 2, 2, 1, counting, 2,
                swap, 2, 0, c, 2);
    assert_values(c, 3, 4, 1, 2);
}

TEST(trsm_takes_small_letters) {
    const double upper[] = {2, NAN, 6, 4}, unit_lower[] = {NAN, 3, NAN, NAN};
    double b[] = {14, 8};
    dtrsm_("l", "u", "n", "n", INT(2), INT(1), REAL(1), upper, INT(2), b, INT(2));
    assert_values(b, 1, 2);
    dtrsm_("r", "l", "c", "u", INT(1), INT(2), REAL(1), unit_lower, INT(2), b, INT(1));
    assert_values(b, 1, -1);
}

TEST(beta_zero_never_reads_c) {
    double c[] = {NAN, NAN, INFINITY, NAN};
    multiply_2x2("N", "N", 2, counting, swap, 0, c);
    assert_values(c, 6, 8, 2, 4);
}

TEST(alpha_zero_reads_no_input) {
    double c[] = {1, 2, 3, 4};
    multiply_2x2("N", "T", 0, NULL, NULL, 3, c);
    assert_values(c, 3, 6, 9, 12);
    double b[] = {NAN, 1};
    dtrsm_("L", "U", "N", "N", INT(2), INT(1), REAL(0), NULL, INT(2), b, INT(2));
    assert_values(b, 0, 0);
}

TEST(an_empty_sum_still_scales_c) {
    double c[] = {1, 2};
    dgemm_("N", "N", INT(2), INT(1), INT(0), REAL(1), NULL, INT(2), NULL, INT(1), REAL(3), c,
           INT(2));
    assert_values(c, 3, 6);
}

/* Constant, so that a write would fault. */
TEST(a_product_that_changes_nothing_writes_nothing) {
    multiply_2x2("N", "N", 0, NULL, NULL, 1, (double *)counting);
}

TEST(empty_problems_need_no_arrays) {
    int info = 1, iterations = 1;
    dgetrf_(INT(0), INT(5), NULL, INT(1), NULL, &info);
    assert_int_equal(info, 0);
    dgetrs_("N", INT(5), INT(0), NULL, INT(5), NULL, NULL, INT(5), &info);
    assert_int_equal(info, 0);
    dgesv_(INT(0), INT(5), NULL, INT(1), NULL, NULL, INT(1), &info);
    assert_int_equal(info, 0);
    dsgesv_(INT(0), INT(5), NULL, INT(1), NULL, NULL, INT(1), NULL, INT(1), NULL, NULL, &iterations,
            &info);
    assert_int_equal(info, 0);
    assert_int_equal(iterations, 0);
}

TEST(gesv_factors_without_right_hand_sides) {
    double a[] = {1, 2, 3, 4}, b[] = {4, 10};
    int pivots[2], info;
    dgesv_(INT(2), INT(0), a, INT(2), pivots, NULL, INT(2), &info);
    assert_int_equal(info, 0);
    assert_values(a, 2, 0.5, 4, 1);
    assert_memory_equal(pivots, ((int[]){2, 2}), sizeof pivots);
    dgetrs_("c", INT(2), INT(1), a, INT(2), pivots, b, INT(2), &info);
    assert_values(b, 2, 1);
}

TEST(gesv_leaves_b_alone_if_a_is_singular) {
    double a[] = {1, 2, 2, 4}, b[] = {5, 6};
    int pivots[2], info;
    dgesv_(INT(2), INT(1), a, INT(2), pivots, b, INT(2), &info);
    assert_int_equal(info, 2);
    assert_values(b, 5, 6);
}

/* Fortran programs often trap these, and NumPy warns of them. Unused lanes must not raise them. */
TEST(ordinary_data_raises_no_floating_point_exception) {
    for (int n = 1; n < 70; n += 1 + n / 8) {
        double *a = random_values(n * n, 1), *b = random_values(n * n, 2);
        double *c = random_values(n * n, 3);
        int pivots[70], info;
        (void)feclearexcept(FE_ALL_EXCEPT);
        dgemm_("T", "N", &n, &n, &n, REAL(1), a, &n, b, &n, REAL(1), c, &n);
        dgesv_(&n, &n, a, &n, pivots, b, &n, &info);
        dgetrs_("T", &n, INT(1), a, &n, pivots, b, &n, &info);
        dtrsm_("R", "U", "N", "N", &n, &n, REAL(1), a, &n, c, &n);
        assert_int_equal(fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0);
        free(a);
        free(b);
        free(c);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gemm_takes_small_letters_and_whole_words),
        cmocka_unit_test(cblas_takes_conjugation_alone),
        cmocka_unit_test(trsm_takes_small_letters),
        cmocka_unit_test(beta_zero_never_reads_c),
        cmocka_unit_test(alpha_zero_reads_no_input),
        cmocka_unit_test(an_empty_sum_still_scales_c),
        cmocka_unit_test(a_product_that_changes_nothing_writes_nothing),
        cmocka_unit_test(empty_problems_need_no_arrays),
        cmocka_unit_test(gesv_factors_without_right_hand_sides),
        cmocka_unit_test(gesv_leaves_b_alone_if_a_is_singular),
        cmocka_unit_test(ordinary_data_raises_no_floating_point_exception),
    };
    return RUN_TESTS(tests);
}
