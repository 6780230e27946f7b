#include "loops/front/polynomial.h"

#include "loops/model/model.h"

#include <string.h>

static int order(int64_t a, int64_t b) { return (a > b) - (a < b); }

/* Counters come first, so that they lead in what is printed. */
static int compare_factors(const tw_expr *a, const tw_expr *b) {
    if (a == b || !a || !b)
        return order(a != NULL, b != NULL);
    int result = order(!a->counters, !b->counters);
    result = result ? result : order(a->op, b->op);
    result = result ? result : order(a->value, b->value);
    result = result ? result : compare_factors(a->a, b->a);
    result = result ? result : compare_factors(a->b, b->b);
    return result ? result : compare_factors(a->c, b->c);
}

static int compare_monomials(const monomial *a, const monomial *b) {
    int result = order(b->degree, a->degree);
    for (int k = 0; !result && k < a->degree; k++)
        result = compare_factors(a->factors[k], b->factors[k]);
    return result;
}

static void add_monomial(polynomial *p, const monomial *m) {
    int k = 0, relation = 1;
    while (k < p->count && (relation = compare_monomials(&p->terms[k], m)) < 0)
        k++;
    monomial *here = &p->terms[k];
    if (!relation) {
        p->overflows |=
            __builtin_add_overflow(here->coefficient, m->coefficient, &here->coefficient);
        p->overflows |= here->coefficient == INT64_MIN;
        if (!here->coefficient)
            memmove(here, here + 1, (--p->count - k) * sizeof *here);
    } else if (p->count == MOST_MONOMIALS || m->coefficient == INT64_MIN) {
        p->overflows = true;
    } else if (m->coefficient) {
        memmove(here + 1, here, (p->count++ - k) * sizeof *here);
        *here = *m;
    }
}

static void add_product(polynomial *p, monomial a, const monomial *b) {
    if (a.degree + b->degree > MOST_FACTORS ||
        __builtin_mul_overflow(a.coefficient, b->coefficient, &a.coefficient)) {
        p->overflows = true;
        return;
    }
    for (int f = 0; f < b->degree; f++) {
        int k = a.degree++;
        for (; k > 0 && compare_factors(a.factors[k - 1], b->factors[f]) > 0; k--)
            a.factors[k] = a.factors[k - 1];
        a.factors[k] = b->factors[f];
    }
    add_monomial(p, &a);
}

/* Apart from add_expr, whose recursion it would burden with its two polynomials. */
__attribute__((noinline)) static void add_multiplied(polynomial *p, const tw_expr *e, int sign) {
    polynomial a, b;
    polynomial_of(&a, e->a);
    polynomial_of(&b, e->b);
    p->overflows |= a.overflows || b.overflows;
    for (int i = 0; i < a.count && !p->overflows; i++) {
        a.terms[i].coefficient *= sign;
        for (int j = 0; j < b.count; j++)
            add_product(p, a.terms[i], &b.terms[j]);
    }
}

static void add_expr(polynomial *p, const tw_expr *e, int sign) {
    if (e->op == TW_ADD || e->op == TW_SUBTRACT) {
        add_expr(p, e->a, sign);
        add_expr(p, e->b, e->op == TW_ADD ? sign : -sign);
    } else if (e->op == TW_MULTIPLY) {
        add_multiplied(p, e, sign);
    } else if (e->op == TW_NUMBER) {
        add_product(p, (monomial){.coefficient = sign}, &(monomial){.coefficient = e->value});
    } else {
        add_monomial(p, &(monomial){sign, 1, {e}});
    }
}

void polynomial_of(polynomial *p, const tw_expr *e) {
    p->count = 0;
    p->overflows = e->weight > 4 * TW_MAX_WEIGHT;
    if (!p->overflows)
        add_expr(p, e, 1);
}

const tw_expr *monomial_expr(tw_arena *arena, const monomial *m) {
    const tw_expr *e = tw_expr_number(arena, m->coefficient);
    for (int k = 0; k < m->degree; k++)
        e = tw_expr_apply(arena, TW_MULTIPLY, e, m->factors[k]);
    return e;
}

unsigned monomial_counters(const monomial *m) {
    unsigned counters = 0;
    for (int k = 0; k < m->degree; k++)
        counters |= m->factors[k]->counters;
    return counters;
}

static const tw_expr *polynomial_expr(tw_arena *arena, const polynomial *p) {
    const tw_expr *e = tw_expr_number(arena, 0);
    for (int k = 0; k < p->count; k++) {
        monomial m = p->terms[k];
        bool subtracts = k > 0 && m.coefficient < 0;
        m.coefficient *= subtracts ? -1 : 1;
        e = tw_expr_apply(arena, subtracts ? TW_SUBTRACT : TW_ADD, e, monomial_expr(arena, &m));
    }
    return e;
}

const tw_expr *expr_normal(tw_arena *arena, const tw_expr *e) {
    if (e->op < TW_ADD || e->op > TW_MULTIPLY)
        return e;
    polynomial p;
    polynomial_of(&p, e);
    return p.overflows ? e : polynomial_expr(arena, &p);
}

const tw_expr *expr_sum(tw_arena *arena, const tw_expr *a, const tw_expr *b) {
    return expr_normal(arena, tw_expr_apply(arena, TW_ADD, a, b));
}

const tw_expr *expr_difference(tw_arena *arena, const tw_expr *a, const tw_expr *b) {
    return expr_normal(arena, tw_expr_apply(arena, TW_SUBTRACT, a, b));
}

const tw_expr *expr_product(tw_arena *arena, const tw_expr *a, const tw_expr *b) {
    return expr_normal(arena, tw_expr_apply(arena, TW_MULTIPLY, a, b));
}

const tw_expr *expr_plus(tw_arena *arena, const tw_expr *a, int64_t b) {
    return expr_sum(arena, a, tw_expr_number(arena, b));
}

const tw_expr *expr_times(tw_arena *arena, const tw_expr *a, int64_t b) {
    return expr_product(arena, a, tw_expr_number(arena, b));
}

static bool divide_monomial(const monomial *m, const monomial *by, monomial *quotient) {
    *quotient = (monomial){.coefficient = m->coefficient / by->coefficient};
    int matched = 0;
    for (int k = 0; k < m->degree; k++) {
        if (matched < by->degree && !compare_factors(m->factors[k], by->factors[matched]))
            matched++;
        else
            quotient->factors[quotient->degree++] = m->factors[k];
    }
    return matched == by->degree && m->coefficient % by->coefficient == 0;
}

division expr_divide(tw_arena *arena, const tw_expr *e, const tw_expr *divisor) {
    polynomial rest, by, quotient = {0};
    polynomial_of(&rest, e);
    polynomial_of(&by, divisor);
    rest.overflows |= by.overflows || !by.count;
    /* Taking a multiple away changes only terms that come later. */
    for (int k = 0; k < rest.count && !rest.overflows && !quotient.overflows;) {
        monomial part;
        if (!divide_monomial(&rest.terms[k], &by.terms[0], &part)) {
            k++;
            continue;
        }
        add_monomial(&quotient, &part);
        part.coefficient = -part.coefficient;
        for (int j = 0; j < by.count; j++)
            add_product(&rest, part, &by.terms[j]);
    }
    if (rest.overflows || quotient.overflows)
        return (division){tw_expr_number(arena, 0), e};
    return (division){polynomial_expr(arena, &quotient), polynomial_expr(arena, &rest)};
}

int expr_sign(const tw_expr *e) {
    polynomial p;
    polynomial_of(&p, e);
    return p.count && !p.overflows ? order(p.terms[0].coefficient, 0) : 0;
}
