/* Verdicts on known loops. */
#include "front_support.h"
#include "loops/dependences/band.h"

#include <ctype.h>

static const char DECLARATIONS[] =
    "#define FOR(i) for (int i = 1; i < n - 1; i++)\n"
    "int omp_get_thread_num(void);\n"
    "double a[100][100], b[100][100], c[100][100], x[10000], y[10000], s, g[2][100][100];\n"
    "struct { double old, new; } cells[100][100];\n";

/* `order` names the loops of the band. A capital letter asks for tiles. */
static tw_verdict judge(const tw_nest *nest, const char *order) {
    tw_band band = {nest->root, 0};
    for (int k = 0; k < nest->loop_count; k++)
        if (strcasestr(order, nest->loops[k]->loop.iterator))
            band.innermost = nest->loops[k];
    band.from = band.innermost->depth + 1 - (int)strlen(order);
    tw_reordering reordering = {0};
    for (int k = 0; order[k]; k++) {
        int depth = band.from;
        while (tw_node_ancestor(band.innermost, depth)->loop.iterator[0] != tolower(order[k]))
            depth++;
        reordering.order[band.from + k] = depth;
        reordering.tile[depth] = isupper(order[k]) ? 16 : 0;
    }
    tw_dependences *dependences = tw_dependences_create(nest);
    assert_non_null(dependences);
    tw_verdict verdict = tw_judge_reordering(dependences, band, &reordering);
    tw_dependences_free(dependences);
    return verdict;
}

/* Each case is an order, a colon, and the verdict in words. */
static void check(const char *body, const char *const *cases) {
    char source[4096];
    snprintf(source, sizeof source, "%svoid f(double *u, double *v) { int n = 100; %s }\n",
             DECLARATIONS, body);
    tw_arena arena = {0};
    tw_program program = read_source(&arena, source, NULL);
    assert_int_equal(program.nest_count, 1);
    for (; *cases; cases++) {
        char order[TW_MAX_LOOP_DEPTH + 1] = {0}, words[128];
        memcpy(order, *cases, strcspn(*cases, ":"));
        tw_verdict v = judge(program.nests, order);
        snprintf(words, sizeof words, "%s: %s%s%s%s%s%s", order, v.legal ? "legal" : "illegal",
                 v.legal && v.splits ? ", splits" : "", v.expanded ? ", expands " : "",
                 v.expanded ? v.expanded : "", v.reordered ? ", reorders " : "",
                 v.reordered ? v.reordered : "");
        if (strcmp(words, *cases) != 0)
            fail_msg("'%s' and not '%s' for %s", words, *cases, body);
    }
    tw_arena_free(&arena);
}

#define CHECK(body, ...) check(body, (const char *const[]){__VA_ARGS__, NULL})

TEST(a_product_takes_any_order) {
    CHECK("FOR(i) FOR(j) FOR(k) c[i][j] += a[i][k] * b[k][j];", "ikj: legal", "kji: legal",
          "IKJ: legal");
    CHECK("FOR(i) FOR(j) { c[i][j] = 0; FOR(k) c[i][j] += a[i][k] * b[k][j]; }",
          "ikj: legal, splits", "ji: legal");
    CHECK("double sum; FOR(i) FOR(j) { sum = 0; FOR(k) sum += a[i][k] * b[k][j]; c[i][j] = sum; }",
          "ikj: legal, splits, expands sum", "kj: legal, splits, expands sum", "ji: legal",
          "IJ: legal");
    CHECK("FOR(i) FOR(j) { double sum = 0; FOR(k) sum += a[i][k] * b[k][j]; c[i][j] = sum; }",
          "IKJ: legal, splits, expands sum", "ji: legal");
}

TEST(stencils_in_place_need_skewing) {
    CHECK("FOR(t) FOR(i) FOR(j) a[i][j] = a[i-1][j-1] + a[i-1][j] + a[i-1][j+1] + a[i][j-1] +"
          " a[i][j] + a[i][j+1] + a[i+1][j-1] + a[i+1][j] + a[i+1][j+1];",
          "IJ: illegal", "iJ: illegal", "Ij: legal", "ji: illegal", "itj: illegal");
    CHECK("FOR(t) FOR(i) FOR(j) a[i][j] = a[i-1][j] + a[i][j-1] + a[i][j+1] + a[i+1][j];",
          "IJ: legal", "ji: legal", "TIJ: illegal");
    CHECK("FOR(p) FOR(t) FOR(i) a[t][i] = a[t-1][i] + a[t-1][i-1] + a[t-1][i+1];", "TI: illegal");
}

TEST(buffers_that_take_turns_bind_only_the_steps) {
    CHECK("FOR(t) FOR(i) FOR(j) g[(t+1)%2][i][j] = g[t%2][i-1][j+1];", "JI: legal", "itj: illegal");
    CHECK("FOR(t) { FOR(i) FOR(j) v[i*n+j] = u[(i-1)*n+j+1]; double *w = u; u = v; v = w; }",
          "JI: legal", "itj: illegal");
}

TEST(directions_and_steps_count) {
    CHECK("FOR(i) for (int j = n - 2; j > 0; j--) a[i][j] = a[i-1][j+1];", "JI: legal");
    CHECK("FOR(i) for (int j = n - 2; j > 0; j--) a[i][j] = a[i-1][j-1];", "ji: illegal");
    CHECK("FOR(i) for (int j = 1; j < n - 1; j += 2) a[i][j] = a[i-1][j+1];", "ji: legal");
    CHECK("FOR(i) FOR(j) if (j < i) a[i][j] = a[j][i];", "JI: legal");
    CHECK("FOR(i) FOR(j) a[i][j] = a[j][i];", "ji: illegal");
}

TEST(a_factorisation_can_be_tiled_only_below_its_pivot_loop) {
    CHECK("FOR(k) for (int i = k + 1; i < n; i++) { a[i][k] /= a[k][k];"
          " for (int j = k + 1; j < n; j++) a[i][j] -= a[i][k] * a[k][j]; }",
          "JI: legal, splits", "ikj: illegal");
}

TEST(reductions_are_named) {
    CHECK("FOR(i) FOR(j) s += a[j][i];", "ji: legal, reorders s", "Ij: legal");
    CHECK("FOR(i) FOR(j) y[i] += a[j][i] * x[j];", "JI: legal");
    CHECK("FOR(i) FOR(j) { y[i] += a[i][j] * x[j]; y[j] += a[i][j] * x[i]; }",
          "ji: legal, reorders y");
    CHECK("FOR(i) FOR(j) { s += a[j][i]; b[j][i] = s; }", "ji: illegal");
    CHECK("FOR(i) FOR(j) { s += a[j][i]; s *= b[j][i]; }", "ji: illegal");
}

TEST(only_what_is_written_first_is_a_temporary) {
    CHECK("FOR(i) FOR(j) { s = a[j][i]; b[j][i] = s * s; }", "JI: legal");
    CHECK("FOR(i) FOR(j) { b[j][i] = s; s = a[j][i]; }", "ji: illegal");
    CHECK("FOR(i) FOR(j) { if (j < i) s = a[j][i]; else s = a[i][j]; b[j][i] = s; }", "ji: legal");
    CHECK("FOR(i) FOR(j) { if (a[j][i] > 0) s = a[j][i]; b[j][i] = s; }", "ji: illegal");
    CHECK("FOR(i) FOR(j) if (a[j][i] > 0) s = a[j][i];", "ji: illegal");
    CHECK("FOR(i) FOR(j) if (a[j][i] < 0) a[j][i] = 0;", "ji: legal");
    CHECK("FOR(i) { s = x[i]; FOR(j) a[j][i] *= s; }", "ji: legal, splits, expands s");
    CHECK("FOR(i) { double row[100]; FOR(k) row[k] = a[k][i]; FOR(j) b[j][i] = row[n - 1 - j]; }",
          "ji: legal, splits, expands row");
}

TEST(shapes_are_compared_by_their_bytes) {
    CHECK("FOR(i) FOR(j) cells[i][j].new = cells[i-1][j+1].old;", "ji: legal");
    CHECK("FOR(i) FOR(j) cells[i][j].new = cells[i-1][j+1].new;", "ji: illegal");
    CHECK("FOR(i) FOR(j) u[i*n+j] = u[i*n+j-n+1];", "ji: illegal");
    CHECK("FOR(i) for (int j = 0; j < n; j++) u[i*n+j] = u[i*n+j-1];", "ji: illegal");
    CHECK("FOR(i) FOR(j) u[i*n+j] = u[i*n+j-1];", "ji: legal");
    CHECK("FOR(i) FOR(j) u[i*n+j] += u[j];", "ji: legal");
    CHECK("FOR(i) FOR(j) u[i*n+j] += u[2*n+j+1];", "ji: illegal");
}

TEST(no_thread_is_overlooked) {
    CHECK("FOR(i) FOR(j) if (omp_get_thread_num() == 1) a[i][j] = a[i-1][j+1];", "ji: illegal");
    CHECK("FOR(i) FOR(j) a[i][j] = x[omp_get_thread_num()];", "ji: legal");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_product_takes_any_order),
        cmocka_unit_test(stencils_in_place_need_skewing),
        cmocka_unit_test(buffers_that_take_turns_bind_only_the_steps),
        cmocka_unit_test(directions_and_steps_count),
        cmocka_unit_test(a_factorisation_can_be_tiled_only_below_its_pivot_loop),
        cmocka_unit_test(reductions_are_named),
        cmocka_unit_test(only_what_is_written_first_is_a_temporary),
        cmocka_unit_test(shapes_are_compared_by_their_bytes),
        cmocka_unit_test(no_thread_is_overlooked),
    };
    return RUN_TESTS(tests);
}
