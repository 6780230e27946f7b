#include "loops/front/roles.h"

#include <math.h>

unsigned size_influence(const tw_expr *e, int size, bool is_negated) {
    if (!e || !e->a)
        return e && e->op == TW_SIZE && e->value == size ? (is_negated ? FALLS : RISES) : 0;
    if (e->op == TW_MULTIPLY) {
        unsigned a =
            size_influence(e->a, size, is_negated != (e->b->op == TW_NUMBER && e->b->value < 0));
        unsigned b = size_influence(e->b, size, is_negated != (expr_sign(e->a) < 0));
        return a | b | ((a && e->b->counters) || (b && e->a->counters) ? SCALES : 0);
    }
    unsigned a = size_influence(e->a, size, is_negated);
    unsigned b = size_influence(e->b, size, is_negated != (e->op == TW_SUBTRACT));
    if (e->op >= TW_DIVIDE && e->op <= TW_MODULO)
        return a | (b ? DIVIDES : 0);
    return (e->op == TW_SELECT ? 0 : a) | b | size_influence(e->c, size, is_negated);
}

static void cast(guesser *g, int size, role part) {
    if (part > g->roles[size])
        g->roles[size] = part;
}

/* Gives a part to each size in an expression, and lists the assumed ones. */
static void cast_all(guesser *g, const tw_expr *e, role part) {
    if (!e)
        return;
    if (e->op == TW_SIZE) {
        int size = (int)e->value, k = 0;
        cast(g, size, part);
        cast_all(g, g->reader->symbols[size].exponent, ROLE_EXPONENT);
        while (k < g->used_count && g->used[k] != size)
            k++;
        if (k == g->used_count && g->reader->sizes[size].origin == TW_SIZE_ASSUMED)
            g->used[g->used_count++] = size;
    }
    if (e->op == TW_LESS && e->counters && part == ROLE_FLAG)
        part = ROLE_LIMIT;
    cast_all(g, e->a, part);
    cast_all(g, e->b,
             e->op >= TW_DIVIDE && e->op <= TW_MODULO && part < ROLE_LIMIT ? ROLE_LIMIT : part);
    cast_all(g, e->c, part);
}

static const tw_expr *upper_bound(const tw_loop *loop) {
    return loop->descends ? loop->first : loop->last;
}

void roles_list_sizes(guesser *g, const draft *d) {
    g->used_count = 0;
    for (int k = 0; k < d->node_count; k++) {
        const tw_node *node = d->nodes[k];
        cast_all(g, node->guard, ROLE_FLAG);
        cast_all(g, node->loop.first, ROLE_NONE);
        cast_all(g, node->loop.last, ROLE_NONE);
        for (int size = 0; node->is_loop && size < g->reader->size_count; size++)
            if (g->reader->symbols[size].exponent &&
                size_influence(upper_bound(&node->loop), size, false) == RISES)
                cast(g, size, ROLE_EXTENT);
        cast_all(g, node->loop.step, ROLE_STEP);
        cast_all(g, node->loop.chunk, ROLE_TILE);
    }
    for (int k = 0; k < d->access_count; k++) {
        const address *at = &d->accesses[k].address;
        cast_all(g, d->accesses[k].reference.guard, ROLE_FLAG);
        cast_all(g, at->block->choice, ROLE_FLAG);
        for (int t = 0; t < at->count; t++) {
            cast_all(g, at->terms[t].index, ROLE_OFFSET);
            cast_all(g, at->terms[t].extent, ROLE_STRIDE);
            cast_all(g, at->terms[t].stride, ROLE_STRIDE);
        }
    }
}

static const tw_expr *counter_of(guesser *g, const tw_node *loop) {
    return tw_expr_leaf(g->reader->arena, TW_COUNTER, loop->depth);
}

static const tw_expr *rate(guesser *g, const tw_expr *index, const tw_node *loop) {
    const tw_expr *factor = expr_divide(g->reader->arena, index, counter_of(g, loop)).quotient;
    return expr_times(g->reader->arena, factor, expr_sign(factor));
}

typedef struct loop_use {
    bool moves, moves_writes, slides;
} loop_use;

/* Whether another counter, whose trips do not come from `size`, adds to this one. */
static bool shares_subscript(guesser *g, const access *a, const tw_expr *index, const tw_node *loop,
                             int size) {
    for (const tw_node *other = a->statement->parent; other; other = other->parent)
        if (other != loop && index->counters >> other->depth & 1 &&
            !(size_influence(upper_bound(&other->loop), size, false) & RISES) &&
            tw_expr_equal(rate(g, index, other), rate(g, index, loop)))
            return true;
    return false;
}

static loop_use use_of_loop(guesser *g, const draft *d, const tw_node *loop, int size) {
    loop_use use = {0};
    for (int k = 0; k < d->node_count; k++) { /* a loop over tiles moves through its inner ones */
        const tw_node *inner = d->nodes[k];
        if (inner->is_loop && tw_node_is_within(inner, loop) &&
            (inner->loop.first->counters | inner->loop.last->counters) >> loop->depth & 1)
            use.moves = use.moves_writes = true;
    }
    for (int k = 0; k < d->access_count && !use.moves_writes; k++) {
        const access *a = &d->accesses[k];
        for (int t = 0; t < a->address.count && tw_node_is_within(a->statement, loop); t++) {
            const tw_expr *index = a->address.terms[t].index;
            if (!(index->counters >> loop->depth & 1) || expr_is(rate(g, index, loop), 0))
                continue;
            use.moves = true;
            use.moves_writes |= a->reference.writes;
            use.slides = use.slides || shares_subscript(g, a, index, loop, size);
        }
    }
    return use;
}

static bool is_step_around(const tw_node *loop, int size) {
    for (const tw_node *outer = loop->parent; outer; outer = outer->parent)
        if (size_influence(outer->loop.step, size, false) &&
            !(size_influence(upper_bound(&outer->loop), size, false) & RISES))
            return true;
    return false;
}

/* Of (r * n + n) / p - 1, it is r * n + n. */
static const tw_expr *numerator(const tw_expr *e) {
    bool adds_number = (e->op == TW_ADD || e->op == TW_SUBTRACT) && e->b->op == TW_NUMBER;
    return adds_number || e->op == TW_DIVIDE || e->op == TW_FLOOR_DIVIDE ? numerator(e->a) : e;
}

/* Whether a size moves both bounds alike, as a width of ghost cells or a rank does. */
static bool only_shifts(guesser *g, const tw_loop *loop, int size) {
    const tw_expr *length =
        expr_difference(g->reader->arena, numerator(loop->last), numerator(loop->first));
    return !size_influence(length, size, false);
}

static role role_in_bounds(guesser *g, const draft *d, const tw_node *node, int size) {
    const tw_loop *loop = &node->loop;
    unsigned low = size_influence(loop->descends ? loop->last : loop->first, size, false);
    unsigned high = size_influence(upper_bound(loop), size, false);
    if (!low && !high)
        return ROLE_NONE;
    if (high & DIVIDES || (low & high & SCALES) || (high & RISES && is_step_around(node, size)))
        return ROLE_TILE;
    if (low == FALLS ? high == RISES : low == RISES && high == FALLS)
        return ROLE_RADIUS;
    if (!(high & RISES) || only_shifts(g, loop, size))
        return ROLE_OFFSET;
    loop_use use = use_of_loop(g, d, node, size);
    if (!use.moves && d->loop->height > node->depth + 1 && node->depth == 0)
        return ROLE_REPEATS;
    return use.slides && !use.moves_writes ? ROLE_FILTER : ROLE_EXTENT;
}

static int dimensions(guesser *g, const access *a) {
    int count = 0;
    for (int t = 0; t < a->address.count; t++) {
        const tw_expr *index = a->address.terms[t].index, *seen[TW_MAX_LOOP_DEPTH] = {0};
        int distinct = 0;
        for (const tw_node *loop = a->statement->parent; loop; loop = loop->parent) {
            if (!(index->counters >> loop->depth & 1))
                continue;
            const tw_expr *own = seen[distinct] = rate(g, index, loop);
            int k = 0;
            while (k < distinct && !tw_expr_equal(seen[k], own))
                k++;
            bool is_short =
                loop->loop.last->op == TW_NUMBER && loop->loop.first->op == TW_NUMBER &&
                fabs((double)loop->loop.last->value - (double)loop->loop.first->value) < 8;
            distinct += k == distinct && !expr_is(own, 0) && !is_short;
        }
        count += distinct;
    }
    return count;
}

void roles_cast(guesser *g, const draft *d) {
    roles_list_sizes(g, d);
    for (int u = 0; u < g->used_count; u++) {
        int size = g->used[u];
        for (int k = 0; k < d->node_count; k++)
            if (d->nodes[k]->is_loop)
                cast(g, size, role_in_bounds(g, d, d->nodes[k], size));
        for (int k = 0; k < d->access_count && g->roles[size] < ROLE_STRIDE; k++)
            for (int t = 0; t < d->accesses[k].address.count; t++)
                if (size_influence(d->accesses[k].address.terms[t].index, size, false) & SCALES)
                    cast(g, size, ROLE_STRIDE);
    }
    for (int k = 0; k < d->access_count && g->used_count; k++) {
        int rank = dimensions(g, &d->accesses[k]);
        g->rank = rank > g->rank ? rank : g->rank;
    }
}
