/* What a nest finds when it starts: sizes, named constants and the lengths of arrays. */
#include "loops/front/script/exact.h"
#include "loops/front/script/liveness.h"

#include <inttypes.h>
#include <string.h>

/* Smaller constants count buffers, axes and the like, which new code must know. */
enum { SMALLEST_MACRO_SIZE = 4, SMALLEST_ENUMERATOR_SIZE = 33 };
enum { DEEPEST_DEFINITION = 8 };

typedef struct known_length {
    const syntax *length;
    const tw_expr *number;
} known_length;

const tw_expr **entry_length(reader *r, const syntax *length) {
    exact *x = r->exact;
    for (int k = 0; k < x->length_count; k++)
        if (x->lengths[k].length == length)
            return &x->lengths[k].number;
    known_length *added = TW_APPEND(r->arena, x->lengths, x->length_count);
    added->length = length;
    return &added->number;
}

static bool sees_constant(const reader *r, const c_constant *constant) {
    return !exact_finds_local(r, constant->name) && constant->order <= r->exact->loop->place.end;
}

static const tw_expr *size_of_expression(reader *r, const syntax *e, const tw_expr *size) {
    r->symbols[size->value].expression = e;
    return size;
}

static const tw_expr *constant_size(reader *r, const syntax *named, int64_t likely) {
    for (int k = 0; k < r->size_count; k++)
        if (r->symbols[k].expression && r->symbols[k].expression->constant == named->constant)
            return r->symbols[k].leaf;
    r->exact->has_named_sizes = true;
    return size_of_expression(r, named, sizes_from_source(r, named->constant->name, likely));
}

/* The size stands for what the code will find, and the likely value follows the definition. */
static void derive(reader *r, const tw_expr *size, const tw_expr *definition) {
    r->sizes[size->value].origin = TW_SIZE_ASSUMED;
    r->symbols[size->value].suggestion = definition;
}

static const tw_expr *define(reader *r, const tw_expr *size, const tw_expr *definition) {
    derive(r, size, definition);
    claim_at_entry(r, expr_make(r->arena, TW_EQUAL, size, definition));
    return definition;
}

static bool is_given(const reader *r, const char *name) {
    for (int k = 0; k < r->options->parameter_count; k++)
        if (!strcmp(r->options->parameters[k].name, name))
            return true;
    return false;
}

value entry_constant(reader *r, const syntax *named) {
    const c_constant *constant = named->constant;
    tw_node *statement = r->statement;
    r->statement = NULL;
    value v = named->type->kind == TYPE_INTEGER ? evaluate(r, named->parts[0]) : value_data(NULL);
    r->statement = statement;
    if (v.kind != VALUE_INTEGER || !sees_constant(r, constant))
        return v;
    if (v.number->op != TW_NUMBER)
        return value_integer(define(r, constant_size(r, named, 0), v.number));
    int64_t number = v.number->value;
    int smallest = constant->is_enumerator ? SMALLEST_ENUMERATOR_SIZE : SMALLEST_MACRO_SIZE;
    if ((number >= smallest || is_given(r, constant->name)) && number <= INT32_MAX &&
        !r->exact->approach->fixes_constants)
        return value_integer(constant_size(r, named, number));
    if (r->file->has_macros)
        exact_add_condition(r, tw_arena_print(r->arena, "%s == %" PRId64 "%s", constant->name,
                                              number, named->type->is_unsigned ? "u" : ""));
    return v;
}

/* It has kept the first value that it got, in this call of the function. */
static bool is_settled(const reader *r, const c_variable *variable) {
    return variable->assignments == !variable->owner && !variable->is_pointed_to &&
           (!variable->is_external || variable->type->is_const) && exact_sees(r, variable) &&
           !syntax_changes(r->exact->loop, variable);
}

static const tw_expr *initial_number(reader *r, const address *at, const syntax *e) {
    slot *s = memory_slot(r, at, e->type, text_of(r, e));
    if (!s)
        return NULL;
    const value *current = s->current;
    s->current = NULL;
    const tw_expr *number = slot_value(r, s).number;
    s->current = current;
    return number;
}

static bool is_same_expression(const syntax *e, void *other) { return syntax_equal(e, other); }

/* Only one that the nest itself reads is sure to be there still. */
static const tw_expr *member_at_entry(reader *r, const syntax *e) {
    const syntax *base = e;
    while (base->kind == SYNTAX_MEMBER || base->kind == SYNTAX_DEREFERENCE)
        base = base->parts[0];
    if (base->kind != SYNTAX_VARIABLE || syntax_changes(r->exact->loop, base->variable) ||
        !syntax_any(r->exact->loop, is_same_expression, (void *)e))
        return NULL;
    tw_node *statement = r->statement;
    r->statement = NULL;
    r->trials++;
    const address *at = locate(r, e);
    r->trials--;
    r->statement = statement;
    return initial_number(r, at, e);
}

/* What an expression from before the nest would be if it ran again at its start; or null. */
static const tw_expr *value_at_entry(reader *r, const syntax *e, bool takes_members) {
    if (e->kind == SYNTAX_NUMBER && e->type->kind != TYPE_REAL)
        return tw_expr_number(r->arena, e->number);
    if (e->type->kind != TYPE_INTEGER)
        return NULL;
    if (e->constant)
        return entry_constant(r, e).number;
    if (e->kind == SYNTAX_CAST && e->type->bytes >= 4)
        return value_at_entry(r, e->parts[0], takes_members);
    if (e->kind == SYNTAX_VARIABLE && is_settled(r, e->variable))
        return initial_number(r, memory_variable(r, e->variable), e);
    if (e->kind == SYNTAX_MEMBER && takes_members)
        return member_at_entry(r, e);
    if (e->kind != SYNTAX_BINARY || e->op > OP_DIVIDE)
        return NULL;
    const tw_expr *a = value_at_entry(r, e->parts[0], takes_members);
    const tw_expr *b = a ? value_at_entry(r, e->parts[1], takes_members) : NULL;
    if (!b || (e->op == OP_DIVIDE && (b->op != TW_NUMBER || b->value <= 0)))
        return NULL;
    return operators_on_integers(r, e, e->op, value_integer(a), value_integer(b)).number;
}

/* A variable length is what its expression was at the declaration. If that may have changed, the
 * array itself must be asked. */
static void fix_lengths(reader *r, const char *name, const c_type *type) {
    for (; type->element; type = type->element) {
        const char *element = tw_arena_print(r->arena, "%s[0]", name);
        if (type->kind == TYPE_ARRAY && type->length && !*entry_length(r, type->length)) {
            const tw_expr *length = value_at_entry(r, type->length, false);
            if (!length) {
                const char *text = tw_arena_print(r->arena, "sizeof %s / sizeof %s", name, element);
                length = sizes_new(r, tw_arena_print(r->arena, "%s length", name), NULL);
                r->symbols[length->value].text = text;
            }
            *entry_length(r, type->length) = length;
        }
        name = element;
    }
}

static bool is_in_scope(const reader *r, const c_variable *variable) {
    const c_scope *s = r->exact->loop->scope;
    while (s && s->variable != variable)
        s = s->outer;
    return s;
}

void entry_meet(reader *r, block *b) {
    b->is_inside = !b->variable->is_static && !is_in_scope(r, b->variable);
    if (!b->is_inside)
        fix_lengths(r, b->name, b->variable->type);
}

void entry_give_type(block *target, const c_type *type) {
    const c_member *member = target->origin->member;
    target->type = !type->element && member && member->type ? member->type : type;
}

static const hint *hint_for(const reader *r, const c_variable *variable) {
    const approach *known = r->exact->approach;
    for (int k = 0; k < known->hint_count; k++)
        if (known->hints[k].variable == variable)
            return &known->hints[k];
    return NULL;
}

static bool divides(const tw_expr *e) {
    return e && (e->op == TW_DIVIDE || divides(e->a) || divides(e->b));
}

const tw_expr *entry_integer(reader *r, const slot *s) {
    const tw_expr *size = sizes_initial(r, s);
    r->symbols[size->value].slot = s;
    const c_variable *variable = s->address->block->variable;
    if (!variable || variable->type->kind != TYPE_INTEGER || s->address->block->is_inside)
        return size;
    const hint *known = hint_for(r, variable);
    if (known) {
        r->sizes[size->value] = (tw_size){s->name, known->number, TW_SIZE_FROM_SOURCE};
        r->symbols[size->value].suggestion = NULL;
    }
    const syntax *loop = r->exact->loop;
    if (known && known->is_literal && syntax_changes(loop, variable) &&
        first_use_of(loop, variable) == USE_READS)
        return define(r, size, tw_expr_number(r->arena, known->number));
    if (variable->owner || !is_settled(r, variable) ||
        syntax_mentions(variable->assigned, variable) ||
        r->exact->definitions == DEEPEST_DEFINITION)
        return size;
    r->exact->definitions++;
    const tw_expr *definition = value_at_entry(r, variable->assigned, true);
    r->exact->definitions--;
    if (definition && divides(definition))
        derive(r, size, definition);
    return definition && !divides(definition) ? define(r, size, definition) : size;
}

static bool is_unsafe_early(const syntax *e, void *context) {
    if (e->kind == SYNTAX_VARIABLE)
        return !exact_sees(context, e->variable) || e->variable->is_pointed_to ||
               (e->variable->is_static && !e->type->is_const);
    bool may_trap = e->op == OP_DIVIDE || e->op == OP_REMAINDER || e->op == OP_SHIFT_LEFT;
    return e->kind == SYNTAX_BLOCK_VALUE || e->kind == SYNTAX_SIZEOF ||
           (e->kind == SYNTAX_BINARY && may_trap && e->type->kind == TYPE_INTEGER &&
            syntax_without_casts(e->parts[1])->kind != SYNTAX_NUMBER);
}

value entry_invariant(reader *r, const syntax *e, value v) {
    if (syntax_any(e, is_unsafe_early, r))
        return v;
    size_t length = e->printed.end - e->printed.begin;
    for (int k = 0; k < r->size_count; k++) {
        const syntax *known = r->symbols[k].expression;
        if (known == e ||
            (syntax_equal(known, e) && !strncmp(known->printed.begin, e->printed.begin, length)))
            return value_integer(r->symbols[k].leaf);
    }
    return value_integer(size_of_expression(r, e, sizes_new(r, text_of(r, e), NULL)));
}

const syntax *entry_table(const c_variable *variable) {
    const c_type *type = variable->type;
    bool is_constant = type->is_const || (!variable->is_pointed_to && !variable->is_external &&
                                          !variable->has_parts_set);
    bool is_table = type->kind == TYPE_ARRAY && type_innermost(type)->kind == TYPE_INTEGER &&
                    variable->assigned && variable->assigned->kind == SYNTAX_LIST &&
                    !syntax_has(variable->assigned, SYNTAX_VARIABLE) &&
                    !syntax_has(variable->assigned, SYNTAX_CALL);
    return is_constant && is_table ? variable->assigned : NULL;
}

static bool has_elements_of(reader *r, const block *b, const tw_expr *stride) {
    return b->type && b->type->element && tw_expr_equal(type_bytes(r, b->type->element), stride);
}

/* Only a loop's header is sure to compare pointers into one array. */
bool entry_can_subtract(reader *r, const block *a, const block *b, const tw_expr *stride) {
    const syntax *e = r->exact->consumer;
    bool tests_equality = e && (e->op == OP_EQUAL || e->op == OP_UNEQUAL);
    return (!r->statement || !tests_equality) && has_elements_of(r, a, stride) &&
           has_elements_of(r, b, stride);
}
