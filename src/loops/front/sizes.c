/* The symbols that stand for sizes, and the values that the user or the source gives them. */
#include "loops/front/reader.h"

#include <string.h>

enum { LONGEST_CHAIN = 200 };

static bool same_but_for_spaces(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, " ");
        b += strspn(b, " ");
        if (*a != *b || !*a)
            return *a == *b;
    }
}

typedef struct heir {
    const char *name;
    const tw_parameter *parameter;
} heir;

/* The last that has the name, so that a later one overrides. */
static const tw_parameter *named_parameter(reader *r, const char *name) {
    const tw_parameter *found = NULL;
    for (int k = 0; k < r->options->parameter_count; k++) {
        if (same_but_for_spaces(r->options->parameters[k].name, name)) {
            r->parameter_is_used[k] = true;
            found = &r->options->parameters[k];
        }
    }
    return found;
}

static const tw_parameter *find_parameter(reader *r, const char *name) {
    const tw_parameter *found = named_parameter(r, name);
    for (int k = 0; k < r->heir_count && !found; k++)
        if (!strcmp(r->heirs[k].name, name))
            found = r->heirs[k].parameter;
    return found;
}

/* Null if this function has one of its own for the member, or if the others disagree. */
static const tw_parameter *parameter_elsewhere(reader *r, const c_member *member) {
    const tw_parameter *found = NULL;
    for (int k = 0; k < member->use_count && r->options->parameter_count; k++) {
        const tw_parameter *given = named_parameter(r, text_of(r, member->uses[k].access));
        if (given &&
            (member->uses[k].function == r->function || (found && found->value != given->value)))
            return NULL;
        found = given ? given : found;
    }
    return found;
}

static const c_member *whole_member(const slot *s) {
    const c_member *member = s->address->member;
    bool is_whole =
        member && member->use_count && member->uses[0].access->type->kind == TYPE_INTEGER;
    return is_whole && s->type->kind == TYPE_INTEGER ? member : NULL;
}

void sizes_inherit_parameter(reader *r, const slot *s) {
    const tw_parameter *given = whole_member(s) ? parameter_elsewhere(r, whole_member(s)) : NULL;
    if (given)
        *TW_APPEND(r->arena, r->heirs, r->heir_count) = (heir){s->name, given};
}

static const tw_expr *add_size(reader *r, tw_size size, const tw_expr *suggestion) {
    r->symbols = tw_arena_grow(r->arena, r->symbols, r->size_count, sizeof *r->symbols);
    symbol *added = &r->symbols[r->size_count];
    *added =
        (symbol){.leaf = tw_expr_leaf(r->arena, TW_SIZE, r->size_count), .suggestion = suggestion};
    *TW_APPEND(r->arena, r->sizes, r->size_count) = size;
    return added->leaf;
}

static const tw_expr *find_size(const reader *r, const char *name) {
    for (int k = 0; k < r->size_count; k++)
        if (!strcmp(r->sizes[k].name, name))
            return r->symbols[k].leaf;
    return NULL;
}

static const tw_expr *given_or_new(reader *r, tw_size size, const tw_expr *suggestion) {
    const tw_parameter *given = find_parameter(r, size.name);
    if (!given)
        return add_size(r, size, suggestion);
    const tw_expr *known = r->exact ? NULL : find_size(r, size.name);
    return known ? known : add_size(r, (tw_size){size.name, given->value, TW_SIZE_GIVEN}, NULL);
}

const tw_expr *sizes_new(reader *r, const char *name, const tw_expr *suggestion) {
    bool says_nothing = suggestion && suggestion->op == TW_SIZE && !suggestion->counters &&
                        r->sizes[suggestion->value].origin == TW_SIZE_ASSUMED &&
                        !r->symbols[suggestion->value].suggestion &&
                        !strcmp(r->sizes[suggestion->value].name, name);
    if (says_nothing || (suggestion && suggestion->counters))
        suggestion = NULL;
    return given_or_new(r, (tw_size){name, 0, TW_SIZE_ASSUMED}, suggestion);
}

const tw_expr *sizes_from_source(reader *r, const char *name, int64_t number) {
    return given_or_new(r, (tw_size){name, number, TW_SIZE_FROM_SOURCE}, NULL);
}

const tw_expr *sizes_named(reader *r, const char *name) {
    const tw_expr *known = find_size(r, name);
    return known ? known : sizes_new(r, name, NULL);
}

const tw_expr *sizes_power_of_two(reader *r, const tw_expr *exponent, const char *name) {
    for (int k = 0; k < r->size_count; k++)
        if (tw_expr_equal(r->symbols[k].exponent, exponent))
            return r->symbols[k].leaf;
    const tw_expr *power = add_size(r, (tw_size){name, 1, TW_SIZE_FROM_SOURCE}, NULL);
    r->symbols[power->value].exponent = exponent;
    return power;
}

const tw_expr *sizes_thread_count(reader *r, const char *name) {
    const tw_expr *known = find_size(r, name);
    return known ? known : sizes_from_source(r, name, r->options->threads);
}

static bool uses_assumed(const reader *r, const tw_expr *e) {
    if (e && e->op == TW_SIZE)
        return r->sizes[e->value].origin == TW_SIZE_ASSUMED ||
               uses_assumed(r, r->symbols[e->value].exponent);
    return e && (uses_assumed(r, e->a) || uses_assumed(r, e->b) || uses_assumed(r, e->c));
}

bool sizes_decide(const reader *r, const tw_expr *e, int64_t *number) {
    return !r->exact && !e->counters && e->weight <= TW_MAX_WEIGHT && !uses_assumed(r, e) &&
           tw_expr_evaluate(e, r->sizes, NULL, number);
}

/* The search for a constant through variables, members and arguments. */
typedef struct chain {
    int steps;
    bool is_open; /* another file may set a link */
} chain;

static bool variable_constant(reader *r, const c_variable *variable, chain *c, int64_t *number);
static bool member_constant(reader *r, const c_member *member, chain *c, int64_t *number);

static bool constant_of(reader *r, const syntax *e, chain *c, int64_t *number) {
    for (; e->kind == SYNTAX_CAST; e = e->parts[0]) {
        const tw_parameter *given = e->constant ? find_parameter(r, e->constant->name) : NULL;
        if (given) {
            *number = given->value;
            return true;
        }
    }
    *number = e->number;
    if (e->kind == SYNTAX_NUMBER || ++c->steps > LONGEST_CHAIN || e->type->kind != TYPE_INTEGER)
        return e->kind == SYNTAX_NUMBER;
    if (e->kind == SYNTAX_VARIABLE)
        return variable_constant(r, e->variable, c, number);
    if (e->kind == SYNTAX_MEMBER)
        return member_constant(r, e->member, c, number);
    int64_t a = 0, b;
    bool negates = e->kind == SYNTAX_UNARY && e->op == OP_SUBTRACT;
    if (!(negates || (e->kind == SYNTAX_BINARY && constant_of(r, e->parts[0], c, &a))) ||
        !constant_of(r, e->parts[e->count - 1], c, &b))
        return false;
    value result = operators_on_integers(r, e, e->op, value_number(r, a), value_number(r, b));
    return result.kind == VALUE_INTEGER && result.number->op == TW_NUMBER &&
           tw_expr_evaluate(result.number, NULL, NULL, number);
}

static bool member_constant(reader *r, const c_member *member, chain *c, int64_t *number) {
    c->is_open |= member->is_exposed || !r->file->has_main;
    bool is_set = false;
    for (int k = 0; k < member->value_count; k++) {
        int64_t set;
        if (syntax_without_casts(member->values[k])->member == member) /* a copy */
            continue;
        if (!constant_of(r, member->values[k], c, &set) || (is_set && set != *number))
            return false;
        *number = set;
        is_set = true;
    }
    return is_set && !member->varies;
}

static bool argument_constant(reader *r, const c_variable *parameter, chain *c, int64_t *number) {
    const c_function *function = parameter->owner;
    c->is_open |= function->is_external && !r->file->has_main;
    for (int k = 0; k < function->call_count; k++) {
        const syntax *call = function->calls[k];
        int64_t passed;
        if (parameter->position >= call->count ||
            !constant_of(r, call->parts[parameter->position], c, &passed) ||
            (k && passed != *number))
            return false;
        *number = passed;
    }
    return function->call_count;
}

static bool variable_constant(reader *r, const c_variable *variable, chain *c, int64_t *number) {
    const tw_parameter *given = find_parameter(r, variable->name);
    if (given) {
        *number = given->value;
        return true;
    }
    if (variable->owner)
        return !variable->assignments && argument_constant(r, variable, c, number);
    c->is_open |= variable->is_external && !variable->type->is_const && !r->file->has_main;
    return variable->assignments == 1 && constant_of(r, variable->assigned, c, number);
}

static const c_variable *whole_variable(const slot *s) {
    const c_variable *variable = s->address->block->variable;
    return variable && variable->type->kind == TYPE_INTEGER ? variable : NULL;
}

static bool initial_constant(reader *r, const slot *s, chain *c, int64_t *number) {
    const c_variable *variable = whole_variable(s);
    if (variable && variable->owner)
        return argument_constant(r, variable, c, number);
    bool is_constant = variable ? variable->is_static && variable_constant(r, variable, c, number)
                                : whole_member(s) && member_constant(r, whole_member(s), c, number);
    /* What stays 0 here is most likely set somewhere else. */
    c->is_open |= !*number && !s->type->is_const;
    return is_constant;
}

const tw_expr *sizes_initial(reader *r, const slot *s) {
    const c_variable *variable = whole_variable(s);
    int64_t number = 0;
    chain c = {0};
    bool is_constant = initial_constant(r, s, &c, &number);
    if (is_constant && !c.is_open)
        return sizes_from_source(r, s->name, number);
    bool has_default = is_constant || (variable && variable->initializer &&
                                       constant_of(r, variable->initializer, &(chain){0}, &number));
    return sizes_new(r, s->name, has_default ? tw_expr_number(r->arena, number) : NULL);
}

bool sizes_adopt(reader *r, const char *name, const tw_expr *number) {
    const tw_parameter *given = find_parameter(r, name);
    bool has_constant =
        (number->op == TW_ADD || number->op == TW_SUBTRACT) && number->b->op == TW_NUMBER;
    const tw_expr *leaf = has_constant ? number->a : number;
    if (!given || r->exact || leaf->op != TW_SIZE || leaf->counters ||
        r->symbols[leaf->value].exponent || r->sizes[leaf->value].origin == TW_SIZE_GIVEN)
        return false;
    tw_size *size = &r->sizes[leaf->value];
    const tw_expr *solved =
        expr_difference(r->arena, expr_plus(r->arena, leaf, given->value), number);
    *size = (tw_size){has_constant ? size->name : name, solved->value, TW_SIZE_GIVEN};
    return true;
}

value sizes_assigned(reader *r, const slot *s, value v) {
    const c_variable *variable = whole_variable(s);
    bool is_set_once = variable && variable->assignments == 1 && !variable->owner;
    bool is_fixed = v.kind == VALUE_INTEGER && !v.number->counters;
    if (r->exact || s->address->block->is_transient || (r->nest && !(is_set_once && is_fixed)))
        return v;
    if (v.kind != VALUE_INTEGER) {
        const tw_expr *earlier = s->current ? s->current->number : NULL;
        return value_integer(
            sizes_new(r, s->name, earlier && earlier->weight == 1 ? earlier : NULL));
    }
    bool starts_counting =
        !is_set_once && (r->in_header || expr_is(v.number, 0) || expr_is(v.number, 1));
    if (find_parameter(r, s->name) && !starts_counting) {
        const tw_expr *own = find_size(r, s->name);
        bool is_update = own && tw_expr_mentions(v.number, own); /* as in n = n - 1 */
        return is_update || sizes_adopt(r, s->name, v.number)
                   ? v
                   : value_integer(sizes_new(r, s->name, NULL));
    }
    if (r->nest || v.number->op != TW_NUMBER)
        return v;
    bool is_size = is_set_once || (!variable && !s->address->count && v.number->value > 1);
    return is_size ? value_integer(sizes_from_source(r, s->name, v.number->value)) : v;
}
