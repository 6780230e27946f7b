/* The tree of what a statement has done. */
#include "loops/front/script/exact.h"

/* Each level of an expression has a copy of the text below it. */
enum { DEEPEST_STEP = 1000 };

static step *step_new(reader *r, const syntax *source) {
    step *added = TW_NEW(r->arena, step, 1), *parent = r->exact->step;
    *added = (step){.source = source, .parent = parent, .first_access = r->nest->access_count};
    if (parent) {
        added->depth = parent->depth + 1;
        if (added->depth > DEEPEST_STEP)
            draft_refuse(r, source, "a statement has more than %d operators in a row",
                         DEEPEST_STEP);
        *(parent->last ? &parent->last->next : &parent->first) = added;
        parent->last = added;
    }
    return r->exact->step = added;
}

void steps_open_statement(reader *r, const syntax *source) {
    step *root = step_new(r, source);
    root->node = r->statement;
    *TW_APPEND(r->arena, r->exact->roots, r->exact->root_count) = root;
}

void steps_close_statement(reader *r) {
    r->exact->step->end_access = r->nest->access_count;
    r->exact->step = NULL;
}

static bool can_jump_out(const syntax *s, bool is_in_switch) {
    if (!s || s->kind == SYNTAX_ONCE)
        return syntax_has(s, SYNTAX_RETURN) || syntax_has(s, SYNTAX_GOTO);
    if (s->kind >= SYNTAX_BREAK)
        return s->kind != SYNTAX_BREAK || !is_in_switch;
    for (int k = 0; k < s->count; k++)
        if (can_jump_out(s->parts[k], is_in_switch || s->kind == SYNTAX_SWITCH))
            return true;
    return false;
}

static bool needs_loops(const syntax *s, void *unused) {
    return copies_is_call(s, unused) || (s->kind == SYNTAX_DECLARE && s->type->kind == TYPE_ARRAY);
}

bool steps_widen_statement(reader *r, const syntax *choice) {
    if (r->expression_depth != 1 || choice->height || can_jump_out(choice, false) ||
        syntax_any(choice, needs_loops, NULL))
        return false;
    if (r->statement) {
        r->statement->place = choice->place;
        r->exact->step->source = choice;
    }
    return true;
}

static step_scope enter(reader *r, const syntax *source, bool has_step) {
    exact *x = r->exact;
    step_scope outer = {x->step, x->consumer, x->statement};
    if (has_step && x->step && r->statement && !r->trials)
        step_new(r, source)->is_statement = source == x->statement;
    x->consumer = source;
    return outer;
}

step_scope steps_enter(reader *r, const syntax *e) {
    if (e->type->is_volatile)
        exact_check_place(r, e);
    return enter(r, e, true);
}

void steps_leave(reader *r, step_scope outer, value v) {
    exact *x = r->exact;
    if (x->step && x->step != outer.step) {
        x->step->value = v;
        x->step->end_access = r->nest->access_count;
        access *last = x->step->end_access ? &r->nest->accesses[x->step->end_access - 1] : NULL;
        if (last && last->step == x->step && !last->reference.writes && !value_is_known(v))
            last->is_known = false; /* the value may have wrapped around */
    }
    x->step = outer.step;
    x->consumer = outer.consumer;
    x->statement = outer.statement;
}

/* An expression gets its step when it is evaluated. */
step_scope steps_enter_statement(reader *r, const syntax *s) {
    step_scope outer = enter(r, s, s->kind >= SYNTAX_BLOCK);
    r->exact->statement = s;
    return outer;
}

void steps_leave_statement(reader *r, step_scope outer) { steps_leave(r, outer, value_data(NULL)); }

const step *steps_find(const step *around, const syntax *source) {
    const step *s = around ? around->first : NULL;
    while (s && s->source != source)
        s = s->next;
    return s;
}
