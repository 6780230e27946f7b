/* Decimal text against the C library's strtod, which rounds correctly. */
#include "io/decimal.h"
#include "base/random.h"
#include "testing.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

enum { TRIALS = 100000, ROOM = TW_MOST_DIGITS + 32 };

static void check_reading(const char *text) {
    static char padded[ROOM];
    snprintf(padded, sizeof padded, "%s", text);
    tw_decimal number;
    assert_ptr_equal(tw_scan_decimal(padded, &number), padded + strlen(text));
    double ours = tw_decimal_round(&number), theirs = strtod(text, NULL);
    if (ours != theirs || signbit(ours) != signbit(theirs))
        fail_msg("%s was read as %a, not %a", text, ours, theirs);
}

static const char *printed(double value) {
    static char text[TW_DECIMAL_ROOM];
    *tw_print_double(text, value) = 0;
    return text;
}

static void check_writing(double value) {
    const char *text = printed(value);
    if (strtod(text, NULL) != value || strlen(text) > 24)
        fail_msg("%a was written as %s", value, text);
    check_reading(text);
}

static double random_double(uint64_t *seed) {
    double value = tw_signed_double(tw_random(seed), false);
    return isfinite(value) ? value : 1;
}

TEST(reads_the_known_hard_cases) {
    static const char *const cases[] = {"0",
                                        "-0",
                                        "-0.0e999",
                                        "+.5",
                                        "5.",
                                        "1e23",
                                        "8.5e22",
                                        "9007199254740993",
                                        "9007199254740993.00000000000000000001",
                                        "18446744073709551616",
                                        "9999999999999999999",
                                        "1.7976931348623158e308",
                                        "1.7976931348623159e308",
                                        "2.2250738585072011e-308",
                                        "2.4703282292062327e-324",
                                        "2.4703282292062328e-324",
                                        "1e-400",
                                        "1e99999999999999999999",
                                        "0.000000000000000000000000000000000000001",
                                        "0.00000000000000000000000"};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        check_reading(cases[i]);
}

TEST(reads_random_digits_at_every_exponent) {
    uint64_t seed = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        char text[64], *out = text;
        int64_t digits = 1 + tw_random_below(&seed, 30), point = tw_random_below(&seed, 32);
        for (int64_t i = 0; i < digits; i++) {
            if (i == point)
                *out++ = '.';
            *out++ = (char)('0' + tw_random_below(&seed, 10));
        }
        sprintf(out, "e%d", (int)tw_random_below(&seed, 720) - 380);
        check_reading(text);
    }
}

TEST(reads_numbers_at_and_beside_ties) {
    uint64_t seed = 2;
    char text[ROOM];
    for (int trial = 0; trial < TRIALS; trial++) {
        double value = trial % 2 ? random_double(&seed) : ldexp(tw_random_unit(&seed), trial % 70);
        long double tie = ((long double)value + nextafter(value, 0)) / 2;
        snprintf(text, sizeof text, "%.*Le", trial % 101 ? 15 + trial % 11 : 800, tie);
        check_reading(text);
    }
}

TEST(writes_every_double_without_loss) {
    uint64_t seed = 3;
    for (int trial = 0; trial < TRIALS; trial++) {
        check_writing(random_double(&seed));
        check_writing(tw_random_unit(&seed));
    }
    for (int exponent = DBL_MIN_EXP - DBL_MANT_DIG; exponent < DBL_MAX_EXP; exponent++) {
        const double powers[] = {ldexp(1, exponent), pow(10, floor(exponent * log10(2)))};
        for (int i = 0; i < 2; i++) {
            check_writing(powers[i]);
            check_writing(nextafter(powers[i], 0));
            check_writing(nextafter(powers[i], INFINITY));
        }
    }
    check_writing(DBL_MAX);
}

TEST(writes_short_numbers_shortly) {
    assert_string_equal(printed(0), "0");
    assert_string_equal(printed(-0.0), "-0");
    assert_string_equal(printed(-1200), "-1200");
    assert_string_equal(printed(0.1), "1e-1");
    assert_string_equal(printed(2.5), "2.5");
    assert_string_equal(printed(1e300), "1e300");
    assert_string_equal(printed(0.1 + 0.2), "3.0000000000000004e-1");
    assert_string_equal(printed(-INFINITY), "-inf");
    assert_string_equal(printed(NAN), "nan");
}

int main(void) {
    tw_decimal_prepare();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_the_known_hard_cases),
        cmocka_unit_test(reads_random_digits_at_every_exponent),
        cmocka_unit_test(reads_numbers_at_and_beside_ties),
        cmocka_unit_test(writes_every_double_without_loss),
        cmocka_unit_test(writes_short_numbers_shortly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
