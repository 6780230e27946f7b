/* Values for the sizes that neither the user nor the source gives, by the part that each plays. */
#include "loops/front/ranges.h"
#include "loops/front/roles.h"

#include <math.h>
#include <string.h>

enum { LARGEST = 1 << 30, MANY_REPEATS = 100, MANY_TAPS = 32, LONG_VECTOR = 4000000 };

static void derive(guesser *g) {
    reader *r = g->reader;
    for (int k = 0; k < g->derived_count; k++) {
        int size = g->derived[k];
        const symbol *s = &r->symbols[size];
        int64_t number;
        if (!tw_expr_evaluate(s->exponent ? s->exponent : s->suggestion, r->sizes, NULL, &number))
            continue;
        if (s->exponent)
            r->sizes[size].value = number >= 0 && number < 63 ? INT64_C(1) << number : 0;
        else if (number > 0 || g->roles[size] < ROLE_EXPONENT)
            r->sizes[size].value = number;
    }
}

static void set(guesser *g, int size, double number) {
    g->reader->sizes[size].value = (int64_t)fmax(0, fmin(number, LARGEST));
    derive(g);
}

static double value_of(const guesser *g, int size) { return (double)g->reader->sizes[size].value; }

static void set_defaults(guesser *g) {
    static const int64_t defaults[] = {
        [ROLE_FLAG] = 1,   [ROLE_EXPONENT] = 4, [ROLE_STEP] = 1, [ROLE_REPEATS] = 10,
        [ROLE_FILTER] = 5, [ROLE_RADIUS] = 2,   [ROLE_TILE] = 32};
    reader *r = g->reader;
    /* New code is tuned for large problems. */
    static const int64_t usual_extents[] = {1000, 100, 32}, large_extents[] = {2000, 300, 64};
    g->extent = (r->exact ? large_extents : usual_extents)[(g->rank > 2) + (g->rank > 3)];
    if (r->expects_long_vectors && g->rank < 2)
        g->extent = LONG_VECTOR;
    for (int k = 0; k < r->size_count; k++) {
        role part = g->roles[k];
        bool is_assumed = r->sizes[k].origin == TW_SIZE_ASSUMED;
        bool is_large = part == ROLE_NONE || part == ROLE_LIMIT || part == ROLE_EXTENT;
        if (is_assumed)
            r->sizes[k].value = is_large ? g->extent : defaults[part];
        if (is_assumed && part == ROLE_REPEATS && r->exact)
            r->sizes[k].value = MANY_REPEATS;
        if (is_assumed && part == ROLE_FILTER && r->exact && r->drafts[0]->loop->height == 2)
            r->sizes[k].value = MANY_TAPS; /* along one axis */
        const tw_expr *exponent = r->symbols[k].exponent;
        for (int e = 0; exponent && part == ROLE_EXTENT && e < k; e++)
            if (g->roles[e] == ROLE_EXPONENT && r->sizes[e].origin == TW_SIZE_ASSUMED &&
                size_influence(exponent, e, false) == RISES)
                r->sizes[e].value = llround(log2((double)g->extent));
        if (exponent || (is_assumed && r->symbols[k].suggestion))
            g->derived[g->derived_count++] = k;
    }
    derive(g);
}

static double longest_run(const guesser *g, const tw_node *node) {
    range_scope scope = range_scope_at(g->reader->sizes, node);
    range first = range_of(&scope, node->loop.first), last = range_of(&scope, node->loop.last);
    return 1 + (node->loop.descends ? first.high - last.low : last.high - first.low);
}

/* A size such as k in `for (i = k; i < n; i++)` shrinks until the loop runs. */
static void open_loop(guesser *g, const tw_node *node) {
    for (int u = 0; u < g->used_count; u++) {
        int size = g->used[u];
        for (double run; (run = longest_run(g, node)) < 2;) {
            double before = value_of(g, size);
            set(g, size, floor(before / 2));
            if (longest_run(g, node) <= run) {
                set(g, size, before);
                break;
            }
        }
    }
}

static range term_range(const guesser *g, const access *a, const tw_expr *e) {
    range_scope scope = range_scope_at(g->reader->sizes, a->statement);
    return range_at(g->reader->arena, &scope, a->statement, e);
}

static double excess(const guesser *g, const access *a, const term *t) {
    return term_range(g, a, t->index).high + 1 - term_range(g, a, t->extent).low;
}

/* The largest value with which a subscript stays within its declared extent. */
static void shrink_to_fit(guesser *g, const access *a, const term *t, int size) {
    double low = 1, high = value_of(g, size), before = excess(g, a, t);
    set(g, size, low);
    double least = fmax(0, excess(g, a, t));
    if (least >= before)
        low = high;
    while (high - low > 1) {
        double middle = floor((low + high) / 2);
        set(g, size, middle);
        *(excess(g, a, t) <= least ? &low : &high) = middle;
    }
    set(g, size, low);
}

/* How much a size must be for the rows that it separates not to overlap. */
static double row_length(guesser *g, const access *a, const tw_expr *index, int size) {
    division parts = expr_divide(g->reader->arena, index, g->reader->symbols[size].leaf);
    if (!parts.rest
             ->counters) { /* x[i * incx + first] and a[i * lda + column] differ in name only */
        const char *name = g->reader->sizes[size].name;
        bool is_row = parts.rest->op == TW_NUMBER
                          ? !strncasecmp(name, "ld", 2)
                          : !strcasestr(name, "inc") && !strcasestr(name, "step");
        return is_row ? (double)g->extent : 1;
    }
    if (size_influence(parts.rest, size, false) & SCALES && parts.rest->op == TW_DIVIDE)
        return (double)g->extent; /* the row is sampled, as in x * width / new_width */
    for (int depth = 0; depth < TW_MAX_LOOP_DEPTH; depth++) {
        const tw_expr *counter = tw_expr_leaf(g->reader->arena, TW_COUNTER, depth);
        if (parts.quotient->counters >> depth & 1 &&
            expr_divide(g->reader->arena, parts.rest, counter).quotient->op != TW_NUMBER)
            return 1; /* it only pads rows that another size measures, as in n + 2 * halo */
    }
    range_scope unit = {.sizes = g->reader->sizes};
    for (int depth = 0; depth < TW_MAX_LOOP_DEPTH; depth++)
        unit.counters[depth].high = 1;
    range step = range_of(&unit, parts.quotient), row = term_range(g, a, parts.rest);
    return ceil((row.high - fmin(0, row.low) + 1) / fmax(1, step.high - step.low));
}

/* Strides start at 0 and grow, those of the innermost counters first. */
static void fit_strides(guesser *g, const draft *d, int depth) {
    for (int u = 0; u < g->used_count; u++) {
        int size = g->used[u];
        double needed = 0;
        for (int k = 0; k < d->access_count && g->roles[size] == ROLE_STRIDE && !value_of(g, size);
             k++) {
            const access *a = &d->accesses[k];
            for (const term *t = a->address.terms; t < a->address.terms + a->address.count; t++) {
                const tw_expr *leaf = g->reader->symbols[size].leaf;
                if (size_influence(t->extent, size, false) == RISES)
                    needed = fmax(
                        needed, fmax(1, t->index->counters ? excess(g, a, t) : (double)g->extent));
                else if (expr_divide(g->reader->arena, t->index, leaf).quotient->counters >> depth &
                         1)
                    needed = fmax(needed, row_length(g, a, t->index, size));
            }
        }
        if (needed > 0)
            set(g, size, needed);
    }
}

static void fit_term(guesser *g, const access *a, const term *t) {
    for (int u = 0; u < g->used_count; u++) {
        int size = g->used[u];
        if (g->roles[size] == ROLE_EXTENT && t->extent && !size_influence(t->extent, size, false) &&
            excess(g, a, t) > 0 &&
            term_range(g, a, t->extent).low > 0) /* else the length is yet to grow */
            shrink_to_fit(g, a, t, size);
        if (g->roles[size] == ROLE_OFFSET && size_influence(t->index, size, false) == RISES &&
            term_range(g, a, t->index).low < -1)
            set(g, size, value_of(g, size) - term_range(g, a, t->index).low);
    }
}

static void meet_demand(guesser *g, const demand *wanted, int size) {
    const range_scope outside = {.sizes = g->reader->sizes};
    unsigned effect = size_influence(wanted->number, size, false);
    double now = range_of(&outside, wanted->number).low;
    if (wanted->is_power_of_two && effect == RISES)
        set(g, size, value_of(g, size) + exp2(round(log2(fmax(2, now)))) - now);
    else if (now <= 0 && (effect == DIVIDES || effect == FALLS))
        set(g, size, 1);
}

static bool holds(const guesser *g, const tw_expr *guard) {
    return range_of(&(range_scope){.sizes = g->reader->sizes}, guard).high > 0;
}

/* Tries each number in a part of the guard, and its neighbours. */
static bool satisfy(guesser *g, const tw_expr *guard, const tw_expr *part, int size) {
    for (int k = 0; part && part->op == TW_NUMBER && k < 3; k++) {
        set(g, size, (double)part->value + (k == 2 ? -1 : k));
        if (holds(g, guard))
            return true;
    }
    return part && (satisfy(g, guard, part->a, size) || satisfy(g, guard, part->b, size));
}

/* A flag takes the first branch that it decides. */
static void raise_flags(guesser *g, const tw_expr *guard) {
    for (int u = 0; u < g->used_count && guard && !guard->counters; u++) {
        int size = g->used[u];
        if (g->roles[size] != ROLE_FLAG || !tw_expr_mentions(guard, g->reader->symbols[size].leaf))
            continue;
        g->roles[size] = ROLE_SETTLED;
        if (!holds(g, guard) && !satisfy(g, guard, guard, size))
            set(g, size, 1);
    }
}

static void fit_draft(guesser *g, const draft *d) {
    for (int k = 0; k < d->node_count; k++)
        raise_flags(g, d->nodes[k]->guard);
    for (int k = 0; k < d->demand_count; k++)
        for (int u = 0; u < g->used_count; u++)
            meet_demand(g, &d->demands[k], g->used[u]);
    for (int k = 0; k < d->access_count; k++)
        for (int t = 0; t < d->accesses[k].address.count; t++)
            fit_term(g, &d->accesses[k], &d->accesses[k].address.terms[t]);
    for (int k = 0; k < d->node_count; k++)
        if (d->nodes[k]->is_loop)
            open_loop(g, d->nodes[k]);
    for (int depth = TW_MAX_LOOP_DEPTH - 1; depth >= 0; depth--)
        fit_strides(g, d, depth);
}

void assume_sizes(reader *r) {
    guesser g = {r, TW_NEW(r->arena, role, r->size_count),
                 .used = TW_NEW(r->arena, int, r->size_count),
                 .derived = TW_NEW(r->arena, int, r->size_count)};
    for (int k = 0; k < r->draft_count; k++)
        if (!r->drafts[k]->refusal)
            roles_cast(&g, r->drafts[k]);
    set_defaults(&g);
    for (int k = 0; k < r->draft_count; k++) {
        if (r->drafts[k]->refusal)
            continue;
        roles_list_sizes(&g, r->drafts[k]);
        if (g.used_count)
            fit_draft(&g, r->drafts[k]);
    }
    for (int k = 0; k < r->size_count; k++)
        if (g.roles[k] == ROLE_STRIDE && r->sizes[k].origin == TW_SIZE_ASSUMED &&
            !r->sizes[k].value)
            set(&g, k, (double)g.extent);
}
