#include "loops/model/expr.h"

enum { HEAVIEST = 1 << 28 };

static const tw_expr *new_expr(tw_arena *arena, tw_expr e) {
    const tw_expr *operands[] = {e.a, e.b, e.c};
    e.weight = 1;
    for (int k = 0; k < 3 && operands[k]; k++) {
        e.counters |= operands[k]->counters;
        e.weight += operands[k]->weight;
    }
    if (e.weight > HEAVIEST)
        e.weight = HEAVIEST;
    tw_expr *copy = TW_NEW(arena, tw_expr, 1);
    *copy = e;
    return copy;
}

const tw_expr *tw_expr_leaf(tw_arena *arena, tw_operator op, int64_t value) {
    unsigned counters = op == TW_COUNTER ? 1U << value : op == TW_THREAD ? TW_USES_THREAD : 0;
    return new_expr(arena, (tw_expr){.op = op, .value = value, .counters = counters});
}

const tw_expr *tw_expr_number(tw_arena *arena, int64_t value) {
    return tw_expr_leaf(arena, TW_NUMBER, value);
}

static bool divide(tw_operator op, int64_t a, int64_t b, int64_t *result) {
    if (b == 0 || (a == INT64_MIN && b == -1))
        return false;
    int64_t quotient = a / b, rest = a % b;
    if ((op == TW_FLOOR_DIVIDE || op == TW_MODULO) && rest && (rest < 0) != (b < 0)) {
        quotient--;
        rest += b;
    }
    *result = op == TW_DIVIDE || op == TW_FLOOR_DIVIDE ? quotient : rest;
    return true;
}

static int64_t compare(tw_operator op, int64_t a, int64_t b) {
    switch (op) {
    case TW_MIN:
        return a < b ? a : b;
    case TW_MAX:
        return a > b ? a : b;
    case TW_LESS:
        return a < b;
    case TW_EQUAL:
        return a == b;
    case TW_AND:
        return a && b;
    case TW_OR:
        return a || b;
    default:
        return !a;
    }
}

static bool compute(tw_operator op, int64_t a, int64_t b, int64_t *result) {
    if (op == TW_ADD)
        return !__builtin_add_overflow(a, b, result);
    if (op == TW_SUBTRACT)
        return !__builtin_sub_overflow(a, b, result);
    if (op == TW_MULTIPLY)
        return !__builtin_mul_overflow(a, b, result);
    if (op < TW_MIN)
        return divide(op, a, b, result);
    *result = compare(op, a, b);
    return true;
}

static bool is_number(const tw_expr *e, int64_t value) {
    return e && e->op == TW_NUMBER && e->value == value;
}

const tw_expr *tw_expr_apply(tw_arena *arena, tw_operator op, const tw_expr *a, const tw_expr *b) {
    int64_t value;
    if (a->op == TW_NUMBER && (!b || b->op == TW_NUMBER) &&
        compute(op, a->value, b ? b->value : 0, &value))
        return tw_expr_number(arena, value);
    bool sums = op == TW_ADD || op == TW_SUBTRACT;
    bool scales = op == TW_MULTIPLY || op == TW_DIVIDE || op == TW_FLOOR_DIVIDE;
    if ((sums && is_number(b, 0)) || (scales && is_number(b, 1)))
        return a;
    if ((op == TW_ADD && is_number(a, 0)) || (op == TW_MULTIPLY && is_number(a, 1)))
        return b;
    if (op == TW_MULTIPLY && (is_number(a, 0) || is_number(b, 0)))
        return tw_expr_number(arena, 0);
    return new_expr(arena, (tw_expr){.op = op, .a = a, .b = b});
}

const tw_expr *tw_expr_select(tw_arena *arena, const tw_expr *a, const tw_expr *b,
                              const tw_expr *c) {
    if (a->op == TW_NUMBER)
        return a->value ? b : c;
    return new_expr(arena, (tw_expr){.op = TW_SELECT, .a = a, .b = b, .c = c});
}

bool tw_expr_equal(const tw_expr *a, const tw_expr *b) {
    return a == b ||
           (a && b && a->op == b->op && a->value == b->value && tw_expr_equal(a->a, b->a) &&
            tw_expr_equal(a->b, b->b) && tw_expr_equal(a->c, b->c));
}

bool tw_expr_evaluate(const tw_expr *e, const tw_size *sizes, const int64_t *counters,
                      int64_t *value) {
    if (!e->a) {
        *value = e->op == TW_SIZE      ? sizes[e->value].value
                 : e->op == TW_COUNTER ? counters[e->value]
                                       : e->value;
        return true;
    }
    int64_t a, b = 0;
    if (!tw_expr_evaluate(e->a, sizes, counters, &a))
        return false;
    if (e->op == TW_SELECT)
        return tw_expr_evaluate(a ? e->b : e->c, sizes, counters, value);
    bool decided = !e->b || (e->op == TW_AND && !a) || (e->op == TW_OR && a);
    return (decided || tw_expr_evaluate(e->b, sizes, counters, &b)) && compute(e->op, a, b, value);
}

bool tw_expr_mentions(const tw_expr *e, const tw_expr *leaf) {
    return e && (tw_expr_equal(e, leaf) || tw_expr_mentions(e->a, leaf) ||
                 tw_expr_mentions(e->b, leaf) || tw_expr_mentions(e->c, leaf));
}
