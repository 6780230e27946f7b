/* From a draft to a nest of the model. */
#include "loops/front/arrays.h"
#include "loops/front/ranges.h"
#include "loops/front/script/exact.h"

#include <inttypes.h>
#include <string.h>

typedef struct finisher {
    reader *reader;
    draft *draft;
    tw_nest *nest;
    int line; /* that a refusal would name */
} finisher;

static void refuse(finisher *f, const char *reason) {
    if (!f->draft->refusal) {
        f->draft->refusal = reason;
        f->draft->cause_line = f->line;
    }
}

static const tw_expr *drop_idle_maximum(const tw_expr *e, void *context) {
    reader *r = context;
    int64_t trips;
    bool is_idle = e->op == TW_MAX && e->a == r->no_trips && !e->counters &&
                   tw_expr_evaluate(e->b, r->sizes, NULL, &trips) && trips >= 0;
    const tw_expr *idle = is_idle ? expr_rewrite(r->arena, e->b, drop_idle_maximum, r) : NULL;
    if (idle && r->exact)
        assume_at_least(r, idle, 0);
    return idle;
}

const tw_expr *finish_settle(reader *r, const tw_expr *e) {
    return expr_rewrite(r->arena, e, drop_idle_maximum, r);
}

static const tw_expr *renumbered(finisher *f, const tw_expr *e);

static const tw_expr *own_size(finisher *f, int size) {
    reader *r = f->reader;
    int *numbers = f->draft->size_numbers;
    if (!numbers[size]) {
        renumbered(f, r->symbols[size].exponent); /* so that the report names it too */
        *TW_APPEND(r->arena, f->nest->sizes, f->nest->size_count) = r->sizes[size];
        numbers[size] = f->nest->size_count;
    }
    return tw_expr_leaf(r->arena, TW_SIZE, numbers[size] - 1);
}

static const tw_expr *renumbered(finisher *f, const tw_expr *e) {
    if (!e || !e->a)
        return e && e->op == TW_SIZE ? own_size(f, (int)e->value) : e;
    int64_t divisor;
    if (e->op >= TW_DIVIDE && e->op <= TW_MODULO &&
        (!tw_expr_evaluate(e->b, f->reader->sizes, NULL, &divisor) || !divisor))
        refuse(f, "it divides by zero with these sizes");
    else if (e->op >= TW_DIVIDE && e->op <= TW_MODULO && f->reader->exact &&
             !assume_at_least(f->reader, e->b, 1))
        refuse(f, "a subscript, bound or condition has a negative divisor");
    const tw_expr *a = renumbered(f, e->a), *b = renumbered(f, e->b), *c = renumbered(f, e->c);
    return c ? tw_expr_select(f->reader->arena, a, b, c)
             : tw_expr_apply(f->reader->arena, e->op, a, b);
}

static void export(finisher *f, const tw_expr **e) {
    if (*e && (*e)->weight > TW_MAX_WEIGHT)
        refuse(f, "a subscript, bound or condition is too long an expression");
    else if (*e)
        *e = renumbered(f, finish_settle(f->reader, *e));
}

static void check_demands(finisher *f) {
    for (int k = 0; k < f->draft->demand_count; k++) {
        const demand *d = &f->draft->demands[k];
        int64_t number = 0;
        tw_expr_evaluate(d->number, f->reader->sizes, NULL, &number);
        f->line = d->line;
        if (number <= 0 || (d->is_power_of_two && number & (number - 1)))
            refuse(f, tw_arena_print(f->reader->arena, "%s comes to %" PRId64 ", which is not %s",
                                     d->what, number,
                                     d->is_power_of_two ? "a power of two" : "positive"));
    }
}

/* A statement that does nothing with data needs no record of the conditions that it is under. */
static void drop_idle_controls(draft *d) {
    for (int first = 0, end; first < d->access_count; first = end) {
        const tw_node *statement = d->accesses[first].statement;
        bool is_idle = true;
        for (end = first; end < d->access_count && d->accesses[end].statement == statement; end++)
            is_idle &= d->accesses[end].is_control || d->accesses[end].is_dropped;
        for (int k = first; k < end && is_idle; k++)
            d->accesses[k].is_dropped = true;
    }
}

/* The block that a pointer leads to, as far as known sizes choose it. They join the nest's. */
static block *chosen_block(finisher *f, block *b) {
    int64_t member;
    while (b->choice && sizes_decide(f->reader, b->choice, &member) && member >= 0 &&
           member < b->member_count) {
        renumbered(f, finish_settle(f->reader, b->choice));
        b = b->members[member];
    }
    return b;
}

static void add_variables(finisher *f) {
    reader *r = f->reader;
    for (int k = 0; k < f->draft->access_count; k++) {
        address *at = &f->draft->accesses[k].address;
        at->block = chosen_block(f, at->block);
        for (int t = 0; t < at->count; t++) {
            at->terms[t].index = finish_settle(r, at->terms[t].index);
            at->terms[t].stride = finish_settle(r, at->terms[t].stride);
        }
    }
    array_list arrays = arrays_gather(r, f->draft);
    drop_idle_controls(f->draft);
    for (int v = 0; v < arrays.count; v++) {
        const array *a = arrays.items[v];
        f->line = a->accesses[0]->reference.place.line;
        if (a->access_count > TW_MAX_REFERENCES)
            refuse(f,
                   tw_arena_print(r->arena, "it has more than %d references", TW_MAX_REFERENCES));
        else if (!a->variable.is_scalar && !arrays_find_dimensions(r, a))
            refuse(f, tw_arena_print(r->arena, "%s has more than %d dimensions", a->variable.name,
                                     TW_MAX_RANK));
        for (int k = 0; k < a->access_count; k++)
            a->accesses[k]->reference.variable = v;
        tw_variable *added = TW_APPEND(r->arena, f->nest->variables, f->nest->variable_count);
        *added = a->variable;
        if (r->exact && !a->blocks[0]->is_inside)
            added->bytes = NULL; /* else its lengths would be sizes for no reason */
    }
}

static void add_reference(finisher *f, access *from) {
    tw_statement *statement = &from->statement->statement;
    tw_reference *to =
        TW_APPEND(f->reader->arena, statement->references, statement->reference_count);
    *to = from->reference;
    f->line = to->place.line;
    to->number = from->reference.number = f->nest->reference_count++;
    to->text = to->text ? to->text : text_of(f->reader, from->source);
    to->offset = from->address.offset;
    export(f, &to->guard);
    for (int k = 0; k < to->rank; k++) {
        export(f, &to->subscripts[k].index);
        export(f, &to->subscripts[k].stride);
    }
    if (f->nest->reference_count > TW_MAX_REFERENCES)
        refuse(f, tw_arena_print(f->reader->arena, "it has more than %d references",
                                 TW_MAX_REFERENCES));
}

static void add_node(finisher *f, tw_node *node) {
    tw_arena *arena = f->reader->arena;
    tw_nest *nest = f->nest;
    f->line = node->place.line;
    if (node->parent) {
        tw_loop *around = &node->parent->loop;
        node->position = around->child_count;
        *TW_APPEND(arena, around->children, around->child_count) = node;
    }
    export(f, &node->guard);
    if (!node->is_loop) {
        *TW_APPEND(arena, nest->statements, nest->statement_count) = node;
        return;
    }
    node->loop.number = nest->loop_count;
    *TW_APPEND(arena, nest->loops, nest->loop_count) = node;
    export(f, &node->loop.first);
    export(f, &node->loop.last);
    export(f, &node->loop.step);
    export(f, &node->loop.chunk);
}

/* Only loops with nothing between them can be shared out as one. */
static void limit_collapse(tw_loop *loop) {
    int count = 1;
    for (const tw_loop *l = loop; l->child_count == 1 && l->children[0]->is_loop;
         l = &l->children[0]->loop)
        count++;
    if (loop->parallel_loops > count)
        loop->parallel_loops = count;
}

static bool all_sizes_are_used(const finisher *f, const tw_expr *e) {
    return !e || (e->op == TW_SIZE ? f->draft->size_numbers[e->value] > 0 ||
                                         f->reader->sizes[e->value].origin != TW_SIZE_ASSUMED
                                   : all_sizes_are_used(f, e->a) && all_sizes_are_used(f, e->b) &&
                                         all_sizes_are_used(f, e->c));
}

/* The parts of a condition by which known sizes rule out an outcome, or null if they do not. */
static const tw_expr *refutation(reader *r, const tw_expr *e, bool outcome) {
    int64_t number;
    if (e->op == TW_NOT)
        return refutation(r, e->a, !outcome);
    if (e->op != TW_AND && e->op != TW_OR)
        return sizes_decide(r, e, &number) && (number != 0) != outcome ? e : NULL;
    const tw_expr *a = refutation(r, e->a, outcome), *b = refutation(r, e->b, outcome);
    if ((e->op == TW_AND) == outcome)
        return a ? a : b;
    return a && b ? tw_expr_apply(r->arena, TW_ADD, a, b) : NULL;
}

static void add_note(finisher *f, const char *note) {
    *TW_APPEND(f->reader->arena, f->nest->notes, f->nest->note_count) = note;
}

/* It runs first, so that the nest's only sizes are those that decide. */
static void close_if_unreached(finisher *f) {
    tw_arena *arena = f->reader->arena;
    const tw_expr *cause = refutation(f->reader, f->draft->reached_if, true);
    if (!cause)
        return;
    renumbered(f, cause);
    const char *values = "";
    for (int k = 0; k < f->nest->size_count; k++)
        values = tw_arena_print(arena, "%s%s %s = %" PRId64, values, k ? "," : " with",
                                f->nest->sizes[k].name, f->nest->sizes[k].value);
    add_note(f, tw_arena_print(arena, "This nest does not run%s.", values));
    f->nest->root->guard = tw_expr_number(arena, 0);
}

static bool is_guarded(const access *a) {
    const tw_node *node = a->statement;
    while (node && !node->guard)
        node = node->parent;
    return node || a->reference.guard || a->reference.uncertain;
}

/* Ranges ignore guards, so only references without any are judged. */
static void note_overrun(finisher *f) {
    reader *r = f->reader;
    for (const access *a = f->draft->accesses; a < f->draft->accesses + f->draft->access_count;
         a++) {
        const block *b = a->address.block;
        int64_t bytes;
        if (!a->address.count || !b->bytes || is_guarded(a) || !sizes_decide(r, b->bytes, &bytes))
            continue;
        range_scope scope = range_scope_at(r->sizes, a->statement);
        const tw_expr *position = address_position(r, &a->address);
        if (position->weight <= TW_MAX_WEIGHT &&
            range_at(r->arena, &scope, a->statement, position).high >= (double)bytes) {
            add_note(f, tw_arena_print(r->arena,
                                       "With these sizes, %s seems to run past the end of %s.",
                                       text_of(r, a->source), b->name));
            return;
        }
    }
}

const tw_expr *finish_expression(reader *r, draft *d, tw_nest *nest, const tw_expr *e) {
    export(&(finisher){r, d, nest, d->loop->place.line}, &e);
    return e;
}

bool finish_nest(reader *r, draft *d, tw_nest *nest) {
    finisher f = {r, d, nest, 0};
    tw_node **root = d->nodes;
    while (!(*root)->is_loop) /* an exact reading has the loop's start before it */
        root++;
    d->size_numbers = TW_NEW(r->arena, int, r->size_count);
    *nest = (tw_nest){.function = r->function->name,
                      .root = *root,
                      .note_count = d->note_count,
                      .notes = d->notes};
    close_if_unreached(&f);
    note_overrun(&f);
    if (!r->exact)
        check_demands(&f);
    add_variables(&f);
    for (int n = 0, k = 0; n < d->node_count && !d->refusal; n++) {
        tw_node *node = d->nodes[n];
        for (; k < d->access_count && d->accesses[k].statement == node; k++)
            if (!d->accesses[k].is_dropped)
                add_reference(&f, &d->accesses[k]);
        if (node->is_loop || node->statement.reference_count || node->statement.flops > 0)
            add_node(&f, node);
    }
    for (int k = 0; k < nest->loop_count; k++)
        limit_collapse(&nest->loops[k]->loop);
    for (int k = 0; k < nest->variable_count;
         k++) { /* a length alone is no reason to assume a size */
        if (!r->exact && !all_sizes_are_used(&f, nest->variables[k].bytes))
            nest->variables[k].bytes = NULL;
        export(&f, &nest->variables[k].bytes);
    }
    return !d->refusal;
}
