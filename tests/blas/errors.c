/* A program's own xerbla_, and the errors that Netlib's testers do not try. */
#include "blas/blas.h"
#include "blas/systems.h"
#include "testing.h"

void xerbla_(const char *routine, const int *position, size_t length) {
    check_expected(routine);
    check_expected(length);
    int argument = *position;
    check_expected(argument);
}

/* cmocka fails the test unless there is exactly one such call. */
static void expect_error(const char *name, int position) {
    expect_string(xerbla_, routine, name);
    expect_value(xerbla_, length, 6);
    expect_value(xerbla_, argument, position);
}

TEST(the_first_illegal_argument_is_named_and_nothing_is_written) {
    float one = 1, c = 5;
    expect_error("SGEMM ", 4);
    sgemm_("N", "N", INT(1), INT(-1), INT(1), &one, &one, INT(0), &one, INT(1), &one, &c, INT(0));
    assert_true(c == 5);
}

TEST(an_empty_problem_is_checked_too) {
    expect_error("DGEMM ", 13);
    dgemm_("N", "N", INT(0), INT(0), INT(0), REAL(1), NULL, INT(1), NULL, INT(1), REAL(1), NULL,
           INT(0));
}

TEST(only_the_right_letters_pass) {
    for (int code = 0; code < 256; code++) {
        char letter = (char)code;
        bool legal = code && strchr("NTCntc", code);
        int info;
        if (!legal)
            expect_error("DGETRS", 1);
        dgetrs_(&letter, INT(0), INT(0), NULL, INT(1), NULL, NULL, INT(1), &info);
        assert_int_equal(info, legal ? 0 : -1);
    }
}

TEST(cblas_errors_are_those_of_the_column_major_call) {
    double x = 1;
    expect_error("DGEMM ", 0);
    cblas_dgemm(0, CBLAS_TRANSPOSE, CBLAS_TRANSPOSE, 1, 1, 1, 1, &x, 1, &x, 1, 1, &x, 1);
    expect_error("DGEMM ", 2);
    cblas_dgemm(CBLAS_ROW_MAJOR, 0, CBLAS_TRANSPOSE, 1, 1, 1, 1, &x, 1, &x, 1, 1, &x, 1);
    expect_error("DTRSM ", 2);
    cblas_dtrsm(CBLAS_ROW_MAJOR, CBLAS_LEFT, 0, CBLAS_TRANSPOSE, CBLAS_UNIT_DIAGONAL, 1, 1, 1, &x,
                1, &x, 1);
}

TEST(a_refusal_by_the_library_is_not_silent) {
    double x = 1;
    int pivot, info;
    expect_error("DGEMM ", 7);
    dgemm_("N", "N", INT(1), INT(1), INT(1), REAL(1), NULL, INT(1), &x, INT(1), REAL(0), &x,
           INT(1));
    expect_error("DGETRF", 3);
    dgetrf_(INT(1), INT(1), NULL, INT(1), &pivot, &info);
    assert_int_equal(info, -3);
    expect_error("DGETRS", 6);
    dgetrs_("N", INT(1), INT(1), REAL(1), INT(1), INT(2), &x, INT(1), &info);
    assert_int_equal(info, -6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_illegal_argument_is_named_and_nothing_is_written),
        cmocka_unit_test(an_empty_problem_is_checked_too),
        cmocka_unit_test(only_the_right_letters_pass),
        cmocka_unit_test(cblas_errors_are_those_of_the_column_major_call),
        cmocka_unit_test(a_refusal_by_the_library_is_not_silent),
    };
    return RUN_TESTS(tests);
}
