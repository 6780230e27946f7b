/* memcpy, memmove and memset, as the loops that they stand for. */
#include "loops/front/reader.h"

#include <string.h>

/* The elements of the target, or words where it has no type. */
static int64_t element_bytes(const syntax *target) {
    const c_type *type = syntax_without_casts(target)->type->element;
    type = type ? type_innermost(type) : NULL;
    return type && type->kind != TYPE_OTHER && type->bytes ? type->bytes : (int64_t)sizeof(int64_t);
}

static void touch_elements(reader *r, const syntax *pointer, value start, const c_type *element,
                           bool writes) {
    value counter = value_integer(tw_expr_leaf(r->arena, TW_COUNTER, r->depth - 1));
    const address *at =
        address_step(r, address_of_pointer(r, start), counter, type_bytes(r, element));
    access *each = draft_access(r, syntax_without_casts(pointer), at, element);
    if (each) {
        each->reference.reads = !writes;
        each->reference.writes = writes;
    }
}

static void record_loop(reader *r, const syntax *call, const value *arguments, bool copies) {
    c_type element = {.bytes = element_bytes(call->parts[0])};
    value last = value_apply(r, TW_FLOOR_DIVIDE,
                             value_apply(r, TW_SUBTRACT, arguments[2], value_number(r, 1)),
                             value_number(r, element.bytes));
    if (last.kind != VALUE_INTEGER || r->depth == TW_MAX_LOOP_DEPTH) {
        draft_refuse(r, call, "the length in its call of %s %s", call_name(call),
                     last.kind == VALUE_INTEGER ? "would be one loop too many" : last.why);
        return;
    }
    path outer = r->path;
    tw_node *node = r->loop = draft_node(r, call);
    node->is_loop = true;
    node->loop = (tw_loop){.iterator = call_name(call),
                           .first = tw_expr_number(r->arena, 0),
                           .last = last.number,
                           .step = tw_expr_number(r->arena, 1)};
    r->path.guard = tw_expr_number(r->arena, 1);
    r->depth++;
    opened_statement opened = draft_open_statement(r, call);
    if (copies)
        touch_elements(r, call->parts[1], arguments[1], &element, false);
    touch_elements(r, call->parts[0], arguments[0], &element, true);
    draft_close_statement(r, opened);
    r->depth--;
    r->loop = node->parent;
    r->path.guard = outer.guard;
}

bool copies_run(reader *r, const syntax *call) {
    if (call->kind != SYNTAX_CALL || call->count != 3 || !r->nest || r->expression_depth)
        return false;
    const char *name = call_name(call);
    bool copies = !strcmp(name, "memcpy") || !strcmp(name, "memmove");
    if ((!copies && strcmp(name, "memset") != 0) || call->function->body)
        return false;
    value arguments[3];
    opened_statement opened = draft_open_statement(r, call);
    for (int k = 0; k < 3; k++)
        arguments[k] = evaluate(r, call->parts[k]);
    draft_close_statement(r, opened);
    if (reader_is_recording(r))
        record_loop(r, call, arguments, copies);
    memory_clobber(r, address_of_pointer(r, arguments[0])->block);
    return true;
}
