/* memcpy, memmove, memset and an array's initializer, as loops with a statement on one element. */
#include "loops/front/script/exact.h"

#include <inttypes.h>
#include <string.h>

typedef struct transfer {
    const syntax *source, *target_text, *origin_text;
    const char *name, *fill;
    const c_type *target; /* what the destination points to */
    const address *to, *from;
} transfer;

static bool is_product(const tw_expr *e) {
    polynomial p;
    polynomial_of(&p, e);
    return !p.overflows && p.count && p.terms[0].degree > 1;
}

static void consider_row(reader *r, const tw_expr *row, const tw_expr *unit, const tw_expr *bytes,
                         const tw_expr **best) {
    division units = expr_divide(r->arena, row, unit);
    bool fits = expr_is(units.rest, 0) && expr_sign(units.quotient) > 0 && !row->counters &&
                !expr_is(units.quotient, 1) && expr_is(expr_divide(r->arena, bytes, row).rest, 0);
    if (fits && !tw_expr_equal(row, bytes) &&
        (!*best || expr_is(expr_divide(r->arena, *best, row).rest, 0)))
        *best = row;
}

/* The next larger stride at which to split a length: a declared one, that of another access to a
 * flat array, or else any factor of a product of sizes. Null if there is none. */
static const tw_expr *next_stride(reader *r, const transfer *t, const tw_expr *unit,
                                  const tw_expr *bytes) {
    const tw_expr *best = NULL, *count = expr_divide(r->arena, bytes, unit).quotient;
    for (const c_type *type = t->target; type->kind == TYPE_ARRAY; type = type->element)
        if (type_bytes(r, type))
            consider_row(r, type_bytes(r, type), unit, bytes, &best);
    if (best || !is_product(count))
        return best;
    for (const access *a = r->nest->accesses; a < r->nest->accesses + r->nest->access_count; a++) {
        const term *last = &a->address.terms[a->address.count ? a->address.count - 1 : 0];
        for (int depth = 0; depth < TW_MAX_LOOP_DEPTH && a->address.count; depth++) {
            const tw_expr *counter = tw_expr_leaf(r->arena, TW_COUNTER, depth);
            const tw_expr *rate = expr_divide(r->arena, last->index, counter).quotient;
            if (rate->op != TW_NUMBER)
                consider_row(r, expr_product(r->arena, rate, last->stride), unit, bytes, &best);
        }
    }
    polynomial p;
    polynomial_of(&p, count);
    if (!best)
        consider_row(r, expr_product(r->arena, p.terms[0].factors[0], unit), unit, bytes, &best);
    return best;
}

static void record_element(reader *r, const transfer *t, const c_type *element) {
    opened_statement opened = draft_open_statement(r, t->source);
    r->exact->step->fill = t->fill;
    access *read = t->from ? draft_access(r, t->origin_text, t->from, element) : NULL;
    if (read) {
        read->reference.reads = true;
        exact_touch(r, t->from, &(c_type){0}, "");
    }
    access *write = draft_access(r, t->target_text, t->to, element);
    if (write) {
        write->reference.writes = true;
        exact_touch(r, t->to, &(c_type){0}, "");
    }
    draft_close_statement(r, opened);
}

/* A flat array keeps its one subscript, which is split later like those of its other accesses. */
static const address *moved(reader *r, const address *at, const tw_expr *stride,
                            const tw_expr *element_bytes) {
    const tw_expr *counter = tw_expr_leaf(r->arena, TW_COUNTER, r->depth - 1);
    for (int k = at->row_count; k < at->count; k++)
        if (tw_expr_equal(at->terms[k].stride, stride))
            return address_step(r, at, value_integer(counter), stride);
    const tw_expr *count = expr_divide(r->arena, stride, element_bytes).quotient;
    return address_step(r, at, value_integer(expr_product(r->arena, counter, count)),
                        element_bytes);
}

static void record_transfer(reader *r, transfer t, const tw_expr *bytes) {
    const c_type *element = type_innermost(t.target);
    const tw_expr *strides[TW_MAX_RANK] = {type_bytes(r, element)};
    int count = 1;
    while (count < TW_MAX_RANK && (strides[count] = next_stride(r, &t, strides[count - 1], bytes)))
        count++;
    if (!expr_is(expr_divide(r->arena, bytes, strides[0]).rest, 0) ||
        r->depth + count > TW_MAX_LOOP_DEPTH) {
        draft_refuse(r, t.source, "the length of its %s may be no whole number of elements",
                     t.name);
        return;
    }
    for (int k = count - 1; k >= 0; bytes = strides[k--]) {
        const tw_expr *trips = expr_divide(r->arena, bytes, strides[k]).quotient;
        if (count > 1)
            claim_at_least(r, t.source, trips, 0, "a factor of a length may be negative");
        copies_open_loop(r, t.source, k ? "row" : "element", expr_plus(r->arena, trips, -1));
        r->loop->loop.wording = tw_arena_print(r->arena, "the %s at line %d",
                                               k ? "rows" : "elements", t.source->place.line);
        t.to = moved(r, t.to, strides[k], strides[0]);
        t.from = t.from ? moved(r, t.from, strides[k], strides[0]) : NULL;
    }
    record_element(r, &t, element);
    while (count--)
        copies_close_loop(r);
}

/* What each element becomes when all its bytes are set to a value; null if that is not plain. */
static const char *filling(reader *r, const c_type *element, const syntax *byte) {
    while (byte->kind == SYNTAX_CAST && !byte->constant && !byte->is_explicit)
        byte = byte->parts[0];
    bool is_number = element->kind == TYPE_INTEGER ||
                     (element->kind == TYPE_REAL && (element->lanes == 1 || element->is_complex));
    if (byte->kind != SYNTAX_NUMBER || !is_number)
        return NULL;
    if (!byte->number)
        return "0";
    return element->bytes == 1 && !element->is_boolean
               ? tw_arena_print(r->arena, "(%s)%" PRId64, element->name, byte->number)
               : NULL;
}

static const char *copy_obstacle(const transfer *t, const c_type *origin) {
    const c_type *element = t->target ? type_innermost(t->target) : NULL;
    if (!element || !element->name || !element->bytes || element->kind == TYPE_OTHER)
        return "has elements of no plain type";
    if (t->from && (!origin || !type_innermost(origin)->name ||
                    strcmp(type_innermost(origin)->name, element->name) != 0))
        return "is between different types";
    if (t->from && !strcmp(t->name, "memmove") && block_may_be(t->to->block, t->from->block))
        return "may move elements within one array";
    return t->fill ? NULL : "sets bytes that make no plain value";
}

void elements_copy(reader *r, const syntax *call, const address *to, const address *from,
                   value bytes) {
    if (!reader_is_recording(r))
        return;
    transfer t = {call,
                  syntax_without_casts(call->parts[0]),
                  syntax_without_casts(call->parts[1]),
                  call_name(call),
                  "",
                  .to = to,
                  .from = from};
    t.target = t.target_text->type->element;
    if (!from && t.target)
        t.fill = filling(r, type_innermost(t.target), call->parts[1]);
    const char *obstacle = to->why || (from && from->why) || bytes.kind != VALUE_INTEGER
                               ? "has an address or a length that depends on data"
                               : copy_obstacle(&t, t.origin_text->type->element);
    if (obstacle)
        draft_refuse(r, call, "its %s %s", t.name, obstacle);
    else
        record_transfer(r, t, bytes.number);
}

static bool lists_all(const c_type *type, const syntax *list) {
    if (type->kind != TYPE_ARRAY)
        return list->kind != SYNTAX_LIST && list->kind != SYNTAX_OPAQUE && !list->designator &&
               type->name;
    bool is_whole = list->kind == SYNTAX_LIST && list->count > 1 &&
                    type->bytes == list->count * type->element->bytes;
    for (int k = 0; k < list->count && is_whole; k++)
        is_whole = lists_all(type->element, list->parts[k]);
    return is_whole;
}

static void store_items(reader *r, const address *at, const c_type *type, const syntax *item) {
    if (type->kind != TYPE_ARRAY) {
        evaluate(r, item);
        access *write = draft_access(r, item, at, type);
        if (write)
            write->reference.writes = true;
        return;
    }
    at = address_decay(r, at, type);
    const tw_expr *length = at->terms[at->count - 1].extent;
    if (length)
        claim_at_entry(
            r, expr_make(r->arena, TW_EQUAL, length, tw_expr_number(r->arena, item->count)));
    for (int k = 0; k < item->count; k++)
        store_items(r, address_step(r, at, value_number(r, k), type_bytes(r, type->element)),
                    type->element, item->parts[k]);
}

bool elements_list(reader *r, const syntax *declaration) {
    if (!lists_all(declaration->type, declaration->parts[0]))
        return false;
    const address *at = memory_variable(r, declaration->variable);
    if (!entry_table(declaration->variable))
        memory_clobber(r, at->block);
    store_items(r, at, declaration->type, declaration->parts[0]);
    return true;
}

void elements_clear(reader *r, const syntax *declaration) {
    if (!reader_is_recording(r) || lists_all(declaration->type, declaration->parts[0]))
        return;
    const syntax *first = declaration->parts[0];
    while (first->kind == SYNTAX_LIST && first->count == 1)
        first = first->parts[0];
    transfer t = {
        declaration, declaration, .name = "initializer", .target = declaration->type->element,
        .to = address_decay(r, memory_variable(r, declaration->variable), declaration->type)};
    for (const c_type *row = t.target; row->kind == TYPE_ARRAY; row = row->element)
        t.to = address_decay(r, t.to, row);
    t.fill = filling(r, type_innermost(t.target), first);
    const tw_expr *bytes = type_bytes(r, declaration->type);
    if (t.fill && !strcmp(t.fill, "0") && bytes)
        record_transfer(r, t, bytes);
    else
        draft_refuse(r, declaration, "it gives the array %s values for only some of its elements",
                     declaration->variable->name);
}
