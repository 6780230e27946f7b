/* The C that is written for isl's objects. */
#include "loops/rewrite/text/text.h"
#include "testing.h"

#include <isl/options.h>

static tw_arena arena;
static isl_ctx *isl;

static const char *function_text(const char *function, const char *context) {
    isl_pw_aff *f = isl_pw_aff_read_from_str(isl, function);
    isl_set *known = isl_set_read_from_str(isl, context);
    const char *text = tw_c_of_function(&arena, f, known);
    isl_pw_aff_free(f);
    isl_set_free(known);
    return text;
}

static const char *set_text(const char *set, const char *context) {
    isl_set *s = isl_set_read_from_str(isl, set), *known = isl_set_read_from_str(isl, context);
    const char *text = tw_c_of_set(&arena, s, known);
    isl_set_free(s);
    isl_set_free(known);
    return text;
}

TEST(functions_read_as_a_person_writes_them) {
    static const char *const cases[][3] = {
        {"[n] -> { [(n - 1)] }", "{ : }", "n - 1"},
        {"[n, i, j] -> { [(2 + 3i + j)] }", "{ : }", "j + 3 * i + 2"},
        {"[n, i] -> { [(n - 1 - i)] }", "{ : }", "n - i - 1"},
        {"[i] -> { [(5 - 2i)] }", "{ : }", "5 - 2 * i"},
        {"[i] -> { [(-i - 1)] }", "{ : }", "-i - 1"},
        {"{ [(-7)] }", "{ : }", "-7"},
        {"[n] -> { [(floor((n - 1) / 4))] }", "{ : }", "tiled_floor(n - 1, 4)"},
        {"[n] -> { [(3 * floor(n / 4))] }", "[m, n] -> { : n >= 0 }", "3 * (n / 4)"},
        {"[n] -> { [(n)] : n >= 0; [(0)] : n < 0 }", "[n] -> { : n > 3 }", "n"},
        {"[n] -> { [(n)] : n >= 5; [(1)] : n < 5 }", "{ : }", "(n <= 4 ? 1 : n)"},
        {"[n] -> { [(n)] : n >= 5; [(1)] : n < 0 }", "[n] -> { : n = 2 }", "0"},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++)
        assert_string_equal(function_text(cases[k][0], cases[k][1]), cases[k][2]);
    assert_int_equal(isl_ctx_last_error(isl), isl_error_none);
}

TEST(sets_stand_beside_a_conjunction) {
    assert_null(set_text("[n] -> { : n > 0 }", "[m, n] -> { : n > m > 0 }"));
    assert_string_equal(set_text("[n, m] -> { : n > 0 and m > 1 }", "[m] -> { : m > 5 }"),
                        "n >= 1");
    assert_string_equal(set_text("[n] -> { : 0 < n < 9 or n > 20 }", "{ : }"),
                        "((n >= 1 && n <= 8) || n >= 21)");
    assert_string_equal(set_text("[n] -> { : n mod 2 = 0 }", "{ : }"), "n % 2 == 0");
}

TEST(a_number_that_c_lacks_is_an_error) {
    assert_string_equal(function_text("[n] -> { [(n + 9223372036854775808)] }", "{ : }"), "0");
    assert_int_not_equal(isl_ctx_last_error(isl), isl_error_none);
    isl_ctx_reset_error(isl);
}

TEST(lines_are_indented_unless_they_continue) {
    tw_writer writer = {.arena = &arena};
    tw_write_open(&writer, "if (%s)", "c");
    tw_write(&writer, "a;\n\n\tb = \"x\\\ny\";\n");
    tw_write_else(&writer);
    tw_write_open(&writer, "%s", "");
    tw_write_close(&writer);
    tw_write_close(&writer);
    assert_string_equal(writer.text,
                        "if (c) {\n\ta;\n\n\t\tb = \"x\\\ny\";\n} else {\n\t{\n\t}\n}\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_read_as_a_person_writes_them),
        cmocka_unit_test(sets_stand_beside_a_conjunction),
        cmocka_unit_test(a_number_that_c_lacks_is_an_error),
        cmocka_unit_test(lines_are_indented_unless_they_continue),
    };
    isl = isl_ctx_alloc();
    isl_options_set_on_error(isl, ISL_ON_ERROR_CONTINUE);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    isl_ctx_free(isl);
    tw_arena_free(&arena);
    return failures;
}
