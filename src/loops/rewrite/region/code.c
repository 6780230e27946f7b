/* The C of a block: its statements, with their local variables declared. */
#include "loops/model/print.h"
#include "loops/rewrite/region/maker.h"

#include <string.h>

/* In printed expressions, this and then a letter for the depth stand for a counter. */
enum { COUNTER_MARK = '\1' };

typedef struct local {
    const temporary *temporary;
    const tw_access *first;
    int writes;
    bool is_read, is_pointed_to;
    bool is_declared_in_place; /* by the statement that first sets it */
} local;

typedef struct composer {
    maker *maker;
    tw_block *block;
    tw_code code;
    bool is_indented;
    int local_count;
    local *locals;
} composer;

static void add_piece(composer *c, tw_piece piece) {
    *TW_APPEND(c->maker->arena, c->code.pieces, c->code.count) = piece;
}

static void add_text(composer *c, const char *text) {
    for (const char *end; c->is_indented && (end = strchr(text, '\n')); text = end + 1) {
        const char *line = tw_arena_print(c->maker->arena, "%.*s\n\t", (int)(end - text), text);
        add_piece(c, (tw_piece){TW_PIECE_TEXT, line, 0});
    }
    if (*text)
        add_piece(c, (tw_piece){TW_PIECE_TEXT, text, 0});
}

static void start_line(composer *c) {
    if (c->code.count)
        add_text(c, "\n");
}

/* Takes the function. */
static void add_hole(composer *c, tw_piece_kind kind, isl_pw_aff *function) {
    tw_block *block = c->block;
    if (isl_pw_aff_n_piece(function) > 1)
        function = isl_pw_aff_gist(isl_pw_aff_coalesce(function), isl_set_copy(block->domain));
    int k = 0;
    while (k < block->integer_count && isl_pw_aff_plain_is_equal(block->integers[k], function) <= 0)
        k++;
    if (k < block->integer_count)
        isl_pw_aff_free(function);
    else
        *TW_APPEND(c->maker->arena, block->integers, block->integer_count) = function;
    add_piece(c, (tw_piece){kind, NULL, k});
}

/* One that isl cannot hold, such as i n + j, is spelled out around holes for its counters. */
static void add_integer(composer *c, const tw_node *statement, tw_piece_kind kind,
                        const tw_expr *e) {
    maker *m = c->maker;
    if (e->counters & TW_USES_THREAD) {
        maker_refuse(m, "line %d depends on the number of its thread", statement->place.line);
        return;
    }
    if (sizes_leave_affine(e)) {
        add_hole(c, kind, tw_function_of(&m->polyhedra, statement, e));
        return;
    }
    const char *marks[TW_MAX_LOOP_DEPTH];
    for (int d = 0; d < statement->depth; d++)
        marks[d] = tw_arena_print(m->arena, "%c%c", COUNTER_MARK, 'a' + d);
    const char *text = tw_c_of_term(m->arena, e, m->size_names, marks);
    add_text(c, kind == TW_PIECE_FACTOR ? "(" : "");
    for (const char *mark; (mark = strchr(text, COUNTER_MARK)); text = mark + 2) {
        add_text(c, tw_arena_print(m->arena, "%.*s", (int)(mark - text), text));
        add_integer(c, statement, TW_PIECE_FACTOR,
                    tw_expr_leaf(m->arena, TW_COUNTER, mark[1] - 'a'));
    }
    add_text(c, text);
    add_text(c, kind == TW_PIECE_FACTOR ? ")" : "");
}

static void add_place(composer *c, const tw_access *a, int use) {
    if (!c->block->uses[use].is_hidden) {
        add_piece(c, (tw_piece){TW_PIECE_PLACE, NULL, use});
        return;
    }
    tw_code spelling = script_reference(c->maker, a)->spelling;
    for (const tw_piece *p = spelling.pieces; p < spelling.pieces + spelling.count; p++) {
        if (p->kind == TW_PIECE_TEXT)
            add_text(c, p->text);
        else
            add_integer(c, a->statement, p->kind, a->reference->subscripts[p->number].index);
    }
}

static local *local_of(composer *c, const tw_access *a) {
    const temporary *t = facts_of(c->maker, a)->temporary;
    if (!t || !t->is_local)
        return NULL;
    for (int k = 0; k < c->local_count; k++)
        if (c->locals[k].temporary == t)
            return &c->locals[k];
    local *new = TW_APPEND(c->maker->arena, c->locals, c->local_count);
    *new = (local){.temporary = t, .first = a};
    return new;
}

static tw_access *access_in_place(const maker *m, const tw_node *statement, const tw_piece *place) {
    int k = 0;
    while (source_number(access_at(m, statement, k)) != place->number)
        k++;
    return access_at(m, statement, k);
}

/* Whether the code is "<place> = <value>;" and no more, so that a type may go before it. */
static bool is_one_assignment(tw_code code) {
    if (code.count < 2 || code.pieces[0].kind != TW_PIECE_PLACE ||
        code.pieces[1].kind != TW_PIECE_TEXT || strncmp(code.pieces[1].text, " = ", 3) != 0)
        return false;
    int depth = 0;
    for (const tw_piece *p = code.pieces; p < code.pieces + code.count; p++) {
        for (const char *c = p->kind == TW_PIECE_TEXT ? p->text : ""; *c; c++) {
            depth += (*c == '(' || *c == '{') - (*c == ')' || *c == '}');
            if ((*c == ',' && depth == 0) || strchr("\"'", *c) || (*c == '/' && c[1] == '*'))
                return false;
        }
    }
    return true;
}

static void survey_locals(composer *c, const tw_node *statement, bool always_runs) {
    for (int k = 0; k < statement->statement.reference_count; k++) {
        const tw_access *a = access_at(c->maker, statement, k);
        local *l = local_of(c, a);
        if (l) {
            l->writes += a->reference->writes;
            l->is_read |= !a->reference->writes;
        }
    }
    tw_code code = as_plain(statement)->script->code;
    for (const tw_piece *p = code.pieces; p < code.pieces + code.count; p++) {
        const tw_access *a =
            p->kind == TW_PIECE_PLACE ? access_in_place(c->maker, statement, p) : NULL;
        local *l = a ? local_of(c, a) : NULL;
        if (l && p == code.pieces)
            l->is_declared_in_place |= always_runs && l->first == a &&
                                       !*temporaries_field(c->maker, a) && is_one_assignment(code);
        else if (l && p[-1].kind == TW_PIECE_TEXT && *p[-1].text)
            l->is_pointed_to |= p[-1].text[strlen(p[-1].text) - 1] == '&';
    }
}

static void add_local(composer *c, const tw_access *a, const local *l, bool is_first_piece) {
    const char *type = script_reference(c->maker, a)->type;
    if (is_first_piece && l->is_declared_in_place && l->first == a) {
        bool is_constant = l->writes == 1 && !l->is_pointed_to && !strchr(type, '*');
        add_text(c, tw_arena_print(c->maker->arena, "%s%s ", is_constant ? "const " : "", type));
    }
    add_text(c, l->temporary->name);
}

static int add_use(composer *c, tw_access *a, isl_set *instances) {
    maker *m = c->maker;
    const tw_reference *r = a->reference;
    isl_set *live = isl_set_copy(instances);
    if (r->guard)
        live = isl_set_intersect(live, tw_where(&m->polyhedra, a->statement, r->guard));
    bool is_certain = !r->uncertain && (live == c->block->domain ||
                                        isl_set_is_subset(c->block->domain, live) == isl_bool_true);
    tw_use effects = {.reads = r->reads || !is_certain,
                      .writes = r->writes,
                      .is_certain = is_certain,
                      .reduces = facts_of(m, a)->reduces};
    int use = uses_add(m, c->block, a, facts_of(m, a)->temporary, live, effects);
    isl_set_free(live);
    return use;
}

static void add_costs(tw_block *block, const tw_node *node) {
    block->operations += as_plain(node)->script->operations;
    block->resists_lanes |= as_plain(node)->script->resists_lanes;
    block->flops += node->statement.flops;
    block->divisions += node->statement.divisions;
    block->calls += node->statement.calls;
}

static void add_statement(composer *c, const tw_node *statement, isl_set *instances) {
    maker *m = c->maker;
    const plain_node *plain = as_plain(statement);
    int *uses = TW_NEW(m->arena, int, statement->statement.reference_count);
    for (int k = 0; k < statement->statement.reference_count; k++)
        if (!local_of(c, access_at(m, statement, k)))
            uses[k] = add_use(c, access_at(m, statement, k), instances);
    add_costs(c->block, statement);
    tw_code code = plain->script->code;
    if (code.count)
        start_line(c);
    for (const tw_piece *p = code.pieces; p < code.pieces + code.count; p++) {
        if (p->kind == TW_PIECE_TEXT) {
            add_text(c, p->text);
        } else if (p->kind == TW_PIECE_PLACE) {
            const tw_access *a = access_in_place(m, statement, p);
            if (local_of(c, a))
                add_local(c, a, local_of(c, a), p == code.pieces);
            else
                add_place(c, a, uses[a->reference - statement->statement.references]);
            add_text(c, temporaries_field(m, a));
        } else {
            add_integer(c, statement, p->kind,
                        sizes_substitute(m, plain, plain->script->integers[p->number]));
        }
    }
}

/* The block's own domain, a part of it, or null for none. */
static isl_set *instances_in(composer *c, const tw_node *statement) {
    isl_set *domain = c->block->domain;
    if (!statement->guard)
        return isl_set_copy(domain);
    isl_set *where = tw_where(&c->maker->polyhedra, statement, statement->guard);
    where = isl_set_intersect(where, isl_set_copy(domain));
    if (isl_set_is_empty(where) != isl_bool_false)
        return isl_set_free(where);
    if (isl_set_is_subset(domain, where) != isl_bool_true)
        return where;
    isl_set_free(where);
    return isl_set_copy(domain);
}

static void open_condition(composer *c, isl_set *instances) {
    start_line(c);
    add_text(c, "if (");
    isl_set *where = isl_set_gist(isl_set_copy(instances), isl_set_copy(c->block->domain));
    add_hole(c, TW_PIECE_TERM, isl_set_indicator_function(tw_simplest(where)));
    add_text(c, ") {");
    c->is_indented = true;
}

static void close_condition(composer *c) {
    if (!c->is_indented)
        return;
    c->is_indented = false;
    add_text(c, "\n}");
}

/* A number starts at 0, as compilers cannot always see that conditions set it in time. */
static void declare(composer *c, const local *l) {
    const tw_script_reference *r = script_reference(c->maker, temporaries_model(l->temporary));
    bool is_number = r->is_integer || !strcmp(r->type, "float") || !strcmp(r->type, "double");
    start_line(c);
    add_text(c, tw_arena_print(c->maker->arena, "%s %s%s;", r->type, l->temporary->name,
                               is_number ? " = 0" : ""));
}

void code_of_run(maker *m, tw_block *block, run r) {
    composer c = {.maker = m, .block = block};
    isl_set **instances = TW_NEW(m->arena, isl_set *, r.count);
    for (int n = 0; n < r.count; n++)
        if ((instances[n] = instances_in(&c, r.statements[n])))
            survey_locals(&c, r.statements[n], instances[n] == block->domain);
    for (int k = 0; k < c.local_count; k++)
        if (!c.locals[k].is_declared_in_place)
            declare(&c, &c.locals[k]);
    for (int n = 0; n < r.count; n++) {
        if (n > 0 && !tw_expr_equal(r.statements[n]->guard, r.statements[n - 1]->guard))
            close_condition(&c);
        if (instances[n] && instances[n] != block->domain && !c.is_indented)
            open_condition(&c, instances[n]);
        if (instances[n])
            add_statement(&c, r.statements[n], instances[n]);
        isl_set_free(instances[n]);
    }
    close_condition(&c);
    for (int k = 0; k < c.local_count; k++)
        if (!c.locals[k].is_read)
            add_text(&c, tw_arena_print(m->arena, "\n(void)%s;", c.locals[k].temporary->name));
    block->declares = c.local_count > 0;
    block->code = c.code;
}

void code_of_last_value(maker *m, tw_block *block, tw_access *a) {
    composer c = {.maker = m, .block = block};
    int copy = uses_add(m, block, a, facts_of(m, a)->temporary, block->domain,
                        (tw_use){.reads = true, .is_certain = true});
    int own =
        uses_add(m, block, a, NULL, block->domain, (tw_use){.writes = true, .is_certain = true});
    add_place(&c, a, own);
    add_text(&c, " = ");
    add_place(&c, a, copy);
    add_text(&c, ";");
    block->code = c.code;
}
