/* Independent rows in the space of one block's coordinates. */
#ifndef TW_LOOPS_BASIS_H
#define TW_LOOPS_BASIS_H

#include "loops/rewrite/plan/plan.h"

typedef struct tw_basis {
    int depth, count;
    /* Step k is the move that adds 1 to row k, and nothing to any other. Those from `count` on span
     * the moves that change no row. */
    tw_row steps[TW_MAX_LOOP_DEPTH];
    double determinant; /* without its sign */
} tw_basis;

void tw_basis_start(tw_basis *basis, int depth);
/* False, with no change, if the row follows from those before. */
bool tw_basis_add(tw_basis *basis, const tw_row *row);
bool tw_basis_spans(const tw_basis *basis, const tw_row *row);

static inline double tw_dot(const tw_row *a, const tw_row *b, int depth) {
    double sum = 0;
    for (int k = 0; k < depth; k++)
        sum += a->of[k] * b->of[k];
    return sum;
}

#endif
