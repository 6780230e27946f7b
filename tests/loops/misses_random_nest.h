/* Seeded random nests, with every kind of bound, guard and subscript that the model allows. */
#ifndef TW_TESTS_MISSES_RANDOM_NEST_H
#define TW_TESTS_MISSES_RANDOM_NEST_H

#include "base/random.h"
#include "loops/model/model.h"

enum { ARRAYS = 3 };

typedef struct maker {
    tw_arena *arena;
    uint64_t seed;
    int trips;
    tw_nest nest;
    int64_t element_bytes[ARRAYS], row_items[ARRAYS];
} maker;

static int below(maker *m, int bound) { return (int)tw_random_below(&m->seed, bound); }
static const tw_expr *number(maker *m, int64_t value) { return tw_expr_number(m->arena, value); }

static const tw_expr *with(maker *m, const tw_expr *e, tw_operator op, int64_t value) {
    return tw_expr_apply(m->arena, op, e, number(m, value));
}

static const tw_expr *any_counter(maker *m, int depth) {
    return depth ? tw_expr_leaf(m->arena, TW_COUNTER, below(m, depth)) : number(m, 2);
}

static const tw_expr *random_index(maker *m, int depth) {
    const tw_expr *index = any_counter(m, depth);
    int kind = below(m, 16), size = 2 + below(m, m->trips);
    if (kind < 2)
        index = tw_expr_apply(m->arena, kind ? TW_ADD : TW_SUBTRACT, index, any_counter(m, depth));
    index = with(m, index, TW_ADD, below(m, 3) - 1);
    const tw_operator ops[] = {TW_MULTIPLY, TW_DIVIDE, TW_MODULO, TW_REMAINDER, TW_MAX, TW_MIN};
    kind = below(m, 20);
    return kind < 6 ? with(m, index, ops[kind], kind < 3 ? 2 + below(m, 2) : size) : index;
}

static const tw_expr *random_guard(maker *m, int depth) {
    if (below(m, 6))
        return NULL;
    const tw_expr *left = random_index(m, depth);
    const tw_expr *guard =
        tw_expr_apply(m->arena, below(m, 3) ? TW_LESS : TW_EQUAL, left, random_index(m, depth));
    return below(m, 2) ? guard : tw_expr_apply(m->arena, TW_NOT, guard, NULL);
}

static void make_statement(maker *m, tw_node *node) {
    tw_statement *statement = &node->statement;
    statement->reference_count = 1 + below(m, 4);
    statement->references = TW_NEW(m->arena, tw_reference, statement->reference_count);
    for (int r = 0; r < statement->reference_count; r++) {
        int v = below(m, ARRAYS);
        tw_reference *reference = &statement->references[r];
        *reference = (tw_reference){.number = m->nest.reference_count++, .variable = v, .rank = 2};
        reference->writes = r + 1 == statement->reference_count;
        reference->bytes = m->element_bytes[v];
        reference->guard = below(m, 3) ? NULL : random_guard(m, node->depth);
        for (int d = 0; d < 2; d++) {
            reference->subscripts[d].index = random_index(m, node->depth);
            reference->subscripts[d].stride =
                number(m, reference->bytes * (d ? 1 : m->row_items[v]));
        }
    }
    *TW_APPEND(m->arena, m->nest.statements, m->nest.statement_count) = node;
}

static void make_loop(maker *m, tw_node *node) {
    tw_loop *loop = &node->loop;
    const tw_expr *low = number(m, below(m, 3));
    const tw_expr *high = number(m, m->trips / 2 + below(m, m->trips));
    const tw_expr *outer = any_counter(m, node->depth);
    int shape = node->depth ? below(m, 8) : 0;
    if (shape == 1)
        high = outer;
    if (shape == 2 || shape == 3)
        low = shape == 2 ? outer : with(m, with(m, outer, TW_SUBTRACT, 3), TW_MAX, 0);
    if (shape == 3 || (shape == 2 && below(m, 2)))
        high = tw_expr_apply(m->arena, TW_MIN, high, with(m, outer, TW_ADD, 5));
    node->is_loop = true;
    loop->descends = !below(m, 5);
    loop->first = loop->descends ? high : low;
    loop->last = loop->descends ? low : high;
    loop->step = number(m, below(m, 4) ? 1 : 2 + below(m, 5));
    loop->number = m->nest.loop_count;
    *TW_APPEND(m->arena, m->nest.loops, m->nest.loop_count) = node;
    loop->child_count = below(m, 3) ? 1 : 2;
    loop->children = TW_NEW(m->arena, tw_node *, loop->child_count);
    for (int k = 0; k < loop->child_count; k++) {
        tw_node *child = loop->children[k] = TW_NEW(m->arena, tw_node, 1);
        *child = (tw_node){.parent = node, .depth = node->depth + 1, .position = k};
        child->guard = random_guard(m, child->depth);
        if (child->depth < 3 && below(m, 4))
            make_loop(m, child);
        else
            make_statement(m, child);
    }
}

/* Up to three loops deep, of about `trips` iterations each. */
static tw_nest random_nest(tw_arena *arena, uint64_t seed, int trips) {
    maker m = {.arena = arena, .seed = seed, .trips = trips};
    m.nest.variable_count = ARRAYS;
    m.nest.variables = TW_NEW(arena, tw_variable, ARRAYS);
    for (int v = 0; v < ARRAYS; v++) {
        m.element_bytes[v] = below(&m, 8) ? 4 << below(&m, 2) : 24;
        m.row_items[v] = below(&m, 3) ? trips + below(&m, trips) : 32 << below(&m, 3);
    }
    m.nest.root = TW_NEW(arena, tw_node, 1);
    make_loop(&m, m.nest.root);
    return m.nest;
}

#endif
