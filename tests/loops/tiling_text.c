/* How the rewriter reads the user's text, and lays out its own. */
#include "loops/rewrite/frame/obstacles.h"
#include "loops/rewrite/frame/prologue.h"
#include "loops/rewrite/frame/vectors.h"
#include "testing.h"

static tw_arena arena;

static const char *styled(tw_style style, const char *lines) {
    tw_writer out = {.arena = &arena};
    tw_write_styled(&out, &style, lines);
    return out.text;
}

TEST(the_unit_and_the_line_end_are_the_files) {
    tw_style style = tw_style_of("/*\r\n * A\r\n */\r\nvoid f(int a,\r\n       int b) {\r\n"
                                 "  if (a)\r\n#if B\r\n    b++;\r\n#endif\r\n}");
    assert_string_equal(styled(style, "a\n\t\tb\n\n"), "a\r\n    b\r\n\r\n");
    assert_string_equal(tw_style_of("f() {\n\tif (a)\n\t\tb();\n}\n").unit, "\t");
    assert_string_equal(tw_style_of("").unit, "    ");
}

TEST(long_lines_break_after_loose_signs) {
    tw_style style = {"  ", "\n", "                                                            "};
    size_t margin = strlen(style.margin);
    static const char *const cases[][3] = {
        {"for (int i = first_of(a, b); i < last_one_of(c + d, e + f); i++)",
         "for (int i = first_of(a, b);", "    i < last_one_of(c + d, e + f); i++)"},
        {"result[i][j] = alpha * a[i + 1][j + 1] + beta * b[i - 1][j - 1];",
         "result[i][j] = alpha * a[i + 1][j + 1] +", "    beta * b[i - 1][j - 1];"},
        {"assert(a && \"one, two, three, four, five, six, seven, eight\");", "assert(a &&",
         "    \"one, two, three, four, five, six, seven, eight\");"},
        {"/* one two three four five six seven eight nine ten eleven */",
         "/* one two three four five six seven eight nine ten", " * eleven */"},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++)
        assert_string_equal(
            styled(style, cases[k][0]) + margin,
            tw_arena_print(&arena, "%s\n%s%s\n", cases[k][1], style.margin, cases[k][2]));
    const char *directive = "#pragma omp parallel for private(a, b, c, d, e, f, g, h, i, j)\n";
    assert_string_equal(styled(style, directive) + margin, directive);
}

TEST(the_users_lines_only_gain_indentation) {
    tw_writer out = {.arena = &arena};
    tw_write_deeper(&out, &(tw_style){"\t", "\n", ""}, 1,
                    "#pragma x\n\tfor (;;)\r\n\n\t  a = b\\ \n  c + \"\xE9\";");
    assert_string_equal(out.text, "#pragma x\n\t\tfor (;;)\r\n\n\t\t  a = b\\ \n  c + \"\xE9\";");
}

TEST(the_prologue_follows_the_files_own_comments) {
    static const char *const cases[][2] = {
        {"", "int a;"},
        {"\xEF\xBB\xBF", "#define A\n"},
        {"\xEF\xBB\xBF/* a\n\n */\r\n// b \\\n c\n", "int a;\n\n"},
        {"/* licence */\n\n", "/* about f */\nvoid f();"},
        {"// a\n", "/* b\n */ int a;"},
    };
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++)
        assert_int_equal(
            tw_prologue_place(tw_arena_print(&arena, "%s%s", cases[k][0], cases[k][1])),
            strlen(cases[k][0]));
}

static const char *prologue_for(const char *source, const char *code) {
    tw_helpers helpers = tw_find_helpers(&arena, source);
    tw_writer out = {.arena = &arena};
    tw_write_prologue(&out, &(tw_style){"    ", "\n", ""}, &helpers, tw_helpers_for(&helpers, code),
                      NULL);
    return out.text;
}

TEST(the_prologue_has_only_what_is_used_and_lacking) {
    const char *prologue = prologue_for("", "tiled_apart(tiled_min(a, b)); /* tiled_floor */");
    assert_non_null(strstr(prologue, "struct tiled_span {"));
    assert_non_null(strstr(prologue, "tiled_min"));
    assert_null(strstr(prologue, "tiled_floor"));
    assert_null(prologue_for(prologue, "tiled_min(a, b)"));
    assert_null(strstr(prologue_for(prologue, "tiled_floor(a, b)"), "tiled_apart"));
}

TEST(a_name_clashes_unless_it_is_a_helpers) {
    tw_helpers helpers = tw_find_helpers(&arena, "int tiled_floor; // tiled_max\n");
    tw_helper_set floor = tw_helpers_for(&helpers, "tiled_floor");
    tw_helper_set max = tw_helpers_for(&helpers, "tiled_max");
    tw_names declared = {.name = "tiled_max"}, guarded = {"TILED_HELPER", .outer = &declared};
    assert_string_equal(tw_helper_clash(&helpers, floor, NULL), "tiled_floor");
    assert_null(tw_helper_clash(&helpers, max, NULL));
    assert_string_equal(tw_helper_clash(&helpers, max, &declared), "tiled_max");
    assert_null(tw_helper_clash(&helpers, max, &guarded));
}

TEST(obstacles_end_at_their_own_brace) {
    const char *source =
        "#define inline\nvoid f() { A { " TW_REWRITTEN_MARK "x } */ '}' {} B } C }\n"
        "static inline void g() { D } inline void h() { E }";
    tw_obstacles obstacles = tw_find_obstacles(&arena, source);
    for (const char *letter = "ABCDE"; *letter; letter++) {
        size_t at = strchr(source, *letter) - source;
        assert_int_equal(tw_obstacle_in(&obstacles, at, at + 1) != NULL,
                         *letter == 'B' || *letter == 'E');
    }
    assert_true(tw_conditionals_balance("#ifdef A\n# if B\n# endif\n#else\n#endif\n/* #if */"));
    assert_false(tw_conditionals_balance("#pragma omp for\n#endif\nfor (;;)"));
    assert_false(tw_conditionals_balance("for (;;)\n#if A\nb;"));
}

static int vector_bytes(const char *first, const char *second) {
    return tw_vector_bytes_of_flags(2, (const char *[]){first, second});
}

TEST(flags_choose_the_vectors) {
    assert_int_equal(vector_bytes("-O2", "-march=x86-64"), 16);
    assert_int_equal(vector_bytes("-mavx512f", "-mavx2"), 64);
    assert_int_equal(vector_bytes("-mavx2", "-march=native"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_unit_and_the_line_end_are_the_files),
        cmocka_unit_test(long_lines_break_after_loose_signs),
        cmocka_unit_test(the_users_lines_only_gain_indentation),
        cmocka_unit_test(the_prologue_follows_the_files_own_comments),
        cmocka_unit_test(the_prologue_has_only_what_is_used_and_lacking),
        cmocka_unit_test(a_name_clashes_unless_it_is_a_helpers),
        cmocka_unit_test(obstacles_end_at_their_own_brace),
        cmocka_unit_test(flags_choose_the_vectors),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    tw_arena_free(&arena);
    return failures;
}
