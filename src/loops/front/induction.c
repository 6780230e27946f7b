#include "loops/front/induction.h"

#include <string.h>

typedef struct changes {
    slot_list slots;
} changes;

typedef struct collector {
    reader *reader;
    slot_list *slots;
} collector;

static bool collect(reader *r, slot_list *slots, slot *s) {
    if (!s || s->visit == r->visit)
        return false;
    s->visit = r->visit;
    *TW_APPEND(r->arena, slots->items, slots->count) = s;
    return true;
}

static bool collect_assigned(const syntax *e, void *context) {
    collector *c = context;
    c_variable *variable = syntax_changed_variable(e);
    c->reader->work++;
    if (variable && e->kind == SYNTAX_ASSIGN)
        collect(c->reader, c->slots,
                memory_slot(c->reader, memory_variable(c->reader, variable), variable->type,
                            variable->name));
    return false;
}

slot_list induction_slots(reader *r, const syntax *loop) {
    if (!loop->changes) {
        changes *found = ((syntax *)loop)->changes = TW_NEW(r->arena, changes, 1);
        r->visit++;
        for (int part = LOOP_PARTS - 1; part > LOOP_START; part--)
            syntax_any(loop->parts[part], collect_assigned, &(collector){r, &found->slots});
    }
    return loop->changes->slots;
}

value run_loop_condition(reader *r, const syntax *loop) {
    const syntax *condition = loop->parts[LOOP_CONDITION];
    if (!condition)
        return value_number(r, 1);
    r->expression_depth++;
    value v = evaluate(r, condition);
    r->expression_depth--;
    return v;
}

void run_iteration(reader *r, const syntax *loop) {
    landings outer = r->landings;
    path before = r->path;
    int open_jumps = r->open_jumps;
    r->path.guard = tw_expr_number(r->arena, 1);
    landing next = landing_begin(r), out = {.start = r->path, .ends_loop = true};
    r->landings = (landings){.on_break = &out, .on_continue = &next};
    execute(r, loop->parts[LOOP_BODY]);
    landing_end(r, &next);
    r->in_header = true;
    execute(r, loop->parts[LOOP_NEXT]);
    r->in_header = false;
    r->landings = outer;
    r->open_jumps = open_jumps;
    r->path.guard = before.guard;
    r->path.doubts = before.doubts;
}

static value new_mark(reader *r, const induction *all, const carried *c) {
    if (c->slot->type->kind == TYPE_INTEGER) {
        tw_expr *mark = TW_NEW(r->arena, tw_expr, 1);
        *mark =
            (tw_expr){.op = TW_SIZE, .value = -++r->marks, .counters = all->mark_bit, .weight = 1};
        return value_integer(mark);
    }
    block *mark = block_new(r, c->slot->name, 0);
    mark->is_mark = true;
    mark->stands_for = c->before.kind == VALUE_POINTER ? c->before.address->block : NULL;
    return value_pointer(address_start(r, mark));
}

/* Returns whether the trial met a slot that it had not marked. */
static bool run_trial(reader *r, const syntax *loop, induction *all) {
    slot_list slots = induction_slots(r, loop);
    path before = r->path;
    int slot_count = r->slot_count;
    all->count = slots.count;
    all->items = TW_NEW(r->arena, carried, slots.count);
    for (int k = 0; k < slots.count; k++) {
        carried *c = &all->items[k];
        *c = (carried){.slot = slots.items[k], .before = slot_value(r, slots.items[k])};
        c->mark = new_mark(r, all, c);
        path_bind(r, c->slot, c->mark);
    }
    if (!loop->tests_last)
        run_loop_condition(r, loop);
    for (int k = 0; k < all->count; k++)
        all->items[k].tested = slot_value(r, slots.items[k]);
    run_iteration(r, loop);
    if (loop->tests_last)
        all->last_test = run_loop_condition(r, loop);
    for (int k = 0; k < all->count; k++)
        all->items[k].after = slot_value(r, slots.items[k]);
    slot_list written = path_changes(r, r->path.bindings, before.bindings);
    path_restore(r, before);
    r->visit++;
    for (int k = 0; k < slots.count; k++)
        slots.items[k]->visit = r->visit;
    bool is_incomplete = r->slot_count != slot_count;
    for (int k = 0; k < written.count; k++)
        if (!written.items[k]->address->block->is_transient)
            is_incomplete |= collect(r, &loop->changes->slots, written.items[k]);
    return is_incomplete;
}

static bool is_steady_pointer(const induction *all, const carried *c) {
    const address *end = c->after.address;
    return end->block == c->mark.address->block && !end->row_count && !end->offset &&
           !(address_counters(end) & all->mark_bit);
}

static change_rule gaining_rule(reader *r, const induction *all, carried *c) {
    if (!value_is_known(c->after))
        return RULE_UNKNOWN;
    if (c->after.kind == VALUE_POINTER)
        return is_steady_pointer(all, c) ? RULE_STEADY : RULE_UNKNOWN;
    const tw_expr *end = c->after.number;
    bool wraps = end->op == TW_REMAINDER || end->op == TW_MODULO;
    c->gain = expr_difference(r->arena, wraps ? end->a : end, c->mark.number);
    c->modulus = wraps ? end->b : NULL;
    if (c->gain->counters & all->mark_bit)
        return RULE_UNKNOWN;
    return wraps ? RULE_CIRCULAR : RULE_STEADY;
}

/* Puts values in the place of marks. */
typedef struct unmarking {
    const induction *all;
    const value *values; /* one for each item */
    bool failed;
} unmarking;

static const tw_expr *unmark_leaf(const tw_expr *e, void *context) {
    unmarking *u = context;
    if (!(e->counters & u->all->mark_bit))
        return e;
    for (int k = 0; !e->a && k < u->all->count; k++)
        if (u->all->items[k].mark.number == e && u->values[k].kind == VALUE_INTEGER)
            return u->values[k].number;
    u->failed |= !e->a;
    return NULL;
}

static value unmark(reader *r, const induction *all, value v, const value *values) {
    unmarking u = {all, values, false};
    r->work += all->count / 8;
    if (v.kind == VALUE_INTEGER) {
        const tw_expr *result = expr_rewrite(r->arena, v.number, unmark_leaf, &u);
        return u.failed ? value_data(NULL) : value_integer(result);
    }
    for (int k = 0; value_is_known(v) && k < all->count; k++)
        if (value_equal(v, all->items[k].mark))
            return values[k];
    return value_data(NULL);
}

/* Runs the loop for `period` iterations, on the items that are still `able` to have that period.
 * Returns whether none dropped out. */
static bool try_period(reader *r, induction *all, int period, bool *able) {
    value *state = TW_NEW(r->arena, value, all->count);
    for (int step = 0; step < period; step++) {
        for (int k = 0; k < all->count; k++)
            state[k] = !able[k] ? value_data(NULL)
                       : step   ? all->items[k].cycle[step]
                                : all->items[k].before;
        for (int k = 0; k < all->count; k++) {
            if (able[k]) {
                all->items[k].cycle[step] = state[k];
                all->items[k].cycle[step + 1] = unmark(r, all, all->items[k].after, state);
            }
        }
    }
    bool is_stable = true;
    for (int k = 0; k < all->count; k++) {
        bool returns = able[k] && value_equal(all->items[k].cycle[period], all->items[k].before);
        is_stable &= returns == able[k];
        able[k] = returns;
    }
    return is_stable;
}

static void find_cycles(reader *r, induction *all) {
    bool *able = TW_NEW(r->arena, bool, all->count);
    for (int period = 2; period <= LONGEST_CYCLE; period++) {
        for (int k = 0; k < all->count; k++)
            able[k] = all->items[k].rule == RULE_UNKNOWN && value_is_known(all->items[k].after);
        while (!try_period(r, all, period, able))
            continue;
        for (int k = 0; k < all->count; k++) {
            if (able[k]) {
                all->items[k].rule = RULE_CYCLE;
                all->items[k].period = period;
            }
        }
    }
}

induction induction_find(reader *r, const syntax *loop) {
    enum { MOST_TRIALS = 8 };
    induction all = {.mark_bit = TW_USES_THREAD << (r->depth + 1)};
    bool was_left = r->leaves_loop, is_incomplete = true;
    r->leaves_loop = false;
    r->trials++;
    r->depth++;
    for (int k = 0; k < MOST_TRIALS && is_incomplete; k++)
        is_incomplete = run_trial(r, loop, &all);
    r->depth--;
    r->trials--;
    all.is_left_early = r->leaves_loop;
    r->leaves_loop |= was_left;
    if (is_incomplete)
        draft_refuse(r, loop, "its variables depend on each other in too long a chain");
    for (int k = 0; k < all.count; k++)
        all.items[k].rule = gaining_rule(r, &all, &all.items[k]);
    find_cycles(r, &all);
    for (int k = 0; k < all.count; k++)
        if (all.items[k].rule == RULE_UNKNOWN && all.items[k].after.kind == VALUE_INTEGER)
            all.items[k].rule = RULE_TRAILING;
    return all;
}

static value gained(reader *r, const tw_expr *gain, moment when) {
    division parts = expr_divide(r->arena, gain, when.step);
    bool is_multiple = expr_is(parts.rest, 0);
    return value_apply(r, TW_MULTIPLY, value_integer(is_multiple ? parts.quotient : gain),
                       value_integer(is_multiple ? when.distance : when.iterations));
}

static value steady_value(reader *r, const carried *c, moment when) {
    if (c->after.kind == VALUE_INTEGER)
        return value_apply(r, TW_ADD, c->before, gained(r, c->gain, when));
    const address *at = address_of_pointer(r, c->before), *moves = c->after.address;
    for (int k = 0; k < moves->count; k++)
        at = address_step(r, at, gained(r, moves->terms[k].index, when), moves->terms[k].stride);
    return value_pointer(at);
}

static value irregular(reader *r, const carried *c) {
    const char *why = c->after.why;
    return value_data(
        tw_arena_print(r->arena, "depends on %s, which %s", c->slot->name,
                       why && !strncmp(why, "is read", 7) ? why : "changes irregularly"));
}

value induction_earlier(reader *r, const induction *all, value marked, moment when) {
    if (marked.kind != VALUE_INTEGER)
        return value_data(value_why(marked));
    moment earlier = {expr_plus(r->arena, when.iterations, -1),
                      expr_difference(r->arena, when.distance, when.step), when.step};
    value *state = TW_NEW(r->arena, value, all->count);
    for (int k = 0; k < all->count; k++)
        if (all->items[k].rule != RULE_TRAILING && all->items[k].mark.number &&
            expr_mentions(marked.number, all->items[k].mark.number))
            state[k] = induction_value(r, all, &all->items[k], earlier);
    return unmark(r, all, marked, state);
}

static value trailing_value(reader *r, const induction *all, const carried *c, moment when) {
    value later = induction_earlier(r, all, c->after, when);
    if (!value_is_known(later) || !value_is_known(c->before))
        return irregular(r, c);
    const tw_expr *is_first =
        expr_make(r->arena, TW_EQUAL, when.distance, tw_expr_number(r->arena, 0));
    const tw_expr *extended = expr_difference(r->arena, later.number, c->before.number);
    if (expr_is(expr_divide(r->arena, extended, when.distance).rest, 0))
        return later; /* it starts as if there had been an iteration before the first */
    return value_pick(r, is_first, c->before, later);
}

value induction_value(reader *r, const induction *all, const carried *c, moment when) {
    switch (c->rule) {
    case RULE_STEADY:
        return steady_value(r, c, when);
    case RULE_CIRCULAR:
        return value_apply(r, c->after.number->op, steady_value(r, c, when),
                           value_integer(c->modulus));
    case RULE_CYCLE: {
        const tw_expr *period = tw_expr_number(r->arena, c->period);
        const tw_expr *turn = expr_make(r->arena, TW_MODULO, when.iterations, period);
        return turn->op == TW_NUMBER ? c->cycle[turn->value]
                                     : value_choose(r, turn, c->period, c->cycle);
    }
    case RULE_TRAILING:
        return trailing_value(r, all, c, when);
    default:
        return irregular(r, c);
    }
}
