#include "loops/front/script/exact.h"

static bool is_filled_by_loop(const syntax *s) {
    return s->kind == SYNTAX_DECLARE && s->parts[0] && s->type->kind == TYPE_ARRAY;
}

static void declare(reader *r, const syntax *s) {
    c_variable *variable = s->variable;
    const address *at = memory_variable(r, variable);
    block *b = at->block;
    b->scope_depth = r->depth;
    b->is_transient = r->expression_depth > 1 && (r->nest || r->call);
    b->is_threads_own = r->openmp.in_region;
    type_fix_lengths(r, variable->type);
    b->bytes = type_bytes(r, variable->type);
    if (r->exact && is_filled_by_loop(s) && !b->is_transient && elements_list(r, s))
        return;
    memory_clobber(r, b);
    if (!s->parts[0]) {
        if (type_is_tracked(variable->type))
            memory_store(r, at, variable->type, variable->name, value_data("is not initialized"));
        return;
    }
    memory_initialize(r, at, variable->type, variable->name, s->parts[0]);
    access *write = is_filled_by_loop(s) ? NULL : draft_access(r, s, at, variable->type);
    if (write) {
        slot *own = memory_slot(r, at, variable->type, variable->name);
        write->reference.writes = true;
        write->is_known = own && value_is_known(slot_value(r, own));
    }
}

static void run_simple(reader *r, const syntax *s) {
    if (copies_run(r, s))
        return;
    opened_statement opened = draft_open_statement(r, s);
    if (s->kind == SYNTAX_DECLARE)
        declare(r, s);
    else
        evaluate(r, s);
    draft_close_statement(r, opened);
    if (is_filled_by_loop(s) && !r->expression_depth)
        copies_initialize(r, s);
}

static void run_branches(reader *r, const syntax *s, value condition, block *decider) {
    for (int part = 1; part <= 2; part++) {
        if (exits_pass_over(r, s->parts[part], condition, part == 1)) {
            execute(r, s->parts[3 - part]);
            return;
        }
    }
    branching ways = branch_begin(r, condition, true, decider);
    execute(r, s->parts[1]);
    branch_switch(r, &ways, false);
    execute(r, s->parts[2]);
    branch_end(r, &ways, false);
}

static value case_matches(reader *r, const syntax *label, value tested) {
    value low = evaluate(r, label->parts[1]);
    if (!label->parts[2])
        return value_apply(r, TW_EQUAL, tested, low);
    value outside = value_apply(r, TW_OR, value_apply(r, TW_LESS, tested, low),
                                value_apply(r, TW_LESS, evaluate(r, label->parts[2]), tested));
    return value_apply(r, TW_NOT, outside, outside);
}

static value no_case_matches(reader *r, const syntax *body, value tested, bool *has_default) {
    value any = value_number(r, 0);
    for (int k = 0; k < body->count; k++) {
        for (const syntax *s = body->parts[k]; s && s->kind == SYNTAX_CASE; s = s->parts[0]) {
            *has_default |= !s->parts[1];
            if (s->parts[1])
                any = value_apply(r, TW_OR, any, case_matches(r, s, tested));
        }
    }
    return value_apply(r, TW_NOT, any, any);
}

/* Joins the way straight from the head of a switch to the one that falls through. */
static void enter_case(reader *r, const landing *end, value matches, block *decider) {
    path through = r->path;
    path_restore(r, end->start);
    branch_begin(r, matches, true, decider);
    landing_join(r, end, through);
}

static void run_cases(reader *r, const syntax *s, value tested, block *decider) {
    const syntax *body = s->parts[1];
    if (r->exact && (decider || body->kind != SYNTAX_BLOCK))
        draft_refuse(r, s, "it has a switch on data around loops or jumps, or one without braces");
    if (body->kind != SYNTAX_BLOCK) {
        execute(r, body);
        return;
    }
    bool has_default = false;
    value otherwise = no_case_matches(r, body, tested, &has_default);
    landing end = landing_begin(r), *outer = r->landings.on_break;
    r->landings.on_break = &end;
    r->path.guard = tw_expr_number(r->arena, 0);
    for (int k = 0; k < body->count; k++) {
        const syntax *part = body->parts[k];
        for (; part && part->kind == SYNTAX_CASE; part = part->parts[0])
            enter_case(r, &end, part->parts[1] ? case_matches(r, part, tested) : otherwise,
                       decider);
        execute(r, part);
    }
    if (!has_default)
        enter_case(r, &end, otherwise, decider);
    r->landings.on_break = outer;
    landing_end(r, &end);
}

/* An `if` or a `switch`. In an exact reading, one on data may be a single statement. */
static void run_choice(reader *r, const syntax *s) {
    if (s->kind == SYNTAX_IF && !r->exact && reductions_run_extreme(r, s))
        return;
    opened_statement opened = draft_open_statement(r, s->parts[0]);
    value v = evaluate(r, s->parts[0]);
    bool is_whole = r->exact && v.kind != VALUE_INTEGER && steps_widen_statement(r, s);
    block *decider = v.kind == VALUE_INTEGER || is_whole ? NULL : draft_decider(r, s->parts[0]);
    if (!is_whole)
        draft_close_statement(r, opened);
    (s->kind == SYNTAX_IF ? run_branches : run_cases)(r, s, v, decider);
    if (is_whole)
        draft_close_statement(r, opened);
}

void execute_once(reader *r, const syntax *body) {
    landings outer = r->landings;
    landing end = landing_begin(r);
    r->landings.on_break = r->landings.on_continue = &end;
    execute(r, body);
    r->landings = outer;
    landing_end(r, &end);
}

static void jump(reader *r, const syntax *s, landing *to, const char *word) {
    if (!r->nest || (to && !to->taken_if)) {
        landing_jump(r, to);
        return;
    }
    bool is_certain = to && r->path.doubts == to->start.doubts;
    if (!is_certain || !to->is_bounded)
        draft_refuse(r, s, "a %s leaves the loop%s", word,
                     r->path.doubts && !is_certain ? " when the data say so" : "");
    if (!to)
        return;
    to->arrivals++;
    if (is_certain) {
        to->taken_if =
            value_apply(r, TW_OR, value_integer(to->taken_if), value_integer(r->path.guard)).number;
        to->taken_if = to->taken_if ? to->taken_if : tw_expr_number(r->arena, 1);
        landing_jump(r, NULL);
    }
}

static void run_return(reader *r, const syntax *s) {
    landing *to = r->landings.on_return;
    if (s->parts[0]) {
        value v = evaluate(r, s->parts[0]);
        if (to && to->result)
            slot_assign(r, to->result, v);
    }
    jump(r, s, to, "return");
}

/* Control may come to a label from anywhere, with other values in whatever changes. */
static void run_label(reader *r, const syntax *s) {
    if (s->kind == SYNTAX_CASE)
        draft_refuse(r, s, "it has a case label inside another statement");
    if (!r->nest) {
        r->path.guard = tw_expr_number(r->arena, 1);
        for (int k = 0; k < r->variable_count; k++)
            if (r->variables[k]->assignments > 1)
                memory_clobber(r, r->variables[k]->block);
    }
    execute(r, s->parts[0]);
}

static void run_by_kind(reader *r, const syntax *s) {
    switch (s->kind) {
    case SYNTAX_BLOCK:
        for (int k = 0; k < s->count; k++)
            execute(r, s->parts[k]);
        break;
    case SYNTAX_IF:
    case SYNTAX_SWITCH:
        run_choice(r, s);
        break;
    case SYNTAX_LOOP:
        loops_execute(r, s);
        break;
    case SYNTAX_ONCE:
        execute_once(r, s->parts[0]);
        break;
    case SYNTAX_CASE:
    case SYNTAX_LABEL:
        run_label(r, s);
        break;
    case SYNTAX_BREAK:
        jump(r, s, r->landings.on_break, "break");
        break;
    case SYNTAX_CONTINUE:
        jump(r, s, r->landings.on_continue, "continue");
        break;
    case SYNTAX_RETURN:
        run_return(r, s);
        break;
    case SYNTAX_GOTO:
        jump(r, s, NULL, "goto");
        break;
    default:
        run_simple(r, s);
    }
}

void execute(reader *r, const syntax *s) {
    if (r->nest && r->work > r->work_limit && !r->nest->refusal) {
        r->nest->refusal = "it is too large to follow";
        r->nest->cause_line = r->nest->loop->place.line;
    }
    if (!s || (r->nest && (r->nest->refusal || path_is_dead(r->path))))
        return;
    if (r->exact) { /* it takes the program as a sequential one */
        step_scope outer = steps_enter_statement(r, s);
        run_by_kind(r, s);
        steps_leave_statement(r, outer);
        return;
    }
    openmp_scope outer = r->openmp;
    openmp_enter(r, s);
    run_by_kind(r, s);
    r->openmp = outer;
}
