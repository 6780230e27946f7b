/* The plain nest. */
#include "loops/front/polynomial.h"
#include "loops/rewrite/region/maker.h"

#include <string.h>

enum { MOST_COPIED_REFERENCES = 200, TOO_MANY = 1000 };

/* Where nodes go: into the body of a loop, which may be outside loops that are being unrolled. */
typedef struct destination {
    tw_node *loop;
    const tw_expr *guard; /* of those loops */
    const tw_expr *counters[TW_MAX_LOOP_DEPTH];
} destination;

static void copy_node(maker *m, const tw_node *source, const destination *to);

static bool find_number(maker *m, const tw_expr *e, int64_t *value) {
    e = expr_normal(m->arena, sizes_substitute(m, NULL, e));
    *value = e->value;
    return e->op == TW_NUMBER;
}

/* From the loop's first counter to its last bound. */
static const tw_expr *span_of(maker *m, bool descends, const tw_expr *first, const tw_expr *last) {
    return descends ? expr_difference(m->arena, first, last)
                    : expr_difference(m->arena, last, first);
}

static int trips_of(maker *m, const tw_loop *loop) {
    int64_t span, step;
    if (!find_number(m, span_of(m, loop->descends, loop->first, loop->last), &span) ||
        !find_number(m, loop->step, &step) || step < 1 || span / step >= TOO_MANY)
        return TOO_MANY;
    return span < 0 ? 0 : (int)(span / step) + 1;
}

typedef struct bulk {
    int copies; /* of the statement that has most */
    int references;
} bulk;

static int capped(int count) { return count < TOO_MANY ? count : TOO_MANY; }

static bulk unrolled_bulk(maker *m, const tw_node *node) {
    if (!node->is_loop)
        return (bulk){1, node->statement.reference_count};
    bulk body = {1, 0};
    for (int k = 0; k < node->loop.child_count; k++) {
        bulk child = unrolled_bulk(m, node->loop.children[k]);
        body.copies = child.copies > body.copies ? child.copies : body.copies;
        body.references = capped(body.references + child.references);
    }
    int trips = trips_of(m, &node->loop);
    return (bulk){capped(trips * body.copies), capped(trips * body.references)};
}

static bool is_short(maker *m, const tw_node *loop) {
    bulk b = unrolled_bulk(m, loop);
    return loop->parent && b.copies <= MOST_COPIES && b.references <= MOST_COPIED_REFERENCES;
}

static const tw_expr *both(maker *m, const tw_expr *a, const tw_expr *b) {
    if (b && b->op == TW_NUMBER && b->value)
        return a;
    return a && b ? tw_expr_apply(m->arena, TW_AND, a, b) : a ? a : b;
}

static plain_node *new_node(maker *m, const tw_node *source, const destination *to) {
    plain_node *copy = TW_NEW(m->arena, plain_node, 1);
    copy->source = source;
    memcpy(copy->counters, to->counters, sizeof copy->counters);
    copy->node = (tw_node){.place = source->place,
                           .parent = to->loop,
                           .depth = to->loop ? to->loop->depth + 1 : 0,
                           .is_loop = source->is_loop};
    copy->node.guard = both(m, to->guard, sizes_make_affine(m, copy, source->guard));
    return copy;
}

static void attach(maker *m, tw_node *node) {
    if (!node->parent) {
        m->nest.root = node;
        return;
    }
    tw_loop *loop = &node->parent->loop;
    node->position = loop->child_count;
    *TW_APPEND(m->arena, loop->children, loop->child_count) = node;
}

static void copy_statement(maker *m, plain_node *copy) {
    int index = 0;
    while (m->script->nest.statements[index] != copy->source)
        index++;
    copy->script = &m->script->statements[index];
    tw_statement *statement = &copy->node.statement;
    *statement = copy->source->statement;
    statement->references = TW_COPY(m->arena, statement->references, statement->reference_count);
    for (int k = 0; k < statement->reference_count; k++) {
        tw_reference *r = &statement->references[k];
        r->number = m->nest.reference_count++;
        r->guard = both(m, NULL, sizes_make_affine(m, copy, r->guard));
        for (tw_subscript *s = r->subscripts; s < r->subscripts + r->rank; s++) {
            s->index = expr_normal(m->arena, sizes_make_affine(m, copy, s->index));
            s->stride = sizes_substitute(m, NULL, s->stride);
        }
        /* A declaration in an unrolled loop now belongs to the one around that. */
        int *scope = &m->nest.variables[r->variable].scope_depth;
        *scope = *scope < copy->node.depth ? *scope : copy->node.depth;
    }
    attach(m, &copy->node);
    *TW_APPEND(m->arena, m->nest.statements, m->nest.statement_count) = &copy->node;
}

static void copy_body(maker *m, const tw_node *source, destination to, const tw_expr *counter) {
    to.counters[source->depth] = counter;
    for (int k = 0; k < source->loop.child_count; k++)
        copy_node(m, source->loop.children[k], &to);
}

static bool is_linear(const tw_expr *e) {
    return !e || (e->op <= TW_MULTIPLY && is_linear(e->a) && is_linear(e->b));
}

static void copy_loop(maker *m, plain_node *copy, destination to) {
    tw_arena *arena = m->arena;
    const tw_loop *source = &copy->source->loop;
    int64_t step, sign = source->descends ? -1 : 1;
    if (!find_number(m, source->step, &step) || step < 1) {
        maker_refuse(m, "the loop in line %d does not advance", copy->node.place.line);
        return;
    }
    const tw_expr *first = sizes_make_affine(m, copy, source->first);
    if (is_short(m, copy->source)) {
        to.guard = copy->node.guard;
        for (int trip = 0; trip < trips_of(m, source); trip++)
            copy_body(m, copy->source, to, expr_plus(arena, first, sign * step * trip));
        return;
    }
    const tw_expr *last = sizes_make_affine(m, copy, source->last);
    const tw_expr *coordinate = tw_expr_leaf(arena, TW_COUNTER, copy->node.depth);
    const tw_expr *counter = expr_times(arena, coordinate, sign);
    tw_loop *loop = &copy->node.loop;
    *loop = (tw_loop){.number = source->number,
                      .first = expr_times(arena, first, sign),
                      .last = expr_times(arena, last, sign),
                      .step = tw_expr_number(arena, step)};
    if (step > 1 && is_linear(first)) {
        counter = expr_sum(arena, first, expr_times(arena, counter, step));
        loop->last = tw_expr_apply(arena, TW_FLOOR_DIVIDE,
                                   span_of(m, source->descends, first, last), loop->step);
        loop->first = tw_expr_number(arena, 0);
        loop->step = tw_expr_number(arena, 1);
    }
    attach(m, &copy->node);
    to.loop = m->nest.loops[source->number] = &copy->node;
    to.guard = NULL;
    copy_body(m, copy->source, to, counter);
}

static void copy_node(maker *m, const tw_node *source, const destination *to) {
    plain_node *copy = new_node(m, source, to);
    if (source->is_loop)
        copy_loop(m, copy, *to);
    else
        copy_statement(m, copy);
}

void plain_copy_nest(maker *m) {
    const tw_nest *source = &m->script->nest;
    tw_nest *nest = &m->nest;
    nest->loop_count = source->loop_count; /* those that are unrolled stay null */
    nest->loops = TW_NEW(m->arena, tw_node *, nest->loop_count);
    nest->variable_count = source->variable_count;
    nest->variables = TW_COPY(m->arena, source->variables, source->variable_count);
    /* An OpenMP clause is no proof that a variable is a temporary. */
    for (int v = 0; v < nest->variable_count; v++)
        if (!m->script->variables[v].is_declared_inside)
            nest->variables[v].scope_depth = 0;
    copy_node(m, source->root, &(destination){0});
}
