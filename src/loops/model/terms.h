/* C expressions that know how tightly they bind, and so get just the brackets that they need. */
#ifndef TW_LOOPS_TERMS_H
#define TW_LOOPS_TERMS_H

#include "loops/model/arena.h"

typedef enum tw_binding {
    TW_BINDS_CHOICE,
    TW_BINDS_OR,
    TW_BINDS_AND,
    TW_BINDS_COMPARISON,
    TW_BINDS_SUM,
    TW_BINDS_PRODUCT,
    TW_BINDS_ATOM
} tw_binding;

typedef struct tw_term {
    const char *text;
    tw_binding binding;
} tw_term;

static inline tw_term tw_term_atom(const char *text) { return (tw_term){text, TW_BINDS_ATOM}; }

/* Its text, in brackets if it binds less tightly than that. */
const char *tw_term_text(tw_arena *arena, tw_term term, tw_binding least);

tw_term tw_term_number(tw_arena *arena, int64_t value);
tw_term tw_term_negative(tw_arena *arena, tw_term term);
tw_term tw_term_infix(tw_arena *arena, tw_term a, const char *symbol, tw_binding binding,
                      tw_term b);
tw_term tw_term_call(tw_arena *arena, const char *function, tw_term a, tw_term b);
tw_term tw_term_choice(tw_arena *arena, tw_term condition, tw_term a, tw_term b);

/* Multiples of terms, and a constant. It starts zeroed. No number in it is INT64_MIN. */
typedef struct tw_sum {
    int count;
    struct tw_summand {
        int64_t factor;
        tw_term term;
    } * summands;
    int64_t constant;
} tw_sum;

void tw_sum_add(tw_arena *arena, tw_sum *sum, int64_t factor, tw_term term);

/* In the order of adding, with the constant last, except that something positive leads. */
tw_term tw_sum_term(tw_arena *arena, const tw_sum *sum);

#endif
