/* Files, flags and parameters: good ones, bad ones and huge ones. */
#include "front_print.h"
#include "front_support.h"

#include <ftw.h>
#include <sys/stat.h>

#define FILL "void f(int n, double *a) { for (int i = 0; i < n; i++) a[i] = 0; }\n"
#define FILL_TO_N "void f(double *a) { for (int i = 0; i < N; i++) a[i] = 0; }\n"

static tw_arena arena;
static tw_program program;
static char folder[] = "/tmp/tilewright-XXXXXX";

static void assert_model(const char *meaning) {
    char *printed = print_program(&program);
    assert_string_equal(printed, meaning);
    free(printed);
}

static void assert_note(const char *part) {
    assert_int_equal(program.nests[0].note_count, 1);
    assert_non_null(strstr(program.nests[0].notes[0], part));
}

static void put(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static tw_status read_file(const char *path, tw_analysis_options options) {
    return tw_read_program(&arena, path, &options, &program);
}

static tw_status read_given(const char *source, const char *name, int64_t value) {
    tw_analysis_options options = {.parameters = &(tw_parameter){name, value},
                                   .parameter_count = 1};
    return try_source(&arena, source, &options, &program);
}

TEST(a_parameter_wins_over_the_source) {
    assert_ok(read_given("const int N = 5;" FILL_TO_N, "N", 9));
    assert_model("for i=0..N-1 {w a[i:8]} N=9!");
    assert_ok(read_given(FILL_TO_N, "N", 9));
    assert_model("for i=0..8 {w a[i:8]} N=9!");
    const char *square =
        "double A[N][M]; void f(void) { for (int i = 0; i < N; i++) A[i][0] = 0; }";
    const char *definitions[] = {"#define N \\\n 5\n#define M (N + 1)\n",
                                 "enum { N = 5, M = N + 1 };\n\n\n"};
    for (int k = 0; k < 2; k++) {
        char source[256];
        snprintf(source, sizeof source, "%s%s", definitions[k], square);
        assert_ok(read_given(source, "N", 100));
        assert_model("for i=0..99 {w A[i:808][0:8]} N=100!");
        assert_int_equal(program.nests[0].root->place.line, 4);
        assert_string_equal(program.source, source);
    }
}

TEST(a_size_answers_to_each_of_its_names) {
    const char *source = "struct g { int n; }; void f(struct g *g, double *a) {"
                         "int n = g->n, m = n + 2; for (int i = 0; i < m; i++) a[i] = a[g->n]; }";
    assert_ok(read_given(source, "g -> n", 9));
    assert_model("for i=0..g->n+1 {r a[g->n:8] w a[i:8]} g->n=9!");
    assert_ok(read_given(source, "n", 9));
    assert_model("for i=0..n+1 {r a[n:8] w a[i:8]} n=9!");
    assert_ok(read_given(source, "m", 9));
    assert_model("for i=0..g->n+1 {r a[g->n:8] w a[i:8]} g->n=7!");
}

TEST(a_parameter_sets_a_skipped_counter_but_no_loop_s_start) {
    assert_ok(read_given("void g(void); void f(double *a) { int k, i;"
                         "for (k = 0; k < 9; k++) { g(); for (i = 0; i < k; i++) a[i] = 0; }"
                         "for (k = 2; k < 9; k++) a[k] = 0; }",
                         "k", 7));
    assert_model("skipped: it calls g, whose effects are unknown | for i=0..k-1 {w a[i:8]} k=7! | "
                 "for k=2..8 {w a[k:8]}");
    assert_ok(read_given("void f(int n, double *a) { for (int i = 0; i < 9; i += n) a[i] = 0; }",
                         "n", 0));
    assert_model("skipped: the step of i comes to 0, which is not positive");
}

TEST(unknown_names_are_errors_that_list_the_known) {
    assert_fails(read_given(FILL, "size", 1), TW_BAD_INPUT,
                 "'size'; the sizes of the loops are: n");
    const char *names[] = {"g", "h"}, *source = FILL "void g(void) {}";
    tw_analysis_options options = {.functions = names, .function_count = 1};
    assert_ok(try_source(&arena, source, &options, &program));
    assert_int_equal(program.nest_count, 0);
    options.function_count = 2;
    assert_fails(try_source(&arena, source, &options, &program), TW_BAD_INPUT,
                 "no function 'h'; it has: f, g");
}

TEST(bad_files_get_clear_errors) {
    const tw_analysis_options none = {0};
    assert_fails(read_file("absent.c", none), TW_IO_ERROR, "absent.c: No such file");
    assert_fails(read_file(".", none), TW_IO_ERROR, "is a folder");
    put("a.cpp", FILL);
    assert_fails(read_file("a.cpp", none), TW_BAD_INPUT, "is C++");
    put("a.f90", "end");
    assert_fails(read_file("a.f90", none), TW_BAD_INPUT, "is Fortran");
    put("wrong.c", "\nint f(void) { return 1 }");
    assert_fails(read_file("wrong.c", none), TW_BAD_INPUT, "wrong.c:2:23: error: expected ';'");
    put("wrong.c", "int a = ;\nint b = ;");
    assert_fails(read_file("wrong.c", none), TW_BAD_INPUT, "expression (the first of 2 errors)");
    put("wrong.c", "#include \"absent.h\"");
    assert_fails(read_file("wrong.c", none), TW_BAD_INPUT,
                 "'absent.h' file not found; name its folder");
    put("empty.c", "");
    assert_ok(read_file("empty.c", none));
    assert_model("");
}

TEST(old_and_oddly_saved_files_are_read) {
    program =
        read_source(&arena,
                    "\xEF\xBB\xBF/* caf\xE9 */\r\n#include <stddef.h>\r\nf(n, a) double *a; {\r\n"
                    "\tregister i; char *p = n; undeclared();\r\n\tfor (i = 0; i < n; i++)\r\n"
                    "\t\ta[i\r\n\t\t+ 1] = cos(a[i /* \xE9 */]);\r\n\treturn;\r\n}",
                    NULL);
    assert_model("for i=0..n-1 {r a[i:8] w a[i+1:8] 1d} n=1000?");
    const tw_reference *references = program.nests[0].statements[0]->statement.references;
    assert_string_equal(references[0].text, "a[i]");
    assert_string_equal(references[1].text, "a[i + 1]");
    assert_int_equal(references[1].place.line, 6);
    assert_int_equal(references[1].place.column, 3);
    assert_int_equal(program.nests[0].root->place.last_line, 7);
}

TEST(places_are_those_of_uses) {
    program = read_source(
        &arena,
        "#define AT(i) a[i]\nstatic double get(double *p, int k) { return p[k]; }\n"
        "void f(int n, double *a, int *to) {\n  for (int i = 0; i < n; i++)\n"
        "    AT(i) =\n      get(a, i);\n  for (int i = 0; i < n; i++)\n    a[to[i]] = 0;\n}",
        NULL);
    const tw_reference *references = program.nests[0].statements[0]->statement.references;
    assert_memory_equal(program.source + references[0].place.begin, "get(a, i);", 10);
    assert_int_equal(references[1].place.line, 5);
    assert_string_equal(references[1].text, "a[i]");
    assert_int_equal(program.skipped[0].line, 7);
    assert_int_equal(program.skipped[0].column, 3);
    assert_int_equal(program.skipped[0].cause_line, 8);
}

TEST(flags_for_other_compilers_do_no_harm) {
    const char *flags[] = {"-D",
                           "N=3",
                           "-Wall",
                           "-Werror",
                           "-c",
                           "-o",
                           "out.o",
                           "-MD",
                           "-MF",
                           "out.d",
                           "-fconserve-stack",
                           "-march=unheard-of",
                           "-std=c23",
                           "-Xclang",
                           "-load",
                           "-Xclang",
                           "absent.so",
                           "-fopenmp",
                           "-I"};
    tw_analysis_options options = {.flags = flags, .flag_count = sizeof flags / sizeof *flags - 1};
    const char *source =
        "#include <omp.h>\nvoid f(double *a) { int unused;\n#ifdef _OPENMP\n"
        "#pragma omp parallel for\n#endif\nfor (int i = 0; i < N; i++) a[i] = 0; }";
    assert_ok(try_source(&arena, source, &options, &program));
    assert_model("parallel(1) for i=0..2 {w a[i:8]}");
    assert_true(access("out.o", F_OK) && access("out.d", F_OK));
    options.flag_count++;
    assert_fails(try_source(&arena, source, &options, &program), TW_BAD_INPUT,
                 "-I lacks its value");
}

TEST(compile_commands_are_found) {
    assert_false(mkdir("project", 0700) || mkdir("project/src", 0700) ||
                 mkdir("project/build", 0700) || mkdir("project/my headers", 0700));
    put("project/my headers/size.h", "#define N (SIZE + 1)\n");
    put("project/src/a.c", "#include \"size.h\"\n" FILL_TO_N);
    put("project/src/b.c", FILL);
    char commands[512];
    snprintf(commands, sizeof commands,
             "[{\"directory\": \"%s/project/build\", \"file\": \"../src/a.c\", \"command\":"
             "\"gcc '-I../my headers' -DSIZE=4 -Werror -o a.o -c ../src/a.c\"}]",
             folder);
    put("project/build/compile_commands.json", commands);
    assert_ok(read_file("project/src/a.c", (tw_analysis_options){0}));
    assert_model("for i=0..4 {w a[i:8]}");
    assert_ok(read_file("project/src/b.c", (tw_analysis_options){0}));
    tw_analysis_options named = {.compile_commands = "project/build/compile_commands.json",
                                 .flags = (const char *[]){"-DSIZE=7"},
                                 .flag_count = 1};
    assert_ok(read_file("project/src/a.c", named));
    assert_model("for i=0..7 {w a[i:8]}");
    assert_fails(read_file("project/src/b.c", named), TW_BAD_INPUT,
                 "has no command for project/src/b.c");
    put("project/build/compile_commands.json", "[\n{");
    assert_fails(read_file("project/src/a.c", named), TW_BAD_INPUT, "json:2: not a valid");
    put("project/build/compile_commands.json", "[{\"file\": \"a.c\"}]");
    assert_fails(read_file("project/src/a.c", named), TW_BAD_INPUT, "entry 1: ");
    named.compile_commands = "project/src";
    assert_fails(read_file("project/src/a.c", named), TW_BAD_INPUT, "nor a folder with one");
}

/* `piece` may use %1$d, its number, and %2$d, the next. */
static void read_repeated(const char *head, const char *piece, int count, const char *tail) {
    char *source;
    size_t length;
    FILE *out = open_memstream(&source, &length);
    fprintf(out, "void f(int n, double *a) { for (int i = 0; i < n; i++) { %s", head);
    for (int k = 0; k < count; k++)
        fprintf(out, piece, k, k + 1);
    fprintf(out, "%s } }", tail);
    fclose(out);
    program = read_source(&arena, source, NULL);
    free(source);
}

TEST(huge_input_meets_a_limit) {
    read_repeated("a[0", " + i", 5000, "] = 0;");
    assert_model("for i=0..n-1 {w a[5000*i:8]} n=1000?");
    read_repeated("a[i] = 0", " + a[%1$d]", 2500, ";");
    assert_model("skipped: it has more than 2000 references");
    read_repeated("int x0 = i;", "int x%2$d = x%1$d / 2 + x%1$d %% 3;", 100, "a[x100] = 0;");
    assert_model("skipped: the subscript of a[x100] is too long an expression");
    read_repeated("", "for (int j = 0; j < n; j++)", TW_MAX_LOOP_DEPTH, "a[j] = 0;");
    assert_string_equal(program.skipped[0].reason, "it is more than 12 loops deep");
    assert_int_equal(program.nests[0].loop_count, TW_MAX_LOOP_DEPTH);
    read_repeated("double b[2][3][4][5][6][7][8][9][10]; b", "[i]", TW_MAX_RANK + 1, "= 0;");
    assert_non_null(strstr(program.skipped[0].reason, "more than 8 dimensions"));
}

TEST(known_flags_choose_a_pointer) {
    const char *sources[] = {"void f(int o, double *a, double *b) { double *s = o ? b : a;"
                             "for (int i = 0; i < 9; i++) a[i] = s[i]; }",
                             "void f(int o, double *a, double *b) { double *s = a; if (o) s = b;"
                             "for (int i = 0; i < 9; i++) a[i] = s[i]; }"};
    for (int k = 0; k < 2; k++) {
        assert_ok(read_given(sources[k], "o", 0));
        assert_model("for i=0..8 {r a[i:8] w a[i:8]} o=0!");
        assert_ok(read_given(sources[k], "o", 2));
        assert_model("for i=0..8 {r b[i:8] w a[i:8]} o=2!");
        program = read_source(&arena, sources[k], NULL);
        assert_int_equal(program.nests[0].variable_count, 1);
    }
    program = read_source(&arena,
                          "void f(double *a, double *b) { double *s = *a > 0 ? b : a;"
                          "for (int i = 0; i < 9; i++) a[i] = s[i]; }",
                          NULL);
    assert_note("s is one of several pointers");
}

TEST(calls_show_which_pointers_are_the_same) {
#define COPY "static void f(double *a, double *b) { for (int i = 0; i < 9; i++) a[i] = b[i]; }"
    program = read_source(&arena, COPY "void g(double *p) { f(p, p); }", NULL);
    assert_model("for i=0..8 {r a[i:8] w a[i:8]}");
    program = read_source(&arena, COPY "void g(double *p, double *q) { f(p, p); f(p, q); }", NULL);
    assert_model("for i=0..8 {r b[i:8] w a[i:8]}");
    assert_note("A call in the file passes the same pointer for a and b");
}

TEST(a_nest_that_known_sizes_rule_out_does_not_run) {
    const char *source = "void g(void); void f(int n, int o, double *a) { if (n > 9 || o) return;"
                         "for (;;) { g(); for (int i = 0; i < 5; i++) a[i] = 0; } }";
    assert_ok(read_given(source, "n", 10));
    assert_model("skipped: it has no condition | if 0: for i=0..4 {w a[i:8]} n=10!");
    assert_note("does not run with n = 10.");
    assert_ok(read_given(source, "n", 9));
    assert_model("skipped: it has no condition | for i=0..4 {w a[i:8]}");
}

TEST(an_overrun_gets_a_note) {
    const char *source =
        "double A[9][9]; void f(int n) { for (int i = 0; i < n; i++) A[i][i] = 0; }";
    assert_ok(read_given(source, "n", 10));
    assert_note("A[i][i] seems to run past the end of A");
    assert_ok(read_given(source, "n", 9));
    assert_int_equal(program.nests[0].note_count, 0);
}

TEST(other_files_may_set_what_they_can_name) {
    static const char *const cases[][2] = {
        {"int N = 5;" FILL_TO_N, "N=5?"},
        {"static int N = 5;" FILL_TO_N, "N=5"},
        {"int N = 5; int main(void) {}" FILL_TO_N, "N=5"},
        {FILL "void g(double *a) { f(5, a); }", "n=5?"},
        {"static " FILL "void g(double *a) { f(5, a); }", "n=5"}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        program = read_source(&arena, cases[k][0], NULL);
        assert_model(
            tw_arena_print(&arena, "for i=0..%c-1 {w a[i:8]} %s", *cases[k][1], cases[k][1]));
    }
}

TEST(a_member_has_one_value_across_functions) {
#define GRID(setting)                                                                              \
    "struct grid { int m, n; }; void load(struct grid *);"                                         \
    "void f(struct grid *p, double *a) { for (int i = 0; i < p->n; i++) a[i] = 0; }"               \
    "int main(void) { struct grid g" setting "; }"
    static const char *const cases[][2] = {{GRID("; g.n = 7"), "7"},
                                           {GRID(" = {1, 7}"), "7"},
                                           {GRID(" = {.n = 7}; load(&g)"), "7?"},
                                           {GRID("; g.n = 7; g.n = 8"), "1000?"},
                                           {GRID("; g.n = 7; g.n++"), "1000?"}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        program = read_source(&arena, cases[k][0], NULL);
        assert_model(tw_arena_print(&arena, "for i=0..p->n-1 {w a[i:8]} p->n=%s", cases[k][1]));
    }
    assert_ok(read_given(cases[0][0], "g.n", 9));
    assert_model("for i=0..p->n-1 {w a[i:8]} p->n=9!");
}

TEST(a_sum_too_long_for_clang_is_an_error) {
    enum { TERMS = 100000 };
    static const char head[] = "/* - */\nint f(int n) { return 0";
    char *source = TW_NEW(&arena, char, sizeof head + 2 * (size_t)TERMS);
    char *end = stpcpy(source, head);
    for (int k = 0; k < TERMS; k++)
        end = stpcpy(end, "+n");
    assert_fails(try_source(&arena, source, NULL, &program), TW_BAD_INPUT,
                 ":2: an expression has more than 20000");
}

static int enter_folder(void **state) {
    (void)state;
    return !mkdtemp(folder) || chdir(folder);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

static int remove_folder(void **state) {
    (void)state;
    tw_arena_free(&arena);
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_parameter_wins_over_the_source),
        cmocka_unit_test(a_size_answers_to_each_of_its_names),
        cmocka_unit_test(a_parameter_sets_a_skipped_counter_but_no_loop_s_start),
        cmocka_unit_test(unknown_names_are_errors_that_list_the_known),
        cmocka_unit_test(bad_files_get_clear_errors),
        cmocka_unit_test(old_and_oddly_saved_files_are_read),
        cmocka_unit_test(places_are_those_of_uses),
        cmocka_unit_test(flags_for_other_compilers_do_no_harm),
        cmocka_unit_test(compile_commands_are_found),
        cmocka_unit_test(huge_input_meets_a_limit),
        cmocka_unit_test(known_flags_choose_a_pointer),
        cmocka_unit_test(calls_show_which_pointers_are_the_same),
        cmocka_unit_test(a_nest_that_known_sizes_rule_out_does_not_run),
        cmocka_unit_test(an_overrun_gets_a_note),
        cmocka_unit_test(other_files_may_set_what_they_can_name),
        cmocka_unit_test(a_member_has_one_value_across_functions),
        cmocka_unit_test(a_sum_too_long_for_clang_is_an_error),
    };
    return cmocka_run_group_tests(tests, enter_folder, remove_folder);
}
