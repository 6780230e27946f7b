/* The iterations of a loop or statement, split into cases in each of which all is linear. */
#ifndef TW_LOOPS_CASES_H
#define TW_LOOPS_CASES_H

#include "loops/misses/polytope.h"
#include "loops/model/model.h"

typedef struct tw_linear {
    int64_t constant;
    int64_t factors[TW_MAX_UNKNOWNS];
} tw_linear;

/* What every case of one piece of work shares. */
typedef struct tw_splitter {
    tw_arena *arena;
    const tw_nest *nest;
    int64_t *work;
    const char *refusal; /* set where the nest is past a limit; no case follows that */
} tw_splitter;

/* One case, as far as it is known. Each expression that is evaluated in it may add unknowns and
 * constraints, and may choose a side of a condition. */
typedef struct tw_case {
    tw_splitter *splitter;
    const tw_expr *thread; /* what TW_THREAD stands for; null is 0 */
    bool empty;
    tw_polytope polytope;
    tw_box box;
    tw_linear counters[TW_MAX_LOOP_DEPTH];
    tw_constraint constraints[TW_MAX_CONSTRAINTS];
    tw_term terms[TW_MAX_CONSTRAINTS][TW_MAX_UNKNOWNS];
    uint64_t choices; /* a bit for each condition met, the first lowest */
    int choice_count;
} tw_case;

/* Calls `visit` for each case of the iterations in which `node` starts and `guard` (which may be
 * null) holds. A visit evaluates what it needs, and must then look at `empty`. */
void tw_for_each_case(tw_splitter *splitter, const tw_node *node, const tw_expr *guard,
                      const tw_expr *thread, void (*visit)(tw_case *, void *), void *context);

tw_linear tw_case_evaluate(tw_case *c, const tw_expr *e);
tw_bounds tw_case_bounds(const tw_case *c, const tw_linear *value);

/* to += factor * value */
void tw_case_add(tw_case *c, tw_linear *to, int64_t factor, const tw_linear *value);

/* A new unknown that equals the value. Its constraint becomes the last. */
int tw_case_define(tw_case *c, const tw_linear *value);

/* Bounds on an expression wherever a node starts; low > high if it never does. */
tw_bounds tw_bounds_at(tw_splitter *splitter, const tw_node *node, const tw_expr *guard,
                       const tw_expr *e);

/* How often a node starts with `guard` true. */
double tw_count_at(tw_splitter *splitter, const tw_node *node, const tw_expr *guard);

#endif
