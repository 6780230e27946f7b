#include "loops/front/script/exact.h"

value value_data(const char *why) { return (value){.why = why}; }

value value_integer(const tw_expr *number) {
    if (number->weight > TW_MAX_WEIGHT / 2) /* the rest is room for later steps */
        return value_data("is too long an expression");
    return (value){.kind = VALUE_INTEGER, .number = number};
}

value value_number(reader *r, int64_t number) {
    return value_integer(tw_expr_number(r->arena, number));
}

value value_pointer(const address *at) { return (value){.kind = VALUE_POINTER, .address = at}; }

bool value_is_known(value v) {
    return v.kind == VALUE_INTEGER || (v.kind == VALUE_POINTER && !v.address->why);
}

const char *value_why(value v) {
    const char *why = v.kind == VALUE_POINTER ? v.address->why : v.why;
    return why ? why : "depends on data";
}

bool value_equal(value a, value b) {
    if (a.kind != b.kind || !value_is_known(a) || !value_is_known(b))
        return false;
    if (a.kind == VALUE_INTEGER)
        return tw_expr_equal(a.number, b.number);
    const address *x = a.address, *y = b.address;
    if (!address_same_row(x, y) || x->offset != y->offset || x->count != y->count)
        return false;
    for (int k = 0; k < x->count; k++)
        if (!tw_expr_equal(x->terms[k].index, y->terms[k].index) ||
            !tw_expr_equal(x->terms[k].stride, y->terms[k].stride))
            return false;
    return true;
}

value value_apply(reader *r, tw_operator op, value a, value b) {
    if (a.kind != VALUE_INTEGER || b.kind != VALUE_INTEGER)
        return value_data(value_why(a.kind == VALUE_INTEGER ? b : a));
    if (op == TW_MULTIPLY && a.number->counters && b.number->counters)
        return value_data("has a product of counters");
    if (op >= TW_DIVIDE && op <= TW_MODULO && b.number->counters)
        return value_data("has a division by a counter");
    r->work += (a.number->weight + b.number->weight) / 4;
    return value_integer(expr_make(r->arena, op, a.number, b.number));
}

value value_rounded(reader *r, value v, tw_operator rounding, int sign) {
    if (!v.fraction[0] || !v.fraction[1])
        return v.kind == VALUE_INTEGER ? v : value_data(value_why(v));
    value top = value_integer(expr_times(r->arena, v.fraction[0], sign));
    value whole = value_apply(r, rounding, top, value_integer(v.fraction[1]));
    return value_apply(r, TW_MULTIPLY, whole, value_number(r, sign));
}

value value_either(value a, value b, const char *why) {
    bool are_pointers = a.kind == VALUE_POINTER && b.kind == VALUE_POINTER;
    return value_data(are_pointers && !a.address->why && !b.address->why ? one_of_several : why);
}

value value_choose(reader *r, const tw_expr *index, int count, const value *choices) {
    const tw_expr **numbers = TW_NEW(r->arena, const tw_expr *, count);
    bool are_equal = true;
    for (int k = 0; k < count; k++) {
        if (!value_is_known(choices[k]) || choices[k].kind != choices[0].kind)
            return value_data(value_why(choices[k]));
        numbers[k] = choices[k].number;
        are_equal &= value_equal(choices[k], choices[0]);
    }
    if (are_equal)
        return choices[0];
    if (choices[0].kind == VALUE_INTEGER)
        return value_integer(expr_choose(r->arena, index, count, numbers));
    return value_pointer(address_choose(r, index, count, choices));
}

/* Sizes that are known come first, and then those that were met first. */
static bool precedes(const reader *r, const tw_expr *a, const tw_expr *b) {
    tw_size_origin first = r->sizes[a->value].origin, second = r->sizes[b->value].origin;
    return first != second ? first < second : a->value < b->value;
}

value value_of_turn(reader *r, bool are_members, const tw_expr *turn, int count,
                    const value *choices) {
    const tw_expr *first = choices[0].number;
    are_members &= turn->counters || turn->op == TW_MODULO; /* else a flag chooses for good */
    for (int k = 0; k < count; k++) {
        const tw_expr *size = choices[k].number;
        if (!are_members || choices[k].kind != VALUE_INTEGER || size->op != TW_SIZE ||
            size->counters)
            return value_choose(r, turn, count, choices);
        first = precedes(r, size, first) ? size : first;
    }
    for (int k = 0; k < count && r->exact; k++)
        claim_that(r, NULL, expr_make(r->arena, TW_EQUAL, choices[k].number, first),
                   "the structures that take turns hold different sizes");
    draft_note(r, "Structures that take turns are taken to hold the same sizes.");
    return value_integer(first);
}

value value_pick(reader *r, const tw_expr *condition, value a, value b) {
    if (condition->op == TW_NUMBER)
        return condition->value ? a : b;
    return value_choose(r, expr_truth(r->arena, condition), 2, (value[]){b, a});
}

const tw_expr *value_needs(reader *r, value condition, bool outcome) {
    if (condition.kind != VALUE_INTEGER)
        return condition.needs[outcome] ? condition.needs[outcome] : tw_expr_number(r->arena, 1);
    const tw_expr *truth = expr_truth(r->arena, condition.number);
    return outcome ? truth : expr_not(r->arena, truth);
}
