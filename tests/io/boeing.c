/* Harwell-Boeing and Rutherford-Boeing, with Fortran's rules for reading numbers. */
#include "files.h"

#include <stdio.h>

#define HEADER(type_and_sizes, formats) "title\n 3 1 1 1\n" type_and_sizes "\n" formats "\n"
#define TWO_BY_TWO HEADER("RUA 2 2 3 0", "(3I2) (3I2) (3F5.1)")

/* A 1 x 2 matrix whose values are written in this format. */
static const char *with_values(const char *format, const char *values) {
    static char text[BUFSIZ];
    snprintf(text, sizeof text, HEADER("RRA 1 2 2 0", "(3I1) (2I1) %s") "123\n11\n%s\n", format,
             values);
    return text;
}

TEST(reads_each_type) {
    assert_text_holds(TWO_BY_TWO " 1 3 4\n 1 2 2\n  1.0  2.0  3.0\n", 2, 2, VALUES(1, 0, 2, 3));
    assert_text_holds(HEADER("isa 2 2 2 0", "(3i2) (3i2) (1p,2i3)") " 1 3 3\n 1 2\n  7-12\n", 2, 2,
                      VALUES(7, -12, -12, 0));
    assert_text_holds(HEADER("RZA 2 2 1", "(3I2)(3I2)(1F5.1)") " 1 2 2\n 2\n  4.0\n", 2, 2,
                      VALUES(0, -4, 4, 0));
    assert_text_holds(HEADER("PSA 2 2 1 0", "(2I2) (3I2)") " 1 2\r\n 2\r\n\r\n 2\r\n", 2, 2,
                      VALUES(0, 1, 1, 0));
    assert_text_holds(HEADER("RUA 1 1 0 0", "(3I2) (3I2) (1F5.1)") " 1 1\n\n\n", 1, 1, VALUES(0));
}

TEST(skips_right_hand_sides) {
    assert_text_holds("\n 4 1 1 1 1\nRUA 1 1 1 0\n(2I2) (1I2) (1F4.1) (1F4.1)\nF 1 0\n"
                      " 1 2\n 1\n 2.5\n 9.0\n",
                      1, 1, VALUES(2.5));
}

TEST(follows_fortran_formats) {
    static const char *const cases[][2] = {
        {"(2E9.3)", "0.125E+02-.500E-01"},
        {"(2F6.3)", "12.500-0.050"},
        {"(1P2D10.2)", "  1.25D+01 -5.00d-02"},
        {"(1P,2E8.2)", "1.25+001-5.00-02"},
        {"(2E10.3)", " 0.125E 02-0.500E-01"},
        {"(2P,2F8.1)", "  1250.0    -5.0"},
        {"(-1P2F6.3)", " 1.250-0.005"},
        {"(2F5.2)", " 1250   -5"},
        {"( 2(1X,ES9.2E2) )", "  1.25E+01 -5.00E-02"},
        {"(2X,2G5.2)", "  12.50-0.05"},
        {"(E9.2)", " 1.25E+01\n-5.00E-02"},
        {"(2E25.16)", "1.25E+01 -5.0E-02"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_text_holds(with_values(cases[i][0], cases[i][1]), 1, 2, VALUES(12.5, -0.05));
}

TEST(refuses_complex_and_elemental_matrices) {
    assert_text_refused(HEADER("CUA 1 1 1 0", "(2I2) (1I2) (2F4.1)"), 3, "complex");
    assert_text_refused(HEADER("RSE 1 1 1 1", "(2I2) (1I2) (2F4.1)"), 3, "elemental");
}

TEST(names_the_faulty_line) {
    assert_text_refused(HEADER("RUA 2000000000 2000000000 1 0", ""), 3, "too large");
    assert_text_refused(with_values("(2A8)", ""), 4, "Fortran format for the values");
    assert_text_refused(with_values("(99999999999I8)", ""), 4, "Fortran format");
    assert_text_refused(TWO_BY_TWO " 0 2 3\n", 5, "column pointer 1 is 0");
    assert_text_refused(TWO_BY_TWO " 1 5 4\n", 5, "column pointer 2 is 5");
    assert_text_refused(TWO_BY_TWO " 1 2 3\n", 5, "rise from 1 to 4");
    assert_text_refused(TWO_BY_TWO " 1 3 4\n 1 3 2\n", 6, "row 3 is out of range");
    assert_text_refused(TWO_BY_TWO " 1 3 4\n 1 2\n", 6, "3 row indices");
    assert_text_refused(TWO_BY_TWO " 1 3 4\n 1 2 2\n", 6, "3 of its values missing");
    assert_text_refused(with_values("(2F4.1)", " 1,5 2,5"), 7, "decimal point");
    assert_text_refused(with_values("(2F4.1)", " 1.5 2.5 3.5"), 7, "2 values");
    assert_text_refused(with_values("(2F4.1)", " 1.5 2.5\n 3.5"), 8, "more in the file");
    assert_text_refused(HEADER("RZA 1 1 1", "(3I2)(3I2)(1F5.1)") " 1 2\n 1\n  4.0\n", 7,
                        "diagonal");
    assert_text_refused(HEADER("PSA 2 2 2", "(3I2)(3I2)") " 1 2 3\n 2 1\n", 3, "both (2, 1)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_each_type),
        cmocka_unit_test(skips_right_hand_sides),
        cmocka_unit_test(follows_fortran_formats),
        cmocka_unit_test(refuses_complex_and_elemental_matrices),
        cmocka_unit_test(names_the_faulty_line),
    };
    return RUN_FILE_TESTS(tests);
}
