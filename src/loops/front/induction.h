/* How the integers and pointers that a loop assigns change from one iteration to the next.
 *
 * A trial runs one iteration with a mark, a symbol of its own, in each of them. What they hold at
 * the end tells the rule: mark + 2 is a steady gain, another's mark is a swap, and so on. */
#ifndef TW_LOOPS_FRONT_INDUCTION_H
#define TW_LOOPS_FRONT_INDUCTION_H

#include "loops/front/reader.h"

enum { LONGEST_CYCLE = 4 };

typedef enum change_rule {
    RULE_UNKNOWN,
    RULE_STEADY,   /* i += 2, p++ */
    RULE_CIRCULAR, /* k = (k + 1) % n, or if (++k == n) k = 0 */
    RULE_CYCLE,    /* cur = 1 - cur, and swaps */
    RULE_TRAILING  /* previous = i */
} change_rule;

typedef struct carried {
    slot *slot;
    value before, mark;
    value tested, after; /* in the trial: after the condition, and at the end */
    bool is_read;        /* an iteration uses what the one before it left */
    change_rule rule;
    const tw_expr *gain;             /* of an integer */
    const tw_expr *lowest, *modulus; /* of a circular one, which is taken to start within them */
    int period;
    value cycle[LONGEST_CYCLE + 1];
} carried;

typedef struct induction {
    int count;
    carried *items;
    unsigned mark_bit;        /* among the `counters` of an expression */
    const tw_expr *breaks_if; /* in the trial, as far as counters decide; null without a `break` */
    value last_test;          /* the condition of a `do` loop in the trial */
} induction;

/* A point in a loop's run. */
typedef struct moment {
    const tw_expr *iterations; /* that are done */
    const tw_expr *distance;   /* the same, times the step */
    const tw_expr *step;
    int lag; /* how many iterations it lies before the one asked about */
} moment;

/* The slots that a loop assigns, as far as they are known without a trial. */
slot_list induction_slots(reader *r, const syntax *loop);

induction induction_find(reader *r, const syntax *loop);

/* The value before the condition is tested. */
value induction_value(reader *r, const induction *all, const carried *c, moment when);

/* What a value of the trial was in the iteration before a moment. */
value induction_earlier(reader *r, const induction *all, value marked, moment when);

/* Runs the body and then the third part of a `for`. Returns what its `break`s have done. */
landing run_iteration(reader *r, const syntax *loop, bool is_bounded);

/* Evaluates a loop's condition without recording anything. */
value run_loop_condition(reader *r, const syntax *loop);

#endif
