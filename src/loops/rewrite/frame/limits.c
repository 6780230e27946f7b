/* Limits on the sizes, under which long long holds all that the new code computes. */
#include "loops/rewrite/frame/checks.h"

#include <math.h>

/* A counter leaves room to be skewed, and the others for sums of several. */
static const double LARGEST_COUNTER = 0x1p48, LARGEST_TERM = 0x1p58;
#define LARGEST_SIZE INT64_C(1000000000000)

tw_limits tw_limits_of_type(const tw_script_size *size) {
    if (size->is_wide) /* an unsigned one may have become negative */
        return (tw_limits){INT64_MIN, INT64_MAX};
    return size->is_unsigned ? (tw_limits){0, UINT32_MAX} : (tw_limits){INT32_MIN, INT32_MAX};
}

typedef struct limiter {
    const tw_nest *nest;
    tw_limits *limits;
    bool *is_involved; /* by size: in the expression at hand */
    bool has_failed;
} limiter;

static double reach(tw_limits limits) { return fmax(-(double)limits.low, (double)limits.high); }

static double magnitude(limiter *l, const tw_node *node, const tw_expr *e);

static double counter_magnitude(limiter *l, const tw_node *node) {
    const tw_loop *loop = &node->loop;
    return fmax(magnitude(l, node, loop->first), magnitude(l, node, loop->last)) +
           magnitude(l, node, loop->step);
}

/* Neither an expression within a node nor any part of it is further than this from 0. */
static double magnitude(limiter *l, const tw_node *node, const tw_expr *e) {
    if (!e)
        return 0;
    if (e->op == TW_SIZE) {
        l->is_involved[e->value] = true;
        return reach(l->limits[e->value]);
    }
    if (e->op == TW_COUNTER)
        return counter_magnitude(l, tw_node_ancestor(node, (int)e->value));
    if (!e->a)
        return e->op == TW_NUMBER ? fabs((double)e->value) : INT16_MAX;
    double a = magnitude(l, node, e->a), b = magnitude(l, node, e->b);
    if (e->op == TW_MULTIPLY)
        return fmax(a, 1) * fmax(b, 1);
    return e->op < TW_MIN ? a + b : fmax(fmax(a, b), magnitude(l, node, e->c));
}

/* The next lower of 1, 2, 5, 10, 20, ..., which read well. */
static int64_t round_number_below(int64_t number) {
    int64_t power = 1;
    while (10 * power < number)
        power *= 10;
    return number > 5 * power ? 5 * power : number > 2 * power ? 2 * power : power;
}

/* Narrows the size that has most room above its likely value. False if none has any. */
static bool narrow(limiter *l) {
    int chosen = -1;
    double most = 1;
    for (int s = 0; s < l->nest->size_count; s++) {
        double lower = (double)round_number_below((int64_t)reach(l->limits[s]));
        double room = lower / fmax(fabs((double)l->nest->sizes[s].value), 1);
        if (l->is_involved[s] && room > most) {
            chosen = s;
            most = room;
        }
    }
    if (chosen < 0)
        return false;
    int64_t limit = round_number_below((int64_t)reach(l->limits[chosen]));
    l->limits[chosen] = (tw_limits){l->limits[chosen].low ? -limit : 0, limit};
    return true;
}

/* Keeps `e` times `factor`, either of which may be null, below `largest`. */
static void bound(limiter *l, const tw_node *node, const tw_expr *e, const tw_expr *factor,
                  double largest) {
    for (int s = 0; s < l->nest->size_count; s++)
        l->is_involved[s] = false;
    while (!l->has_failed &&
           fmax(magnitude(l, node, e), 1) * fmax(magnitude(l, node, factor), 1) > largest)
        l->has_failed = !narrow(l);
}

static void bound_loop(limiter *l, const tw_node *node) {
    bound(l, node, node->guard, NULL, LARGEST_TERM);
    bound(l, node, node->loop.first, NULL, LARGEST_COUNTER);
    bound(l, node, node->loop.last, NULL, LARGEST_COUNTER);
    bound(l, node, node->loop.step, NULL, LARGEST_COUNTER);
}

static void bound_statement(limiter *l, const tw_node *node, const tw_script_statement *written) {
    bound(l, node, node->guard, NULL, LARGEST_TERM);
    for (int k = 0; k < written->integer_count; k++)
        bound(l, node, written->integers[k], NULL, LARGEST_TERM);
    for (int k = 0; k < node->statement.reference_count; k++) {
        const tw_reference *r = &node->statement.references[k];
        bound(l, node, r->guard, NULL, LARGEST_TERM);
        for (int d = 0; d < r->rank; d++)
            bound(l, node, r->subscripts[d].index, r->subscripts[d].stride, LARGEST_TERM);
    }
}

const char *tw_limit_sizes(tw_checks *checks) {
    const tw_region *region = checks->region;
    const tw_script *script = region->script;
    const tw_nest *nest = &script->nest;
    checks->limits = TW_NEW(checks->arena, tw_limits, nest->size_count);
    limiter l = {nest, checks->limits, TW_NEW(checks->arena, bool, nest->size_count), false};
    for (int s = 0; s < nest->size_count; s++) {
        const tw_script_size *size = &script->sizes[s];
        l.limits[s] = size->is_wide
                          ? (tw_limits){size->is_unsigned ? 0 : -LARGEST_SIZE, LARGEST_SIZE}
                          : tw_limits_of_type(size);
        int64_t likely = nest->sizes[s].value;
        l.has_failed |= likely < -LARGEST_SIZE || likely > LARGEST_SIZE;
    }
    for (int k = 0; k < nest->loop_count; k++)
        bound_loop(&l, nest->loops[k]);
    for (int k = 0; k < nest->statement_count; k++)
        bound_statement(&l, nest->statements[k], &script->statements[k]);
    for (int k = 0; k < region->assumption_count; k++)
        bound(&l, nest->root, region->assumptions[k], NULL, 16 * LARGEST_TERM);
    return l.has_failed ? "its bounds or subscripts are so large that new ones might overflow"
                        : NULL;
}

double tw_least_value(const tw_checks *checks, const tw_expr *e) {
    if (!e->b)
        return e->op == TW_SIZE     ? (double)checks->limits[e->value].low
               : e->op == TW_NUMBER ? (double)e->value
                                    : -INFINITY;
    double a = tw_least_value(checks, e->a), b = tw_least_value(checks, e->b);
    if (e->op == TW_ADD)
        return a + b;
    if (e->op == TW_SUBTRACT && e->b->op == TW_NUMBER)
        return a - b;
    return e->op == TW_MULTIPLY && a >= 0 && b >= 0 ? a * b : -INFINITY;
}
