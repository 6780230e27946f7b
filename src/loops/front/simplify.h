/* Building expressions in their simplest form. */
#ifndef TW_LOOPS_FRONT_SIMPLIFY_H
#define TW_LOOPS_FRONT_SIMPLIFY_H

#include "loops/front/polynomial.h"

/* tw_expr_apply, with a normal result. */
const tw_expr *expr_make(tw_arena *arena, tw_operator op, const tw_expr *a, const tw_expr *b);
const tw_expr *expr_not(tw_arena *arena, const tw_expr *e);
/* 0 or 1. */
const tw_expr *expr_truth(tw_arena *arena, const tw_expr *e);

/* condition ? a : b, as a minimum or maximum where it is one. */
const tw_expr *expr_pick(tw_arena *arena, const tw_expr *condition, const tw_expr *a,
                         const tw_expr *b);
/* choices[index] */
const tw_expr *expr_choose(tw_arena *arena, const tw_expr *index, int count,
                           const tw_expr *const *choices);

/* What is at least 0 just when a comparison by < holds; null for any other condition. */
const tw_expr *expr_slack(tw_arena *arena, const tw_expr *condition);

/* Rebuilds an expression. `replace` sees each node from the top, and returns null to keep it. */
typedef const tw_expr *(*expr_replacer)(const tw_expr *, void *);
const tw_expr *expr_rewrite(tw_arena *arena, const tw_expr *e, expr_replacer replace,
                            void *context);
const tw_expr *expr_substitute(tw_arena *arena, const tw_expr *e, const tw_expr *leaf,
                               const tw_expr *replacement);

#endif
