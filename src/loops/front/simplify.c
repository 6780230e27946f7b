#include "loops/front/simplify.h"

static bool is_condition(const tw_expr *e) { return e->op >= TW_LESS && e->op <= TW_OR; }

const tw_expr *expr_not(tw_arena *arena, const tw_expr *e) {
    if (e->op == TW_NOT && is_condition(e->a))
        return e->a;
    return tw_expr_apply(arena, TW_NOT, e, NULL);
}

const tw_expr *expr_truth(tw_arena *arena, const tw_expr *e) {
    if (is_condition(e))
        return e;
    return expr_not(arena, tw_expr_apply(arena, TW_EQUAL, e, tw_expr_number(arena, 0)));
}

static const tw_expr *make_logical(tw_arena *arena, tw_operator op, const tw_expr *a,
                                   const tw_expr *b) {
    a = expr_truth(arena, a);
    b = expr_truth(arena, b);
    int decisive = op == TW_OR;
    if (expr_is(a, decisive) || expr_is(b, !decisive) || tw_expr_equal(a, b))
        return a;
    if (expr_is(b, decisive) || expr_is(a, !decisive))
        return b;
    if (tw_expr_equal(a, expr_not(arena, b)))
        return tw_expr_number(arena, decisive);
    return tw_expr_apply(arena, op, a, b);
}

static const tw_expr *make_comparison(tw_arena *arena, tw_operator op, const tw_expr *a,
                                      const tw_expr *b) {
    const tw_expr *excess = expr_difference(arena, a, b);
    if (excess->op != TW_NUMBER)
        return tw_expr_apply(arena, op, a, b);
    if (op == TW_MIN || op == TW_MAX)
        return (excess->value < 0) == (op == TW_MIN) ? a : b;
    return tw_expr_number(arena, op == TW_LESS ? excess->value < 0 : excess->value == 0);
}

static const tw_expr *make_quotient(tw_arena *arena, tw_operator op, const tw_expr *a,
                                    const tw_expr *b) {
    division parts = expr_divide(arena, a, b);
    bool rounds_down = op == TW_FLOOR_DIVIDE && b->op == TW_NUMBER && parts.rest->op == TW_NUMBER;
    if (expr_is(b, 0) || !(rounds_down || expr_is(parts.rest, 0)))
        return tw_expr_apply(arena, op, a, b);
    if (op == TW_REMAINDER || op == TW_MODULO)
        return parts.rest;
    if (!rounds_down)
        return parts.quotient;
    return expr_sum(arena, parts.quotient, tw_expr_apply(arena, op, parts.rest, b));
}

const tw_expr *expr_make(tw_arena *arena, tw_operator op, const tw_expr *a, const tw_expr *b) {
    if (op <= TW_MULTIPLY)
        return expr_normal(arena, tw_expr_apply(arena, op, a, b));
    if (op <= TW_MODULO)
        return make_quotient(arena, op, a, b);
    if (op <= TW_EQUAL)
        return make_comparison(arena, op, a, b);
    return op == TW_NOT ? expr_not(arena, a) : make_logical(arena, op, a, b);
}

const tw_expr *expr_slack(tw_arena *arena, const tw_expr *condition) {
    if (condition->op == TW_LESS)
        return expr_plus(arena, expr_difference(arena, condition->b, condition->a), -1);
    if (condition->op == TW_NOT && condition->a->op == TW_LESS)
        return expr_difference(arena, condition->a->a, condition->a->b);
    return NULL;
}

const tw_expr *expr_pick(tw_arena *arena, const tw_expr *condition, const tw_expr *a,
                         const tw_expr *b) {
    if (tw_expr_equal(a, b))
        return a;
    const tw_expr *slack = expr_slack(arena, condition);
    for (int sign = -1; slack && sign <= 1; sign += 2) {
        const tw_expr *lead = expr_times(arena, expr_difference(arena, a, b), sign);
        const tw_expr *gap = expr_difference(arena, lead, slack);
        if (expr_is(gap, 0) || expr_is(gap, 1))
            return expr_make(arena, sign > 0 ? TW_MAX : TW_MIN, a, b);
    }
    return tw_expr_select(arena, condition, a, b);
}

static bool is_rotation(int count, const tw_expr *const *choices) {
    for (int k = 0; k < count; k++)
        if (choices[0]->op != TW_NUMBER ||
            !expr_is(choices[k], (choices[0]->value % count + k) % count))
            return false;
    return choices[0]->value >= 0;
}

static const tw_expr *common_difference(tw_arena *arena, int count, const tw_expr *const *choices) {
    const tw_expr *step = expr_difference(arena, choices[count > 1], choices[0]);
    for (int k = 2; k < count; k++)
        if (!tw_expr_equal(step, expr_difference(arena, choices[k], choices[k - 1])))
            return NULL;
    return step->counters ? NULL : step;
}

const tw_expr *expr_choose(tw_arena *arena, const tw_expr *index, int count,
                           const tw_expr *const *choices) {
    if (count == 2 && is_condition(index))
        return expr_pick(arena, index, choices[1], choices[0]);
    if (index->op == TW_MODULO && expr_is(index->b, count) && is_rotation(count, choices))
        return expr_make(arena, TW_MODULO, expr_sum(arena, index->a, choices[0]), index->b);
    const tw_expr *step = common_difference(arena, count, choices);
    if (step)
        return expr_sum(arena, choices[0], expr_product(arena, step, index));
    const tw_expr *chain = choices[count - 1];
    for (int k = count - 2; k >= 0; k--) {
        const tw_expr *is_this = expr_make(arena, TW_EQUAL, index, tw_expr_number(arena, k));
        chain = expr_pick(arena, is_this, choices[k], chain);
    }
    return chain;
}

static const tw_expr *rebuild(tw_arena *arena, const tw_expr *e, expr_replacer replace,
                              void *context) {
    const tw_expr *replaced = replace(e, context);
    if (replaced || !e->a)
        return replaced ? replaced : e;
    if (e->op <= TW_MULTIPLY) { /* made normal once, at the top of the sum */
        const tw_expr *a = rebuild(arena, e->a, replace, context);
        const tw_expr *b = rebuild(arena, e->b, replace, context);
        return a == e->a && b == e->b ? e : tw_expr_apply(arena, e->op, a, b);
    }
    const tw_expr *a = expr_rewrite(arena, e->a, replace, context);
    const tw_expr *b = e->b ? expr_rewrite(arena, e->b, replace, context) : NULL;
    const tw_expr *c = e->c ? expr_rewrite(arena, e->c, replace, context) : NULL;
    if (a == e->a && b == e->b && c == e->c)
        return e;
    return b && c ? expr_pick(arena, a, b, c) : expr_make(arena, e->op, a, b ? b : a);
}

const tw_expr *expr_rewrite(tw_arena *arena, const tw_expr *e, expr_replacer replace,
                            void *context) {
    const tw_expr *result = rebuild(arena, e, replace, context);
    return result == e ? e : expr_normal(arena, result);
}

static const tw_expr *replace_leaf(const tw_expr *e, void *context) {
    const tw_expr *const *pair = context;
    return tw_expr_equal(e, pair[0]) ? pair[1] : NULL;
}

const tw_expr *expr_substitute(tw_arena *arena, const tw_expr *e, const tw_expr *leaf,
                               const tw_expr *replacement) {
    return expr_rewrite(arena, e, replace_leaf, (void *)(const tw_expr *[]){leaf, replacement});
}
