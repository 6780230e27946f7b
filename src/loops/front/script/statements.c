/* Statements as new code. What has no effect there is left out. */
#include "loops/front/script/scribe.h"

#include <string.h>

static const char *write_nested(scribe *s, const step *around, const syntax *statement);

static const char *indented(scribe *s, const char *lines) {
    char *text = TW_NEW(s->arena, char, 2 * strlen(lines) + 1), *end = text;
    for (const char *c = lines; *c; *end++ = *c++)
        if (c == lines || c[-1] == '\n')
            *end++ = '\t';
    return text;
}

static const char *braced(scribe *s, const char *lines) {
    return tw_arena_print(s->arena, "{\n%s}", indented(s, lines));
}

static const char *joined(scribe *s, const char *a, const char *b) {
    return tw_arena_print(s->arena, "%s%s", a, b);
}

static bool does_something(scribe *s, const step *own) {
    const c_variable *changed = syntax_changed_variable(own->source);
    if (keeping_has_effect(s, own) ||
        (own->source->kind == SYNTAX_ASSIGN && !write_own_access(s, own) &&
         (!changed || write_keeps_local(own, changed))))
        return true;
    bool calls = own->source->kind == SYNTAX_CALL && own->source->function->body;
    for (const step *part = own->first; part; part = part->next)
        if (calls ? part->value.kind == VALUE_POINTER && part->value.address->block &&
                        part->value.address->block->is_transient
                  : does_something(s, part))
            return true;
    return false;
}

static const char *write_effects(scribe *s, const step *around, const syntax *e) {
    const step *own = steps_find(around, e);
    if (!own || !does_something(s, own))
        return "";
    if (e->kind == SYNTAX_BINARY && e->op == OP_COMMA)
        return joined(s, write_effects(s, own, e->parts[0]), write_effects(s, own, e->parts[1]));
    const access *target = e->kind == SYNTAX_ASSIGN ? write_own_access(s, own) : NULL;
    if (target && target->is_dropped)
        return write_effects(s, own, e->parts[1]);
    bool is_plain =
        e->kind == SYNTAX_ASSIGN || e->kind == SYNTAX_CALL || e->type->kind == TYPE_OTHER;
    return tw_arena_print(s->arena, is_plain ? "%s;\n" : "(void)(%s);\n",
                          write_expression(s, around, e));
}

static const char *name_type(scribe *s, const syntax *declaration) {
    const char *type = type_text(s->arena, declaration->type);
    if (!type)
        draft_refuse(s->reader, declaration, "the type of %s has no plain name",
                     declaration->variable->name);
    return type ? type : "";
}

static const char *write_local_declaration(scribe *s, const step *own) {
    const syntax *declaration = own->source, *initializer = declaration->parts[0];
    if (!write_keeps_local(own, declaration->variable))
        return initializer ? write_effects(s, own, initializer) : "";
    return tw_arena_print(
        s->arena, "%s%s %s%s%s;\n",
        declaration->type->is_const && !declaration->type->element ? "const " : "",
        name_type(s, declaration), write_local(s, declaration->variable), initializer ? " = " : "",
        initializer ? write_expression(s, own, initializer) : "");
}

static const char *write_items(scribe *s, const step *own) {
    const char *lines = "";
    for (int k = own->first_access; k < own->end_access; k++) {
        access *a = &s->draft->accesses[k];
        if (a->step == own && a->reference.writes && !a->is_dropped)
            lines = tw_arena_print(s->arena, "%s%s = %s;\n", lines, write_place(s, a),
                                   write_expression(s, own, a->source));
    }
    return lines;
}

static const char *write_declaration(scribe *s, const step *own) {
    const syntax *declaration = own->source, *initializer = declaration->parts[0];
    if (own->parent)
        return write_local_declaration(s, own);
    if (declaration->type->kind == TYPE_ARRAY)
        return write_items(s, own);
    access *target = write_own_access(s, own);
    if (!target || target->is_dropped)
        return write_effects(s, own, initializer);
    const char *value_text = write_expression(s, own, initializer),
               *type = name_type(s, declaration);
    if (initializer->kind == SYNTAX_LIST)
        value_text = tw_arena_print(s->arena, "(%s)%s", type, value_text);
    return tw_arena_print(s->arena, "%s = %s;\n", write_place(s, target), value_text);
}

static const char *write_parts(scribe *s, const step *own, const syntax *body, int count) {
    const char *lines = "";
    for (int k = 0; k < count; k++)
        lines = joined(s, lines, write_nested(s, own, body->parts[k]));
    return lines;
}

const char *write_block_value(scribe *s, const step *own, const syntax *body) {
    const syntax *last = body->count ? body->parts[body->count - 1] : NULL;
    bool has_value = last && last->kind < SYNTAX_BLOCK;
    const char *lines = write_parts(s, own, body, body->count - has_value);
    if (has_value)
        lines = tw_arena_print(s->arena, "%s%s;\n", lines, write_expression(s, own, last));
    return indented(s, lines);
}

static const char *write_if(scribe *s, const step *own) {
    const syntax *choice = own->source, *other = choice->parts[2];
    const char *test = write_expression(s, own, choice->parts[0]);
    const char *first = write_nested(s, own, choice->parts[1]),
               *second = write_nested(s, own, other);
    if (choice->parts[0]->kind == SYNTAX_ASSIGN)
        test = tw_arena_print(s->arena, "(%s)", test);
    const char *head = tw_arena_print(s->arena, "if (%s) %s", test, braced(s, first));
    if (!*second)
        return joined(s, head, "\n");
    return other->kind == SYNTAX_IF
               ? tw_arena_print(s->arena, "%s else %s", head, second)
               : tw_arena_print(s->arena, "%s else %s\n", head, braced(s, second));
}

static const char *write_label(scribe *s, const syntax *label) {
    if (!label->parts[1])
        return "default:";
    const char *low = write_expression(s, NULL, label->parts[1]);
    return label->parts[2] ? tw_arena_print(s->arena, "case %s ... %s:", low,
                                            write_expression(s, NULL, label->parts[2]))
                           : tw_arena_print(s->arena, "case %s:", low);
}

static bool ends_with_jump(const syntax *s) {
    return s && (s->kind == SYNTAX_BLOCK && s->count ? ends_with_jump(s->parts[s->count - 1])
                                                     : s->kind >= SYNTAX_BREAK);
}

static const char *write_switch(scribe *s, const step *own) {
    const syntax *body = own->source->parts[1], *before = NULL;
    const char *lines = "";
    for (int k = 0; k < body->count; k++) {
        const syntax *part = body->parts[k];
        if (part && part->kind == SYNTAX_CASE && before && !ends_with_jump(before))
            lines = joined(s, lines, "\t__attribute__((fallthrough));\n");
        for (; part && part->kind == SYNTAX_CASE; part = part->parts[0])
            lines = tw_arena_print(s->arena, "%s%s%s\n", lines, write_label(s, part),
                                   part->parts[0]->kind == SYNTAX_CASE ? "" : ";");
        lines = joined(s, lines, indented(s, write_nested(s, own, part)));
        before = part;
    }
    return tw_arena_print(s->arena, "switch (%s) {\n%s}\n",
                          write_expression(s, own, own->source->parts[0]), lines);
}

/* One on scalars alone, whose start is a statement before it. */
static const char *write_loop(scribe *s, const step *own) {
    const syntax *loop = own->source, *condition = loop->parts[LOOP_CONDITION],
                 *next = loop->parts[LOOP_NEXT];
    const char *test = condition ? write_expression(s, own, condition) : "";
    const char *body = braced(s, write_nested(s, own, loop->parts[LOOP_BODY]));
    if (loop->tests_last)
        return tw_arena_print(s->arena, "do %s while (%s);\n", body, test);
    const step *moves = steps_find(own, next);
    if (condition && !(moves && does_something(s, moves)))
        return tw_arena_print(s->arena, "while (%s) %s\n", test, body);
    return tw_arena_print(s->arena, "for (; %s; %s) %s\n", test,
                          moves && does_something(s, moves) ? write_expression(s, own, next) : "",
                          body);
}

static const char *write_by_kind(scribe *s, const step *own) {
    const syntax *statement = own->source;
    switch (statement->kind) {
    case SYNTAX_BLOCK: /* each local has a name of its own, so it needs no scope */
        return write_parts(s, own, statement, statement->count);
    case SYNTAX_DECLARE:
        return write_declaration(s, own);
    case SYNTAX_IF:
        return write_if(s, own);
    case SYNTAX_SWITCH:
        return write_switch(s, own);
    case SYNTAX_LOOP:
        return write_loop(s, own);
    case SYNTAX_ONCE:
        return tw_arena_print(s->arena, "do %s while (0);\n",
                              braced(s, write_nested(s, own, statement->parts[0])));
    case SYNTAX_BREAK:
        return "break;\n";
    case SYNTAX_CONTINUE:
        return "continue;\n";
    default:
        draft_refuse(s->reader, statement, "it has a jump or a label inside an expression");
        return "";
    }
}

static const char *write_nested(scribe *s, const step *around, const syntax *statement) {
    if (statement && statement->kind < SYNTAX_BLOCK)
        return write_effects(s, around, statement);
    const step *own = steps_find(around, statement);
    return own ? write_by_kind(s, own) : "";
}

static const char *write_element(scribe *s, const step *root) {
    access *write = &s->draft->accesses[root->end_access - 1];
    return tw_arena_print(s->arena, "%s = %s;\n", write_place(s, write),
                          *root->fill ? root->fill : write_place(s, write - 1));
}

static const char *write_decision(scribe *s, const step *root, access *decider) {
    const syntax *test = root->source;
    bool is_truth = test->kind != SYNTAX_ASSIGN && test->op >= OP_LESS && test->op <= OP_NOT &&
                    test->op != OP_COMMA;
    return tw_arena_print(s->arena, is_truth ? "%s = %s;\n" : "%s = (%s) != 0;\n",
                          write_place(s, decider), write_expression(s, root, test));
}

/* The controls come first among the accesses, from the innermost. */
static const char *write_controls(scribe *s, const step *root) {
    const char *test = NULL;
    for (int k = root->first_access; k < root->end_access && s->draft->accesses[k].is_control;
         k++) {
        access *control = &s->draft->accesses[k];
        test = tw_arena_print(s->arena, "%s%s%s%s", control->outcome ? "" : "!",
                              write_place(s, control), test ? " && " : "", test ? test : "");
    }
    return test;
}

const char *write_statement(scribe *s, const step *root) {
    if (!keeping_has_effect(s, root))
        return NULL;
    access *last = &s->draft->accesses[root->end_access - 1];
    bool decides = last->reference.text && last->reference.writes && !last->is_dropped;
    const char *lines = root->fill                          ? write_element(s, root)
                        : decides                           ? write_decision(s, root, last)
                        : root->source->kind < SYNTAX_BLOCK ? write_effects(s, root, root->source)
                                                            : write_by_kind(s, root);
    const char *test = write_controls(s, root);
    if (test)
        return tw_arena_print(s->arena, "if (%s) %s", test, braced(s, lines));
    return tw_arena_print(s->arena, "%.*s", (int)strlen(lines) - (*lines != 0), lines);
}
