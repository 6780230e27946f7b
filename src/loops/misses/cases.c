/* A case is found by running through the expressions with a list of choices for the conditions
 * that it meets. The next case repeats the run with the last open choice turned. */
#include "loops/misses/cases.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_CASES = 600, FEW_WRAPS = 3 };
#define FARTHEST_COUNTER (INT64_C(1) << 52)

static const char TOO_LARGE[] = "its counters pass 2^52, or its arrays 2^58 bytes";
static const char TOO_INTRICATE[] = "its bounds, conditions and subscripts have too many cases";

static void refuse(tw_case *c, const char *reason) {
    if (!c->empty)
        c->splitter->refusal = reason;
    c->empty = true;
}

static tw_linear constant(int64_t value) { return (tw_linear){.constant = value}; }

static int list_terms(const tw_case *c, const tw_linear *value, tw_term *terms) {
    int count = 0;
    for (int u = 0; u < c->polytope.unknown_count; u++)
        if (value->factors[u])
            terms[count++] = (tw_term){value->factors[u], u};
    return count;
}

static double magnitude(const tw_case *c, const tw_linear *value) {
    double sum = fabs((double)value->constant);
    for (int u = 0; u < c->polytope.unknown_count; u++)
        sum += (double)llabs(value->factors[u]) *
               tw_max(1, tw_max(-c->box.of[u].low, c->box.of[u].high));
    return sum;
}

void tw_case_add(tw_case *c, tw_linear *to, int64_t factor, const tw_linear *value) {
    if (magnitude(c, to) + fabs((double)factor) * magnitude(c, value) >= (double)TW_FAR / 2)
        refuse(c, TOO_LARGE);
    if (c->empty)
        return;
    to->constant += factor * value->constant;
    for (int u = 0; u < c->polytope.unknown_count; u++)
        to->factors[u] += factor * value->factors[u];
}

static tw_linear combine(tw_case *c, tw_linear a, int64_t factor, tw_linear b) {
    tw_case_add(c, &a, factor, &b);
    return a;
}

static tw_linear scale(tw_case *c, int64_t factor, tw_linear value) {
    return combine(c, constant(0), factor, value);
}

tw_bounds tw_case_bounds(const tw_case *c, const tw_linear *value) {
    if (c->empty)
        return (tw_bounds){0, 0};
    tw_term terms[TW_MAX_UNKNOWNS];
    tw_bounds sum = tw_sum_bounds(terms, list_terms(c, value, terms), &c->box);
    return (tw_bounds){sum.low + value->constant, sum.high + value->constant};
}

static tw_linear new_unknown(tw_case *c, tw_bounds range) {
    tw_linear value = constant(0);
    if (c->polytope.unknown_count == TW_MAX_UNKNOWNS)
        refuse(c, TOO_INTRICATE);
    if (!c->empty) {
        c->box.of[c->polytope.unknown_count] = range;
        value.factors[c->polytope.unknown_count++] = 1;
    }
    return value;
}

/* One constraint for each sum, so that opposite bounds on it meet at once. */
static tw_constraint *constraint_on(tw_case *c, int count) {
    int next = c->polytope.constraint_count;
    const tw_term *terms = c->terms[next];
    for (int k = 0; k < next; k++) {
        bool same = c->constraints[k].term_count == count;
        for (int t = 0; same && t < count; t++)
            same = c->terms[k][t].unknown == terms[t].unknown &&
                   c->terms[k][t].factor == terms[t].factor;
        if (same)
            return &c->constraints[k];
    }
    return tw_polytope_add(&c->polytope, (tw_constraint){{-TW_FAR, TW_FAR}, 0, count, terms});
}

/* Requires 0 <= value <= high. */
static void require(tw_case *c, tw_linear value, int64_t high) {
    if (c->polytope.constraint_count == TW_MAX_CONSTRAINTS)
        refuse(c, TOO_INTRICATE);
    if (c->empty)
        return;
    tw_term *terms = c->terms[c->polytope.constraint_count];
    int count = list_terms(c, &value, terms);
    tw_bounds range = {-value.constant, high - value.constant};
    if (count == 0) {
        c->empty = range.low > 0 || range.high < 0;
        return;
    }
    if (terms[count - 1].factor < 0) {
        range = (tw_bounds){-range.high, -range.low};
        for (int t = 0; t < count; t++)
            terms[t].factor = -terms[t].factor;
    }
    tw_constraint *constraint = constraint_on(c, count);
    range = (tw_bounds){tw_max(range.low, constraint->range.low),
                        tw_min(range.high, constraint->range.high)};
    constraint->range = range;
    c->box.changed |= constraint->unknowns;
    c->empty = range.low > range.high || !tw_box_narrow(&c->polytope, &c->box);
}

int tw_case_define(tw_case *c, const tw_linear *value) {
    tw_linear name = new_unknown(c, tw_case_bounds(c, value));
    require(c, combine(c, name, -1, *value), 0);
    return c->polytope.unknown_count - 1;
}

static bool is_natural(tw_case *c, tw_linear value) {
    tw_bounds range = tw_case_bounds(c, &value);
    if (range.low >= 0 || range.high < 0)
        return range.low >= 0;
    if (c->choice_count == 63) {
        refuse(c, TOO_INTRICATE);
        return false;
    }
    bool natural = !(c->choices & tw_bit(c->choice_count++));
    require(c, natural ? value : combine(c, constant(-1), -1, value), TW_FAR);
    return natural;
}

static bool is_zero(tw_case *c, tw_linear value) {
    return is_natural(c, value) && is_natural(c, scale(c, -1, value));
}

static tw_linear difference(tw_case *c, const tw_expr *a, const tw_expr *b) {
    tw_linear first = tw_case_evaluate(c, a);
    return combine(c, first, -1, tw_case_evaluate(c, b));
}

static bool holds(tw_case *c, const tw_expr *e) {
    switch (e->op) {
    case TW_LESS:
        return !is_natural(c, difference(c, e->a, e->b));
    case TW_EQUAL:
        return is_zero(c, difference(c, e->a, e->b));
    case TW_NOT:
        return !holds(c, e->a);
    case TW_AND:
        return holds(c, e->a) && holds(c, e->b);
    case TW_OR:
        return holds(c, e->a) || holds(c, e->b);
    default:
        return !is_zero(c, tw_case_evaluate(c, e));
    }
}

/* floor(value / divisor), or what that leaves. */
static tw_linear divide_down(tw_case *c, tw_linear value, int64_t divisor, bool remainder) {
    tw_linear whole = constant(0);
    for (int u = 0; u < c->polytope.unknown_count; u++)
        if (value.factors[u] % divisor == 0) {
            whole.factors[u] = value.factors[u] / divisor;
            value.factors[u] = 0;
        }
    tw_bounds range = tw_case_bounds(c, &value);
    range = (tw_bounds){tw_floor_divide(range.low, divisor), tw_floor_divide(range.high, divisor)};
    /* A periodic boundary is quickest as a case for each side of it. */
    if (remainder && divisor > 8 && tw_bounds_size(range) <= FEW_WRAPS) {
        while (range.low < range.high &&
               is_natural(c, combine(c, value, -divisor, constant(range.low + 1))))
            range.low++;
        range.high = range.low;
    }
    bool known = range.low == range.high;
    tw_linear quotient = known ? constant(range.low) : new_unknown(c, range);
    tw_linear rest = combine(c, value, -divisor, quotient);
    if (known)
        return remainder ? rest : combine(c, whole, 1, quotient);
    if (!remainder) {
        require(c, rest, divisor - 1);
        return combine(c, whole, 1, quotient);
    }
    tw_linear name = new_unknown(c, (tw_bounds){0, divisor - 1});
    require(c, combine(c, rest, -1, name), 0);
    return name;
}

static tw_linear divide(tw_case *c, const tw_expr *e) {
    tw_linear value = tw_case_evaluate(c, e->a);
    int64_t divisor = tw_case_evaluate(c, e->b).constant;
    if (divisor == 0) {
        refuse(c, "it divides by zero with these sizes");
        return value;
    }
    bool remainder = e->op == TW_REMAINDER || e->op == TW_MODULO;
    bool truncates = e->op == TW_REMAINDER || e->op == TW_DIVIDE;
    bool mirrored = truncates ? !is_natural(c, value) : divisor < 0;
    tw_linear result =
        divide_down(c, scale(c, mirrored ? -1 : 1, value), llabs(divisor), remainder);
    bool negative = remainder ? mirrored : mirrored != (divisor < 0);
    return scale(c, negative ? -1 : 1, result);
}

static tw_linear evaluate_operator(tw_case *c, const tw_expr *e) {
    if (e->op == TW_SELECT)
        return tw_case_evaluate(c, holds(c, e->a) ? e->b : e->c);
    if (e->op >= TW_LESS)
        return constant(holds(c, e));
    if (e->op >= TW_DIVIDE && e->op <= TW_MODULO)
        return divide(c, e);
    tw_linear a = tw_case_evaluate(c, e->a), b = tw_case_evaluate(c, e->b);
    if (e->op == TW_MULTIPLY)
        return e->a->counters ? scale(c, b.constant, a) : scale(c, a.constant, b);
    if (e->op == TW_MIN || e->op == TW_MAX)
        return is_natural(c, combine(c, a, -1, b)) == (e->op == TW_MAX) ? a : b;
    return combine(c, a, e->op == TW_ADD ? 1 : -1, b);
}

tw_linear tw_case_evaluate(tw_case *c, const tw_expr *e) {
    if (c->empty)
        return constant(0);
    if (e->op == TW_COUNTER)
        return c->counters[e->value];
    if (e->op == TW_THREAD)
        return c->thread ? tw_case_evaluate(c, c->thread) : constant(0);
    if (e->a)
        return evaluate_operator(c, e);
    int64_t value = e->op == TW_SIZE ? c->splitter->nest->sizes[e->value].value : e->value;
    return scale(c, value, constant(1));
}

static bool has_extreme(const tw_expr *e) {
    bool sums = e->op == TW_ADD || e->op == TW_SUBTRACT;
    return e->op == TW_MIN || e->op == TW_MAX || (sums && (has_extreme(e->a) || has_extreme(e->b)));
}

/* Requires rest + sign * e >= 0. A bound that is the tighter of two needs no cases. */
static void require_bound(tw_case *c, tw_linear rest, int sign, const tw_expr *e) {
    int sign_of_b = e->op == TW_SUBTRACT ? -sign : sign;
    if (e->op == (sign > 0 ? TW_MIN : TW_MAX)) {
        require_bound(c, rest, sign, e->a);
        require_bound(c, rest, sign, e->b);
    } else if (e->op != TW_ADD && e->op != TW_SUBTRACT) {
        require(c, combine(c, rest, sign, tw_case_evaluate(c, e)), TW_FAR);
    } else if (has_extreme(e->b)) {
        require_bound(c, combine(c, rest, sign, tw_case_evaluate(c, e->a)), sign_of_b, e->b);
    } else {
        require_bound(c, combine(c, rest, sign_of_b, tw_case_evaluate(c, e->b)), sign, e->a);
    }
}

static void enter_loop(tw_case *c, const tw_node *node) {
    const tw_loop *loop = &node->loop;
    int64_t step = tw_case_evaluate(c, loop->step).constant;
    if (step <= 0) {
        refuse(c, "a loop's step is not positive with these sizes");
        return;
    }
    int direction = loop->descends ? -1 : 1, unknown = c->polytope.unknown_count;
    int64_t most = FARTHEST_COUNTER / step;
    tw_linear *counter = &c->counters[node->depth];
    *counter = scale(c, direction * step, new_unknown(c, (tw_bounds){step > 1 ? 0 : -most, most}));
    if (step > 1)
        *counter = combine(c, *counter, 1, tw_case_evaluate(c, loop->first));
    else
        require_bound(c, scale(c, direction, *counter), -direction, loop->first);
    require_bound(c, scale(c, -direction, *counter), direction, loop->last);
    if (!c->empty && (c->box.of[unknown].low == -most || c->box.of[unknown].high == most))
        refuse(c, TOO_LARGE);
}

static void require_guard(tw_case *c, const tw_expr *guard) {
    if (guard && !holds(c, guard))
        c->empty = true;
}

static void reach(tw_case *c, const tw_node *node) {
    if (node->parent) {
        reach(c, node->parent);
        enter_loop(c, node->parent);
    }
    require_guard(c, node->guard);
}

void tw_for_each_case(tw_splitter *splitter, const tw_node *node, const tw_expr *guard,
                      const tw_expr *thread, void (*visit)(tw_case *, void *), void *context) {
    tw_case c;
    c.splitter = splitter;
    c.thread = thread;
    c.choices = 0;
    for (int cases = 0; !splitter->refusal; cases++) {
        c.polytope = (tw_polytope){.constraints = c.constraints, .work = splitter->work};
        c.box.changed = c.choice_count = 0;
        c.empty = false;
        if (cases == MOST_CASES)
            refuse(&c, TOO_INTRICATE);
        reach(&c, node);
        require_guard(&c, guard);
        if (!c.empty)
            visit(&c, context);
        uint64_t open = ~c.choices & (tw_bit(c.choice_count) - 1);
        if (!open)
            return;
        uint64_t turned = tw_bit(63 - __builtin_clzll(open));
        c.choices = (c.choices & (turned - 1)) | turned;
    }
}

typedef struct bounding {
    const tw_expr *e;
    tw_bounds range;
} bounding;

static void widen(tw_case *c, void *context) {
    bounding *b = context;
    tw_linear value = tw_case_evaluate(c, b->e);
    tw_bounds range = tw_case_bounds(c, &value);
    if (!c->empty)
        b->range = (tw_bounds){tw_min(b->range.low, range.low), tw_max(b->range.high, range.high)};
}

tw_bounds tw_bounds_at(tw_splitter *splitter, const tw_node *node, const tw_expr *guard,
                       const tw_expr *e) {
    bounding b = {e, {TW_FAR, -TW_FAR}};
    tw_for_each_case(splitter, node, guard, NULL, widen, &b);
    return b.range;
}

static void add_points(tw_case *c, void *sum) {
    *(double *)sum += tw_box_count(&c->polytope, &c->box);
}

double tw_count_at(tw_splitter *splitter, const tw_node *node, const tw_expr *guard) {
    double sum = 0;
    tw_for_each_case(splitter, node, guard, NULL, add_points, &sum);
    return sum;
}
