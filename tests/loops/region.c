/* What becomes of sizes, temporaries, guards and flat loops in a region. */
#include "front_trace.h"
#include "loops/rewrite/text/text.h"
#include "region_support.h"

/* A function's body, and what is expected of its first nest; whatever is null goes unchecked. */
typedef struct example {
    const char *body;
    const char *context;  /* in isl's notation */
    const char *expanded; /* each array with its copy_rank */
    const char *code;     /* of the first block, with @ for a place and I for an integer */
    const char *refusal;  /* words of it */
    int blocks;
    tw_parameter given;
    bool reassociate, reduces;
    tw_arena arena;
} example;

static const char *function_with(tw_arena *arena, const char *body) {
    return tw_arena_print(arena,
                          "typedef struct { double x, y; } pair; double seen;\n"
                          "void f(int n, int m, int ld, int size, double *a, double *b, double *c,"
                          " pair *p, unsigned *u) {\n%s\n}\n",
                          body);
}

static void check_context(const tw_region *region, const char *expected) {
    const char *text = tw_arena_print(region->arena, "[n_, m_, ld_, size_] -> { : %s }", expected);
    isl_set *set = isl_set_read_from_str(region->isl, text);
    bool is_equal = isl_set_is_equal(set, region->context) == isl_bool_true;
    isl_set_free(set);
    if (!is_equal)
        fail_msg("%s is not %s", isl_set_to_str(region->context), expected);
}

static const char *expanded_arrays(const tw_region *region) {
    const char *list = NULL;
    for (const tw_array *a = region->arrays; a < region->arrays + region->array_count; a++)
        if (a->is_expanded)
            list = tw_add_to_list(region->arena, list,
                                  tw_arena_print(region->arena, "%s %d", a->name, a->copy_rank));
    return list ? list : "";
}

static const char *code_of(tw_arena *arena, const tw_block *block) {
    const char **places = TW_NEW(arena, const char *, block->use_count);
    const char **integers = TW_NEW(arena, const char *, block->integer_count);
    for (int k = 0; k < block->use_count; k++)
        places[k] = "@";
    for (int k = 0; k < block->integer_count; k++)
        integers[k] = "I";
    return tw_code_fill(arena, block->code, places, integers);
}

static bool has_reduction(const tw_region *region) {
    bool found = false;
    for (int k = 0; k < region->dependence_count; k++)
        found |= region->dependences[k].is_reduction;
    return found;
}

static const char *open_example(example *e, tw_region *region) {
    tw_analysis_options options = {.parameters = &e->given, .parameter_count = !!e->given.name};
    tw_script_file file = read_scripts(&e->arena, function_with(&e->arena, e->body), &options);
    return tw_region_open(region, &e->arena, &file.scripts[0], e->reassociate);
}

static tw_status check_example(void *context) {
    example *e = context;
    tw_region region;
    const char *refusal = open_example(e, &region);
    if (refusal ? !e->refusal || !strstr(refusal, e->refusal) : e->refusal != NULL)
        fail_msg("%s: %s", e->body, refusal ? refusal : "not refused");
    if (e->context)
        check_context(&region, e->context);
    if (e->expanded)
        assert_string_equal(expanded_arrays(&region), e->expanded);
    if (e->blocks)
        assert_int_equal(region.block_count, e->blocks);
    if (e->code)
        assert_string_equal(code_of(&e->arena, &region.blocks[0]), e->code);
    assert_int_equal(has_reduction(&region), e->reduces);
    tw_region_close(&region);
    return TW_OK;
}

static void check_by(tw_status (*check)(void *), example e) {
    assert_ok(tw_arena_run(&e.arena, check, &e));
    tw_arena_free(&e.arena);
}

#define CHECK(...) check_by(check_example, (example){__VA_ARGS__})
#define GRID "for (int i = 0; i < n; i++) for (int j = 0; j < m; j++) "

TEST(written_rows_must_not_overlap) {
    CHECK(GRID "a[i * ld + j] = b[i * size + j];", .context = "n_ > 0 and 0 < m_ <= ld_");
    CHECK(GRID "a[i * ld + j] = a[i * ld + j + 2];", .context = "n_ > 0 and 0 < m_ <= ld_ - 2");
    CHECK(GRID "a[i * m + j] = a[i * m + j + 1];", .refusal = "from one row into the next");
}

TEST(rows_that_are_only_read_may_overlap) {
    CHECK("for (int i = 0; i < n; i++) for (int j = i - size; j <= i + size; j++)"
          "a[i] *= b[i * (2 * size + 1) + j - i + size];",
          .context = "n_ > 0 and size_ > 0");
}

TEST(sizes_that_are_not_affine_are_fixed_if_known) {
    const char *tiled =
        "for (int i = 0; i < n; i += size) for (int j = i; j < i + size; j++) a[j] *= b[i];";
    CHECK(tiled, .refusal = "pass --param size=VALUE");
    CHECK(tiled, .given = {"size", 24}, .context = "n_ > 0 and size_ = 24");
    CHECK(GRID "a[j] = a[j + size];", .given = {"size", 3},
          .context = "n_ > 0 and m_ > 0 and size_ = 3");
    CHECK(GRID "a[j] = b[j + size];", .given = {"size", 3}, .context = "n_ > 0 and m_ > 0");
}

TEST(a_flag_stays_free) {
    CHECK("for (int i = 0; i < n; i++) if (size) for (int j = 0; j < m; j++) a[j] = b[i];",
          .context = "n_ > 0 and m_ > 0");
}

TEST(short_lived_temporaries_are_declared_in_their_block) {
    CHECK(GRID "{ double d = a[j] - b[i]; c[j] = d * d; }", .blocks = 1, .expanded = "",
          .code = "const double d = @ - @;\n@ = d * d;");
    CHECK("double d; " GRID "{ d = a[j]; d *= b[i]; c[j] = d; }",
          .code = "double d_ = @;\nd_ *= @;\n@ = d_;");
    CHECK(GRID "{ pair q = p[j]; q.x *= b[i]; p[j] = q; }",
          .code = "pair q = @;\nq.x *= @;\n@ = q;");
    CHECK(GRID "{ double v[2]; for (int k = 0; k < 2; k++) v[k] = a[j + k]; c[j] = v[0] / v[1]; }",
          .code = "const double v_0 = @;\nconst double v_1 = @;\n@ = v_0 / v_1;");
}

TEST(other_temporaries_are_expanded) {
    CHECK(GRID "{ double s = 0; for (int k = 0; k < size; k++) s += a[k]; c[i * m + j] = s; }",
          .blocks = 3, .expanded = "s 2");
    CHECK(GRID "{ seen = a[j]; c[j] = seen; }", .blocks = 2, .expanded = "seen 2");
    CHECK("for (int i = 0; i < n; i++) { for (int j = 0; j < m; j++) b[j] = a[i * m + j];"
          "for (int j = 0; j < m; j++) a[i * m + j] = b[m - 1 - j]; }",
          .blocks = 3, .expanded = "b 1");
    CHECK("for (int t = 0; t < n; t++) { for (int j = 0; j < m; j++) b[j] = a[j + 1];"
          "for (int j = 0; j < m; j++) a[j] = b[j]; }",
          .blocks = 2, .expanded = "");
}

TEST(the_interior_is_free_of_cases) {
    CHECK(GRID "{ double s = a[j]; if (j > 0) s += a[j - 1]; c[j] = s; }", .blocks = 2,
          .code = "double s = @;\ns += @;\n@ = s;");
    CHECK(GRID "c[i * m + j] = a[(i + 1) % n * m + (j + m - 1) % m] + a[i * m + (j + 1) % m];",
          .blocks = 2, .code = "@ = @ + @;");
}

TEST(only_exact_sums_reduce_by_default) {
    CHECK(GRID "a[i] += b[j];", .reduces = false);
    CHECK(GRID "a[i] += b[j];", .reassociate = true, .reduces = true);
    CHECK(GRID "a[i] += a[j];", .reassociate = true);
    CHECK(GRID "u[i] += j;", .reduces = true);
}

/* It checks the split loops against the source's at the sizes n = 4 and m = ld = 3. */
static tw_status check_flat(void *context) {
    example *e = context;
    tw_script *source = read_scripts(&e->arena, function_with(&e->arena, e->body), NULL).scripts;
    tw_region region;
    assert_null(tw_region_open(&region, &e->arena, source, false));
    assert_true(region.script->nest.loop_count > source->nest.loop_count);
    for (int k = 0; k < source->nest.size_count; k++)
        source->nest.sizes[k].value = source->nest.sizes[k].name[0] == 'n' ? 4 : 3;
    trace *traces = TW_NEW(&e->arena, trace, 2);
    trace_nest(&traces[0], &source->nest);
    trace_nest(&traces[1], &region.script->nest);
    assert_true(traces[0].count > 0);
    assert_memory_equal(&traces[0], &traces[1], sizeof(trace));
    const tw_block *last = &region.blocks[region.block_count - 1];
    const char *const subscripts[] = {"k", "j", "i"};
    tw_code spelling = last->uses[last->use_count - 1].spelling;
    assert_string_equal(tw_code_fill(&e->arena, spelling, NULL, subscripts), e->code);
    tw_region_close(&region);
    return TW_OK;
}

TEST(flat_loops_are_split_into_rows) {
    check_by(check_flat, (example){"for (int t = 0; t < size; t++) {" GRID "b[i * m + j] = 1;"
                                   "for (int k = m; k < n * m; k++) b[k] *= 2; }",
                                   .code = "b[k * m_ + j]"});
    check_by(check_flat,
             (example){"for (int k = 0; k < n * m * ld; k++)"
                       "if (k % ld && k / ld % m != 1 && k % (m * ld) / ld < k / (m * ld))"
                       "a[k] = 1;",
                       .code = "a[(k * m_ + j) * ld_ + i]"});
}

static tw_status check_many_statements(void *context) {
    example *e = context;
    tw_writer w = {.arena = &e->arena};
    tw_write_open(&w, "for (int t = 0; t < n; t++)");
    for (int k = 0; k < 70; k++)
        tw_write(&w, "for (int j = 0; j < m; j++) a[j] += b[j + %d];", k);
    tw_write_close(&w);
    e->body = w.text;
    return check_example(e);
}

TEST(a_nest_of_very_many_parts_is_refused) {
    check_by(check_many_statements, (example){.refusal = "groups of statements"});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(written_rows_must_not_overlap),
        cmocka_unit_test(rows_that_are_only_read_may_overlap),
        cmocka_unit_test(sizes_that_are_not_affine_are_fixed_if_known),
        cmocka_unit_test(a_flag_stays_free),
        cmocka_unit_test(short_lived_temporaries_are_declared_in_their_block),
        cmocka_unit_test(other_temporaries_are_expanded),
        cmocka_unit_test(the_interior_is_free_of_cases),
        cmocka_unit_test(only_exact_sums_reduce_by_default),
        cmocka_unit_test(flat_loops_are_split_into_rows),
        cmocka_unit_test(a_nest_of_very_many_parts_is_refused),
    };
    return RUN_TESTS(tests);
}
