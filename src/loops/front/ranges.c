#include "loops/front/ranges.h"

#include "loops/front/polynomial.h"

#include <math.h>

static range spanning(double a, double b, double c, double d) {
    return (range){fmin(fmin(a, b), fmin(c, d)), fmax(fmax(a, b), fmax(c, d))};
}

static range divided(tw_operator op, range a, double divisor) {
    if (divisor == 0)
        return (range){0, 0};
    double (*whole)(double) = op == TW_DIVIDE || op == TW_REMAINDER ? trunc : floor;
    double first = whole(a.low / divisor), last = whole(a.high / divisor);
    if (op == TW_DIVIDE || op == TW_FLOOR_DIVIDE)
        return spanning(first, first, last, last);
    if (first == last)
        return (range){a.low - first * divisor, a.high - first * divisor};
    return (range){0, fabs(divisor) - 1};
}

static range combined(tw_operator op, range a, range b) {
    switch (op) {
    case TW_ADD:
        return (range){a.low + b.low, a.high + b.high};
    case TW_SUBTRACT:
        return (range){a.low - b.high, a.high - b.low};
    case TW_MULTIPLY:
        return spanning(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
    case TW_MIN:
        return (range){fmin(a.low, b.low), fmin(a.high, b.high)};
    case TW_MAX:
        return (range){fmax(a.low, b.low), fmax(a.high, b.high)};
    default:
        return divided(op, a, b.low);
    }
}

range range_of(const range_scope *scope, const tw_expr *e) {
    int64_t number;
    if (e->op == TW_COUNTER)
        return scope->counters[e->value];
    if (!(e->counters & ~(unsigned)TW_USES_THREAD) &&
        tw_expr_evaluate(e, scope->sizes, NULL, &number))
        return (range){(double)number, (double)number};
    if (e->op == TW_SELECT) {
        range b = range_of(scope, e->b), c = range_of(scope, e->c);
        return spanning(b.low, b.high, c.low, c.high);
    }
    if (e->op >= TW_LESS)
        return (range){0, 1};
    return combined(e->op, range_of(scope, e->a), range_of(scope, e->b));
}

range_scope range_scope_at(const tw_size *sizes, const tw_node *node) {
    range_scope scope = {.sizes = sizes};
    for (int depth = 0; depth < node->depth; depth++) {
        const tw_loop *loop = &tw_node_ancestor(node, depth)->loop;
        range first = range_of(&scope, loop->first), last = range_of(&scope, loop->last);
        double step = fmax(1, range_of(&scope, loop->step).low);
        double start = loop->descends ? first.high : first.low;
        double distance = fmax(0, loop->descends ? start - last.low : last.high - start);
        if (first.low == first.high)
            distance = floor(distance / step) * step;
        scope.counters[depth] =
            loop->descends ? (range){start - distance, start} : (range){start, start + distance};
    }
    return scope;
}

/* Moves each counter, from the innermost, to the bound that makes sign * e largest. */
static const tw_expr *at_extreme(tw_arena *arena, const range_scope *scope, const tw_node *node,
                                 const tw_expr *e, int sign) {
    for (const tw_node *around = node->parent; around; around = around->parent) {
        const tw_loop *loop = &around->loop;
        if (!(e->counters >> around->depth & 1) || !(loop->first->counters | loop->last->counters))
            continue;
        division parts = expr_divide(arena, e, tw_expr_leaf(arena, TW_COUNTER, around->depth));
        bool grows = sign * range_of(scope, parts.quotient).low > 0;
        const tw_expr *bound = grows == loop->descends ? loop->first : loop->last;
        e = expr_sum(arena, parts.rest, expr_product(arena, parts.quotient, bound));
    }
    return e;
}

range range_at(tw_arena *arena, const range_scope *scope, const tw_node *node, const tw_expr *e) {
    range loose = range_of(scope, e);
    return (range){fmax(loose.low, range_of(scope, at_extreme(arena, scope, node, e, -1)).low),
                   fmin(loose.high, range_of(scope, at_extreme(arena, scope, node, e, 1)).high)};
}
