#include "loops/front/script/liveness.h"

static bool is_jump(const syntax *s, void *unused) {
    (void)unused;
    return s->kind == SYNTAX_BREAK || s->kind == SYNTAX_CONTINUE;
}

/* Parts that run in turn. After a jump, a later one is no longer sure to run. */
static first_use use_in_turn(syntax *const *parts, int count, const c_variable *variable) {
    for (int k = 0; k < count; k++) {
        first_use use = first_use_of(parts[k], variable);
        for (int earlier = 0; earlier < k && use == USE_SETS; earlier++)
            if (syntax_any(parts[earlier], is_jump, NULL))
                return USE_NONE;
        if (use != USE_NONE)
            return use;
    }
    return USE_NONE;
}

/* Parts of which any may run first. */
static first_use use_in_any(syntax *const *parts, int count, const c_variable *variable) {
    for (int k = 0; k < count; k++)
        if (first_use_of(parts[k], variable) == USE_READS)
            return USE_READS;
    return USE_NONE;
}

static first_use use_in_choice(const syntax *s, const c_variable *variable) {
    first_use test = first_use_of(s->parts[0], variable);
    if (test != USE_NONE)
        return test;
    first_use a = first_use_of(s->parts[1], variable), b = first_use_of(s->parts[2], variable);
    return a == b ? a : a == USE_READS || b == USE_READS ? USE_READS : USE_NONE;
}

static first_use use_in_iterations(const syntax *loop, const c_variable *variable) {
    if (use_in_any(loop->parts + LOOP_CONDITION, 1, variable) == USE_READS)
        return USE_READS;
    first_use body = first_use_of(loop->parts[LOOP_BODY], variable);
    if (body != USE_NONE)
        return body == USE_READS ? USE_READS : USE_NONE;
    return use_in_any(loop->parts + LOOP_NEXT, 1, variable);
}

static first_use use_in_declaration(const syntax *s, const c_variable *variable) {
    for (const c_type *type = s->type; type; type = type->element)
        if (syntax_mentions(type->length, variable))
            return USE_READS;
    return s->variable == variable ? USE_SETS : first_use_of(s->parts[0], variable);
}

first_use first_use_of(const syntax *code, const c_variable *variable) {
    if (!code)
        return USE_NONE;
    first_use use;
    switch (code->kind) {
    case SYNTAX_VARIABLE:
        return code->variable == variable ? USE_READS : USE_NONE;
    case SYNTAX_ASSIGN:
        if (code->op != OP_NONE || code->parts[0]->variable != variable)
            return use_in_any(code->parts, 2, variable) == USE_READS
                       ? USE_READS
                       : first_use_of(code->parts[1], variable);
        return first_use_of(code->parts[1], variable) == USE_READS ? USE_READS : USE_SETS;
    case SYNTAX_BINARY:
        return (code->op == OP_COMMA ? use_in_turn : use_in_any)(code->parts, 2, variable);
    case SYNTAX_BLOCK:
        return syntax_has(code, SYNTAX_CASE) ? use_in_any(code->parts, code->count, variable)
                                             : use_in_turn(code->parts, code->count, variable);
    case SYNTAX_DECLARE:
        return use_in_declaration(code, variable);
    case SYNTAX_IF:
        return use_in_choice(code, variable);
    case SYNTAX_LOOP:
        use = first_use_of(code->parts[LOOP_START], variable);
        return use != USE_NONE ? use : use_in_iterations(code, variable);
    default:
        return use_in_any(code->parts, code->count, variable);
    }
}

typedef struct search {
    const syntax *statement;
    const c_variable *variable;
    first_use use;
    bool may_have_jumped;
} search;

/* What runs once a part of `s` has ended, as far as the end of `s`. */
static void go_on_after(search *at, const syntax *s, int part) {
    int rest = s->count - part - 1;
    if (s->kind == SYNTAX_LOOP) {
        bool reads = use_in_iterations(s, at->variable) == USE_READS ||
                     use_in_any(s->parts + LOOP_NEXT, 1, at->variable) == USE_READS;
        at->use = reads ? USE_READS : USE_NONE;
    } else if (s->kind == SYNTAX_BLOCK) {
        at->use = use_in_turn(s->parts + part + 1, rest, at->variable);
        at->use = at->use == USE_SETS && at->may_have_jumped ? USE_NONE : at->use;
        for (int k = part + 1; k < s->count; k++)
            at->may_have_jumped |= syntax_any(s->parts[k], is_jump, NULL);
    } else if (s->kind != SYNTAX_IF || !part) {
        at->use = use_in_any(s->parts, s->count, at->variable);
    }
}

static bool follow_from(search *at, const syntax *s) {
    for (int k = 0; s && s != at->statement && k < s->count; k++) {
        if (follow_from(at, s->parts[k])) {
            if (at->use == USE_NONE)
                go_on_after(at, s, k);
            return true;
        }
    }
    return s == at->statement;
}

static bool is_read_after(const syntax *body, const syntax *statement, const c_variable *variable) {
    search at = {statement, variable, USE_NONE, false};
    return !follow_from(&at, body) || at.use == USE_READS;
}

/* Any label may be where a goto leads. `context` is a search from the function's body. */
static bool is_read_from_label(const syntax *s, void *context) {
    const search *whole = context;
    return s->kind == SYNTAX_LABEL && (first_use_of(s, whole->variable) == USE_READS ||
                                       is_read_after(whole->statement, s, whole->variable));
}

bool is_live_after(const c_function *function, const syntax *statement,
                   const c_variable *variable) {
    return variable->is_static || variable->is_pointed_to ||
           is_read_after(function->body, statement, variable) ||
           syntax_any(function->body, is_read_from_label,
                      &(search){.statement = function->body, .variable = variable});
}
