/* Every instance of a region at small sizes, and every access that its source makes in each. */
#ifndef TW_TESTS_LOOPS_REGION_EVENTS_H
#define TW_TESTS_LOOPS_REGION_EVENTS_H

#include "region_support.h"

#include <isl/point.h>
#include <isl/val.h>

enum { DEEPEST = 4 };

typedef struct instance {
    const tw_block *block;
    int64_t coordinates[DEEPEST];
    bool is_met;
    uint64_t *after; /* a bit for each instance that the dependences put after it */
    uint64_t *updates;
} instance;

/* Where a value lies. All but the address is 0 for a variable's own storage. */
typedef struct slot {
    int64_t variable, address, owner, copy[DEEPEST];
} slot;

typedef struct event {
    int instance;
    slot old, new; /* in the source, and in the region */
    bool reads, writes, reduces;
    bool stores_last_value; /* it is one of the two of such a block, and none of the source's */
} event;

typedef struct trial {
    tw_arena *arena;
    const tw_region *region;
    tw_size *sizes;
    isl_set *point;
    const tw_block *block;
    const tw_dependence *dependence;
    int instance_count, event_count, words;
    instance *instances;
    event *events;
} trial;

static int64_t value_of(const trial *t, const tw_expr *e, const int64_t *counters) {
    int64_t value = 1;
    assert_true(!e || tw_expr_evaluate(e, t->sizes, counters, &value));
    return value;
}

static int64_t number_of(isl_val *value) {
    assert_true(isl_val_is_int(value) == isl_bool_true);
    int64_t number = isl_val_get_num_si(value);
    isl_val_free(value);
    return number;
}

static instance instance_at(const tw_block *block, isl_point *point, int first) {
    instance x = {.block = block};
    for (int d = 0; d < block->depth; d++)
        x.coordinates[d] = number_of(isl_point_get_coordinate_val(point, isl_dim_set, first + d));
    return x;
}

static int compare_instances(const void *first, const void *second) {
    const instance *a = first, *b = second;
    for (int d = 0;; d++) {
        if (a->block->positions[d] != b->block->positions[d] || d == a->block->depth)
            return a->block->positions[d] - b->block->positions[d];
        if (a->coordinates[d] != b->coordinates[d])
            return a->coordinates[d] < b->coordinates[d] ? -1 : 1;
    }
}

static instance *find_instance(const trial *t, instance key) {
    instance *x = bsearch(&key, t->instances, t->instance_count, sizeof key, compare_instances);
    assert_non_null(x);
    return x;
}

static isl_stat add_instance(isl_point *point, void *user) {
    trial *t = user;
    *TW_APPEND(t->arena, t->instances, t->instance_count) = instance_at(t->block, point, 0);
    isl_point_free(point);
    return isl_stat_ok;
}

static void for_points(trial *t, isl_set *set, isl_stat (*visit)(isl_point *, void *)) {
    set = isl_set_intersect_params(set, isl_set_copy(t->point));
    assert_int_equal(isl_set_foreach_point(set, visit, t), isl_stat_ok);
    isl_set_free(set);
}

static void list_instances(trial *t) {
    for (t->block = t->region->blocks; t->block < t->region->blocks + t->region->block_count;
         t->block++)
        for_points(t, isl_set_copy(t->block->domain), add_instance);
    if (t->instance_count)
        qsort(t->instances, t->instance_count, sizeof(instance), compare_instances);
    for (int k = 1; k < t->instance_count; k++)
        assert_true(compare_instances(&t->instances[k - 1], &t->instances[k]) < 0);
}

static bool stores_last_value(const trial *t, const tw_block *b) {
    const tw_array *arrays = t->region->arrays;
    return b->use_count == 2 && arrays[b->uses[0].array].is_expanded &&
           !arrays[b->uses[1].array].is_expanded &&
           arrays[b->uses[0].array].variable == arrays[b->uses[1].array].variable && !b->flops &&
           b->uses[1].writes && b->code.count == 4 && !b->operations;
}

/* A loop with a larger step counts its trips, unless it starts at a remainder. */
static int64_t coordinate_of(const trial *t, const tw_node *node, const int64_t *counters) {
    const tw_loop *loop = &node->loop;
    int64_t sign = loop->descends ? -1 : 1, step = value_of(t, loop->step, NULL);
    if (step == 1 || loop->first->op > TW_MULTIPLY)
        return sign * counters[node->depth];
    return sign * (counters[node->depth] - value_of(t, loop->first, counters)) / step;
}

static instance *instance_of(const trial *t, const tw_node *statement, const int64_t *counters) {
    instance key = {0};
    for (const tw_block *b = t->region->blocks; b < t->region->blocks + t->region->block_count; b++)
        if (b->line <= statement->place.line && !stores_last_value(t, b))
            key.block = b;
    assert_non_null(key.block);
    for (int d = 0; d < key.block->depth; d++) {
        assert_ptr_equal(key.block->loops[d], tw_node_ancestor(statement, d));
        key.coordinates[d] = coordinate_of(t, key.block->loops[d], counters);
    }
    return find_instance(t, key);
}

static void evaluate_cell(const trial *t, const tw_use *use, const instance *x, int64_t *cell) {
    isl_point *point = isl_point_zero(isl_multi_aff_get_domain_space(use->cell));
    for (int k = 0; k < isl_set_dim(t->point, isl_dim_param); k++)
        point = isl_point_set_coordinate_val(
            point, isl_dim_param, k, isl_set_plain_get_val_if_fixed(t->point, isl_dim_param, k));
    for (int d = 0; d < x->block->depth; d++)
        point = isl_point_set_coordinate_val(
            point, isl_dim_set, d, isl_val_int_from_si(t->region->isl, x->coordinates[d]));
    for (int s = 0; s < t->region->arrays[use->array].rank; s++)
        cell[s] =
            number_of(isl_aff_eval(isl_multi_aff_get_at(use->cell, s), isl_point_copy(point)));
    isl_point_free(point);
}

static slot slot_of(const trial *t, const tw_reference *r, const int64_t *subscripts) {
    slot s = {r->variable, r->offset, 0, {0}};
    for (int d = 0; d < r->rank; d++)
        s.address += subscripts[d] * value_of(t, r->subscripts[d].stride, NULL);
    return s;
}

static slot in_copy(slot s, const tw_array *array, const instance *x, const int64_t *cell) {
    if (array->is_expanded)
        s.owner = 1 + x->block->loops[array->copy_rank - 1]->loop.number;
    memcpy(s.copy, cell, array->copy_rank * sizeof *cell);
    return s;
}

/* An access that no use stands for must be to a variable of the block. */
static void place_event(const trial *t, event *e, const tw_reference *r,
                        const int64_t *subscripts) {
    const instance *x = &t->instances[e->instance];
    e->new = e->old = slot_of(t, r, subscripts);
    for (const tw_use *use = x->block->uses; use < x->block->uses + x->block->use_count; use++) {
        const tw_array *array = &t->region->arrays[use->array];
        int64_t cell[DEEPEST + TW_MAX_RANK];
        if (array->variable != r->variable || (!array->is_expanded && use->offset != r->offset) ||
            (r->writes && !use->writes))
            continue;
        evaluate_cell(t, use, x, cell);
        if (use->is_hidden ||
            !memcmp(cell + array->copy_rank, subscripts, r->rank * sizeof *cell)) {
            e->new = in_copy(e->old, array, x, cell);
            e->reduces = use->reduces;
            return;
        }
    }
    e->new.owner = -1 - e->instance;
}

static void run_statement(trial *t, const tw_node *node, const int64_t *counters) {
    instance *x = instance_of(t, node, counters);
    x->is_met = true;
    for (int k = 0; k < node->statement.reference_count; k++) {
        const tw_reference *r = &node->statement.references[k];
        if (!value_of(t, r->guard, counters))
            continue;
        int64_t subscripts[TW_MAX_RANK];
        for (int s = 0; s < r->rank; s++)
            subscripts[s] = value_of(t, r->subscripts[s].index, counters);
        event *e = TW_APPEND(t->arena, t->events, t->event_count);
        *e = (event){x - t->instances, .reads = r->reads || r->uncertain, .writes = r->writes};
        assert_true(e == t->events || e[-1].instance <= e->instance);
        place_event(t, e, r, subscripts);
    }
}

static void run_node(trial *t, const tw_node *node, int64_t *counters) {
    if (!value_of(t, node->guard, counters))
        return;
    if (!node->is_loop) {
        run_statement(t, node, counters);
        return;
    }
    const tw_loop *loop = &node->loop;
    int64_t sign = loop->descends ? -1 : 1, last = value_of(t, loop->last, counters);
    for (int64_t i = value_of(t, loop->first, counters); sign * i <= sign * last;
         i += sign * value_of(t, loop->step, NULL)) {
        counters[node->depth] = i;
        for (int k = 0; k < loop->child_count; k++)
            run_node(t, loop->children[k], counters);
    }
}

static const tw_reference *any_reference(const tw_nest *nest, int variable) {
    for (int n = 0;; n++)
        for (int k = 0; k < nest->statements[n]->statement.reference_count; k++)
            if (nest->statements[n]->statement.references[k].variable == variable)
                return &nest->statements[n]->statement.references[k];
}

static void add_store(trial *t, const instance *x) {
    for (const tw_use *use = x->block->uses; use < x->block->uses + 2; use++) {
        const tw_array *array = &t->region->arrays[use->array];
        tw_reference r = *any_reference(&t->region->script->nest, array->variable);
        r.offset = x->block->uses[1].offset;
        int64_t cell[DEEPEST + TW_MAX_RANK];
        evaluate_cell(t, use, x, cell);
        slot own = slot_of(t, &r, cell + array->copy_rank);
        *TW_APPEND(t->arena, t->events, t->event_count) =
            (event){x - t->instances, own,         in_copy(own, array, x, cell),
                    use->reads,       use->writes, .stores_last_value = true};
    }
}

/* Every instance is one of the source's, or else stores a last value. */
static void list_events(trial *t) {
    run_node(t, t->region->script->nest.root, (int64_t[TW_MAX_LOOP_DEPTH]){0});
    const event *from_source = t->events, *end = t->events + t->event_count;
    t->events = NULL;
    t->event_count = 0;
    for (const instance *x = t->instances; x < t->instances + t->instance_count; x++) {
        assert_int_equal(x->is_met, !stores_last_value(t, x->block));
        if (!x->is_met)
            add_store(t, x);
        while (from_source < end && from_source->instance == x - t->instances)
            *TW_APPEND(t->arena, t->events, t->event_count) = *from_source++;
    }
}

#endif
