/* Wolfe's factors and footprints, against the paper's tables and cases worked by hand. */
#include "loops/wolfe.h"
#include "front_support.h"

#include <math.h>

enum { LINE_BYTES = 64, MOST = 32 };

static struct {
    tw_arena arena;
    const tw_nest *nest;
    tw_loop_report loops[MOST];
    tw_reference_report references[MOST];
} study;

static tw_status apply(void *nest) {
    study.nest = nest;
    tw_apply_wolfe(&study.arena, nest, LINE_BYTES, study.loops, study.references);
    return TW_OK;
}

/* The body sees 1024 x 1024 floats a, b and c, the vectors x and y, and a size n of 1024. */
__attribute__((format(printf, 1, 2))) static void examine(const char *format, ...) {
    char body[1024], source[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(body, sizeof body, format, arguments);
    va_end(arguments);
    snprintf(source, sizeof source,
             "#define min(p, q) ((p) < (q) ? (p) : (q))\n"
             "float a[1024][1024], b[1024][1024], c[1024][1024], x[4096], y[4096];\n"
             "struct { double mass, speed, rest[2]; } bodies[1024];\n"
             "void f(float *u, float *v) { int n = 1024, i, j, k, t, it, jt; %s }\n",
             body);
    tw_arena_free(&study.arena);
    memset(&study, 0, sizeof study);
    tw_program program = read_source(&study.arena, source, NULL);
    assert_int_equal(program.nest_count, 1);
    assert_ok(tw_arena_run(&study.arena, apply, program.nests));
}

#define assert_close(actual, expected)                                                             \
    do {                                                                                           \
        double got = (actual), wanted = (expected);                                                \
        if (!(fabs(got - wanted) <= 1e-12 * wanted))                                               \
            fail_msg("%s is %.15g, not %.15g", #actual, got, wanted);                              \
    } while (0)

static double lines(int loop) { return study.loops[loop].footprint_lines; }

static tw_reuse reuse(const char *text, int depth) {
    for (int s = 0; s < study.nest->statement_count; s++) {
        const tw_statement *statement = &study.nest->statements[s]->statement;
        for (int k = 0; k < statement->reference_count; k++)
            if (strcmp(statement->references[k].text, text) == 0)
                return study.references[statement->references[k].number].reuse[depth];
    }
    fail_msg("there is no %s", text);
    return (tw_reuse){0};
}

static const char SEIDEL[] = "a[i][j] = (a[i-1][j-1] + a[i-1][j] + a[i-1][j+1] + a[i][j-1] +"
                             " a[i][j] + a[i][j+1] + a[i+1][j-1] + a[i+1][j] + a[i+1][j+1]) / 9.0;";
static const char JACOBI[] = "a[i][j] = 0.33 * (a[i-1][j] + a[i-1][j-1] + a[i-1][j+1]);";

TEST(the_papers_tables_are_reproduced) {
    static const struct {
        int size;
        double lines, bytes;
    } table[] = {{16, 16, 1024},   {32, 64, 4096},   {48, 144, 9216},
                 {64, 256, 16384}, {80, 400, 25600}, {90, 506.25, 32400}};
    for (int row = 0; row < 12; row++) {
        bool jacobi = row >= 6;
        int size = table[row % 6].size, end = jacobi ? 999 : 499;
        examine("for (t = 0; t < %d; t++) for (it = 1; it < %d; it += %d)"
                " for (jt = 1; jt < %d; jt = jt + %d) for (i = it; i < min(it + %d, %d); i++)"
                " for (j = jt; j < min(jt + %d, %d); j++) %s",
                jacobi ? 8000 : 500, end + jacobi, size, end, size, size, end + jacobi, size, end,
                jacobi ? JACOBI : SEIDEL);
        assert_true(lines(3) == table[row % 6].lines);
        assert_true(study.loops[3].footprint_bytes == table[row % 6].bytes);
        examine("for (i = 1; i <= %d; i++) for (j = 1; j <= %d; j++) %s", size, size,
                jacobi ? JACOBI : SEIDEL);
        assert_true(lines(0) == table[row % 6].lines);
    }
}

TEST(a_product_has_these_factors) {
    examine("for (i = 0; i < 32; i++) for (j = 0; j < 64; j++) for (k = 0; k < 128; k++)"
            " c[i][j] += a[i][k] * b[k][j];");
    tw_reuse inner = reuse("c[i][j]", 2), middle = reuse("c[i][j]", 1);
    assert_true(inner.loop == 2 && inner.temporal == 128 && inner.spatial == 1);
    assert_true(inner.self == 128 && inner.footprint_lines == 1 && inner.group == 1);
    assert_true(middle.temporal == 1 && middle.spatial == 16 && middle.self == 16);
    assert_true(middle.cumulative == 128 * 16 && middle.footprint_lines == 4);
    assert_true(reuse("b[k][j]", 2).self == 1 && reuse("b[k][j]", 0).cumulative == 32 * 16);
}

TEST(a_product_has_these_footprints_in_its_six_orders) {
    /* Of c, a and b, in a run of the loop over i, j or k, and in one of the other two loops. */
    static const double trips[] = {32, 64, 128};
    static const double one[] = {32 + 32 + 1, 4 + 1 + 4, 1 + 8 + 128};
    static const double two[] = {4 + 8 + 512, 32 + 256 + 128, 128 + 32 + 4};
    static const char *const orders[] = {"ijk", "ikj", "jik", "jki", "kij", "kji"};
    for (int k = 0; k < 6; k++) {
        const char *o = orders[k];
        char loops[3][48];
        for (int d = 0; d < 3; d++)
            snprintf(loops[d], sizeof loops[d], "for (%c = 0; %c < %g; %c++)", o[d], o[d],
                     trips[o[d] - 'i'], o[d]);
        examine("%s %s %s c[i][j] += a[i][k] * b[k][j];", loops[0], loops[1], loops[2]);
        assert_close(lines(2), one[o[2] - 'i']);
        assert_close(lines(1), two[o[0] - 'i']);
        assert_close(lines(0), 128 + 256 + 512);
    }
}

TEST(a_loop_over_tiles_reuses_only_what_it_does_not_move) {
    examine("for (it = 0; it < n; it += 32) for (jt = 0; jt < n / 8; jt++)"
            " for (i = it; i < min(it + 32, n); i++) for (j = 8 * jt; j < 8 * jt + 8; j++)"
            " y[i] += a[i][j] * x[j];");
    assert_true(reuse("a[i][j]", 0).self == 1 && reuse("a[i][j]", 1).self == 1);
    assert_true(reuse("y[i]", 1).temporal == 128 && reuse("x[j]", 0).temporal == 32);
    assert_close(lines(0), 64 + 65536 + 64);
    examine("for (t = 0; t < n; t += 256) for (it = t; it < t + 256; it += 16)"
            " for (i = it; i < it + 16; i++) x[i] = 0;");
    assert_true(lines(0) == 64 && lines(1) == 16 && lines(2) == 1);
    examine("for (it = 0; it < 100; it += 64) for (i = it; i < min(it + 64, 100); i++) x[i] = 0;");
    assert_true(study.loops[0].trips == 2 && study.loops[1].trips == 64);
}

TEST(a_triangle_has_its_mean_length_and_its_true_extent) {
    examine("for (i = 0; i < n; i++) for (j = i; j < n; j++) a[i][j] = x[j];");
    assert_close(study.loops[1].trips, 512.5);
    assert_close(reuse("a[i][j]", 0).footprint_lines, 1024 * 512.5 / 16);
    assert_in_range(reuse("x[j]", 0).footprint_lines, 63, 64);
    examine("for (i = 0; i < n; i++) for (j = 0; j < i; j++) a[j][i] = 0;");
    assert_close(study.loops[1].trips, 511.5);
    assert_close(lines(0), 1024 * 511.5 / 16);
    examine("for (i = 2; i < 1022; i++) for (j = i - 2; j <= i + 2; j++) y[j - i + 2] += x[j];");
    assert_close(reuse("x[j]", 0).footprint_lines, 64);
    assert_close(reuse("y[j - i + 2]", 0).temporal, 1020);
}

TEST(strides_count_steps_and_elements) {
    examine("for (i = n - 1; i >= 0; i -= 2) y[i] = x[4 * i] + bodies[i].mass;");
    assert_true(study.loops[0].trips == 512);
    assert_true(reuse("y[i]", 0).spatial == 8 && reuse("x[4 * i]", 0).spatial == 2);
    assert_true(reuse("bodies[i].mass", 0).spatial == 1);
    examine("for (i = 0; i < n; i++) bodies[i].speed /= bodies[i].mass;");
    assert_true(reuse("bodies[i].mass", 0).group == 2 && lines(0) == 512);
}

TEST(quotients_and_remainders_take_the_values_that_they_have) {
    examine("for (i = 0; i < n; i++) y[i %% 32] += x[i / 2] + a[i / 4][0] + b[i / 64][i %% 64];");
    assert_close(reuse("y[i % 32]", 0).footprint_lines, 2);
    assert_close(reuse("x[i / 2]", 0).footprint_lines, 32);
    assert_close(reuse("a[i / 4][0]", 0).footprint_lines, 256);
    assert_close(reuse("b[i / 64][i % 64]", 0).footprint_lines, 64);
    examine("for (i = 0; i < n; i++) y[i] = x[(i + n - 1) %% n] + x[i] + x[(i + 1) %% n];");
    assert_true(reuse("x[i]", 0).group == 3 && lines(0) == 128);
}

TEST(two_buffers_are_two_whatever_the_steps) {
    examine("for (t = 0; t < 100; t++) for (i = 1; i <= 512; i++)"
            " a[(t + 1) %% 2][i] = a[t %% 2][i - 1] + a[t %% 2][i + 1];");
    assert_true(lines(0) == 64 && lines(1) == 64);
    examine("for (t = 0; t < 100; t++) { for (i = 1; i <= 512; i++) v[i] = u[i - 1] + u[i + 1];"
            " float *old = u; u = v; v = old; }");
    assert_true(lines(0) == 64 && lines(1) == 64);
}

TEST(groups_reach_across_statements_and_loops) {
    examine("for (i = 0; i < 32; i++) { for (j = 0; j < 64; j++) c[i][j] = 0;"
            " for (k = 0; k < 128; k++) for (j = 0; j < 64; j++) c[i][j] += a[i][k] * b[k][j]; }");
    assert_true(lines(0) == 128 + 256 + 512 && lines(1) == 4 && lines(2) == 4 + 8 + 512);
    assert_true(reuse("c[i][j]", 0).group == 2 && reuse("c[i][j]", 1).group == 1);
    examine("for (i = 0; i < 64; i++) for (j = 0; j < 64; j++) a[i][j] += a[j][i];");
    assert_close(lines(1), 4 + 64);
}

TEST(a_loop_that_never_runs_has_no_footprint) {
    examine("for (i = 0; i < n; i++) for (j = n; j < i; j++) a[i][j] = 0;");
    assert_true(study.loops[1].trips == 0 && lines(0) == 0 && lines(1) == 0);
}

static int clean_up(void **state) {
    (void)state;
    tw_arena_free(&study.arena);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_papers_tables_are_reproduced),
        cmocka_unit_test(a_product_has_these_factors),
        cmocka_unit_test(a_product_has_these_footprints_in_its_six_orders),
        cmocka_unit_test(a_loop_over_tiles_reuses_only_what_it_does_not_move),
        cmocka_unit_test(a_triangle_has_its_mean_length_and_its_true_extent),
        cmocka_unit_test(strides_count_steps_and_elements),
        cmocka_unit_test(quotients_and_remainders_take_the_values_that_they_have),
        cmocka_unit_test(two_buffers_are_two_whatever_the_steps),
        cmocka_unit_test(groups_reach_across_statements_and_loops),
        cmocka_unit_test_teardown(a_loop_that_never_runs_has_no_footprint, clean_up),
    };
    return RUN_TESTS(tests);
}
