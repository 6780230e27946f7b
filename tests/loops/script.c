/* Scripts are written back as C in their own order, and must do what the source does. */
#include "front_support.h"
#include "script_replay.h"

#include <spawn.h>
#include <sys/wait.h>

static const char forms[] = INPUT_FOLDER "/script_forms.c";
static tw_arena arena;

static int free_arena(void **state) {
    (void)state;
    tw_arena_free(&arena);
    return 0;
}

static tw_script_file scripts_of(const char *source, const tw_analysis_options *options) {
    source_file path = write_source(source);
    tw_script_file file;
    tw_status status = tw_read_scripts(&arena, path.path, options, &file);
    unlink(path.path);
    assert_ok(status);
    return file;
}

static const tw_script *only_script(const char *source, const tw_analysis_options *options) {
    tw_script_file file = scripts_of(source, options);
    if (file.scripts[0].refusal)
        fail_msg("refused: %s", file.scripts[0].refusal);
    assert_int_equal(file.count, 1);
    return file.scripts;
}

static int64_t likely(const tw_script *script, const char *source) {
    for (int k = 0; k < script->nest.size_count; k++)
        if (!strcmp(script->sizes[k].source, source))
            return script->nest.sizes[k].value;
    fail_msg("no size %s", source);
    return 0;
}

static const tw_script_variable *variable_named(const tw_script *script, const char *name) {
    int v = 0;
    while (v < script->nest.variable_count && strcmp(script->nest.variables[v].name, name) != 0)
        v++;
    assert_true(v < script->nest.variable_count);
    return &script->variables[v];
}

/* The comment that a nest's first line has if it is to be refused; else null. */
static const char *expected_refusal(const char *source, int line) {
    while (--line)
        source = strchr(source, '\n') + 1;
    const char *comment = strstr(source, "/* refused");
    return comment && comment < strchr(source, '\n') ? comment + strlen("/* refused") : NULL;
}

static void check_refusals(const tw_script_file *file) {
    for (const tw_script *s = file->scripts; s < file->scripts + file->count; s++) {
        const char *expected = expected_refusal(file->source, s->place.line);
        char words[80] = "";
        if (expected && *expected == ':')
            snprintf(words, sizeof words, "%.*s", (int)(strstr(expected, " */") - expected - 2),
                     expected + 2);
        if (!expected != !s->refusal || (expected && !strstr(s->refusal, words)))
            fail_msg("line %d: %s", s->place.line, s->refusal ? s->refusal : "not refused");
    }
}

typedef struct writing {
    const tw_script_file *file;
    bool takes_runs;
    FILE *out;
} writing;

static tw_status write_back(void *context) {
    const writing *w = context;
    replay_file(&arena, w->file, w->takes_runs, w->out);
    return TW_OK;
}

/* Builds both programs with the same flags, and compares what they print. */
static void compare_programs(const char *replayed, const char *flags) {
    static const char commands[] =
        "trap 'rm -f \"$2\".*' EXIT; set -e\n"
        "\"$0\" -w $3 \"$1\" -o \"$2.old\" -lm\n"
        "\"$0\" -Werror -Wall -Wextra -Wconversion -Wshadow -Wno-unknown-pragmas \\\n"
        "    -Wno-unused-parameter -Wno-misleading-indentation -Wno-multistatement-macros \\\n"
        "    -Wno-unknown-warning-option $3 \"$2\" -o \"$2.new\" -lm\n"
        "\"$2.old\" >\"$2.expected\"; \"$2.new\" >\"$2.found\"\n"
        "test -s \"$2.found\"; diff \"$2.expected\" \"$2.found\"";
    const char *arguments[] = {"sh", "-c", commands, C_COMPILER, forms, replayed, flags, NULL};
    pid_t child;
    int status;
    assert_int_equal(posix_spawnp(&child, "sh", NULL, NULL, (char *const *)arguments, environ), 0);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void replay_and_compare(const tw_script_file *file, bool takes_runs, const char *flags) {
    source_file replayed = write_source("");
    writing w = {file, takes_runs, fopen(replayed.path, "w")};
    assert_non_null(w.out);
    assert_ok(tw_arena_run(&arena, write_back, &w));
    fclose(w.out);
    compare_programs(replayed.path, flags);
    unlink(replayed.path);
}

TEST(scripts_do_what_their_nests_do) {
    tw_script_file file;
    assert_ok(tw_read_scripts(&arena, forms, NULL, &file));
    check_refusals(&file);
    replay_and_compare(&file, false, "-DN=7 -DALPHA=2.5");
    replay_and_compare(&file, false, "-DREAL=float -DMAY_PASS_OVER -w");
    assert_true(file.run_count >= 3);
    replay_and_compare(&file, true, "-DMAY_PASS_OVER");
}

TEST(adjacent_nests_that_share_an_array_make_a_run) {
    tw_script_file file = scripts_of("void f(int n, double *a, double *b, double *c, int *k) {\n"
                                     "    int i;\n"
                                     "    for (i = 0; i < n; i++) c[i] = 0;\n"
                                     "    for (i = 0; i < n; i++) a[i] = 1; /* then */\n"
                                     "    for (i = 0; i < n; i++) b[i] = a[i];\n"
                                     "    a[0] = 2;\n"
                                     "    for (i = 0; i < n; i++) k[i] = (int)a[i];\n"
                                     "    for (i = 0; i < k[0]; i++) a[i] = 3;\n"
                                     "}\n",
                                     NULL);
    assert_int_equal(file.count, 5);
    assert_int_equal(file.run_count, 1);
    assert_int_equal(file.runs[0].first, 1);
    assert_int_equal(file.runs[0].count, 2);
    assert_int_equal(file.runs[0].script.nest.root->loop.child_count, 2);
    assert_int_equal(file.runs[0].script.end, file.scripts[2].end);
}

TEST(sizes_are_tuned_large_unless_they_are_given) {
    static const char source[] = "#define N 500\n"
                                 "void f(int steps, int n, double a[][N]) {\n"
                                 "    for (int t = 0; t < steps; t++)\n"
                                 "        for (int i = 1; i < n; i++)\n"
                                 "            for (int j = 0; j < N; j++) a[i][j] += a[i - 1][j];\n"
                                 "}\n";
    const tw_script *script = only_script(source, NULL);
    assert_int_equal(likely(script, "steps"), 100);
    assert_int_equal(likely(script, "n"), 2000);
    assert_int_equal(likely(script, "N"), 500);
    const tw_parameter given[] = {{"N", 64}, {"n", 30}};
    script = only_script(source, &(tw_analysis_options){.parameters = given, .parameter_count = 2});
    assert_int_equal(likely(script, "N"), 64);
    assert_int_equal(likely(script, "n"), 30);
    assert_int_equal(script->assumption_count, 0);
}

TEST(only_what_is_read_later_is_kept) {
    const tw_script *script = only_script("double f(int n, double *restrict a, double *b) {\n"
                                          "    int i, j; double t, sum = 0;\n"
                                          "    for (i = 0; i < n; i++)\n"
                                          "        for (j = 0; j < n; j++) {\n"
                                          "            t = a[i] * b[j]; sum += t;\n"
                                          "        }\n"
                                          "    t = 1; j = 2;\n"
                                          "    return sum + t + j;\n"
                                          "}\n",
                                          NULL);
    assert_string_equal(script->epilogue, "");
    assert_false(variable_named(script, "t")->is_read_later);
    assert_true(variable_named(script, "sum")->is_read_later);
    assert_int_equal(variable_named(script, "sum")->start_count, 0);
    assert_true(variable_named(script, "a")->is_distinct);
    assert_false(variable_named(script, "b")->is_distinct);
    assert_int_equal(script->references[script->nest.reference_count - 1].reduces, '+');
}

TEST(a_loop_around_the_nest_may_read_what_it_leaves) {
    tw_script_file file = scripts_of("int more(void);\n"
                                     "void f(int n, double *a) {\n"
                                     "    double t = 0;\n"
                                     "    while (more()) {\n"
                                     "        a[0] = t;\n"
                                     "        for (int i = 0; i < n; i++) a[i] *= t = a[i];\n"
                                     "        if (n) continue;\n"
                                     "        t = 0;\n"
                                     "    }\n"
                                     "}\n",
                                     NULL);
    assert_int_equal(file.count, 2);
    assert_true(variable_named(&file.scripts[1], "t")->is_read_later);
}

TEST(a_scalar_that_both_branches_set_is_surely_set) {
    const tw_script *script = only_script("void f(int n, double *a) {\n"
                                          "    double t;\n"
                                          "    for (int i = 0; i < n; i++) {\n"
                                          "        if (a[i] > 0) t = 1; else t = a[i + 1];\n"
                                          "        a[i] = t;\n"
                                          "    }\n"
                                          "}\n",
                                          NULL);
    const tw_reference *choice = script->nest.statements[0]->statement.references;
    assert_int_equal(script->nest.statement_count, 2);
    assert_true(choice[1].writes && !choice[1].uncertain);
    assert_true(choice[2].reads && choice[2].uncertain);
}

TEST(a_private_variable_that_is_read_later_is_refused) {
    static const char source[] = "double f(int n, double *a) {\n"
                                 "    double t = 0;\n"
                                 "#pragma omp parallel for private(t)\n"
                                 "    for (int i = 0; i < n; i++) a[i] = t = i;\n"
                                 "    return t;\n"
                                 "}\n";
    const tw_script *script = only_script(source, NULL);
    assert_true(script->is_threaded);
    assert_memory_equal(source + script->begin, "#pragma", 7);
    assert_memory_equal(source + script->end - 6, "t = i;", 6);
    tw_analysis_options options = {.flags = (const char *[]){"-fopenmp"}, .flag_count = 1};
    assert_non_null(strstr(scripts_of(source, &options).scripts[0].refusal, "t is private"));
}

TEST(a_pointer_that_a_flag_guards_is_not_loaded_early) {
    tw_script_file file = scripts_of("struct extra { double *w; };\n"
                                     "void f(int n, int has, struct extra *e, double *a) {\n"
                                     "    for (int i = 0; i < n; i++) if (has) a[i] += e->w[i];\n"
                                     "}\n",
                                     NULL);
    assert_non_null(strstr(file.scripts[0].refusal, "e->w in advance"));
}

#define CASE(name) cmocka_unit_test_teardown(name, free_arena)

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(scripts_do_what_their_nests_do),
        CASE(adjacent_nests_that_share_an_array_make_a_run),
        CASE(sizes_are_tuned_large_unless_they_are_given),
        CASE(only_what_is_read_later_is_kept),
        CASE(a_loop_around_the_nest_may_read_what_it_leaves),
        CASE(a_scalar_that_both_branches_set_is_surely_set),
        CASE(a_private_variable_that_is_read_later_is_refused),
        CASE(a_pointer_that_a_flag_guards_is_not_loaded_early),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
