#include "loops/front/reader.h"

static const char *name_if_needed(reader *r, const syntax *e) {
    return e->type->kind == TYPE_REAL ? "" : text_of(r, e);
}

static bool is_located(const syntax *e) {
    if (e->kind == SYNTAX_MEMBER)
        return is_located(e->parts[0]);
    return e->kind >= SYNTAX_VARIABLE && e->kind <= SYNTAX_DEREFERENCE;
}

const address *locate(reader *r, const syntax *e) {
    switch (e->kind) {
    case SYNTAX_VARIABLE:
        return memory_variable(r, e->variable);
    case SYNTAX_MEMBER:
        return address_member(r, locate(r, e->parts[0]), e->name, e->number);
    case SYNTAX_DEREFERENCE:
        return address_of_pointer(r, evaluate(r, e->parts[0]));
    case SYNTAX_INDEX: {
        if (e->parts[0]->type->kind == TYPE_REAL) { /* a lane counts as its whole vector */
            evaluate(r, e->parts[1]);
            return locate(r, e->parts[0]);
        }
        const address *base = address_of_pointer(r, evaluate(r, e->parts[0]));
        value index = evaluate(r, e->parts[1]);
        return address_step(r, base, index, type_bytes(r, e->type));
    }
    case SYNTAX_UNARY: /* __real or __imag */
        return locate(r, e->parts[0]);
    default:
        return address_of_pointer(r, value_data(value_why(evaluate(r, e))));
    }
}

static value load(reader *r, const syntax *e) {
    if (!is_located(e)) { /* a member of what a call returns */
        evaluate(r, e->parts[0]);
        return value_data(NULL);
    }
    const address *at = locate(r, e);
    if (e->type->kind == TYPE_ARRAY)
        return value_pointer(address_decay(r, at, e->type));
    const char *name = name_if_needed(r, e);
    value v = memory_load(r, at, e->type, name);
    if (v.kind == VALUE_INTEGER && e->kind != SYNTAX_VARIABLE && !r->call)
        sizes_adopt(r, name, v.number);
    access *read = draft_access(r, e, at, e->type);
    if (read) {
        read->reference.reads = true;
        read->is_known = value_is_known(v);
    }
    return v;
}

static bool changes_variable(const syntax *e, void *variable) {
    return syntax_changed_variable(e) == variable;
}

static bool may_vary(const syntax *e, void *context) {
    reader *r = context;
    if (e->kind != SYNTAX_VARIABLE)
        return e->kind == SYNTAX_INDEX || e->kind == SYNTAX_DEREFERENCE ||
               e->kind == SYNTAX_ASSIGN || e->kind == SYNTAX_OPAQUE ||
               (e->kind == SYNTAX_CALL && !call_is_mathematical(e));
    r->work += 100;
    return e->type->kind == TYPE_POINTER || e->type->kind == TYPE_ARRAY ||
           syntax_any(r->nest->loop, changes_variable, e->variable);
}

value size_if_invariant(reader *r, const syntax *e, value v) {
    if (v.kind != VALUE_DATA || e->type->kind != TYPE_INTEGER || !r->nest || r->call ||
        !e->printed.begin || syntax_any(e, may_vary, r))
        return v;
    return value_integer(sizes_named(r, text_of(r, e)));
}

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
    const tw_expr *gap = expr_product(r->arena, sizes_named(r, name), stride);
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

/* (unsigned)i < n tests both ends of a range. */
static bool tests_range(const syntax *e, c_operator op) {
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

value evaluate_operator(reader *r, const syntax *e, c_operator op, value a, value b) {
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
    if (!tests_range(e, op))
        return compare(r, op, a, b);
    return value_apply(r, op == OP_LESS ? TW_AND : TW_OR, compare(r, op, a, b),
                       compare(r, op == OP_LESS ? OP_AT_LEAST : OP_LESS, a, value_number(r, 0)));
}

static value combine(reader *r, const syntax *e, c_operator op, value a, value b) {
    count_flops(r, e, op);
    if (e->parts[0]->type->element || e->parts[1]->type->element)
        return pointer_operator(r, e, op, a, b);
    bool is_real = e->parts[0]->type->kind == TYPE_REAL || e->parts[1]->type->kind == TYPE_REAL;
    if (is_real && op == OP_DIVIDE)
        return (value){.fraction = {a.number, b.number}};
    value result = evaluate_operator(r, e, op, a, b);
    return op >= OP_BIT_AND && op <= OP_BIT_XOR ? size_if_invariant(r, e, result) : result;
}

static value convert(reader *r, value v, const c_type *to) {
    if (to->kind == TYPE_POINTER || to->kind == TYPE_RECORD)
        return v.kind == VALUE_INTEGER ? value_data(NULL) : v;
    if (to->kind == TYPE_REAL && to->lanes == 1)
        return v;
    if (to->is_boolean)
        return v.kind == VALUE_INTEGER ? value_integer(expr_truth(r->arena, v.number))
                                       : (value){.needs = {v.needs[0], v.needs[1]}};
    return to->kind == TYPE_INTEGER ? value_rounded(r, v, TW_DIVIDE, 1) : value_data(NULL);
}

static value evaluate_cast(reader *r, const syntax *e) {
    const c_type *from = e->parts[0]->type, *to = e->type;
    value v = convert(r, evaluate(r, e->parts[0]), to);
    if (from->kind == TYPE_REAL && v.kind != VALUE_INTEGER)
        return size_if_invariant(r, e, v);
    bool wraps = v.kind == VALUE_INTEGER && to->is_unsigned && !to->is_boolean && to->bytes < 4 &&
                 to->bytes < from->bytes;
    return wraps ? value_apply(r, TW_MODULO, v, value_number(r, 1 << 8 * to->bytes)) : v;
}

static value evaluate_assignment(reader *r, const syntax *e) {
    const syntax *target = e->parts[0];
    const char *name = name_if_needed(r, target);
    int first_access = r->nest ? r->nest->access_count : 0;
    const address *at = locate(r, target);
    value v = evaluate(r, e->parts[1]), old = v;
    if (e->op != OP_NONE) {
        old = memory_load(r, at, target->type, name);
        v = convert(r, combine(r, e, e->op, old, v), target->type);
    }
    access *write = draft_access(r, target, at, target->type);
    if (write) {
        write->reference.reads = e->op != OP_NONE;
        write->reference.writes = true;
        write->is_known = value_is_known(v) && type_is_tracked(target->type) &&
                          (!r->path.doubts || r->in_header || write->scope_depth);
        reductions_mark(r, e, first_access);
    }
    memory_store(r, at, target->type, name, v);
    return e->is_postfix ? old : v;
}

static value evaluate_if_reached(reader *r, const syntax *e) {
    return path_is_dead(r->path) && r->nest ? value_data(NULL) : evaluate(r, e);
}

static const tw_expr *light(const tw_expr *e) { return e->weight > TW_MAX_WEIGHT / 2 ? NULL : e; }

static value evaluate_logical(reader *r, const syntax *e) {
    bool goes_on = e->op == OP_AND; /* the outcome of the first that lets the second run */
    value a = evaluate(r, e->parts[0]);
    branching ways = branch_begin(r, a, goes_on, NULL);
    value b = evaluate_if_reached(r, e->parts[1]);
    branch_switch(r, &ways, !goes_on);
    branch_end(r, &ways, !goes_on);
    if (expr_is(value_needs(r, a, goes_on), 0))
        return value_number(r, !goes_on);
    value result = value_apply(r, goes_on ? TW_AND : TW_OR, a, b);
    for (int outcome = 0; result.kind == VALUE_DATA && outcome < 2; outcome++)
        result.needs[outcome] =
            light(expr_make(r->arena, outcome == goes_on ? TW_AND : TW_OR,
                            value_needs(r, a, outcome), value_needs(r, b, outcome)));
    return result;
}

static value evaluate_select(reader *r, const syntax *e) {
    value condition = evaluate(r, e->parts[0]);
    branching ways = branch_begin(r, condition, true, NULL);
    value a = evaluate_if_reached(r, e->parts[1]);
    branch_switch(r, &ways, false);
    value b = evaluate_if_reached(r, e->parts[2]);
    branch_end(r, &ways, false);
    if (condition.kind == VALUE_INTEGER)
        return value_pick(r, condition.number, a, b);
    return value_equal(a, b) ? a : value_data(value_why(condition));
}

static value evaluate_binary(reader *r, const syntax *e) {
    if (e->op == OP_AND || e->op == OP_OR)
        return evaluate_logical(r, e);
    value a = evaluate(r, e->parts[0]);
    value b = evaluate(r, e->parts[1]);
    return e->op == OP_COMMA ? b : combine(r, e, e->op, a, b);
}

static value evaluate_unary(reader *r, const syntax *e) {
    value v = evaluate(r, e->parts[0]);
    if (e->op == OP_NOT && v.kind != VALUE_INTEGER)
        return (value){.why = value_why(v), .needs = {v.needs[1], v.needs[0]}};
    if (e->op == OP_NOT)
        return value_integer(value_needs(r, v, false));
    if (e->op == OP_SUBTRACT || e->op == OP_COMPLEMENT)
        return value_apply(r, TW_SUBTRACT, value_number(r, e->op == OP_SUBTRACT ? 0 : -1), v);
    return e->op == OP_ADD ? v : value_data(NULL);
}

static value evaluate_block(reader *r, const syntax *body) {
    const syntax *last = body->count ? body->parts[body->count - 1] : NULL;
    bool has_value = last && last->kind < SYNTAX_BLOCK;
    for (int k = 0; k < body->count - has_value; k++)
        execute(r, body->parts[k]);
    return has_value ? evaluate(r, last) : value_data(NULL);
}

static bool forget_if_written(const syntax *e, void *context) {
    if (e->kind == SYNTAX_VARIABLE && !e->is_converted)
        memory_clobber(context, memory_variable(context, e->variable)->block);
    return false;
}

static value evaluate_list(reader *r, const syntax *e) {
    value v = value_data(NULL);
    for (int k = 0; k < e->count; k++)
        v = evaluate(r, e->parts[k]);
    return e->count == 1 && type_is_tracked(e->type) ? v : value_data(NULL);
}

value evaluate(reader *r, const syntax *e) {
    r->work++;
    switch (e->kind) {
    case SYNTAX_NUMBER:
        return value_number(r, e->number);
    case SYNTAX_CONSTANT:
        return value_data(NULL);
    case SYNTAX_VARIABLE:
    case SYNTAX_INDEX:
    case SYNTAX_MEMBER:
    case SYNTAX_DEREFERENCE:
        return load(r, e);
    case SYNTAX_ADDRESS:
        return value_pointer(locate(r, e->parts[0]));
    case SYNTAX_UNARY:
        return evaluate_unary(r, e);
    case SYNTAX_BINARY:
        return evaluate_binary(r, e);
    case SYNTAX_ASSIGN:
        return evaluate_assignment(r, e);
    case SYNTAX_SELECT:
        return evaluate_select(r, e);
    case SYNTAX_CAST:
        return evaluate_cast(r, e);
    case SYNTAX_SIZEOF: {
        const tw_expr *bytes = type_bytes(r, e->parts[0]->type);
        return bytes ? value_integer(bytes) : value_data(NULL);
    }
    case SYNTAX_CALL:
        return evaluate_call(r, e);
    case SYNTAX_LIST:
        return evaluate_list(r, e);
    case SYNTAX_BLOCK_VALUE:
        return evaluate_block(r, e->parts[0]);
    default:
        draft_refuse(r, e,
                     "it has assembly, an atomic operation, or an expression too unusual or too "
                     "deep to follow");
        syntax_any(e, forget_if_written, r);
        return value_data(NULL);
    }
}
