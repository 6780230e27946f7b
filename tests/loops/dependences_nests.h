/* Small seeded random nests, made directly in the model. */
#ifndef TW_TESTS_DEPENDENCES_NESTS_H
#define TW_TESTS_DEPENDENCES_NESTS_H

#include "base/random.h"
#include "loops/model/order.h"

enum { DEEPEST = 4, MOST_NODES = 64, MOST_READS = 2, ROW = 12 };
enum { MATRIX, VECTOR, SCALAR, LOCAL_ARRAY, VARIABLES };

typedef struct maker {
    tw_arena *arena;
    uint64_t state;
    tw_nest nest;
    int depth; /* that the loops may reach */
} maker;

static int below(maker *m, int count) { return (int)tw_random_below(&m->state, count); }

static bool one_in(maker *m, int count) { return below(m, count) == 0; }

static const tw_expr *with_number(maker *m, tw_operator op, const tw_expr *a, int b) {
    return tw_expr_apply(m->arena, op, a, tw_expr_number(m->arena, b));
}

static const tw_expr *near_counter(maker *m, int depth) {
    const tw_expr *counter = tw_expr_leaf(m->arena, TW_COUNTER, below(m, depth));
    return with_number(m, TW_ADD, counter, one_in(m, 2) ? 0 : below(m, 3) - 1);
}

static const tw_expr *random_condition(maker *m, int depth) {
    const tw_expr *a = near_counter(m, depth);
    const tw_expr *b = one_in(m, 2) ? near_counter(m, depth) : tw_expr_number(m->arena, 3);
    const tw_expr *e = tw_expr_apply(m->arena, one_in(m, 3) ? TW_EQUAL : TW_LESS, a, b);
    if (one_in(m, 4))
        e = tw_expr_apply(m->arena, one_in(m, 2) ? TW_AND : TW_OR, e, random_condition(m, depth));
    return one_in(m, 3) ? tw_expr_apply(m->arena, TW_NOT, e, NULL) : e;
}

static const tw_expr *random_index(maker *m, int depth) {
    static const tw_operator operators[] = {TW_MULTIPLY, TW_DIVIDE, TW_REMAINDER, TW_FLOOR_DIVIDE,
                                            TW_MODULO,   TW_MIN,    TW_MAX};
    const tw_expr *e = near_counter(m, depth);
    switch (below(m, 24)) {
    case 0:
        return tw_expr_number(m->arena, below(m, 3));
    case 1:
        return tw_expr_apply(m->arena, TW_SUBTRACT, e, near_counter(m, depth));
    case 2:
        return tw_expr_select(m->arena, random_condition(m, depth), e,
                              with_number(m, TW_ADD, e, 1));
    case 3:
    case 4: {
        tw_operator op = operators[below(m, 7)];
        return with_number(m, op, with_number(m, TW_SUBTRACT, e, 2), one_in(m, 4) ? -2 : 2);
    }
    default:
        return e;
    }
}

static void add_subscript(maker *m, tw_reference *r, int depth, int stride) {
    r->subscripts[r->rank++] =
        (tw_subscript){random_index(m, depth), TW_STRIDED, tw_expr_number(m->arena, stride)};
}

/* The matrix is now and then seen flat, with other rows, or through half of an element. */
static tw_reference random_reference(maker *m, int depth) {
    tw_reference r = {.number = m->nest.reference_count++, .bytes = 8};
    r.variable = below(m, VARIABLES);
    if (r.variable == MATRIX && !one_in(m, 20))
        add_subscript(m, &r, depth, 8 * (one_in(m, 20) ? 3 : ROW));
    if (r.variable != SCALAR)
        add_subscript(m, &r, depth, 8);
    if (r.variable == MATRIX && one_in(m, 8))
        r.bytes = 4, r.offset = 4 * below(m, 3);
    if (one_in(m, 16))
        r.guard = random_condition(m, depth);
    return r;
}

static void fill_statement(maker *m, tw_node *node) {
    tw_statement *s = &node->statement;
    m->nest.statements[m->nest.statement_count++] = node;
    s->reference_count = 1 + below(m, MOST_READS + 1);
    s->references = TW_NEW(m->arena, tw_reference, s->reference_count);
    for (int k = 0; k < s->reference_count; k++) {
        tw_reference *r = &s->references[k];
        *r = random_reference(m, node->depth);
        r->writes = k == s->reference_count - 1;
        r->reads = !r->writes || one_in(m, 4);
        r->reduces = r->reads && r->writes && r->variable == VECTOR;
    }
}

static tw_node *random_node(maker *m, tw_node *parent, int position, bool is_loop);

static void fill_loop(maker *m, tw_node *node) {
    tw_loop *loop = &node->loop;
    loop->number = m->nest.loop_count++;
    m->nest.loops[loop->number] = node;
    const tw_expr *low = tw_expr_number(m->arena, 1), *high = tw_expr_leaf(m->arena, TW_SIZE, 0);
    if (node->depth && one_in(m, 6))
        low = near_counter(m, node->depth);
    else if (node->depth && one_in(m, 6))
        high = tw_expr_apply(m->arena, TW_MIN, high, near_counter(m, node->depth));
    loop->descends = one_in(m, 5);
    loop->first = loop->descends ? high : low;
    loop->last = loop->descends ? low : high;
    loop->step = tw_expr_number(m->arena, one_in(m, 6) ? 2 : 1);
    loop->child_count = one_in(m, 2) ? 1 : 2 + one_in(m, 3);
    loop->children = TW_NEW(m->arena, tw_node *, loop->child_count);
    int deeper = node->depth + 1 < m->depth ? below(m, loop->child_count) : -1;
    for (int k = 0; k < loop->child_count; k++) {
        bool is_loop = k == deeper || (deeper >= 0 && node->depth < 2 && one_in(m, 6));
        loop->children[k] = random_node(m, node, k, is_loop);
    }
}

static tw_node *random_node(maker *m, tw_node *parent, int position, bool is_loop) {
    tw_node *node = TW_NEW(m->arena, tw_node, 1);
    *node = (tw_node){.parent = parent,
                      .depth = parent ? parent->depth + 1 : 0,
                      .position = position,
                      .is_loop = is_loop};
    if (parent && one_in(m, 10))
        node->guard = random_condition(m, node->depth);
    if (is_loop)
        fill_loop(m, node);
    else
        fill_statement(m, node);
    return node;
}

static void make_nest(maker *m) {
    tw_nest *nest = &m->nest;
    m->depth = 2 + below(m, 2) + one_in(m, 4);
    *nest = (tw_nest){.variable_count = VARIABLES,
                      .size_count = 1,
                      .loops = TW_NEW(m->arena, tw_node *, MOST_NODES),
                      .statements = TW_NEW(m->arena, tw_node *, MOST_NODES),
                      .variables = TW_NEW(m->arena, tw_variable, VARIABLES),
                      .sizes = TW_NEW(m->arena, tw_size, 1)};
    nest->sizes[0].value = m->depth == DEEPEST ? 3 : 4;
    nest->variables[MATRIX].name = "matrix";
    nest->variables[VECTOR].name = "vector";
    nest->variables[SCALAR] = (tw_variable){.name = "scalar", .is_scalar = true};
    nest->variables[LOCAL_ARRAY] = (tw_variable){.name = "local", .scope_depth = 1};
    nest->root = random_node(m, NULL, 0, true);
}

#endif
