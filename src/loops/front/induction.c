#include "loops/front/induction.h"

#include <string.h>

typedef struct changes {
    slot_list slots;
    const struct exact *reading; /* each exact one has slots of its own */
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
    if (!loop->changes || loop->changes->reading != r->exact) {
        changes *found = ((syntax *)loop)->changes = TW_NEW(r->arena, changes, 1);
        found->reading = r->exact;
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

landing run_iteration(reader *r, const syntax *loop, bool is_bounded) {
    landings outer = r->landings;
    path before = r->path;
    int open_jumps = r->open_jumps;
    r->path.guard = tw_expr_number(r->arena, 1);
    landing next = landing_begin(r), out = {.start = r->path,
                                            .taken_if = tw_expr_number(r->arena, 0),
                                            .is_bounded = is_bounded};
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
    return out;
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
    carried **outer = TW_NEW(r->arena, carried *, slots.count);
    for (int k = 0; k < slots.count; k++) {
        carried *c = &all->items[k];
        *c = (carried){.slot = slots.items[k], .before = slot_value(r, slots.items[k])};
        c->mark = new_mark(r, all, c);
        path_bind(r, c->slot, c->mark);
        outer[k] = c->slot->on_trial;
        c->slot->on_trial = c;
    }
    if (!loop->tests_last)
        run_loop_condition(r, loop);
    for (int k = 0; k < all->count; k++)
        all->items[k].tested = slot_value(r, slots.items[k]);
    landing out = run_iteration(r, loop, false);
    all->breaks_if = out.arrivals ? out.taken_if : NULL;
    if (loop->tests_last)
        all->last_test = run_loop_condition(r, loop);
    for (int k = 0; k < all->count; k++) {
        carried *c = &all->items[k];
        c->after = slot_value(r, c->slot);
        c->slot->on_trial = outer[k];
        if (c->is_read)
            induction_note_read(c->slot, c->before);
    }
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

/* The value of the mark at which a condition turns, for one that moves by `gain`; or null. */
static const tw_expr *turning_point(reader *r, const carried *c, const tw_expr *wraps) {
    const tw_expr *slack = wraps->op == TW_EQUAL ? expr_difference(r->arena, wraps->a, wraps->b)
                                                 : expr_slack(r->arena, wraps);
    if (!slack)
        return NULL;
    division parts = expr_divide(r->arena, slack, c->mark.number);
    if (expr_is(parts.quotient, c->gain->value))
        return expr_times(r->arena, parts.rest, -c->gain->value);
    bool is_mirrored = wraps->op == TW_EQUAL && expr_is(parts.quotient, -c->gain->value);
    return is_mirrored ? expr_times(r->arena, parts.rest, c->gain->value) : NULL;
}

/* if (++k == n) k = 0; */
static bool is_reset(reader *r, carried *c, const tw_expr *wraps, const tw_expr *reset,
                     const tw_expr *next) {
    c->gain = expr_difference(r->arena, next, c->mark.number);
    const tw_expr *end =
        expr_is(c->gain, 1) || expr_is(c->gain, -1) ? turning_point(r, c, wraps) : NULL;
    if (!end || end->counters)
        return false;
    const tw_expr *start = expr_substitute(r->arena, reset, c->mark.number, end);
    c->lowest = c->gain->value > 0 ? start : end;
    c->modulus = expr_plus(
        r->arena, expr_times(r->arena, expr_difference(r->arena, end, start), c->gain->value), 1);
    return !start->counters && expr_sign(c->modulus) > 0;
}

static change_rule gaining_rule(reader *r, const induction *all, carried *c) {
    if (!value_is_known(c->after))
        return RULE_UNKNOWN;
    if (c->after.kind == VALUE_POINTER)
        return is_steady_pointer(all, c) ? RULE_STEADY : RULE_UNKNOWN;
    const tw_expr *end = c->after.number;
    if (end->op == TW_SELECT && (is_reset(r, c, end->a, end->b, end->c) ||
                                 is_reset(r, c, expr_not(r->arena, end->a), end->c, end->b)))
        return RULE_CIRCULAR;
    bool wraps = end->op == TW_REMAINDER || end->op == TW_MODULO;
    c->gain = expr_difference(r->arena, wraps ? end->a : end, c->mark.number);
    c->modulus = wraps ? end->b : NULL;
    c->lowest = tw_expr_number(r->arena, 0);
    if (c->gain->counters & all->mark_bit)
        return RULE_UNKNOWN;
    const c_type *type = c->slot->type;
    bool wraps_by_type =
        wraps && type->is_unsigned && type->bytes < 4 && expr_is(end->b, 1 << 8 * type->bytes);
    return wraps && !wraps_by_type ? RULE_CIRCULAR : RULE_STEADY;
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

static value unmark_integer(reader *r, const induction *all, const tw_expr *e,
                            const value *values) {
    unmarking u = {all, values, false};
    const tw_expr *result = expr_rewrite(r->arena, e, unmark_leaf, &u);
    return u.failed ? value_data(NULL) : value_integer(result);
}

static const address *unmark_block(reader *r, const induction *all, const address *at,
                                   const value *values) {
    for (int k = 0; k < all->count; k++)
        if (all->items[k].mark.address && all->items[k].mark.address->block == at->block)
            return address_member(r, address_of_pointer(r, values[k]), at->field, at->offset);
    bool is_plain = !at->block->is_mark && !at->block->choice;
    address *start = TW_NEW(r->arena, address, 1);
    *start = *at;
    start->count = at->row_count;
    for (int t = 0; t < at->row_count && is_plain; t++) {
        start->terms[t].index = unmark_integer(r, all, at->terms[t].index, values).number;
        is_plain = start->terms[t].index;
    }
    return is_plain ? start : address_of_pointer(r, value_data(NULL));
}

static value unmark(reader *r, const induction *all, value v, const value *values) {
    r->work += all->count / 8;
    if (v.kind == VALUE_INTEGER)
        return unmark_integer(r, all, v.number, values);
    if (!value_is_known(v))
        return value_data(NULL);
    const address *at = unmark_block(r, all, v.address, values);
    for (const term *t = v.address->terms + v.address->row_count;
         t < v.address->terms + v.address->count; t++)
        at = address_step(r, at, unmark_integer(r, all, t->index, values), t->stride);
    return value_pointer(at);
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

static bool mentions(value v, const carried *c) {
    if (v.kind == VALUE_INTEGER)
        return c->mark.number && tw_expr_mentions(v.number, c->mark.number);
    for (int t = 0; c->mark.number && t < v.address->count; t++)
        if (tw_expr_mentions(v.address->terms[t].index, c->mark.number))
            return true;
    return c->mark.address && c->mark.address->block == v.address->block;
}

void induction_note_read(const slot *s, value v) {
    carried *c = s->on_trial;
    if (c && !c->is_read && value_is_known(v))
        c->is_read = mentions(v, c) || (v.kind == VALUE_POINTER && c->mark.address &&
                                        block_may_be(v.address->block, c->mark.address->block));
}

induction induction_find(reader *r, const syntax *loop) {
    enum { MOST_TRIALS = 8 };
    induction all = {.mark_bit = TW_USES_THREAD << (r->depth + 1)};
    bool is_incomplete = true;
    r->trials++;
    r->depth++;
    for (int k = 0; k < MOST_TRIALS && is_incomplete; k++)
        is_incomplete = run_trial(r, loop, &all);
    r->depth--;
    r->trials--;

    if (is_incomplete)
        draft_refuse(r, loop, "its variables depend on each other in too long a chain");
    for (int k = 0; k < all.count; k++)
        all.items[k].rule = gaining_rule(r, &all, &all.items[k]);
    find_cycles(r, &all);
    for (int k = 0; k < all.count; k++)
        if (all.items[k].rule == RULE_UNKNOWN && value_is_known(all.items[k].after) &&
            !mentions(all.items[k].after, &all.items[k]))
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
    enum { LONGEST_LAG = 3 };
    if (!value_is_known(marked) || when.lag == LONGEST_LAG || r->work > r->work_limit)
        return value_data(value_why(marked));
    moment earlier = {expr_plus(r->arena, when.iterations, -1),
                      expr_difference(r->arena, when.distance, when.step), when.step, when.lag + 1};
    value *state = TW_NEW(r->arena, value, all->count);
    r->work += all->count;
    for (int k = 0; k < all->count; k++)
        if (mentions(marked, &all->items[k]))
            state[k] = induction_value(r, all, &all->items[k], earlier);
    return unmark(r, all, marked, state);
}

static bool is_same_place(reader *r, value a, value b) {
    if (a.kind != VALUE_POINTER || b.kind != VALUE_POINTER || !value_is_known(a) ||
        !value_is_known(b))
        return value_equal(a, b);
    return address_same_row(a.address, b.address) &&
           tw_expr_equal(address_position(r, a.address), address_position(r, b.address));
}

static value trailing_value(reader *r, const induction *all, const carried *c, moment when) {
    value later = value_is_known(c->before) ? induction_earlier(r, all, c->after, when) : c->before;
    if (!value_is_known(later))
        return irregular(r, c);
    const tw_expr *zero = tw_expr_number(r->arena, 0);
    if (is_same_place(
            r, c->before,
            induction_earlier(r, all, c->after, (moment){zero, zero, when.step, when.lag})))
        return later; /* it starts as if there had been an iteration before the first */
    return value_pick(r, expr_make(r->arena, TW_EQUAL, when.distance, zero), c->before, later);
}

static value circular_value(reader *r, const carried *c, moment when) {
    value lowest = value_integer(c->lowest);
    value turned = value_apply(r, TW_SUBTRACT, steady_value(r, c, when), lowest);
    tw_operator op = c->after.number->op == TW_REMAINDER ? TW_REMAINDER : TW_MODULO;
    return value_apply(r, TW_ADD, value_apply(r, op, turned, value_integer(c->modulus)), lowest);
}

static value cycle_value(reader *r, const carried *c, moment when) {
    const tw_expr *period = tw_expr_number(r->arena, c->period);
    const tw_expr *turn = expr_make(r->arena, TW_MODULO, when.iterations, period);
    if (turn->op == TW_NUMBER)
        return c->cycle[turn->value];
    return value_of_turn(r, *c->slot->address->field, turn, c->period, c->cycle);
}

value induction_value(reader *r, const induction *all, const carried *c, moment when) {
    switch (c->rule) {
    case RULE_STEADY:
        return steady_value(r, c, when);
    case RULE_CIRCULAR:
        return circular_value(r, c, when);
    case RULE_CYCLE:
        return cycle_value(r, c, when);
    case RULE_TRAILING:
        return trailing_value(r, all, c, when);
    default:
        return irregular(r, c);
    }
}
