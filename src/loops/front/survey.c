/* What the whole file does with each variable, member and function. */
#include "loops/front/syntax.h"

#include <string.h>

typedef struct surveyor {
    tw_arena *arena;
    const c_function *function; /* null in a static variable's initializer */
} surveyor;

static void survey_variable(const syntax *node) {
    c_variable *variable = syntax_changed_variable(node);
    if (!variable || (node->kind == SYNTAX_DECLARE && !node->parts[0]))
        return;
    bool is_plain = node->kind != SYNTAX_ADDRESS && node->op == OP_NONE;
    variable->assignments += is_plain ? 1 : 2;
    variable->assigned = node->parts[node->count - 1];
}

/* The variable that an lvalue is, or is a part of; or null. */
static c_variable *whole_of(const syntax *e) {
    while (e->kind == SYNTAX_MEMBER || e->kind == SYNTAX_UNARY ||
           (e->kind == SYNTAX_INDEX && e->parts[0]->type->kind == TYPE_ARRAY))
        e = e->parts[0];
    return e->kind == SYNTAX_VARIABLE ? e->variable : NULL;
}

/* An array that is not indexed at once has become a pointer. */
static void survey_pointers(const syntax *node) {
    for (int k = 0; k < node->count; k++) {
        const syntax *part = node->parts[k];
        bool decays = part && part->type->kind == TYPE_ARRAY && node->kind != SYNTAX_SIZEOF &&
                      (node->kind != SYNTAX_INDEX || part->kind == SYNTAX_MEMBER);
        if ((decays || node->kind == SYNTAX_ADDRESS) && whole_of(part))
            whole_of(part)->is_pointed_to = true;
    }
}

static void survey_call(const surveyor *s, const syntax *call) {
    c_function *callee = call->function;
    if (callee)
        *TW_APPEND(s->arena, callee->calls, callee->call_count) = call;
    if (callee && (callee->body || !strcmp(callee->name, "free")))
        return;
    for (int k = 0; k < call->count; k++) {
        const c_type *target = syntax_without_casts(call->parts[k])->type->element;
        for (int f = 0; target && !target->is_const && f < target->field_count; f++)
            target->fields[f].member->is_exposed = true;
    }
}

static void add_value(const surveyor *s, c_member *member, const syntax *value) {
    *TW_APPEND(s->arena, member->values, member->value_count) = value;
}

/* `= {0}` only clears a structure that is filled in later. */
static void survey_list(const surveyor *s, const syntax *list) {
    const c_type *record = type_innermost(list->type);
    if (list->count == 1 && list->parts[0]->kind == SYNTAX_NUMBER && !list->parts[0]->number)
        return;
    bool pairs_off = syntax_pairs_off(list->type, list);
    for (int f = 0; f < record->field_count; f++)
        record->fields[f].member->varies |= !pairs_off;
    for (int k = 0, f = -1; k < list->count && record == list->type; k++) {
        f = syntax_next_field(record, list->parts[k], f);
        if (f < record->field_count)
            add_value(s, record->fields[f].member, list->parts[k]);
    }
}

static void survey_member(const surveyor *s, const syntax *node) {
    if (node->kind == SYNTAX_MEMBER)
        *TW_APPEND(s->arena, node->member->uses, node->member->use_count) =
            (struct member_use){node, s->function};
    bool changes = node->kind == SYNTAX_ASSIGN || node->kind == SYNTAX_ADDRESS;
    c_member *member = changes ? node->parts[0]->member : NULL;
    if (member && node->kind == SYNTAX_ASSIGN && node->op == OP_NONE)
        add_value(s, member, node->parts[1]);
    else if (member)
        member->varies = true;
}

static bool survey_node(const syntax *node, void *context) {
    if (node->kind == SYNTAX_CALL)
        survey_call(context, node);
    if (node->kind == SYNTAX_LIST)
        survey_list(context, node);
    survey_member(context, node);
    survey_variable(node);
    survey_pointers(node);
    if (node->kind == SYNTAX_ASSIGN && whole_of(node->parts[0]))
        whole_of(node->parts[0])->has_parts_set |= node->parts[0]->kind != SYNTAX_VARIABLE;
    return false;
}

void syntax_survey(tw_arena *arena, c_file *file) {
    for (int k = 0; k < file->static_count; k++) {
        c_variable *variable = file->statics[k];
        variable->assigned = variable->initializer;
        survey_pointers(
            &(syntax){.kind = SYNTAX_DECLARE, .count = 1, .parts = &variable->initializer});
        variable->assignments = variable->initializer != NULL;
    }
    for (int k = 0; k < file->static_count; k++)
        syntax_any(file->statics[k]->initializer, survey_node, &(surveyor){arena, NULL});
    for (int k = 0; k < file->function_count; k++) {
        const c_function *function = file->functions[k];
        file->has_main |= function->is_in_file && !strcmp(function->name, "main");
        syntax_any(function->body, survey_node, &(surveyor){arena, function});
    }
}
