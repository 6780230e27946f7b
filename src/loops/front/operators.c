/* C's binary operators, on integers, pointers and data. */
#include "loops/front/script/exact.h"

static void count_flops(reader *r, const syntax *e, c_operator op) {
    const c_type *a = e->parts[0]->type, *b = e->parts[1]->type;
    const c_type *type =
        a->kind == TYPE_REAL && (a->bytes >= b->bytes || b->kind != TYPE_REAL) ? a : b;
    if (type->kind != TYPE_REAL || op < OP_ADD || op > OP_DIVIDE)
        return;
    int flops = type->lanes;
    if (b->is_complex && op == OP_DIVIDE)
        flops = 11;
    else if (a->is_complex && b->is_complex && op == OP_MULTIPLY)
        flops = 6;
    draft_flops(r, type, flops);
    draft_slow_flops(r, op == OP_DIVIDE ? type->lanes : 0, 0);
}

static value compare(reader *r, c_operator op, value a, value b) {
    bool swaps = op == OP_GREATER || op == OP_AT_MOST;
    bool negates = op == OP_AT_MOST || op == OP_AT_LEAST || op == OP_UNEQUAL;
    value result =
        value_apply(r, op >= OP_EQUAL ? TW_EQUAL : TW_LESS, swaps ? b : a, swaps ? a : b);
    return negates ? value_apply(r, TW_NOT, result, result) : result;
}

static bool is_plain(const address *at) {
    return !at->row_count && !at->block->is_mark && !at->block->choice && !at->block->variable;
}

/* Pointers that are compared point into one array, so how far apart they came is a size. */
static value bytes_between(reader *r, const address *a, const address *b, const tw_expr *stride) {
    if (a->why || b->why)
        return value_data(a->why ? a->why : b->why);
    const tw_expr *bytes =
        expr_difference(r->arena, address_position(r, a), address_position(r, b));
    if (address_same_row(a, b))
        return value_integer(bytes);
    if (!is_plain(a) || !is_plain(b) || !stride)
        return value_data("compares pointers into different arrays");
    bool is_ahead = a->block->order > b->block->order;
    const char *name = tw_arena_print(r->arena, "%s - %s", (is_ahead ? a : b)->block->name,
                                      (is_ahead ? b : a)->block->name);
    if (r->exact && !entry_can_subtract(r, a->block, b->block, stride))
        return value_data("compares pointers into different arrays");
    const tw_expr *size = sizes_named(r, name);
    r->symbols[size->value].ends[!is_ahead] = a->block;
    r->symbols[size->value].ends[is_ahead] = b->block;
    const tw_expr *gap = expr_product(r->arena, size, stride);
    return value_integer(expr_make(r->arena, is_ahead ? TW_ADD : TW_SUBTRACT, bytes, gap));
}

static value pointer_operator(reader *r, const syntax *e, c_operator op, value a, value b) {
    bool is_first = e->parts[0]->type->element;
    const tw_expr *stride = type_bytes(r, e->parts[!is_first]->type->element);
    if (is_first && e->parts[1]->type->element) {
        value bytes = bytes_between(r, address_of_pointer(r, a), address_of_pointer(r, b), stride);
        if (op != OP_SUBTRACT)
            return compare(r, op, bytes, value_number(r, 0));
        return stride ? value_apply(r, TW_DIVIDE, bytes, value_integer(stride)) : value_data(NULL);
    }
    if (op != OP_ADD && op != OP_SUBTRACT)
        return value_data(NULL);
    value index = is_first ? b : a;
    if (op == OP_SUBTRACT)
        index = value_apply(r, TW_SUBTRACT, value_number(r, 0), index);
    return value_pointer(address_step(r, address_of_pointer(r, is_first ? a : b), index, stride));
}

static bool is_power_of_two(int64_t n) { return n > 0 && !(n & (n - 1)); }

value power_of_two(reader *r, const syntax *e, const tw_expr *exponent) {
    if (exponent->op == TW_NUMBER && exponent->value >= 0 && exponent->value < 63)
        return value_number(r, INT64_C(1) << exponent->value);
    if (exponent->counters || exponent->op == TW_NUMBER)
        return value_data("has a shift by a counter");
    const char *name = tw_arena_print(r->arena, "1 << %s", text_of(r, e->parts[1]));
    return value_integer(sizes_power_of_two(r, exponent, name));
}

static value masked(reader *r, const syntax *e, value a, const tw_expr *mask) {
    static const char why[] = "has operations on bits";
    if (mask->op != TW_NUMBER) {
        const tw_expr *modulus = expr_plus(r->arena, mask, 1);
        if (mask->counters || !a.number->counters || expr_sign(modulus) <= 0)
            return value_data(why);
        draft_demand(r, e, (demand){modulus, true, "a mask plus one", 0});
        return value_apply(r, TW_MODULO, a, value_integer(modulus));
    }
    int64_t bits = mask->value;
    if (bits < INT64_MAX && is_power_of_two(bits + 1))
        return value_apply(r, TW_MODULO, a, value_number(r, bits + 1));
    if (e->type->bytes == 4 && bits > INT32_MAX) /* ~3u */
        bits -= INT64_C(1) << 32;
    if (bits > INT64_MIN && is_power_of_two(-bits))
        return value_apply(r, TW_SUBTRACT, a, value_apply(r, TW_MODULO, a, value_number(r, -bits)));
    if (is_power_of_two(bits) && bits < INT32_MAX)
        return value_apply(r, TW_SUBTRACT, value_apply(r, TW_MODULO, a, value_number(r, 2 * bits)),
                           value_apply(r, TW_MODULO, a, value_number(r, bits)));
    return value_data(why);
}

/* a | b = a + b - (a & b), and a ^ b = a + b - 2 (a & b). */
static value bit_operator(reader *r, const syntax *e, c_operator op, value a, value b) {
    value both;
    if (a.number->op == TW_NUMBER && b.number->op == TW_NUMBER)
        both = value_number(r, a.number->value & b.number->value);
    else if (a.number->op >= TW_LESS && a.number->op <= TW_OR && b.number->op >= TW_LESS &&
             b.number->op <= TW_OR)
        both = value_apply(r, TW_AND, a, b);
    else if (a.number->op == TW_NUMBER || (b.number->counters && !a.number->counters))
        both = masked(r, e, b, a.number);
    else if (op == OP_BIT_AND || b.number->op == TW_NUMBER)
        both = masked(r, e, a, b.number);
    else
        return value_data("has operations on bits");
    if (op == OP_BIT_AND)
        return both;
    both = value_apply(r, TW_MULTIPLY, both, value_number(r, op == OP_BIT_OR ? 1 : 2));
    return value_apply(r, TW_SUBTRACT, value_apply(r, TW_ADD, a, b), both);
}

static bool drops_sign(const syntax *e) {
    return e->kind == SYNTAX_CAST && e->type->is_unsigned && e->parts[0]->kind != SYNTAX_NUMBER &&
           e->parts[0]->type->kind == TYPE_INTEGER && !e->parts[0]->type->is_unsigned;
}

static bool drops_sign_of_sum(const syntax *e, void *unused) {
    (void)unused;
    return (drops_sign(e) && e->parts[0]->kind == SYNTAX_BINARY) ||
           (e->kind == SYNTAX_BINARY && e->op == OP_ADD && drops_sign(e->parts[1]));
}

bool operators_test_range(const syntax *e, c_operator op) {
    const syntax *left = e->parts[0];
    if ((op != OP_LESS && op != OP_AT_LEAST) || !left->type->is_unsigned)
        return false;
    bool is_named =
        left->kind == SYNTAX_VARIABLE && left->variable->assignments == 1 && !left->variable->owner;
    if (is_named)
        return syntax_any(left->variable->assigned, drops_sign_of_sum, NULL);
    return left->is_explicit && drops_sign(left);
}

/* What a counter that runs down becomes after 0. */
static bool is_all_ones(const syntax *e, value v) {
    return e->type->is_unsigned &&
           (expr_is(v.number, -1) || (e->type->bytes == 4 && expr_is(v.number, UINT32_MAX)));
}

value operators_on_integers(reader *r, const syntax *e, c_operator op, value a, value b) {
    static const tw_operator arithmetic[] = {[OP_ADD] = TW_ADD,
                                             [OP_SUBTRACT] = TW_SUBTRACT,
                                             [OP_MULTIPLY] = TW_MULTIPLY,
                                             [OP_DIVIDE] = TW_DIVIDE,
                                             [OP_REMAINDER] = TW_REMAINDER,
                                             [OP_SHIFT_LEFT] = TW_MULTIPLY,
                                             [OP_SHIFT_RIGHT] = TW_FLOOR_DIVIDE};
    if (a.kind != VALUE_INTEGER || b.kind != VALUE_INTEGER || op > OP_UNEQUAL)
        return value_data(value_why(a.kind == VALUE_INTEGER ? b : a));
    if (op <= OP_REMAINDER)
        return value_apply(r, arithmetic[op], a, b);
    if (op <= OP_SHIFT_RIGHT)
        return value_apply(r, arithmetic[op], a, power_of_two(r, e, b.number));
    if (op <= OP_BIT_XOR)
        return bit_operator(r, e, op, a, b);
    if (is_all_ones(e->parts[1], b) && (op == OP_LESS || op >= OP_EQUAL))
        return compare(r, op == OP_LESS ? OP_UNEQUAL : op, a, value_number(r, -1));
    if (!operators_test_range(e, op))
        return compare(r, op, a, b);
    if (r->exact)
        wrapping_claim_range_test(r, e, a.number, b.number);
    return value_apply(r, op == OP_LESS ? TW_AND : TW_OR, compare(r, op, a, b),
                       compare(r, op == OP_LESS ? OP_AT_LEAST : OP_LESS, a, value_number(r, 0)));
}

value operators_combine(reader *r, const syntax *e, c_operator op, value a, value b) {
    count_flops(r, e, op);
    if (e->parts[0]->type->element || e->parts[1]->type->element)
        return pointer_operator(r, e, op, a, b);
    bool is_real = e->parts[0]->type->kind == TYPE_REAL || e->parts[1]->type->kind == TYPE_REAL;
    if (is_real && op == OP_DIVIDE)
        return (value){.fraction = {a.number, b.number}};
    value result = operators_on_integers(r, e, op, a, b);
    return op >= OP_BIT_AND && op <= OP_BIT_XOR ? size_if_invariant(r, e, result) : result;
}
