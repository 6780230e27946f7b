/* Ways through a function that part and meet again. */
#include "loops/front/reader.h"

static int length_of(const binding *b) { return b ? b->length : 0; }

void path_bind(reader *r, slot *s, value v) {
    value *kept = TW_NEW(r->arena, value, 1);
    binding *added = TW_NEW(r->arena, binding, 1);
    *kept = v;
    *added = (binding){s, kept, s->current, r->path.bindings, length_of(r->path.bindings) + 1};
    s->current = kept;
    r->path.bindings = added;
    r->work++;
}

static const binding *common_ancestor(const binding *a, const binding *b) {
    while (a && b && a != b) {
        if (a->length > b->length)
            a = a->older;
        else
            b = b->older;
    }
    return a == b ? a : NULL;
}

void path_restore(reader *r, path to) {
    const binding *common = common_ancestor(r->path.bindings, to.bindings);
    for (const binding *b = r->path.bindings; b && b != common; b = b->older)
        b->slot->current = b->replaced;
    r->visit++;
    for (const binding *b = to.bindings; b && b != common; b = b->older) {
        if (b->slot->visit != r->visit)
            b->slot->current = b->value;
        b->slot->visit = r->visit;
    }
    r->path = to;
}

slot_list path_changes(reader *r, const binding *a, const binding *b) {
    const binding *common = common_ancestor(a, b), *ends[] = {a, b};
    slot_list changed = {0};
    r->visit++;
    for (int k = 0; k < 2; k++) {
        for (const binding *at = ends[k]; at && at != common; at = at->older, r->work++) {
            if (at->slot->visit != r->visit)
                *TW_APPEND(r->arena, changed.items, changed.count) = at->slot;
            at->slot->visit = r->visit;
        }
    }
    return changed;
}

static doubt *doubt_new(reader *r, block *decider, const doubt *outer) {
    doubt *added = TW_NEW(r->arena, doubt, 1);
    *added = (doubt){.decider = decider, .outer = outer};
    return added;
}

static void set_guard(reader *r, const tw_expr *guard) {
    if (guard->weight > TW_MAX_WEIGHT / 2) {
        draft_refuse(r, NULL, "its conditions are too many to follow");
        guard = tw_expr_number(r->arena, 1);
        r->path.doubts = doubt_new(r, NULL, r->path.doubts);
    }
    r->path.guard = guard;
}

void path_narrow(reader *r, const tw_expr *condition) {
    set_guard(r, expr_make(r->arena, TW_AND, r->path.guard, condition));
}

static const doubt *doubts_union(reader *r, const doubt *a, const doubt *b) {
    if (r->exact && a != b) /* no list of deciders says which way the code has come */
        return doubt_new(r, NULL, NULL);
    for (const doubt *d = b; d; d = d->outer) {
        const doubt *same = a;
        for (; same && same->decider != d->decider; r->work++)
            same = same->outer;
        if (!same)
            a = doubt_new(r, d->decider, a);
    }
    return a;
}

/* Before a nest, a choice between two sizes is clearer as one size than as a condition. */
static value merged_before_nest(reader *r, const slot *s, value merged, value a, value b) {
    if (s->type->kind != TYPE_INTEGER || s->address->block->is_transient ||
        a.kind != VALUE_INTEGER || b.kind != VALUE_INTEGER || value_equal(a, b))
        return merged;
    bool is_clamp = merged.kind == VALUE_INTEGER &&
                    (merged.number->op == TW_MIN || merged.number->op == TW_MAX);
    if (is_clamp || (merged.kind == VALUE_INTEGER && merged.number->counters))
        return merged;
    const tw_expr *likely = a.number->op == TW_NUMBER   ? a.number
                            : b.number->op == TW_NUMBER ? b.number
                                                        : merged.number;
    return value_integer(sizes_new(r, s->name, likely));
}

/* `is_current` tells the current way from the other; it is null if data decide. */
static void join(reader *r, path other, const tw_expr *is_current) {
    path current = r->path;
    if (path_is_dead(current) || path_is_dead(other)) {
        path_restore(r, path_is_dead(other) ? current : other);
        return;
    }
    slot_list changed = path_changes(r, current.bindings, other.bindings);
    value *own = TW_NEW(r->arena, value, changed.count);
    for (int k = 0; k < changed.count; k++)
        own[k] = slot_value(r, changed.items[k]);
    path_restore(r, other);
    for (int k = 0; k < changed.count; k++) {
        slot *s = changed.items[k];
        value theirs = slot_value(r, s);
        if (value_equal(own[k], theirs))
            continue;
        value merged = is_current ? value_pick(r, is_current, own[k], theirs)
                                  : value_either(own[k], theirs,
                                                 value_is_known(own[k]) ? theirs.why : own[k].why);
        slot_assign(r, s, r->nest ? merged : merged_before_nest(r, s, merged, own[k], theirs));
    }
    if (r->open_jumps) { /* else the caller goes back to how things were before the ways parted */
        set_guard(r, expr_make(r->arena, TW_OR, current.guard, other.guard));
        r->path.doubts = r->nest ? doubts_union(r, current.doubts, other.doubts) : current.doubts;
    }
}

static void rejoin(reader *r, path before, int jumps_before) {
    if (r->open_jumps == jumps_before) {
        r->path.guard = before.guard;
        r->path.doubts = before.doubts;
    }
}

static void enter_branch(reader *r, const branching *b, bool outcome) {
    path_restore(r, b->before);
    path_narrow(r, value_needs(r, b->condition, outcome));
    r->path.doubts = b->doubts;
    if (r->exact && b->condition.kind != VALUE_INTEGER) {
        doubt *own = doubt_new(r, b->doubts->decider, b->doubts->outer);
        own->outcome = outcome;
        r->path.doubts = own;
    }
}

branching branch_begin(reader *r, value condition, bool first, block *decider) {
    branching b = {.before = r->path,
                   .condition = condition,
                   .doubts = r->path.doubts,
                   .jumps_before = r->open_jumps};
    if (condition.kind != VALUE_INTEGER)
        b.doubts = doubt_new(r, decider, b.doubts);
    enter_branch(r, &b, first);
    return b;
}

void branch_switch(reader *r, branching *b, bool second) {
    b->after_first = r->path;
    enter_branch(r, b, second);
}

void branch_end(reader *r, const branching *b, bool second) {
    bool is_known = b->condition.kind == VALUE_INTEGER;
    join(r, b->after_first, is_known ? value_needs(r, b->condition, second) : NULL);
    rejoin(r, b->before, b->jumps_before);
}

landing landing_begin(const reader *r) {
    return (landing){.start = r->path, .jumps_before = r->open_jumps};
}

void landing_join(reader *r, const landing *at, path other) {
    bool is_known = r->path.doubts == at->start.doubts && other.doubts == at->start.doubts;
    r->open_jumps++;
    join(r, other, is_known ? r->path.guard : NULL);
    r->open_jumps--;
}

void landing_jump(reader *r, landing *to) {
    path here = r->path;
    r->open_jumps++;
    if (to) {
        if (to->arrivals++)
            landing_join(r, to, to->arrived);
        to->arrived = r->path;
    }
    here.guard = tw_expr_number(r->arena, 0);
    path_restore(r, here);
}

void landing_end(reader *r, const landing *at) {
    if (at->arrivals)
        landing_join(r, at, at->arrived);
    r->open_jumps -= at->arrivals;
    rejoin(r, at->start, at->jumps_before);
}
