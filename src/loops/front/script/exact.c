/* What an exact reading notes of loads and stores. */
#include "loops/front/script/exact.h"

#include "loops/front/script/liveness.h"

#include <string.h>

void exact_check_place(reader *r, const syntax *e) {
    const char *trouble = NULL;
    if (e->type->is_volatile)
        trouble = "is volatile or atomic";
    else if (e->kind == SYNTAX_MEMBER && e->member->is_bit_field)
        trouble = "is a bit field";
    else if (e->kind == SYNTAX_VARIABLE && e->variable->is_per_thread)
        trouble = "differs from thread to thread";
    else if (e->kind == SYNTAX_UNARY || (e->kind == SYNTAX_INDEX && !e->parts[0]->type->element))
        trouble = "is part of a vector or of a complex number";
    if (trouble)
        draft_refuse(r, e, "%s %s", text_of(r, e), trouble);
}

/* A test of sizes alone may be there to keep the code from memory that is not valid. */
static bool tests_flag(const tw_expr *guard) {
    if (guard && guard->op == TW_AND)
        return tests_flag(guard->a) || tests_flag(guard->b);
    return guard && !guard->counters && !expr_is(guard, 1);
}

static reach current_reach(const reader *r) {
    bool is_doubtful = r->path.doubts || tests_flag(r->path.guard);
    for (const tw_node *node = r->statement ? r->statement : r->loop; node; node = node->parent)
        is_doubtful |= node->parent && tests_flag(node->guard);
    return is_doubtful ? REACHED_AT_TIMES : r->depth ? REACHED_UNLESS_EMPTY : REACHED_ALWAYS;
}

static void reach_block(block *b, reach now) {
    b->reach = now > b->reach ? now : b->reach;
    for (int k = 0; k < b->member_count; k++)
        reach_block(b->members[k], now < REACHED_UNLESS_EMPTY ? now : REACHED_UNLESS_EMPTY);
    if (b->origin && b->type->kind == TYPE_ARRAY)
        reach_block(b->origin->block, now);
}

void exact_touch(reader *r, const address *at, const c_type *type, const char *name) {
    if (!reader_is_recording(r) || at->why)
        return;
    reach now = current_reach(r);
    reach_block(at->block, now);
    slot *s = memory_slot(r, at, type, name);
    if (s && now > s->reach)
        s->reach = now;
}

/* An integer that is stored through a pointer, or in an array, is data like any other. */
bool exact_follows(const address *at, const c_type *type) {
    return type->kind != TYPE_INTEGER || (at->block && at->block->variable && !at->count);
}

value exact_store(reader *r, const address *at, const c_type *type, const char *name, value v) {
    if (r->sets_initial)
        return v;
    exact_touch(r, at, type, name);
    slot *s = reader_is_recording(r) && !r->statement ? memory_slot(r, at, type, name) : NULL;
    if (s)
        s->is_set_unseen = true;
    else if (reader_is_recording(r) && !r->statement && !(at->block && at->block->is_transient))
        draft_refuse(r, NULL, "a loop's condition stores data");
    return exact_follows(at, type) ? v : value_data("is stored in memory");
}

bool exact_outlives(reader *r, block *b) {
    if (b->life == LIFE_UNKNOWN) {
        bool goes_on = !b->is_inside &&
                       (!b->variable || is_live_after(r->function, r->exact->last, b->variable));
        b->life = goes_on ? LIFE_GOES_ON : LIFE_ENDS;
    }
    return b->life == LIFE_GOES_ON;
}

const c_scope *exact_finds_local(const reader *r, const char *name) {
    const c_scope *s = r->exact->loop->scope;
    while (s && strcmp(s->name, name) != 0)
        s = s->outer;
    return s;
}

bool exact_sees(const reader *r, const c_variable *variable) {
    const c_scope *local = exact_finds_local(r, variable->name);
    if (local)
        return local->variable == variable;
    return variable->is_at_top && variable->order <= r->exact->loop->place.begin;
}

void exact_add_condition(reader *r, const char *condition) {
    exact *x = r->exact;
    for (int k = 0; k < x->condition_count; k++)
        if (!strcmp(x->conditions[k], condition))
            return;
    *TW_APPEND(r->arena, x->conditions, x->condition_count) = condition;
}
