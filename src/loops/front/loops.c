/* Any loop of C as a counter with two bounds and a step. */
#include "loops/front/header.h"
#include "loops/front/script/exact.h"

#include <string.h>

static bool names_member(const syntax *e, void *field) {
    return e->kind == SYNTAX_MEMBER && !strcmp(e->name, field);
}

static bool is_tested(const syntax *loop, const carried *c) {
    const address *at = c->slot->address;
    const syntax *condition = loop->parts[LOOP_CONDITION];
    return *at->field ? syntax_any(condition, names_member, (void *)at->field)
                      : at->block->variable && syntax_mentions(condition, at->block->variable);
}

static bool can_count(const carried *c) {
    return c->rule == RULE_STEADY && c->tested.kind == VALUE_INTEGER && expr_sign(c->gain);
}

/* Of the variables in the condition, one that steps evenly; failing that, any. */
static const carried *tested_variable(const header *h) {
    const carried *found = NULL;
    for (int k = 0; k < h->all.count; k++) {
        const carried *c = &h->all.items[k];
        if (is_tested(h->source, c) &&
            (!found || (can_count(c) && !can_count(found)) ||
             (can_count(c) && c->slot->address->block->order < found->slot->address->block->order &&
              expr_sign(c->gain) >= expr_sign(found->gain))))
            found = c;
    }
    return found;
}

static const char *trouble(reader *r, const char *subject, const char *name, const char *why) {
    return tw_arena_print(r->arena, "%s %s %s", subject, name, why);
}

static void choose_counter(reader *r, header *h) {
    const carried *c = tested_variable(h);
    h->loop = (tw_loop){.iterator = c ? c->slot->name : "(iteration)",
                        .first = tw_expr_number(r->arena, 0),
                        .step = tw_expr_number(r->arena, 1)};
    if (c && c->rule != RULE_STEADY)
        h->trouble = trouble(r, "its counter", c->slot->name, "does not change by a fixed step");
    if (!c || !can_count(c))
        return;
    /* In the body of `while (i-- > 0)` the counter has already moved. */
    value first =
        value_apply(r, TW_ADD, c->before, value_apply(r, TW_SUBTRACT, c->tested, c->mark));
    if (first.kind != VALUE_INTEGER || first.number->counters & h->all.mark_bit) {
        h->trouble = trouble(r, "the first value of", c->slot->name, value_why(first));
    } else if (c->gain->counters) {
        h->trouble = trouble(r, "the step of", c->slot->name, "depends on another counter");
    } else {
        h->counter = c;
        h->loop.first = first.number;
        h->loop.descends = expr_sign(c->gain) < 0;
        h->loop.step = expr_times(r->arena, c->gain, expr_sign(c->gain));
    }
}

moment header_moment_at(reader *r, const header *h, const tw_expr *counter) {
    const tw_expr *distance = expr_times(
        r->arena, expr_difference(r->arena, counter, h->loop.first), header_direction(h));
    return (moment){expr_make(r->arena, TW_FLOOR_DIVIDE, distance, h->loop.step), distance,
                    h->loop.step, 0};
}

moment header_moment_after(reader *r, const header *h, const tw_expr *iterations) {
    return (moment){iterations, expr_product(r->arena, iterations, h->loop.step), h->loop.step, 0};
}

void header_bind(reader *r, const header *h, moment when) {
    for (int k = 0; k < h->all.count; k++) {
        const carried *c = &h->all.items[k];
        const c_type *type = c->slot->type;
        value v = induction_value(r, &h->all, c, when);
        if (c != h->counter && c->rule == RULE_STEADY && type->is_unsigned && type->bytes < 4)
            v = value_apply(r, TW_MODULO, v, value_number(r, 1 << 8 * type->bytes));
        path_bind(r, c->slot, v);
    }
}

static void limit(reader *r, header *h, const tw_expr *last) {
    tw_operator tighter = h->loop.descends ? TW_MAX : TW_MIN;
    h->loop.last = h->loop.last ? expr_make(r->arena, tighter, h->loop.last, last) : last;
}

/* A condition that cannot end the loop holds throughout if it holds at first. */
static void require_at_entry(reader *r, header *h, const tw_expr *condition) {
    condition = expr_substitute(r->arena, condition, h->leaf, h->loop.first);
    h->entry = expr_make(r->arena, TW_AND, h->entry, condition);
}

/* Solves slack >= 0, or slack != 0, for the counter. */
static bool solve(reader *r, header *h, const tw_expr *slack, bool is_unequal) {
    division parts = expr_divide(r->arena, slack, h->leaf);
    int sign = expr_sign(parts.quotient);
    if (!sign || parts.quotient->counters || parts.rest->counters & h->leaf->counters)
        return false;
    const tw_expr *rate = expr_times(r->arena, parts.quotient, sign), *rest = parts.rest;
    if (r->exact && is_unequal)
        header_claim_meeting(r, h, expr_times(r->arena, slack, -sign * header_direction(h)), rate);
    if (r->exact)
        claim_at_least(r, h->source, rate, 1, "the factor of its counter is not positive");
    if (is_unequal) { /* as < or >, whichever the counter runs into */
        rest = expr_plus(r->arena, expr_times(r->arena, rest, -sign * header_direction(h)), -1);
    } else if (sign == header_direction(h)) {
        require_at_entry(
            r, h,
            expr_not(r->arena, expr_make(r->arena, TW_LESS, slack, tw_expr_number(r->arena, 0))));
        return true;
    }
    draft_demand(r, h->source, (demand){rate, false, "the factor of the counter", 0});
    limit(r, h,
          expr_times(r->arena, expr_make(r->arena, TW_FLOOR_DIVIDE, rest, rate),
                     header_direction(h)));
    return true;
}

static bool bound_by(reader *r, header *h, const tw_expr *condition) {
    if (!(condition->counters & h->leaf->counters)) {
        require_at_entry(r, h, condition);
        return true;
    }
    if (condition->op == TW_AND)
        return bound_by(r, h, condition->a) && bound_by(r, h, condition->b);
    const tw_expr *denied = condition->op == TW_NOT ? condition->a : NULL;
    if (denied && denied->op == TW_OR)
        return bound_by(r, h, expr_not(r->arena, denied->a)) &&
               bound_by(r, h, expr_not(r->arena, denied->b));
    if (denied && denied->op == TW_EQUAL)
        return solve(r, h, expr_difference(r->arena, denied->a, denied->b), true);
    const tw_expr *slack = expr_slack(r->arena, condition);
    return slack && solve(r, h, slack, false);
}

/* Under what condition the iteration of the counter runs. The slots are left as its body finds
 * them. A `do` loop tests at the end of the iteration before. */
static value running_condition(reader *r, const header *h) {
    moment now = header_moment_at(r, h, h->leaf);
    header_bind(r, h, now);
    if (h->source->tests_last)
        return induction_earlier(r, &h->all, h->all.last_test, now);
    return run_loop_condition(r, h->source);
}

static const tw_expr *not_before_first(reader *r, const header *h, const tw_expr *last) {
    return expr_make(r->arena, h->loop.descends ? TW_MIN : TW_MAX, last, h->loop.first);
}

static bool tests_equality(const tw_expr *e) {
    return e && e->op >= TW_LESS &&
           (e->op == TW_EQUAL || tests_equality(e->a) || tests_equality(e->b));
}

/* An iteration runs if the one before it did not break, provided that a later one would too. */
static void bound_by_breaks(reader *r, header *h) {
    value stays = value_integer(expr_not(r->arena, h->all.breaks_if));
    stays = induction_earlier(r, &h->all, stays, header_moment_at(r, h, h->leaf));
    header alone = *h;
    alone.loop.last = NULL;
    alone.entry = tw_expr_number(r->arena, 1);
    h->bounds_breaks = stays.kind == VALUE_INTEGER && !tests_equality(stays.number) &&
                       bound_by(r, &alone, stays.number) && alone.loop.last &&
                       expr_is(alone.entry, 1);
    if (h->bounds_breaks)
        limit(r, h, not_before_first(r, h, alone.loop.last));
}

static void find_bounds(reader *r, header *h) {
    const syntax *source = h->source, *test = source->parts[LOOP_CONDITION];
    wrapping_mute(r, 1);
    value condition = running_condition(r, h);
    wrapping_mute(r, -1);
    if (h->trouble)
        return;
    if (condition.kind != VALUE_INTEGER) {
        h->trouble = trouble(r, "its condition", text_of(r, test), value_why(condition));
        return;
    }
    bool is_solved = bound_by(r, h, expr_truth(r->arena, condition.number));
    h->ends_by_wrapping = is_solved && !h->loop.last && h->counter && h->loop.descends &&
                          h->counter->slot->type->is_unsigned;
    if (h->ends_by_wrapping)
        limit(r, h, tw_expr_number(r->arena, 0)); /* i < n ends when i wraps around */
    if (source->tests_last && h->loop.last)
        h->loop.last = not_before_first(r, h, h->loop.last);
    if (h->all.breaks_if)
        bound_by_breaks(r, h);
    if (!is_solved || !h->loop.last || (source->tests_last && !expr_is(h->entry, 1)))
        h->trouble = test
                         ? trouble(r, "its condition", text_of(r, test), "is no bound on a counter")
                         : "it has no condition";
}

static value trip_count(reader *r, const header *h) {
    const tw_expr *trips = expr_plus(r->arena, header_moment_at(r, h, h->loop.last).iterations, 1);
    trips = tw_expr_apply(r->arena, TW_MAX, r->no_trips, trips);
    return value_pick(r, h->entry, value_integer(trips), value_number(r, 0));
}

static bool uses_thread(const tw_expr *e) { return e && e->counters & TW_USES_THREAD; }

static const char *running_variables(reader *r, const header *h) {
    const char *names = NULL;
    for (int k = 0; k < h->all.count; k++) {
        const carried *c = &h->all.items[k];
        const char *name = c->slot->name;
        if (c->is_read && c->rule != RULE_UNKNOWN && name != h->loop.iterator &&
            value_is_known(c->before) && !value_equal(c->after, c->mark))
            names = tw_add_to_list(r->arena, names, name);
    }
    return names;
}

static void record_loop(reader *r, const header *h) {
    if (r->exact)
        header_claim(r, h);
    const tw_expr *guard = r->path.guard;
    path_narrow(r, h->entry);
    tw_node *node = r->loop = draft_node(r, h->source);
    r->path.guard = guard;
    node->is_loop = true;
    node->loop = h->loop;
    node->loop.running = running_variables(r, h);
    draft_demand(r, h->source,
                 (demand){h->loop.step, false, trouble(r, "the step", "of", h->loop.iterator), 0});
    if (!r->exact)
        openmp_share_loop(r, h->source, node);
    if ((uses_thread(h->loop.first) || uses_thread(h->loop.last)) && !r->openmp.shared_depth)
        draft_note(
            r, "A loop's bounds depend on the thread's number; the figures are those of thread 0.");
    r->depth++;
    run_iteration(r, h->source, h->bounds_breaks);
    r->depth--;
    r->loop = node->parent;
}

static void bind_end(reader *r, const header *h) {
    value trips = h->trouble || h->all.breaks_if ? value_data(NULL) : trip_count(r, h);
    if (trips.kind == VALUE_INTEGER) {
        header_bind(r, h, header_moment_after(r, h, trips.number));
        if (r->exact)
            header_bind_as_if_run(r, h, trips.number);
        wrapping_mute(r, 1);
        if (!h->source->tests_last)
            run_loop_condition(r, h->source);
        wrapping_mute(r, -1);
        return;
    }
    for (int k = 0; k < h->all.count; k++)
        path_bind(r, h->all.items[k].slot, value_data("depends on where a loop ends"));
}

static header run_loop(reader *r, const syntax *loop) {
    header h = {.source = loop,
                .all = induction_find(r, loop),
                .entry = tw_expr_number(r->arena, 1),
                .leaf = tw_expr_leaf(r->arena, TW_COUNTER, r->depth)};
    path before = r->path;
    choose_counter(r, &h);
    find_bounds(r, &h);
    bool is_open = h.trouble || (h.all.breaks_if && !h.bounds_breaks);
    if (is_open && r->depth && absorbed_uses_only_scalars(loop))
        absorbed_record(r, loop, induction_slots(r, loop));
    else if (h.trouble && r->depth)
        draft_refuse(r, loop, "in the loop at line %d, %s", loop->place.line, h.trouble);
    else if (h.trouble)
        draft_refuse(r, loop, "%s", h.trouble);
    else if (reader_is_recording(r))
        record_loop(r, &h);
    path_restore(r, before);
    bind_end(r, &h);
    return h;
}

/* What a variable is likely to hold in a loop that is skipped: its value halfway through. */
static const tw_expr *likely_value(reader *r, const header *h, const slot *s) {
    for (int k = 0; k < h->all.count; k++) {
        const carried *c = &h->all.items[k];
        if (c->slot != s)
            continue;
        value trips = h->trouble ? value_data(NULL) : trip_count(r, h);
        value half = value_apply(r, TW_FLOOR_DIVIDE, trips, value_number(r, 2));
        if (half.kind != VALUE_INTEGER || c->rule == RULE_TRAILING)
            return c->before.number;
        return induction_value(r, &h->all, c, header_moment_after(r, h, half.number)).number;
    }
    return NULL;
}

static void forget(reader *r, const header *h, slot_list slots) {
    for (int k = 0; k < slots.count; k++) {
        slot *s = slots.items[k];
        if (s->type->kind == TYPE_INTEGER)
            path_bind(r, s, value_integer(sizes_new(r, s->name, likely_value(r, h, s))));
        else
            slot_assign(r, s, value_data(NULL));
    }
}

/* The loops inside become nests, and what this one changes becomes their sizes. */
static void look_inside(reader *r, const header *h) {
    path before = r->path;
    slot_list slots = induction_slots(r, h->source);
    forget(r, h, slots);
    const tw_expr *outer_guard = r->outer_guard;
    r->outer_guard = tw_expr_apply(r->arena, TW_AND, outer_guard, before.guard);
    if (h->source->height > 1)
        run_iteration(r, h->source, false);
    r->outer_guard = outer_guard;
    slots = path_changes(r, r->path.bindings, before.bindings);
    path_restore(r, before);
    forget(r, &(header){0}, slots);
}

static void check_rows(reader *r, const draft *d) {
    for (int k = 0; k < d->access_count; k++) {
        const block *b = d->accesses[k].address.block;
        if (d->accesses[k].reference.writes && b->followed_in == d && b->rewired_in == d)
            draft_refuse(r, d->accesses[k].source,
                         "it sets the row pointer %s, and also follows those of %s",
                         text_of(r, d->accesses[k].source), b->name);
    }
}

static draft *open_nest(reader *r, const syntax *loop) {
    draft *d = r->nest = TW_NEW(r->arena, draft, 1);
    *TW_APPEND(r->arena, r->drafts, r->draft_count) = d;
    d->loop = loop;
    d->reached_if = tw_expr_apply(r->arena, TW_AND, r->outer_guard, r->path.guard);
    r->path = (path){r->path.bindings, tw_expr_number(r->arena, 1), NULL};
    r->landings = (landings){0};
    r->work_limit = r->work + NEST_WORK;
    r->expression_depth = 0;
    if (loop->height > TW_MAX_LOOP_DEPTH)
        draft_refuse(r, loop, "it is more than %d loops deep", TW_MAX_LOOP_DEPTH);
    else if (r->work > FUNCTION_WORK)
        draft_refuse(r, loop, "the function is too large to follow this far");
    return d;
}

static void try_nest(reader *r, const syntax *loop, const binding *before_start) {
    path before = r->path;
    landings outer = r->landings;
    header h = {.source = loop};
    int expression_depth = r->expression_depth;
    draft *d = open_nest(r, loop);
    d->bindings_before = before_start;
    if (!d->refusal)
        h = run_loop(r, loop);
    check_rows(r, d);
    exits_settle(d);
    r->nest = NULL;
    r->landings = outer;
    r->expression_depth = expression_depth;
    if (d->refusal) {
        r->openmp.shared_depth = 0;
        path_restore(r, before);
        look_inside(r, &h);
        return;
    }
    r->path = (path){r->path.bindings, before.guard, before.doubts};
    for (int k = 0; k < h.all.count; k++) {
        value v = slot_value(r, h.all.items[k].slot);
        if (v.kind != VALUE_INTEGER)
            slot_assign(r, h.all.items[k].slot, v);
    }
}

void loops_read_alone(reader *r, const syntax *loop) {
    draft *d = open_nest(r, loop);
    if (!d->refusal && r->exact->last != loop) {
        copies_open_loop(r, loop, "once", tw_expr_number(r->arena, 0));
        execute(r, loop->parts[LOOP_BODY]);
        copies_close_loop(r);
    } else if (!d->refusal) {
        loops_execute(r, loop);
    }
    check_rows(r, d);
}

void loops_execute(reader *r, const syntax *loop) {
    const binding *before_start = r->path.bindings;
    r->in_header = true;
    execute(r, loop->parts[LOOP_START]);
    r->in_header = false;
    if (!r->nest)
        try_nest(r, loop, before_start);
    else if (r->expression_depth)
        absorbed_unroll(r, loop);
    else
        run_loop(r, loop);
}
