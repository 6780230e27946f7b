/* Regions of random nests, against a list of every access that the source makes at small sizes. */
#include "region_events.h"
#include "region_sources.h"

enum { NOBODY = -1, BATCH = 10 };

static bool is_same(const slot *a, const slot *b) {
    return a->address == b->address && !memcmp(a, b, sizeof *a);
}

/* The event of the source whose value a slot holds before event `end`. */
static int writer_of(const trial *t, const slot *s, int end, bool in_region) {
    for (int k = end - 1; k >= 0; k--) {
        const event *e = &t->events[k];
        if (!e->writes || !is_same(in_region ? &e->new : &e->old, s))
            continue;
        if (!e->stores_last_value)
            return k;
        if (in_region)
            return writer_of(t, &e[-1].new, k, true);
    }
    return NOBODY;
}

static void check_values(const trial *t) {
    for (int k = 0; k < t->event_count; k++) {
        const event *e = &t->events[k];
        if (e->reads && !e->stores_last_value)
            assert_int_equal(writer_of(t, &e->new, k, true), writer_of(t, &e->old, k, false));
        const tw_script_variable *v = &t->region->script->variables[e->old.variable];
        if (e->writes && v->is_read_later && !v->is_declared_inside)
            assert_int_equal(writer_of(t, &e->old, t->event_count, true),
                             writer_of(t, &e->old, t->event_count, false));
    }
}

static bool has_bit(const uint64_t *bits, int k) { return bits[k / 64] >> k % 64 & 1; }

static isl_stat add_pair(isl_point *point, void *user) {
    trial *t = user;
    const tw_block *from = &t->region->blocks[t->dependence->from];
    const tw_block *to = &t->region->blocks[t->dependence->to];
    instance *a = find_instance(t, instance_at(from, point, 0));
    const instance *b = find_instance(t, instance_at(to, point, from->depth));
    isl_point_free(point);
    assert_true(a < b && a->block == from && b->block == to);
    int k = (int)(b - t->instances);
    (t->dependence->is_reduction ? a->updates : a->after)[k / 64] |= UINT64_C(1) << k % 64;
    return isl_stat_ok;
}

static void close_dependences(trial *t) {
    t->words = t->instance_count / 64 + 1;
    for (instance *x = t->instances; x < t->instances + t->instance_count; x++) {
        x->after = TW_NEW(t->arena, uint64_t, t->words);
        x->updates = TW_NEW(t->arena, uint64_t, t->words);
    }
    for (int k = 0; k < t->region->dependence_count; k++) {
        t->dependence = &t->region->dependences[k];
        for_points(t, isl_map_wrap(isl_map_copy(t->dependence->pairs)), add_pair);
    }
    for (int a = t->instance_count - 1; a >= 0; a--)
        for (int b = t->instance_count - 1; b > a; b--)
            for (int w = 0; w < t->words && has_bit(t->instances[a].after, b); w++)
                t->instances[a].after[w] |= t->instances[b].after[w];
}

static void check_order(const trial *t) {
    for (const event *b = t->events; b < t->events + t->event_count; b++) {
        for (const event *a = t->events; a->instance < b->instance; a++) {
            if (!(a->writes || b->writes) || !is_same(&a->new, &b->new))
                continue;
            const instance *x = &t->instances[a->instance];
            assert_true(has_bit(x->after, b->instance) ||
                        (a->reduces && b->reduces && has_bit(x->updates, b->instance)));
        }
    }
}

/* False if the region does not claim to be exact at these sizes. */
static bool try_sizes(tw_arena *arena, const tw_region *region, int n, int m, int ld) {
    const tw_nest *nest = &region->script->nest;
    trial t = {arena, region, TW_COPY(arena, nest->sizes, nest->size_count),
               .point = isl_set_copy(region->context)};
    for (int k = 0; k < nest->size_count; k++) {
        char name = nest->sizes[k].name[0];
        t.sizes[k].value = name == 'n' ? n : name == 'm' ? m : ld;
        t.point = isl_set_fix_si(t.point, isl_dim_param, k, (int)t.sizes[k].value);
    }
    bool applies = isl_set_is_empty(t.point) == isl_bool_false;
    for (int k = 0; k < region->assumption_count; k++)
        applies &= value_of(&t, region->assumptions[k], NULL) != 0;
    if (applies) {
        list_instances(&t);
        list_events(&t);
        check_values(&t);
        close_dependences(&t);
        check_order(&t);
    }
    isl_set_free(t.point);
    return applies;
}

typedef struct tally {
    tw_arena arena;
    int seed, checked, expanded;
} tally;

static tw_status check_batch(void *context) {
    tally *t = context;
    const tw_parameter sizes[] = {{"n", 100}, {"m", 90}, {"ld", 110}};
    const char *source = random_source(&t->arena, t->seed, BATCH);
    tw_script_file file = read_scripts(
        &t->arena, source, &(tw_analysis_options){.parameters = sizes, .parameter_count = 3});
    for (int k = 0; k < file.count; k++) {
        tw_region region;
        const char *why = tw_region_open(&region, &t->arena, &file.scripts[k], k % 2);
        if (!why) {
            /* The first rows are often too short, and then the context has to say so. */
            try_sizes(&t->arena, &region, 3, 2, 4);
            t->checked +=
                try_sizes(&t->arena, &region, 6, 6, 7) || try_sizes(&t->arena, &region, 6, 6, 9);
            for (int a = 0; a < region.array_count; a++)
                t->expanded += region.arrays[a].is_expanded;
        }
        tw_region_close(&region);
    }
    return TW_OK;
}

TEST(values_and_conflicts_keep_their_order) {
    tally t = {0};
    int seeds = BATCH * rounds(6);
    for (; t.seed < seeds; t.seed += BATCH) {
        assert_ok(tw_arena_run(&t.arena, check_batch, &t));
        tw_arena_free(&t.arena);
    }
    print_message("%d nests checked; %d arrays expanded\n", t.checked, t.expanded);
    assert_true(t.checked > seeds / 2 && t.expanded > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(values_and_conflicts_keep_their_order)};
    return RUN_TESTS(tests);
}
