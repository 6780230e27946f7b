/* memcpy, memmove, memset and an array's initializer, as the loops that they stand for. */
#include "loops/front/script/exact.h"

#include <string.h>

typedef struct side {
    const syntax *source; /* null if nothing is read */
    const address *start;
} side;

typedef struct copy {
    const syntax *source;
    const char *name;
    side from, to;
    value bytes;
} copy;

/* The elements of the target, or words where it has no type. */
static int64_t element_bytes(const syntax *target) {
    const c_type *type = target->type->element ? type_innermost(target->type->element) : NULL;
    return type && type->kind != TYPE_OTHER && type->bytes ? type->bytes : (int64_t)sizeof(int64_t);
}

static void touch_elements(reader *r, side s, const c_type *element, bool writes) {
    value counter = value_integer(tw_expr_leaf(r->arena, TW_COUNTER, r->depth - 1));
    const address *at = address_step(r, s.start, counter, type_bytes(r, element));
    access *each = draft_access(r, s.source, at, element);
    if (each) {
        each->reference.reads = !writes;
        each->reference.writes = writes;
    }
}

void copies_open_loop(reader *r, const syntax *source, const char *name, const tw_expr *last) {
    r->loop = draft_node(r, source);
    r->loop->is_loop = true;
    r->loop->loop = (tw_loop){.iterator = name,
                              .first = tw_expr_number(r->arena, 0),
                              .last = last,
                              .step = tw_expr_number(r->arena, 1)};
    r->path.guard = tw_expr_number(r->arena, 1);
    r->depth++;
}

void copies_close_loop(reader *r) {
    r->depth--;
    r->path.guard = r->loop->guard ? r->loop->guard : r->path.guard;
    r->loop = r->loop->parent;
}

static void record_loop(reader *r, const copy *c) {
    if (!reader_is_recording(r))
        return;
    c_type element = {.bytes = element_bytes(c->to.source)};
    value last =
        value_apply(r, TW_FLOOR_DIVIDE, value_apply(r, TW_SUBTRACT, c->bytes, value_number(r, 1)),
                    value_number(r, element.bytes));
    if (last.kind != VALUE_INTEGER || r->depth == TW_MAX_LOOP_DEPTH) {
        draft_refuse(r, c->source, "the length of its %s %s", c->name,
                     last.kind == VALUE_INTEGER ? "would be one loop too many" : last.why);
        return;
    }
    copies_open_loop(r, c->source, c->name, last.number);
    opened_statement opened = draft_open_statement(r, c->source);
    if (c->from.source)
        touch_elements(r, c->from, &element, false);
    touch_elements(r, c->to, &element, true);
    draft_close_statement(r, opened);
    copies_close_loop(r);
}

static side evaluate_side(reader *r, const syntax *pointer) {
    return (side){syntax_without_casts(pointer), address_of_pointer(r, evaluate(r, pointer))};
}

bool copies_is_call(const syntax *e, void *unused) {
    (void)unused;
    const char *name = e->kind == SYNTAX_CALL && e->count == 3 ? call_name(e) : "";
    return (!strcmp(name, "memcpy") || !strcmp(name, "memmove") || !strcmp(name, "memset")) &&
           !e->function->body;
}

bool copies_run(reader *r, const syntax *call) {
    if (!copies_is_call(call, NULL) || !r->nest || r->expression_depth)
        return false;
    copy c = {.source = call, .name = call_name(call)};
    bool reads = strcmp(c.name, "memset") != 0;
    opened_statement opened = draft_open_statement(r, call);
    c.to = evaluate_side(r, call->parts[0]);
    c.from = evaluate_side(r, call->parts[1]);
    c.from.source = reads ? c.from.source : NULL;
    c.bytes = evaluate(r, call->parts[2]);
    draft_close_statement(r, opened);
    if (r->exact)
        elements_copy(r, call, c.to.start, reads ? c.from.start : NULL, c.bytes);
    else
        record_loop(r, &c);
    memory_clobber(r, c.to.start->block);
    return true;
}

void copies_initialize(reader *r, const syntax *declaration) {
    const address *start = memory_variable(r, declaration->variable);
    if (r->exact)
        elements_clear(r, declaration);
    else
        record_loop(r, &(copy){declaration, "initializer", .to = {declaration, start},
                               .bytes = value_number(r, declaration->type->bytes)});
}
