/* tw_analyze on loops whose misses can be worked out by hand. */
#include "testing.h"

#include <math.h>
#include <stdio.h>
#include <unistd.h>

static const tw_analysis_options USUAL = {
    .cache_levels = 2, .caches = {{32768, 64, 8, 0}, {524288, 64, 8, 0}}, .threads = 4};

static tw_analysis *analysis;

/* With its size n, unless the options have sizes. The analysis lives until the next call. */
static tw_status analyze_source(tw_analysis_options options, const char *source, int64_t n) {
    char path[] = "nestXXXXXX.c";
    FILE *file = fdopen(mkstemps(path, 2), "w");
    assert_non_null(file);
    fputs(source, file);
    fclose(file);
    tw_parameter size = {"n", n};
    if (!options.parameters) {
        options.parameters = &size;
        options.parameter_count = 1;
    }
    tw_analysis_free(analysis);
    tw_status status = tw_analyze(path, &options, &analysis);
    unlink(path);
    return status;
}

/* The first nest. */
static const tw_nest_report *analyze_with(tw_analysis_options options, const char *source,
                                          int64_t n) {
    assert_ok(analyze_source(options, source, n));
    return analysis->nest_count ? analysis->nests : NULL;
}

static const tw_nest_report *advised(const char *source, int64_t n) {
    return analyze_with(USUAL, source, n);
}

static const tw_nest_report *analyzed(const char *source, int64_t n) {
    tw_analysis_options options = USUAL;
    options.without_advice = true;
    return analyze_with(options, source, n);
}

#define assert_near(value, expected, share)                                                        \
    do {                                                                                           \
        if (!(fabs((value) - (expected)) <= (share) * (expected)))                                 \
            fail_msg("%s is %g, not %g", #value, (double)(value), (double)(expected));             \
    } while (0)

static const tw_advice *advice_of_kind(const tw_nest_report *nest, tw_advice_kind kind) {
    for (int k = 0; k < nest->advice_count; k++)
        if (nest->advice[k].kind == kind)
            return &nest->advice[k];
    return NULL;
}

#define PRODUCT(loops)                                                                             \
    "void f(long n, double a[n][n], double b[n][n], double c[n][n]) {\n" loops                     \
    "    c[i][j] += a[i][k] * b[k][j];\n}\n"
#define LOOP(counter) "for (long " #counter " = 0; " #counter " < n; " #counter "++)\n"

TEST(a_product_of_any_size_has_its_textbook_misses) {
    for (int64_t size = 100040; size < 100000000; size *= 101) {
        double n = size;
        const tw_nest_report *nest = analyzed(PRODUCT(LOOP(i) LOOP(j) LOOP(k)), size);
        assert_near(nest->misses[1].total, 1.125 * n * n * n, 0.01);
        assert_near(nest->misses[1].compulsory, 3 * n * n / 8.0, 0.01);
        assert_near(nest->roofline.flops, 2 * n * n * n, 1e-12);
        assert_near(nest->accesses, 4 * n * n * n, 1e-12);
        assert_string_equal(nest->roofline.limit, "memory latency");
    }
}

TEST(arrays_past_the_limit_are_skipped) {
    assert_null(analyzed(PRODUCT(LOOP(i) LOOP(j) LOOP(k)), 1000000000));
    assert_non_null(strstr(analysis->skipped[0].reason, "2^58"));
}

static const char COLUMNS[] =
    "void f(long n, double a[n][n]) {\n" LOOP(j) LOOP(i) "a[i][j] = 0;\n}\n";

TEST(columns_conflict_at_a_power_of_two) {
    const tw_nest_report *nest = advised(COLUMNS, 264);
    assert_near(nest->misses[0].total, 264 * 264 / 8.0, 0.001);
    assert_null(advice_of_kind(nest, TW_ADVICE_PADDING));

    nest = advised(COLUMNS, 256);
    assert_near(nest->misses[0].compulsory, 256 * 256 / 8.0, 0.001);
    assert_near(nest->misses[0].conflict, 256 * 256 * 7 / 8.0, 0.01);
    const tw_advice *padding = advice_of_kind(nest, TW_ADVICE_PADDING);
    assert_non_null(padding);
    assert_int_equal(padding->padding_bytes, 64);
    assert_near(padding->misses[0], 256 * 256 / 8.0, 0.01);
    assert_string_equal(nest->advice[0].text, "order the loops i, j");
}

TEST(the_curve_falls_where_the_data_fit) {
    const tw_nest_report *nest = analyzed(
        "void f(long n, double *x) { for (int t = 0; t < 10; t++)" LOOP(i) "x[i] *= 2; }", 110000);
    for (const tw_curve_point *p = nest->curve; p < nest->curve + TW_CURVE_POINTS; p++)
        assert_near(p->misses, (p->cache_bytes < 880000 ? 10 : 1) * 110000 / 8.0, 0.01);
    assert_true(nest->misses[1].conflict == 0);
}

TEST(a_fully_associative_cache_is_full_at_its_size) {
    static const char source[] =
        "void f(long n, double *x) { for (int t = 0; t < 10; t++)" LOOP(i) "x[i] *= 2; }";
    tw_analysis_options options = {.cache_levels = 1, .caches = {{1 << 23, 64, 1 << 17, 0}}};
    assert_near(analyze_with(options, source, 1040000)->misses[0].total, 130000, 0.001);
    assert_near(analyze_with(options, source, 1060000)->misses[0].capacity, 9 * 132500, 0.01);
}

TEST(advice_predicts_what_the_rewritten_loops_do) {
    const tw_nest_report *nest = advised(PRODUCT(LOOP(i) LOOP(j) LOOP(k)), 1000);
    tw_advice order = *advice_of_kind(nest, TW_ADVICE_ORDER), tiles = nest->advice[0];
    assert_string_equal(order.text, "order the loops i, k, j");
    assert_true(tiles.kind == TW_ADVICE_TILES && tiles.gain > order.gain);
    assert_near(analyzed(PRODUCT(LOOP(i) LOOP(k) LOOP(j)), 1000)->misses[1].total, order.misses[1],
                0.03);

    char outer[512] = "", inner[512] = "", source[2048];
    for (int k = 0; k < 3; k++) {
        char name = "ijk"[tiles.loops[k]];
        int size = tiles.tile_sizes[k] ? (int)tiles.tile_sizes[k] : 1000;
        snprintf(outer + strlen(outer), 128, "for (long %1$c0 = 0; %1$c0 < n; %1$c0 += %2$d)\n",
                 name, size);
        snprintf(inner + strlen(inner), 128,
                 "for (long %1$c = %1$c0; %1$c < n && %1$c < %1$c0 + %2$d; %1$c++)\n", name, size);
    }
    snprintf(source, sizeof source, PRODUCT("%s%s"), outer, inner);
    nest = analyzed(source, 1000);
    assert_near(nest->misses[0].total, tiles.misses[0], 0.1);
    assert_near(nest->misses[1].total, tiles.misses[1], 0.1);
}

TEST(no_advice_breaks_a_dependence) {
    const tw_nest_report *nest =
        advised("void f(long n, double a[n][n]) {\n"
                "for (long j = 1; j < n; j++) for (long i = 0; i < n - 1; i++)\n"
                "    a[i][j] += a[i + 1][j - 1];\n}\n",
                9000);
    assert_int_equal(nest->advice_count, 0);
}

TEST(a_recurrence_limits_the_loop_that_carries_it) {
#define SWEEP(update)                                                                              \
    "void f(long n, double a[n][n]) { for (int t = 0; t < 99; t++)" LOOP(i) LOOP(j) update "}"
    assert_string_equal(analyzed(SWEEP("a[i][j] = a[i][j - 1] * 2;"), 50)->roofline.limit,
                        "the latency of a recurrence");
    assert_string_equal(analyzed(SWEEP("a[i][j] = a[i][j + 1] * 2;"), 50)->roofline.limit,
                        "loads and stores");
    assert_string_equal(analyzed(SWEEP("a[i][j] = a[i - 1][j] * 2;"), 50)->roofline.limit,
                        "loads and stores");
}

TEST(advice_says_what_it_rests_on) {
    const tw_nest_report *nest =
        advised("void f(long n, double a[n][n], int shift) { int k = 0;" LOOP(j)
                    LOOP(i) "a[i][j] = a[i + shift][j] + k++; }",
                2000);
    assert_string_equal(
        nest->advice[0].text,
        "order the loops i, j; work out k from the counters; checked only for shift = 0");
}

TEST(rows_behind_pointers_lie_as_given_or_as_noted) {
    static const char source[] = "void f(long n, double **a) {" LOOP(j) LOOP(i) "a[i][j] = 0; }";
    const tw_nest_report *nest = analyzed(source, 256);
    assert_near(nest->misses[0].total, 256.0 * 256, 0.02);
    assert_non_null(strstr(nest->notes[nest->note_count - 1], "pitch(a)=2048"));

    tw_analysis_options options = USUAL;
    options.parameters = (tw_parameter[]){{"pitch(a)", 2112}, {"n", 256}};
    options.parameter_count = 2;
    nest = analyze_with(options, source, 0);
    assert_near(nest->misses[0].total, 256 * 256 / 8.0, 0.01);
    assert_int_equal(nest->note_count, 0);
    options.parameters = (tw_parameter[]){{"pitch(b)", 2112}, {"n", 256}};
    assert_fails(analyze_source(options, source, 0), TW_BAD_INPUT, "pitch(b)");

    /* Twelve large fields each start a page, so they meet in one set of eight ways. */
    nest = analyzed(
        "void f(long n, double **q) {" LOOP(i) "for (int v = 0; v < 12; v++) q[v][i] = 0; }",
        100001);
    assert_near(nest->misses[0].total, 12 * 100001.0, 0.03);
}

#define PARALLEL(clauses, loops)                                                                   \
    "void f(long n, double *x, double *y) {\n#pragma omp parallel for " clauses "\n" loops "}\n"

TEST(each_private_cache_fetches_what_threads_share) {
    const tw_nest_report *nest = analyzed(PARALLEL("", LOOP(i) LOOP(j) "y[i] += x[j];"), 16000);
    assert_near(nest->misses[0].total, 16000 * 2000, 0.01);
    assert_near(nest->parallel.misses[1], 2 * 2000, 0.01);
    assert_true(nest->parallel.threads == 4 && !nest->parallel.shared[0] &&
                nest->parallel.shared[1]);
    nest = analyzed(PARALLEL("", LOOP(i) LOOP(j) "y[i] += x[j];"), 1600);
    assert_near(nest->misses[0].total, 2 * 200, 0.01);
    assert_near(nest->parallel.misses[0], 4 * 200 + 200, 0.02);
    assert_true(nest->parallel.false_sharing == 0);
}

TEST(each_thread_has_its_own_local_array) {
    const tw_nest_report *nest = analyzed(
        PARALLEL("", LOOP(i) "{ double t[2]; t[0] = x[i]; t[1] = t[0]; y[i] = t[1]; }"), 8000);
    assert_true(nest->parallel.true_sharing == 0 && nest->parallel.false_sharing == 0);
}

TEST(an_order_that_unsettles_a_pragma_says_so) {
    const tw_nest_report *nest =
        advised(PRODUCT("#pragma omp parallel for collapse(2)\n" LOOP(i) LOOP(j) LOOP(k)), 1000);
    assert_non_null(strstr(advice_of_kind(nest, TW_ADVICE_ORDER)->text, "threads may race"));
    nest = advised(PRODUCT("#pragma omp parallel for\n" LOOP(i) LOOP(j) LOOP(k)), 1000);
    assert_string_equal(advice_of_kind(nest, TW_ADVICE_ORDER)->text, "order the loops i, k, j");
}

TEST(rare_iterations_are_found) {
    const tw_nest_report *nest =
        analyzed("void f(long n, double *x) { for (long t = 0; t < 100000000; t++) if (t % 100000 "
                 "== 0)" LOOP(i) "x[i] = 0; }",
                 80000);
    assert_near(nest->accesses, 1000 * 80000.0, 0.001);
    assert_near(nest->misses[0].total, 1000 * 10000.0, 0.01);
    nest = analyzed("void f(long n, double *x) {" LOOP(i) "if (i % 100000 == 7) x[i] = 0; }",
                    1000000000);
    assert_near(nest->misses[0].total, 10000.0, 0.01);
}

TEST(odd_shapes_count_each_line_once) {
    assert_near(analyzed("void f(long n, double **a) {" LOOP(i) LOOP(j) "a[i][j - n] = 0; }", 800)
                    ->misses[0]
                    .total,
                800 * 100.0, 0.01);
    tw_analysis_options options = {.cache_levels = 2,
                                   .caches = {{32768, 64, 8, 0}, {524288, 128, 8, 0}}};
    assert_near(analyze_with(options,
                             "struct s { double v[16]; };\n"
                             "void f(long n, struct s *x, struct s *y) {" LOOP(i) "x[i] = y[i]; }",
                             5000)
                    ->misses[1]
                    .total,
                10000.0, 0.01);
    options = (tw_analysis_options){.cache_levels = 1, .caches = {{131072, 64, 2048, 0}}};
    assert_near(analyze_with(options, COLUMNS, 960)->misses[0].total, 960 * 120.0, 0.01);
}

TEST(padding_names_the_dimension_that_grows) {
    const tw_nest_report *nest = advised(
        "void f(long n, double a[n][128][20]) {\n"
        "for (int j = 0; j < 128; j++) for (int k = 0; k < 20; k++)" LOOP(i) "a[i][j][k] = 0; }",
        200);
    assert_string_equal(advice_of_kind(nest, TW_ADVICE_PADDING)->text,
                        "pad each plane of a by 1 row");
}

TEST(a_transposed_store_to_a_flat_array_is_not_contiguous) {
    const tw_nest_report *nest = analyzed("void f(long n, double *a, double *b) {" LOOP(i)
                                              LOOP(j) "b[j * n + i] = a[i * n + j]; }",
                                          3000);
    assert_near(nest->references[0].misses[0].total, 3000 * 3000 / 8.0, 0.02);
    assert_near(nest->references[1].misses[0].total, 3000 * 3000.0, 0.02);
}

TEST(advice_on_a_convolution_comes_to_an_end) {
    const tw_nest_report *nest =
        advised("void f(long n, float in[n + 4][n + 4], float w[5][5], float out[n][n]) {" LOOP(j)
                    LOOP(i) "for (int p = 0; p < 5; p++) for (int q = 0; q < 5; q++) out[i][j] += "
                            "w[p][q] * in[i + p][j + q]; }",
                20000);
    assert_string_equal(advice_of_kind(nest, TW_ADVICE_ORDER)->text, "order the loops i, j");
}

TEST(short_chunks_share_lines_falsely) {
    const tw_nest_report *nest =
        advised(PARALLEL("schedule(static, 1)", LOOP(i) "y[i] = x[i];"), 80000);
    assert_near(nest->parallel.false_sharing, 70000, 0.02);
    assert_true(nest->parallel.true_sharing == 0);
    assert_int_equal(nest->advice[0].kind, TW_ADVICE_SHARING);
    nest = advised(PARALLEL("schedule(static, 8)", LOOP(i) "y[i] = x[i];"), 80000);
    assert_true(nest->parallel.false_sharing == 0 && nest->advice_count == 0);
}

static bool count_and_stop(void *count, int nests_done, int nest_count) {
    *(int *)count = nest_count - nests_done;
    return false;
}

TEST(progress_may_cancel) {
    int left = 0;
    tw_analysis_options options = {.progress = count_and_stop, .context = &left};
    assert_fails(analyze_source(options, COLUMNS, 100), TW_CANCELLED, "cancelled");
    assert_true(left == 1 && !analysis);
}

TEST(impossible_caches_are_refused) {
    tw_analysis *none;
    tw_analysis_options options = {.cache_levels = 1, .caches = {{32768, 48, 8, 0}}};
    assert_fails(tw_analyze("x.c", &options, &none), TW_BAD_INPUT, "power of two");
    options.caches[0] = (tw_cache){32768, 64, 7, 0};
    assert_fails(tw_analyze("x.c", &options, &none), TW_BAD_INPUT, "no whole number of sets");
    options.caches[0] = (tw_cache){32768, 64, 0, 0};
    assert_fails(tw_analyze("x.c", &options, &none), TW_BAD_INPUT, "0 ways");
    assert_null(none);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_product_of_any_size_has_its_textbook_misses),
        cmocka_unit_test(arrays_past_the_limit_are_skipped),
        cmocka_unit_test(columns_conflict_at_a_power_of_two),
        cmocka_unit_test(the_curve_falls_where_the_data_fit),
        cmocka_unit_test(a_fully_associative_cache_is_full_at_its_size),
        cmocka_unit_test(advice_predicts_what_the_rewritten_loops_do),
        cmocka_unit_test(no_advice_breaks_a_dependence),
        cmocka_unit_test(a_recurrence_limits_the_loop_that_carries_it),
        cmocka_unit_test(advice_says_what_it_rests_on),
        cmocka_unit_test(rows_behind_pointers_lie_as_given_or_as_noted),
        cmocka_unit_test(each_private_cache_fetches_what_threads_share),
        cmocka_unit_test(each_thread_has_its_own_local_array),
        cmocka_unit_test(an_order_that_unsettles_a_pragma_says_so),
        cmocka_unit_test(rare_iterations_are_found),
        cmocka_unit_test(odd_shapes_count_each_line_once),
        cmocka_unit_test(padding_names_the_dimension_that_grows),
        cmocka_unit_test(a_transposed_store_to_a_flat_array_is_not_contiguous),
        cmocka_unit_test(advice_on_a_convolution_comes_to_an_end),
        cmocka_unit_test(short_chunks_share_lines_falsely),
        cmocka_unit_test(progress_may_cancel),
        cmocka_unit_test(impossible_caches_are_refused)};
    int failures = RUN_TESTS(tests);
    tw_analysis_free(analysis);
    return failures;
}
