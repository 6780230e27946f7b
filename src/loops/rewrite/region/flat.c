#include "loops/rewrite/region/flat.h"

#include "loops/front/polynomial.h"
#include "loops/model/print.h"

#include <string.h>

enum { MOST_ROUNDS = 3 };

typedef struct splitter {
    tw_arena *arena;
    tw_script *script;     /* the new one */
    const tw_expr *length; /* of a row */
    int64_t likely_length;
    bool has_failed;
} splitter;

/* What the source's counters have become. */
typedef struct scope {
    tw_node *loop;
    const tw_expr *counters[TW_MAX_LOOP_DEPTH];
    unsigned columns; /* a bit for each new counter that runs from 0 through a row */
} scope;

/* Null unless the divisor goes into it evenly. */
static const tw_expr *exact_quotient(tw_arena *arena, const tw_expr *e, const tw_expr *divisor) {
    division parts = expr_divide(arena, e, divisor);
    return expr_is(parts.rest, 0) ? parts.quotient : NULL;
}

/* Null unless the loop runs through whole rows, and more than one. */
static const tw_expr *rows_of(tw_arena *arena, const tw_loop *loop, const tw_expr *length) {
    if (loop->descends || !expr_is(loop->step, 1) || loop->first->counters || loop->last->counters)
        return NULL;
    const tw_expr *trips = expr_plus(arena, expr_difference(arena, loop->last, loop->first), 1);
    const tw_expr *rows = exact_quotient(arena, trips, length);
    return rows && !(rows->op == TW_NUMBER && rows->value < 2) ? rows : NULL;
}

static bool is_guessed(const tw_nest *nest, const tw_expr *e) {
    if (e && e->op == TW_SIZE)
        return nest->sizes[e->value].origin == TW_SIZE_ASSUMED;
    return e && (is_guessed(nest, e->a) || is_guessed(nest, e->b) || is_guessed(nest, e->c));
}

/* A factor whose value is known can be fixed instead, which keeps overlapping rows in one. */
static void consider_length(splitter *s, const tw_nest *nest, const tw_expr *length,
                            bool is_factor) {
    int64_t likely;
    if (length->counters || length->op == TW_NUMBER ||
        !tw_expr_evaluate(length, nest->sizes, NULL, &likely) || likely < 2 ||
        (s->length && likely >= s->likely_length))
        return;
    bool is_wanted = is_factor && is_guessed(nest, length);
    for (int k = 0; k < nest->loop_count; k++)
        is_wanted |= rows_of(s->arena, &nest->loops[k]->loop, length) != NULL;
    if (is_wanted) {
        s->length = length;
        s->likely_length = likely;
    }
}

static void consider_divisors(splitter *s, const tw_nest *nest, const tw_expr *e) {
    if (!e || !e->counters)
        return;
    if (tw_expr_divides(e) && (e->a->op == TW_COUNTER || tw_expr_divides(e->a)))
        consider_length(s, nest, e->b, false);
    consider_divisors(s, nest, e->a);
    consider_divisors(s, nest, e->b);
    consider_divisors(s, nest, e->c);
}

static const tw_expr *factor_of(tw_arena *arena, const tw_expr *index, int depth) {
    const tw_expr *factor =
        expr_divide(arena, index, tw_expr_leaf(arena, TW_COUNTER, depth)).quotient;
    return expr_times(arena, factor, expr_sign(factor));
}

/* The shortest row that a subscript implies. */
static void choose_length(splitter *s, const tw_nest *nest) {
    for (int n = 0; n < nest->statement_count; n++) {
        const tw_node *node = nest->statements[n];
        consider_divisors(s, nest, node->guard);
        for (int k = 0; k < node->statement.reference_count; k++) {
            const tw_reference *r = &node->statement.references[k];
            for (int d = 0; d < r->rank; d++) {
                consider_divisors(s, nest, r->subscripts[d].index);
                for (int depth = 0; r->subscripts[d].spacing == TW_STRIDED && depth < node->depth;
                     depth++)
                    consider_length(s, nest, factor_of(s->arena, r->subscripts[d].index, depth),
                                    true);
            }
        }
    }
}

static bool is_counter_among(const tw_expr *e, unsigned counters) {
    return e->op == TW_COUNTER && e->counters & counters;
}

/* (row n + column) / (m n) is row / m, and the remainder is (row % m) n + column. */
static const tw_expr *divided(const splitter *s, const scope *in, tw_operator op, const tw_expr *a,
                              const tw_expr *b) {
    tw_arena *arena = s->arena;
    division parts = expr_divide(arena, a, s->length);
    const tw_expr *row = parts.quotient, *m = exact_quotient(arena, b, s->length);
    bool is_positive = is_counter_among(row->op == TW_REMAINDER ? row->a : row, in->columns >> 1);
    if (!m || !is_positive || !is_counter_among(parts.rest, in->columns))
        return tw_expr_apply(arena, op, a, b);
    if (op == TW_DIVIDE || op == TW_FLOOR_DIVIDE)
        return tw_expr_apply(arena, op, row, m);
    if (expr_is(m, 1))
        return parts.rest;
    return expr_sum(arena, expr_product(arena, tw_expr_apply(arena, op, row, m), s->length),
                    parts.rest);
}

static const tw_expr *moved(const splitter *s, const scope *in, const tw_expr *e) {
    if (!e || !(e->counters & ~(unsigned)TW_USES_THREAD))
        return e;
    if (e->op == TW_COUNTER)
        return in->counters[e->value];
    const tw_expr *a = moved(s, in, e->a), *b = moved(s, in, e->b);
    if (e->op == TW_SELECT)
        return tw_expr_select(s->arena, a, b, moved(s, in, e->c));
    return tw_expr_divides(e) ? divided(s, in, e->op, a, b) : tw_expr_apply(s->arena, e->op, a, b);
}

static tw_node *add_node(splitter *s, const tw_node *model, tw_node *parent) {
    tw_nest *nest = &s->script->nest;
    tw_node *node = TW_COPY(s->arena, model, 1);
    node->parent = parent;
    node->depth = parent ? parent->depth + 1 : 0;
    if (parent) {
        node->position = parent->loop.child_count;
        *TW_APPEND(s->arena, parent->loop.children, parent->loop.child_count) = node;
    } else {
        nest->root = node;
    }
    if (!node->is_loop)
        return nest->statements[nest->statement_count++] = node;
    node->loop.number = nest->loop_count;
    node->loop.child_count = 0;
    node->loop.children = NULL;
    s->has_failed |= node->depth >= TW_MAX_LOOP_DEPTH - 1;
    return *TW_APPEND(s->arena, nest->loops, nest->loop_count) = node;
}

static void move_statement(splitter *s, const scope *in, tw_node *node) {
    tw_statement *statement = &node->statement;
    statement->references = TW_COPY(s->arena, statement->references, statement->reference_count);
    for (int k = 0; k < statement->reference_count; k++) {
        tw_reference *r = &statement->references[k];
        r->guard = moved(s, in, r->guard);
        for (int d = 0; d < r->rank; d++)
            r->subscripts[d].index = expr_normal(s->arena, moved(s, in, r->subscripts[d].index));
    }
    tw_script_statement *written = &s->script->statements[s->script->nest.statement_count - 1];
    written->integers = TW_COPY(s->arena, written->integers, written->integer_count);
    for (int k = 0; k < written->integer_count; k++)
        written->integers[k] = moved(s, in, written->integers[k]);
}

static const char *outer_name(tw_arena *arena, const char *name) {
    const char *suffix = strrchr(name, '_');
    return suffix && !strcmp(suffix, "_row")
               ? tw_arena_print(arena, "%.*s_plane", (int)(suffix - name), name)
               : tw_arena_print(arena, "%s_row", name);
}

/* Makes `node` the loop over the rows, and gives the counter that it had. */
static const tw_expr *split_loop(splitter *s, scope *in, tw_node *node, const tw_expr *rows) {
    tw_arena *arena = s->arena;
    tw_node *inner = in->loop = add_node(s, node, node);
    const tw_expr *row = tw_expr_leaf(arena, TW_COUNTER, node->depth);
    const tw_expr *start = expr_sum(arena, node->loop.first, expr_product(arena, row, s->length));
    node->loop.first = inner->loop.first = tw_expr_number(arena, 0);
    node->loop.last = expr_plus(arena, rows, -1);
    node->loop.wording = tw_arena_print(
        arena, "the rows of %s", node->loop.wording ? node->loop.wording : node->loop.iterator);
    node->loop.iterator = outer_name(arena, node->loop.iterator);
    inner->loop.last = expr_plus(arena, s->length, -1);
    inner->loop.parallel_loops = 0;
    inner->guard = NULL;
    in->columns |= 1U << inner->depth;
    return expr_sum(arena, start, tw_expr_leaf(arena, TW_COUNTER, inner->depth));
}

/* `old` has the variables with their depths in the source. */
static void move_node(splitter *s, const tw_nest *old, const tw_node *source, scope in) {
    tw_node *node = add_node(s, source, in.loop);
    node->guard = moved(s, &in, source->guard);
    if (!node->is_loop) {
        move_statement(s, &in, node);
        for (int k = 0; k < node->statement.reference_count; k++) {
            int v = node->statement.references[k].variable, depth = old->variables[v].scope_depth;
            if (depth > 0 && depth <= source->depth)
                s->script->nest.variables[v].scope_depth =
                    32 - __builtin_clz(in.counters[depth - 1]->counters);
        }
        return;
    }
    node->loop.first = moved(s, &in, source->loop.first);
    node->loop.last = moved(s, &in, source->loop.last);
    const tw_expr *rows = rows_of(s->arena, &source->loop, s->length);
    in.loop = node;
    in.counters[source->depth] =
        rows ? split_loop(s, &in, node, rows) : tw_expr_leaf(s->arena, TW_COUNTER, node->depth);
    for (int k = 0; k < source->loop.child_count && !s->has_failed; k++)
        move_node(s, old, source->loop.children[k], in);
}

/* Subscript `d` becomes "(<d> * length + <d + 1>)". */
static tw_code respelled(const splitter *s, tw_code spelling, int d) {
    tw_arena *arena = s->arena;
    const char **names = TW_NEW(arena, const char *, s->script->nest.size_count);
    for (int k = 0; k < s->script->nest.size_count; k++)
        names[k] = s->script->sizes[k].copy;
    const char *times = tw_arena_print(arena, " * %s + ", tw_c_of_factor(arena, s->length, names));
    tw_code code = {0};
    for (int k = 0; k < spelling.count; k++) {
        tw_piece piece = spelling.pieces[k];
        bool is_split = piece.kind != TW_PIECE_TEXT && piece.number == d;
        bool is_bracketed = piece.kind == TW_PIECE_FACTOR;
        piece.number += piece.number > d;
        const tw_piece parts[] = {{TW_PIECE_TEXT, is_bracketed ? "(" : "", 0},
                                  {TW_PIECE_FACTOR, NULL, d},
                                  {TW_PIECE_TEXT, times, 0},
                                  {TW_PIECE_TERM, NULL, d + 1},
                                  {TW_PIECE_TEXT, is_bracketed ? ")" : "", 0}};
        for (size_t p = 0; p < (is_split ? sizeof parts / sizeof *parts : 1); p++)
            *TW_APPEND(arena, code.pieces, code.count) = is_split ? parts[p] : piece;
    }
    return code;
}

static void split_subscript(splitter *s, tw_reference *r, int d) {
    if (d >= r->rank || r->rank == TW_MAX_RANK) {
        s->has_failed = true;
        return;
    }
    tw_subscript *at = &r->subscripts[d];
    memmove(at + 1, at, (r->rank++ - d) * sizeof *at);
    division parts = expr_divide(s->arena, at->index, s->length);
    at[0] =
        (tw_subscript){parts.quotient, TW_STRIDED, expr_product(s->arena, at->stride, s->length)};
    at[1].index = parts.rest;
    tw_code *spelling = &s->script->references[r->number].spelling;
    *spelling = respelled(s, *spelling, d);
}

/* A subscript in which the length multiplies a counter, or -1. */
static int subscript_with_rows(const splitter *s, const tw_reference *r) {
    for (int d = 0; d < r->rank; d++)
        if (r->subscripts[d].spacing == TW_STRIDED &&
            expr_divide(s->arena, r->subscripts[d].index, s->length).quotient->counters)
            return d;
    return -1;
}

static void split_arrays(splitter *s) {
    const tw_nest *nest = &s->script->nest;
    tw_reference **references = TW_NEW(s->arena, tw_reference *, nest->reference_count);
    int *subscripts = TW_NEW(s->arena, int, nest->variable_count), count = 0; /* each plus 1 */
    for (int n = 0; n < nest->statement_count; n++) {
        for (int k = 0; k < nest->statements[n]->statement.reference_count; k++) {
            tw_reference *r = references[count++] = &nest->statements[n]->statement.references[k];
            if (!subscripts[r->variable])
                subscripts[r->variable] = subscript_with_rows(s, r) + 1;
        }
    }
    for (int k = 0; k < count; k++)
        if (subscripts[references[k]->variable])
            split_subscript(s, references[k], subscripts[references[k]->variable] - 1);
}

static const tw_script *split_once(tw_arena *arena, const tw_script *old) {
    splitter s = {.arena = arena};
    choose_length(&s, &old->nest);
    if (!s.length)
        return NULL;
    tw_script *script = s.script = TW_COPY(arena, old, 1);
    tw_nest *nest = &script->nest;
    script->statements = TW_COPY(arena, old->statements, nest->statement_count);
    script->references = TW_COPY(arena, old->references, nest->reference_count);
    nest->variables = TW_COPY(arena, nest->variables, nest->variable_count);
    nest->statements = TW_NEW(arena, tw_node *, nest->statement_count);
    nest->statement_count = nest->loop_count = 0;
    move_node(&s, &old->nest, old->nest.root, (scope){0});
    split_arrays(&s);
    script->assumptions = TW_NEW(arena, const tw_expr *, old->assumption_count + 1);
    for (int k = 0; k < old->assumption_count; k++)
        script->assumptions[k] = old->assumptions[k];
    script->assumptions[script->assumption_count++] =
        tw_expr_apply(arena, TW_LESS, tw_expr_number(arena, 0), s.length);
    return s.has_failed ? NULL : script;
}

const tw_script *flat_loops_split(tw_arena *arena, const tw_script *script) {
    const tw_script *latest = NULL;
    for (int round = 0; round < MOST_ROUNDS && (script = split_once(arena, script)); round++)
        latest = script;
    return latest;
}
