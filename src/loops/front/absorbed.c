/* Loops that are no loops of the model, but part of a statement. */
#include "loops/front/reader.h"

enum { MOST_UNROLLED = 16 };

static bool may_leave_scalars(const syntax *e, void *unused) {
    (void)unused;
    return e->kind == SYNTAX_INDEX || e->kind == SYNTAX_DEREFERENCE || e->kind == SYNTAX_RETURN ||
           e->kind == SYNTAX_GOTO || e->type->kind == TYPE_ARRAY ||
           (e->kind == SYNTAX_VARIABLE && e->type->kind == TYPE_POINTER);
}

bool absorbed_uses_only_scalars(const syntax *loop) {
    for (int part = LOOP_CONDITION; part < LOOP_PARTS; part++)
        if (syntax_any(loop->parts[part], may_leave_scalars, NULL))
            return false;
    return loop->height == 1;
}

void absorbed_record(reader *r, const syntax *loop, slot_list changed) {
    for (int k = 0; k < changed.count; k++)
        path_bind(r, changed.items[k], value_data("depends on where a loop ends"));
    opened_statement opened = draft_open_statement(r, loop);
    if (loop->parts[LOOP_CONDITION])
        evaluate(r, loop->parts[LOOP_CONDITION]);
    branching ways = branch_begin(r, value_data(NULL), true, NULL);
    execute_once(r, loop->parts[LOOP_BODY]);
    execute(r, loop->parts[LOOP_NEXT]);
    branch_switch(r, &ways, false);
    branch_end(r, &ways, false);
    draft_close_statement(r, opened);
    draft_note(r, tw_arena_print(r->arena,
                                 "The loop at line %d touches no array, and its trips are unknown; "
                                 "the operations and the time count one of them.",
                                 loop->place.line));
}

/* 1 or 0, or -1 if the condition is no constant. */
static int goes_on(reader *r, const syntax *loop) {
    const syntax *condition = loop->parts[LOOP_CONDITION];
    value v = condition ? evaluate(r, condition) : value_data(NULL);
    return v.kind == VALUE_INTEGER && v.number->op == TW_NUMBER ? v.number->value != 0 : -1;
}

static bool is_jump_in_loop(const syntax *s, void *unused) {
    (void)unused;
    return s->kind == SYNTAX_BREAK || s->kind == SYNTAX_RETURN;
}

void absorbed_unroll(reader *r, const syntax *loop) {
    if (r->exact && !r->call)
        draft_refuse(r, loop, "it has a loop inside an expression");
    int runs = syntax_any(loop, is_jump_in_loop, NULL) ? -1
               : loop->tests_last                      ? 1
                                                       : goes_on(r, loop);
    for (int k = 0; k < MOST_UNROLLED && runs > 0 && r->work <= r->work_limit; k++) {
        execute_once(r, loop->parts[LOOP_BODY]);
        execute(r, loop->parts[LOOP_NEXT]);
        runs = goes_on(r, loop);
    }
    if (runs && r->call)
        draft_refuse(r, loop, "it calls %s, which has loops of its own", call_name(r->call));
    else if (runs)
        draft_refuse(r, loop, "it has a loop inside an expression");
}
