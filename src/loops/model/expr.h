/* Integer expressions over sizes and loop counters. They never change, so they may be shared. */
#ifndef TW_LOOPS_EXPR_H
#define TW_LOOPS_EXPR_H

#include "loops/model/arena.h"
#include "tilewright/loops.h"

typedef enum tw_operator {
    TW_NUMBER,  /* value */
    TW_SIZE,    /* the nest's sizes[value] */
    TW_COUNTER, /* the counter of the surrounding loop at depth `value` */
    TW_THREAD,  /* omp_get_thread_num() */
    TW_ADD,
    TW_SUBTRACT,
    TW_MULTIPLY,
    TW_DIVIDE, /* these two round as C does */
    TW_REMAINDER,
    TW_FLOOR_DIVIDE, /* these two round down, as >> and & do */
    TW_MODULO,
    TW_MIN,
    TW_MAX,
    TW_LESS, /* from here to TW_OR the result is 0 or 1, and any value but 0 is true */
    TW_EQUAL,
    TW_NOT,
    TW_AND,
    TW_OR,
    TW_SELECT /* a ? b : c */
} tw_operator;

typedef struct tw_expr {
    tw_operator op;
    int64_t value;
    const struct tw_expr *a, *b, *c;
    unsigned counters; /* a bit for each depth that it uses, and TW_USES_THREAD */
    int weight;        /* its nodes, with shared ones counted each time; saturates */
} tw_expr;

enum { TW_USES_THREAD = 1 << TW_MAX_LOOP_DEPTH };

const tw_expr *tw_expr_leaf(tw_arena *arena, tw_operator op, int64_t value);
const tw_expr *tw_expr_number(tw_arena *arena, int64_t value);

/* Both fold numbers, and drop terms of 0 and factors of 1. `b` is null for TW_NOT. */
const tw_expr *tw_expr_apply(tw_arena *arena, tw_operator op, const tw_expr *a, const tw_expr *b);
const tw_expr *tw_expr_select(tw_arena *arena, const tw_expr *a, const tw_expr *b,
                              const tw_expr *c);

bool tw_expr_equal(const tw_expr *a, const tw_expr *b);

/* `e` may be null. */
bool tw_expr_mentions(const tw_expr *e, const tw_expr *leaf);

/* The value on thread 0. False on overflow or division by zero. `counters` may be null if the
 * expression uses none. */
bool tw_expr_evaluate(const tw_expr *e, const tw_size *sizes, const int64_t *counters,
                      int64_t *value);

/* A quotient or a remainder. */
static inline bool tw_expr_divides(const tw_expr *e) {
    return e->op >= TW_DIVIDE && e->op <= TW_MODULO;
}

/* For a positive divisor. */
static inline int64_t tw_floor_divide(int64_t a, int64_t b) { return a / b - (a % b < 0); }

#endif
