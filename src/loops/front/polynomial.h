/* Expressions multiplied out, so that terms cancel and coefficients can be read off. */
#ifndef TW_LOOPS_FRONT_POLYNOMIAL_H
#define TW_LOOPS_FRONT_POLYNOMIAL_H

#include "loops/model/expr.h"

enum { MOST_FACTORS = 6, MOST_MONOMIALS = 48 };

/* A factor is any expression but a number, a sum, a difference or a product. */
typedef struct monomial {
    int64_t coefficient;
    int degree;
    const tw_expr *factors[MOST_FACTORS]; /* sorted */
} monomial;

typedef struct polynomial {
    bool overflows; /* then the terms mean nothing */
    int count;
    monomial terms[MOST_MONOMIALS]; /* sorted: the highest degree first */
} polynomial;

void polynomial_of(polynomial *p, const tw_expr *e);
const tw_expr *monomial_expr(tw_arena *arena, const monomial *m);
unsigned monomial_counters(const monomial *m);

/* Equal polynomials become equal expressions. One that overflows stays as it is. */
const tw_expr *expr_normal(tw_arena *arena, const tw_expr *e);

/* These give normal expressions. */
const tw_expr *expr_sum(tw_arena *arena, const tw_expr *a, const tw_expr *b);
const tw_expr *expr_difference(tw_arena *arena, const tw_expr *a, const tw_expr *b);
const tw_expr *expr_product(tw_arena *arena, const tw_expr *a, const tw_expr *b);
const tw_expr *expr_plus(tw_arena *arena, const tw_expr *a, int64_t b);
const tw_expr *expr_times(tw_arena *arena, const tw_expr *a, int64_t b);

/* e = quotient * divisor + rest, with as many terms in the quotient as divide evenly. Dividing by
 * one factor gives its coefficient. */
typedef struct division {
    const tw_expr *quotient, *rest;
} division;
division expr_divide(tw_arena *arena, const tw_expr *e, const tw_expr *divisor);

/* The sign of the leading term: that of the whole once the sizes are large. */
int expr_sign(const tw_expr *e);

static inline bool expr_is(const tw_expr *e, int64_t number) {
    return e->op == TW_NUMBER && e->value == number;
}

#endif
