/* What becomes of the sizes that keep an expression from being affine. */
#include "loops/front/polynomial.h"
#include "loops/front/ranges.h"
#include "loops/model/print.h"
#include "loops/rewrite/region/maker.h"

#include <math.h>
#include <string.h>

enum { SMALL = 16, MOST_WRAPS = 2 };

static bool truncates(const tw_expr *e) { return e->op == TW_DIVIDE || e->op == TW_REMAINDER; }

static const tw_expr *rebuilt(maker *m, const tw_expr *e, const tw_expr *a, const tw_expr *b,
                              const tw_expr *c) {
    return c ? tw_expr_select(m->arena, a, b, c) : tw_expr_apply(m->arena, e->op, a, b);
}

const tw_expr *sizes_substitute(maker *m, const plain_node *node, const tw_expr *e) {
    if (e && e->op == TW_SIZE && m->is_fixed[e->value])
        return tw_expr_number(m->arena, m->nest.sizes[e->value].value);
    if (e && e->op == TW_COUNTER && node)
        return node->counters[e->value];
    if (!e || !e->a)
        return e;
    return rebuilt(m, e, sizes_substitute(m, node, e->a), sizes_substitute(m, node, e->b),
                   sizes_substitute(m, node, e->c));
}

static bool is_affine_operation(const tw_expr *e) {
    if (e->op == TW_MULTIPLY)
        return e->a->op == TW_NUMBER || e->b->op == TW_NUMBER;
    if (tw_expr_divides(e))
        return e->b->op == TW_NUMBER && e->b->value != 0 && e->b->value != INT64_MIN;
    return e->op != TW_THREAD;
}

bool sizes_leave_affine(const tw_expr *e) {
    return !e || (is_affine_operation(e) && sizes_leave_affine(e->a) && sizes_leave_affine(e->b) &&
                  sizes_leave_affine(e->c));
}

/* The quotients that a division by a size gives at the likely sizes. False unless they are as few
 * as those of an index that wraps round. */
static bool find_quotients(maker *m, const tw_node *node, const tw_expr *e, range *quotients) {
    range_scope scope = range_scope_at(m->script->nest.sizes, node);
    range top = range_at(m->arena, &scope, node, e->a);
    double divisor = range_of(&scope, e->b).low;
    if (divisor < 1)
        return false;
    double (*whole)(double) = truncates(e) ? trunc : floor;
    *quotients = (range){fmin(0, whole(top.low / divisor)), fmax(1, whole(top.high / divisor))};
    return quotients->high - quotients->low <= MOST_WRAPS && !(truncates(e) && quotients->low < 0);
}

/* Of the guesses, only 1 for an increment is usually right. */
static void fix_all(maker *m, const tw_node *node, const tw_expr *e, const char *role) {
    if (!e)
        return;
    if (e->op == TW_SIZE) {
        const tw_size *size = &m->script->nest.sizes[e->value];
        if (size->origin == TW_SIZE_ASSUMED && size->value != 1)
            maker_refuse(m, "%s %s in line %d, so its value must be known: pass --param %s=VALUE",
                         size->name, role, node->place.line, size->name);
        m->is_fixed[e->value] = true;
    }
    fix_all(m, node, e->a, role);
    fix_all(m, node, e->b, role);
    fix_all(m, node, e->c, role);
}

/* As the number of buffers is in t % BUFFERS. */
static bool is_small_constant(const maker *m, const tw_expr *e) {
    const tw_size *size = e->op == TW_SIZE ? &m->script->nest.sizes[e->value] : NULL;
    return size && size->origin == TW_SIZE_FROM_SOURCE && size->value <= SMALL;
}

static void fix_factors(maker *m, const tw_node *node, const tw_expr *e) {
    if (!e || !e->counters)
        return;
    range quotients;
    if (e->op == TW_THREAD)
        maker_refuse(m, "line %d depends on the number of its thread", node->place.line);
    else if (e->op == TW_MULTIPLY)
        fix_all(m, node, e->a->counters ? e->b : e->a, "multiplies a counter");
    else if (tw_expr_divides(e) &&
             (is_small_constant(m, e->b) || !find_quotients(m, node, e, &quotients)))
        fix_all(m, node, e->b, "divides a counter");
    fix_factors(m, node, e->a);
    fix_factors(m, node, e->b);
    fix_factors(m, node, e->c);
}

static void fix_in_node(maker *m, const tw_node *node) {
    fix_factors(m, node, node->guard);
    if (node->is_loop) {
        fix_all(m, node, node->loop.step, "is the step of the loop");
        fix_factors(m, node, node->loop.first);
        fix_factors(m, node, node->loop.last);
        for (int k = 0; k < node->loop.child_count; k++)
            fix_in_node(m, node->loop.children[k]);
        return;
    }
    for (int k = 0; k < node->statement.reference_count; k++) {
        const tw_reference *r = &node->statement.references[k];
        fix_factors(m, node, r->guard);
        for (int s = 0; s < r->rank; s++)
            fix_factors(m, node, r->subscripts[s].index);
    }
}

/* Whether the size sets how far a read lies from a write: a[i - size], or a[i + d] with d < size.
 */
static bool separates(maker *m, const tw_node *reader, const tw_expr *read, const tw_expr *written,
                      const tw_expr *size) {
    if (!read->counters || !written->counters)
        return false;
    for (const tw_node *around = reader->parent; around; around = around->parent) {
        const tw_loop *loop = &around->loop;
        if (read->counters >> around->depth & 1 && read->counters != 1U << around->depth &&
            tw_expr_mentions(expr_difference(m->arena, loop->last, loop->first), size))
            return true;
    }
    const tw_expr *gap = expr_difference(m->arena, read, written);
    return !gap->counters && tw_expr_mentions(gap, size);
}

static bool reaches_from(maker *m, const tw_reference *write, const tw_expr *size) {
    const tw_nest *nest = &m->script->nest;
    for (int n = 0; n < nest->statement_count; n++) {
        const tw_node *node = nest->statements[n];
        for (int k = 0; k < node->statement.reference_count; k++) {
            const tw_reference *r = &node->statement.references[k];
            for (int s = 0; r->variable == write->variable && s < r->rank && s < write->rank; s++)
                if (separates(m, node, r->subscripts[s].index, write->subscripts[s].index, size))
                    return true;
        }
    }
    return false;
}

/* A stencil can be skewed only by a known radius. */
static bool is_radius(maker *m, int size) {
    const tw_nest *nest = &m->script->nest;
    const tw_expr *leaf = tw_expr_leaf(m->arena, TW_SIZE, size);
    for (int n = 0; n < nest->statement_count; n++) {
        const tw_statement *statement = &nest->statements[n]->statement;
        for (int k = 0; k < statement->reference_count; k++)
            if (statement->references[k].writes && reaches_from(m, &statement->references[k], leaf))
                return true;
    }
    return false;
}

/* Whether all loops from here inwards are short enough to unroll, if the likely sizes hold. */
static bool is_likely_short(maker *m, const tw_node *node) {
    if (!node->is_loop)
        return true;
    const tw_expr *span = expr_difference(m->arena, node->loop.last, node->loop.first);
    int64_t likely;
    bool is_short = !span->counters &&
                    tw_expr_evaluate(span, m->script->nest.sizes, NULL, &likely) &&
                    likely > -MOST_COPIES && likely < MOST_COPIES;
    for (int k = 0; k < node->loop.child_count; k++)
        is_short = is_short && is_likely_short(m, node->loop.children[k]);
    return is_short;
}

static bool bounds_short_loop(maker *m, int size) {
    const tw_expr *leaf = tw_expr_leaf(m->arena, TW_SIZE, size);
    for (int k = 1; k < m->script->nest.loop_count; k++) {
        const tw_node *node = m->script->nest.loops[k];
        if ((tw_expr_mentions(node->loop.first, leaf) || tw_expr_mentions(node->loop.last, leaf)) &&
            is_likely_short(m, node))
            return true;
    }
    return false;
}

static void add_size(maker *m, tw_size size) {
    int count = m->nest.size_count;
    *TW_APPEND(m->arena, m->size_names, count) = size.name;
    *TW_APPEND(m->arena, m->nest.sizes, m->nest.size_count) = size;
}

void sizes_fix(maker *m) {
    const tw_nest *nest = &m->script->nest;
    m->is_fixed = TW_NEW(m->arena, bool, nest->size_count);

    for (int k = 0; k < nest->size_count; k++) {
        tw_size size = nest->sizes[k];
        size.name = m->script->sizes[k].copy;
        add_size(m, size);
        if (size.origin != TW_SIZE_ASSUMED && size.value >= 0 && size.value <= SMALL)
            m->is_fixed[k] =
                is_radius(m, k) || (size.origin == TW_SIZE_FROM_SOURCE && bounds_short_loop(m, k));
    }
    fix_in_node(m, nest->root);
}

void sizes_assume(maker *m, const tw_expr *assumption) {
    tw_region *region = m->region;
    for (int k = 0; k < region->assumption_count; k++)
        if (tw_expr_equal(region->assumptions[k], assumption))
            return;
    *TW_APPEND(m->arena, region->assumptions, region->assumption_count) = assumption;
}

static const tw_expr *less(maker *m, const tw_expr *a, const tw_expr *b) {
    return tw_expr_apply(m->arena, TW_LESS, a, b);
}

static void assume_positive_divisors(maker *m, const tw_expr *e) {
    if (!e)
        return;
    assume_positive_divisors(m, e->a);
    assume_positive_divisors(m, e->b);
    assume_positive_divisors(m, e->c);
    if (tw_expr_divides(e) && (e->b->op != TW_NUMBER || e->b->value < 1))
        sizes_assume(m, less(m, tw_expr_number(m->arena, 0), e->b));
}

/* A term without counters is as good as a size. Its name is its C. */
static const tw_expr *as_size(maker *m, const tw_expr *e) {
    e = expr_normal(m->arena, e);
    tw_size size = {tw_c_of_factor(m->arena, e, m->size_names), 0, TW_SIZE_ASSUMED};
    if (!tw_expr_evaluate(e, m->nest.sizes, NULL, &size.value))
        maker_refuse(m, "a bound or a subscript overflows, or divides by zero");
    assume_positive_divisors(m, e);
    int k = 0;
    while (k < m->nest.size_count && strcmp(m->nest.sizes[k].name, size.name) != 0)
        k++;
    if (k == m->nest.size_count)
        add_size(m, size);
    return tw_expr_leaf(m->arena, TW_SIZE, k);
}

static void add_demand(maker *m, const plain_node *node, const tw_expr *condition) {
    *TW_APPEND(m->arena, m->demands, m->demand_count) = (demand){node, condition};
}

/* a / n or a % n as a choice among a few quotients. */
static const tw_expr *by_cases(maker *m, const plain_node *node, const tw_expr *e,
                               range quotients) {
    tw_arena *arena = m->arena;
    const tw_expr *a = sizes_make_affine(m, node, e->a), *n = sizes_make_affine(m, node, e->b);
    int low = (int)quotients.low, high = (int)quotients.high;
    const tw_expr *below =
        truncates(e) ? expr_times(arena, n, -1) : expr_plus(arena, expr_times(arena, n, low), -1);
    add_demand(m, node, less(m, below, a));
    add_demand(m, node, less(m, a, expr_times(arena, n, high + 1)));
    const tw_expr *choice = NULL;
    for (int q = high; q >= low; q--) {
        const tw_expr *value = e->op == TW_REMAINDER || e->op == TW_MODULO
                                   ? expr_difference(arena, a, expr_times(arena, n, q))
                                   : tw_expr_number(arena, q);
        const tw_expr *fits = less(m, a, expr_times(arena, n, q + 1));
        choice = choice ? tw_expr_select(arena, fits, value, choice) : value;
    }
    return choice;
}

const tw_expr *sizes_make_affine(maker *m, const plain_node *node, const tw_expr *e) {
    const tw_expr *direct = sizes_substitute(m, node, e);
    if (sizes_leave_affine(direct))
        return direct;
    if (!direct->counters && !is_affine_operation(direct))
        return as_size(m, direct);
    range quotients;
    if (tw_expr_divides(e) && e->counters && sizes_substitute(m, node, e->b)->op != TW_NUMBER &&
        find_quotients(m, node->source, e, &quotients))
        return by_cases(m, node, e, quotients);
    const tw_expr *made =
        e->a ? rebuilt(m, e, sizes_make_affine(m, node, e->a), sizes_make_affine(m, node, e->b),
                       sizes_make_affine(m, node, e->c))
             : e;
    if (!is_affine_operation(made))
        maker_refuse(m, "a bound or a subscript overflows, or divides by zero");
    return made;
}
