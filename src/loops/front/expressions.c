/* The values of expressions, with the loads and stores that they make. */
#include "loops/front/script/exact.h"

static const char *name_if_needed(reader *r, const syntax *e) {
    return e->type->kind == TYPE_REAL ? "" : text_of(r, e);
}

static bool is_located(const syntax *e) {
    if (e->kind == SYNTAX_MEMBER)
        return is_located(e->parts[0]);
    return e->kind >= SYNTAX_VARIABLE && e->kind <= SYNTAX_DEREFERENCE;
}

const address *locate(reader *r, const syntax *e) {
    if (r->exact)
        exact_check_place(r, e);
    switch (e->kind) {
    case SYNTAX_VARIABLE:
        return memory_variable(r, e->variable);
    case SYNTAX_MEMBER:
        return address_field(r, locate(r, e->parts[0]),
                             &(c_field){e->member, e->name, e->number, e->type});
    case SYNTAX_DEREFERENCE:
        return address_of_pointer(r, evaluate(r, e->parts[0]));
    case SYNTAX_INDEX: {
        if (e->parts[0]->type->kind == TYPE_REAL) { /* a lane counts as its whole vector */
            evaluate(r, e->parts[1]);
            return locate(r, e->parts[0]);
        }
        const address *base = address_of_pointer(r, evaluate(r, e->parts[0]));
        value index = evaluate(r, e->parts[1]);
        return address_step(r, base, index, type_bytes(r, e->type));
    }
    case SYNTAX_UNARY: /* __real or __imag */
        return locate(r, e->parts[0]);
    default:
        return address_of_pointer(r, value_data(value_why(evaluate(r, e))));
    }
}

static value load(reader *r, const syntax *e) {
    if (!is_located(e)) { /* a member of what a call returns */
        evaluate(r, e->parts[0]);
        return value_data(NULL);
    }
    const address *at = locate(r, e);
    if (e->type->kind == TYPE_ARRAY)
        return value_pointer(address_decay(r, at, e->type));
    const char *name = name_if_needed(r, e);
    value v = memory_load(r, at, e->type, name);
    if (v.kind == VALUE_INTEGER && e->kind != SYNTAX_VARIABLE && !r->call)
        sizes_adopt(r, name, v.number);
    access *read = draft_access(r, e, at, e->type);
    if (read) {
        read->reference.reads = true;
        read->is_known = value_is_known(v);
    }
    return v;
}

static bool may_vary(const syntax *e, void *context) {
    reader *r = context;
    if (e->kind != SYNTAX_VARIABLE)
        return e->kind == SYNTAX_INDEX || e->kind == SYNTAX_DEREFERENCE ||
               e->kind == SYNTAX_ASSIGN || e->kind == SYNTAX_OPAQUE ||
               (e->kind == SYNTAX_CALL && !call_is_mathematical(e));
    r->work += 100;
    return e->type->kind == TYPE_POINTER || e->type->kind == TYPE_ARRAY ||
           syntax_changes(r->nest->loop, e->variable);
}

value size_if_invariant(reader *r, const syntax *e, value v) {
    if (v.kind != VALUE_DATA || e->type->kind != TYPE_INTEGER || !r->nest || r->call ||
        !e->printed.begin || syntax_any(e, may_vary, r))
        return v;
    return r->exact ? entry_invariant(r, e, v) : value_integer(sizes_named(r, text_of(r, e)));
}

static value convert(reader *r, value v, const c_type *to) {
    if (to->kind == TYPE_POINTER || to->kind == TYPE_RECORD)
        return v.kind == VALUE_INTEGER ? value_data(NULL) : v;
    if (to->kind == TYPE_REAL && to->lanes == 1)
        return v;
    if (to->is_boolean)
        return v.kind == VALUE_INTEGER ? value_integer(expr_truth(r->arena, v.number))
                                       : (value){.needs = {v.needs[0], v.needs[1]}};
    return to->kind == TYPE_INTEGER ? value_rounded(r, v, TW_DIVIDE, 1) : value_data(NULL);
}

static value evaluate_cast(reader *r, const syntax *e) {
    const c_type *from = e->parts[0]->type, *to = e->type;
    value v = convert(r, evaluate(r, e->parts[0]), to);
    if (from->kind == TYPE_REAL && v.kind != VALUE_INTEGER)
        return size_if_invariant(r, e, v);
    bool wraps = v.kind == VALUE_INTEGER && to->is_unsigned && !to->is_boolean && to->bytes < 4 &&
                 to->bytes < from->bytes;
    return wraps ? value_apply(r, TW_MODULO, v, value_number(r, 1 << 8 * to->bytes)) : v;
}

static value evaluate_assignment(reader *r, const syntax *e) {
    const syntax *target = e->parts[0];
    const char *name = name_if_needed(r, target);
    int first_access = r->nest ? r->nest->access_count : 0;
    const address *at = locate(r, target);
    value v = evaluate(r, e->parts[1]), old = v;
    if (e->op != OP_NONE) {
        old = memory_load(r, at, target->type, name);
        if (r->exact)
            old = wrapping_check_update(r, e, old);
        v = convert(r, operators_combine(r, e, e->op, old, v), target->type);
    }
    if (r->exact)
        v = wrapping_check_stored(r, e, at, v);
    access *write = draft_access(r, target, at, target->type);
    if (write) {
        write->reference.reads = e->op != OP_NONE;
        write->reference.writes = true;
        write->is_known = value_is_known(v) && type_is_tracked(target->type) &&
                          (r->exact || !r->path.doubts || r->in_header || write->scope_depth);
        reductions_mark(r, e, first_access);
    }
    memory_store(r, at, target->type, name, v);
    return e->is_postfix ? old : v;
}

static value evaluate_if_reached(reader *r, const syntax *e) {
    return path_is_dead(r->path) && r->nest ? value_data(NULL) : evaluate(r, e);
}

static const tw_expr *light(const tw_expr *e) { return e->weight > TW_MAX_WEIGHT / 2 ? NULL : e; }

static value evaluate_logical(reader *r, const syntax *e) {
    bool goes_on = e->op == OP_AND; /* the outcome of the first that lets the second run */
    value a = evaluate(r, e->parts[0]);
    branching ways = branch_begin(r, a, goes_on, NULL);
    value b = evaluate_if_reached(r, e->parts[1]);
    branch_switch(r, &ways, !goes_on);
    branch_end(r, &ways, !goes_on);
    if (expr_is(value_needs(r, a, goes_on), 0))
        return value_number(r, !goes_on);
    value result = value_apply(r, goes_on ? TW_AND : TW_OR, a, b);
    for (int outcome = 0; result.kind == VALUE_DATA && outcome < 2; outcome++)
        result.needs[outcome] =
            light(expr_make(r->arena, outcome == goes_on ? TW_AND : TW_OR,
                            value_needs(r, a, outcome), value_needs(r, b, outcome)));
    return result;
}

static value evaluate_select(reader *r, const syntax *e) {
    value condition = evaluate(r, e->parts[0]);
    branching ways = branch_begin(r, condition, true, NULL);
    value a = evaluate_if_reached(r, e->parts[1]);
    branch_switch(r, &ways, false);
    value b = evaluate_if_reached(r, e->parts[2]);
    branch_end(r, &ways, false);
    if (condition.kind == VALUE_INTEGER)
        return value_pick(r, condition.number, a, b);
    return value_equal(a, b) ? a : value_either(a, b, value_why(condition));
}

static value evaluate_binary(reader *r, const syntax *e) {
    if (e->op == OP_AND || e->op == OP_OR)
        return evaluate_logical(r, e);
    /* Compilers load a lone operand last, so that it needs no register while the other is worked
     * out. */
    bool loads_last = e->type->kind == TYPE_REAL && e->op != OP_COMMA &&
                      e->parts[0]->kind == SYNTAX_INDEX && e->parts[1]->kind == SYNTAX_BINARY;
    value b = loads_last ? evaluate(r, e->parts[1]) : value_data(NULL);
    value a = evaluate(r, e->parts[0]);
    b = loads_last ? b : evaluate(r, e->parts[1]);
    return e->op == OP_COMMA ? b : operators_combine(r, e, e->op, a, b);
}

static value evaluate_unary(reader *r, const syntax *e) {
    value v = evaluate(r, e->parts[0]);
    if (e->op == OP_NOT && v.kind != VALUE_INTEGER)
        return (value){.why = value_why(v), .needs = {v.needs[1], v.needs[0]}};
    if (e->op == OP_NOT)
        return value_integer(value_needs(r, v, false));
    if (e->op == OP_SUBTRACT || e->op == OP_COMPLEMENT)
        return value_apply(r, TW_SUBTRACT, value_number(r, e->op == OP_SUBTRACT ? 0 : -1), v);
    return e->op == OP_ADD ? v : value_data(NULL);
}

static value evaluate_block(reader *r, const syntax *body) {
    const syntax *last = body->count ? body->parts[body->count - 1] : NULL;
    bool has_value = last && last->kind < SYNTAX_BLOCK;
    for (int k = 0; k < body->count - has_value; k++)
        execute(r, body->parts[k]);
    return has_value ? evaluate(r, last) : value_data(NULL);
}

static bool forget_if_written(const syntax *e, void *context) {
    if (e->kind == SYNTAX_VARIABLE && !e->is_converted)
        memory_clobber(context, memory_variable(context, e->variable)->block);
    return false;
}

static value evaluate_list(reader *r, const syntax *e) {
    value v = value_data(NULL);
    for (int k = 0; k < e->count; k++)
        v = evaluate(r, e->parts[k]);
    return e->count == 1 && type_is_tracked(e->type) ? v : value_data(NULL);
}

static value evaluate_by_kind(reader *r, const syntax *e) {
    switch (e->kind) {
    case SYNTAX_NUMBER:
        return value_number(r, e->number);
    case SYNTAX_CONSTANT:
        return value_data(NULL);
    case SYNTAX_VARIABLE:
    case SYNTAX_INDEX:
    case SYNTAX_MEMBER:
    case SYNTAX_DEREFERENCE:
        return load(r, e);
    case SYNTAX_ADDRESS:
        return value_pointer(locate(r, e->parts[0]));
    case SYNTAX_UNARY:
        return evaluate_unary(r, e);
    case SYNTAX_BINARY:
        return evaluate_binary(r, e);
    case SYNTAX_ASSIGN:
        return evaluate_assignment(r, e);
    case SYNTAX_SELECT:
        return evaluate_select(r, e);
    case SYNTAX_CAST:
        return evaluate_cast(r, e);
    case SYNTAX_SIZEOF: {
        const tw_expr *bytes = type_bytes(r, e->parts[0]->type);
        return bytes ? value_integer(bytes) : value_data(NULL);
    }
    case SYNTAX_CALL:
        return evaluate_call(r, e);
    case SYNTAX_LIST:
        return evaluate_list(r, e);
    case SYNTAX_BLOCK_VALUE:
        return evaluate_block(r, e->parts[0]);
    default:
        draft_refuse(r, e,
                     "it has assembly, an atomic operation, or an expression too unusual or too "
                     "deep to follow");
        syntax_any(e, forget_if_written, r);
        return value_data(NULL);
    }
}

value evaluate(reader *r, const syntax *e) {
    r->work++;
    if (!r->exact)
        return evaluate_by_kind(r, e);
    step_scope outer = steps_enter(r, e);
    value v = e->constant ? entry_constant(r, e) : evaluate_by_kind(r, e);
    v = wrapping_check(r, e, outer.consumer, v);
    steps_leave(r, outer, v);
    return v;
}
