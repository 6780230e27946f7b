/* From a claim on counters to assumptions on sizes. Each counter, from the innermost, is moved to
 * the bound that is worst for the claim. That may ask for more than is needed, but never less. */
#include "loops/front/script/exact.h"

#include <math.h>

enum { MOST_FACTS = 12, MOST_WORK = 3000 };

typedef struct prover {
    reader *reader;
    tw_arena *arena;
    const tw_node *loop;
    int fact_count, work;
    const tw_expr *facts[MOST_FACTS]; /* none is negative */
} prover;

/* The least that a sum of sizes can be, by their types alone. */
static double least_by_type(const reader *r, const tw_expr *e) {
    polynomial p;
    polynomial_of(&p, e);
    double least = p.overflows ? -INFINITY : 0;
    for (const monomial *m = p.terms; m < p.terms + p.count && !p.overflows; m++) {
        double most = fabs((double)m->coefficient);
        bool has_sign = false;
        for (int k = 0; k < m->degree; k++) {
            const slot *s =
                m->factors[k]->op == TW_SIZE ? r->symbols[m->factors[k]->value].slot : NULL;
            most *=
                s ? exp2(8 * (double)s->type->bytes - !s->type->is_unsigned) - s->type->is_unsigned
                  : INFINITY;
            has_sign |= !s || !s->type->is_unsigned;
        }
        least += !m->degree ? (double)m->coefficient : has_sign || m->coefficient < 0 ? -most : 0;
    }
    return least;
}

static bool assume(reader *r, const tw_expr *condition) {
    exact *x = r->exact;
    int64_t holds;
    if (condition->counters || condition->weight > TW_MAX_WEIGHT ||
        !tw_expr_evaluate(condition, r->sizes, NULL, &holds) || !holds)
        return false;
    for (int k = 0; k < x->assumption_count; k++)
        if (tw_expr_equal(x->assumptions[k], condition))
            return true;
    if (condition->op != TW_NUMBER)
        *TW_APPEND(r->arena, x->assumptions, x->assumption_count) = condition;
    return true;
}

/* A sum of products with positive numbers is large enough if each factor is at least 0, or 1. */
static bool assume_of_factors(reader *r, const polynomial *p, int64_t constant) {
    double total = (double)constant;
    for (const monomial *m = p->terms; m < p->terms + p->count && m->degree; m++)
        total += m->coefficient > 0 ? (double)m->coefficient : -INFINITY;
    int before = r->exact->assumption_count;
    bool holds = total >= 0;
    for (const monomial *m = p->terms; m < p->terms + p->count; m++)
        for (int k = 0; k < m->degree && holds; k++)
            holds = assume_at_least(r, m->factors[k], constant < 0);
    r->exact->assumption_count = holds ? r->exact->assumption_count : before;
    return holds;
}

/* Written with the number on the right, and the leading term positive. */
bool assume_at_least(reader *r, const tw_expr *e, int64_t least) {
    tw_arena *arena = r->arena;
    e = expr_plus(arena, e, -least);
    if (e->counters)
        return false;
    if (least_by_type(r, e) >= 0)
        return true;
    polynomial p;
    polynomial_of(&p, e);
    int64_t constant = !p.overflows && p.count && !p.terms[p.count - 1].degree
                           ? p.terms[p.count - 1].coefficient
                           : 0;
    if (!p.overflows && p.count && p.terms[0].degree > 1 && assume_of_factors(r, &p, constant))
        return true;
    const tw_expr *rest = expr_plus(arena, e, -constant);
    const tw_expr *fails = expr_sign(rest) < 0
                               ? expr_make(arena, TW_LESS, tw_expr_number(arena, constant),
                                           expr_times(arena, rest, -1))
                               : expr_make(arena, TW_LESS, rest, tw_expr_number(arena, -constant));
    return assume(r, expr_not(arena, fails));
}

/* The factor with the innermost counter; one that is more than the counter comes first. */
static const tw_expr *innermost_factor(const tw_expr *e) {
    polynomial p;
    polynomial_of(&p, e);
    unsigned innermost = 1U << (31 - __builtin_clz(e->counters));
    const tw_expr *found = NULL;
    for (const monomial *m = p.terms; m < p.terms + p.count && !p.overflows; m++)
        for (int k = 0; k < m->degree; k++)
            if (m->factors[k]->counters & innermost && (!found || !found->a))
                found = m->factors[k];
    return found;
}

static bool prove(prover *p, const tw_expr *e, unsigned used_facts);

/* A sum, as quotient * factor + rest. */
typedef struct split {
    const tw_expr *factor;
    division parts;
    int sign; /* of the quotient */
    unsigned used_facts;
} split;

static bool prove_with(prover *p, const split *s, const tw_expr *replacement) {
    const tw_expr *product = expr_product(p->arena, s->parts.quotient, replacement);
    return prove(p, expr_sum(p->arena, product, s->parts.rest), s->used_facts);
}

static bool prove_quotient(prover *p, const split *s) {
    const tw_expr *top = s->factor->a, *bottom = s->factor->b;
    if (!prove(p, expr_plus(p->arena, bottom, -1), 0) ||
        ((s->factor->op == TW_DIVIDE || bottom->op != TW_NUMBER) && !prove(p, top, 0)))
        return false;
    if (bottom->op != TW_NUMBER)
        return prove_with(p, s, s->sign > 0 ? tw_expr_number(p->arena, 0) : top);
    /* A whole number above -1 is at least 0. */
    split scaled = *s;
    scaled.parts.rest =
        expr_plus(p->arena, expr_product(p->arena, s->parts.rest, bottom), bottom->value - 1);
    return prove_with(p, &scaled, s->sign > 0 ? expr_plus(p->arena, top, 1 - bottom->value) : top);
}

static bool prove_remainder(prover *p, const split *s) {
    const tw_expr *most = expr_plus(p->arena, s->factor->b, -1);
    return prove(p, most, 0) &&
           (s->factor->op == TW_MODULO || s->sign < 0 || prove(p, s->factor->a, 0)) &&
           prove_with(p, s, s->sign > 0 ? tw_expr_number(p->arena, 0) : most);
}

static void add_facts(prover *p, const tw_expr *condition, bool outcome);

static bool prove_branch(prover *p, const split *s, bool outcome) {
    int fact_count = p->fact_count;
    add_facts(p, s->factor->a, outcome);
    bool is_proved = prove_with(p, s, outcome ? s->factor->b : s->factor->c);
    p->fact_count = fact_count;
    return is_proved;
}

static bool prove_at_bound(prover *p, const split *s) {
    if (!p->loop || s->factor->value > p->loop->depth)
        return false;
    const tw_loop *loop = &tw_node_ancestor(p->loop, (int)s->factor->value)->loop;
    return prove_with(p, s, (s->sign > 0) == loop->descends ? loop->last : loop->first);
}

static bool prove_by_factor(prover *p, const split *s) {
    const tw_expr *f = s->factor;
    switch (f->op) {
    case TW_COUNTER:
        return prove_at_bound(p, s);
    case TW_DIVIDE:
    case TW_FLOOR_DIVIDE:
        return prove_quotient(p, s);
    case TW_REMAINDER:
    case TW_MODULO:
        return prove_remainder(p, s);
    case TW_MIN:
    case TW_MAX:
        if ((f->op == TW_MIN) == (s->sign > 0))
            return prove_with(p, s, f->a) && prove_with(p, s, f->b);
        return prove_with(p, s, f->b) || prove_with(p, s, f->a);
    case TW_SELECT:
        return prove_branch(p, s, true) && prove_branch(p, s, false);
    default:
        return f->op >= TW_LESS && prove_with(p, s, tw_expr_number(p->arena, s->sign < 0));
    }
}

/* Takes away the multiple of a fact that cancels the innermost counter of that. */
static bool prove_by_fact(prover *p, const tw_expr *e, int k, unsigned used_facts) {
    const tw_expr *fact = p->facts[k], *factor = innermost_factor(fact);
    if (!factor || used_facts >> k & 1)
        return false;
    division times = expr_divide(p->arena, expr_divide(p->arena, e, factor).quotient,
                                 expr_divide(p->arena, fact, factor).quotient);
    return expr_sign(times.quotient) > 0 && !times.quotient->counters &&
           prove(p, times.quotient, 0) &&
           prove(p, expr_difference(p->arena, e, expr_product(p->arena, times.quotient, fact)),
                 used_facts | 1U << k);
}

/* That e >= 0. A proof that fails leaves no assumptions. */
static bool prove(prover *p, const tw_expr *e, unsigned used_facts) {
    if (!e->counters)
        return assume_at_least(p->reader, e, 0);
    split s = {innermost_factor(e), .used_facts = used_facts};
    if (!s.factor || ++p->work > MOST_WORK)
        return false;
    s.parts = expr_divide(p->arena, e, s.factor);
    s.sign = expr_sign(s.parts.quotient);
    int *count = &p->reader->exact->assumption_count, before = *count;
    if (s.sign && prove(p, expr_times(p->arena, s.parts.quotient, s.sign), 0) &&
        prove_by_factor(p, &s))
        return true;
    for (int k = 0; *count = before, k < p->fact_count; k++)
        if (prove_by_fact(p, e, k, used_facts))
            return true;
    return false;
}

static void add_fact(prover *p, const tw_expr *fact) {
    if (fact->counters && p->fact_count < MOST_FACTS)
        p->facts[p->fact_count++] = fact;
}

/* What is never negative, and is not 0 here, is at least 1. */
static void add_inequality(prover *p, const tw_expr *difference) {
    for (int sign = -1; sign <= 1 && difference->counters; sign += 2) {
        const tw_expr *gap = expr_times(p->arena, difference, sign);
        if (prove(p, gap, 0))
            add_fact(p, expr_plus(p->arena, gap, -1));
    }
}

static void add_facts(prover *p, const tw_expr *condition, bool outcome) {
    if (condition->op == TW_NOT) {
        add_facts(p, condition->a, !outcome);
    } else if (condition->op == (outcome ? TW_AND : TW_OR)) {
        add_facts(p, condition->a, outcome);
        add_facts(p, condition->b, outcome);
    } else if (condition->op == TW_LESS) {
        add_fact(p, expr_slack(p->arena, outcome ? condition : expr_not(p->arena, condition)));
    } else if (condition->op == TW_EQUAL && outcome) {
        add_fact(p, expr_difference(p->arena, condition->a, condition->b));
        add_fact(p, expr_difference(p->arena, condition->b, condition->a));
    } else if (condition->op == TW_EQUAL) {
        add_inequality(p, expr_difference(p->arena, condition->a, condition->b));
    }
}

static bool prove_outcome(prover *p, const tw_expr *condition, bool outcome) {
    tw_arena *arena = p->arena;
    const tw_expr *a = condition->a, *b = condition->b;
    if (condition->op == TW_NOT)
        return prove_outcome(p, a, !outcome);
    if (condition->op == (outcome ? TW_AND : TW_OR))
        return prove_outcome(p, a, outcome) && prove_outcome(p, b, outcome);
    const tw_expr *wanted = outcome ? condition : expr_not(arena, condition);
    if (condition->op == TW_LESS)
        return prove(p, expr_slack(arena, wanted), 0);
    if (!condition->counters)
        return assume(p->reader, wanted);
    if (condition->op == TW_AND || condition->op == TW_OR)
        return prove_outcome(p, b, outcome) || prove_outcome(p, a, outcome);
    if (condition->op != TW_EQUAL)
        return false;
    const tw_expr *over = expr_difference(arena, a, b), *under = expr_times(arena, over, -1);
    return outcome ? prove(p, over, 0) && prove(p, under, 0)
                   : prove(p, expr_plus(arena, over, -1), 0) ||
                         prove(p, expr_plus(arena, under, -1), 0);
}

/* The guards cost proofs of their own, so they are left out at first. */
bool assume_claim(reader *r, const claim *c) {
    prover p = {.reader = r, .arena = r->arena, .loop = c->loop};
    int before = r->exact->assumption_count;
    if (prove_outcome(&p, c->condition, true))
        return true;
    r->exact->assumption_count = before;
    add_facts(&p, c->guard, true);
    for (const tw_node *around = c->loop; around; around = around->parent) {
        const tw_loop *loop = &around->loop;
        const tw_expr *length = expr_difference(r->arena, loop->last, loop->first);
        add_fact(&p, expr_times(r->arena, length, loop->descends ? -1 : 1));
        if (around->guard)
            add_facts(&p, around->guard, true);
    }
    return prove_outcome(&p, c->condition, true);
}
