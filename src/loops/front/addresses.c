#include "loops/front/script/exact.h"

#include <string.h>

const char one_of_several[] = "is one of several pointers, as the data decide";
const char one_of_unlike[] = "is one of several pointers of unlike shapes";

block *block_new(reader *r, const char *name, unsigned order) {
    block *b = TW_NEW(r->arena, block, 1);
    *b = (block){.name = name, .order = order, .is_threads_own = r->openmp.in_region};
    return b;
}

bool block_may_be(const block *a, const block *b) {
    for (int k = 0; k < a->member_count; k++)
        if (block_may_be(b, a->members[k]))
            return true;
    return !a->choice && (b->choice ? block_may_be(b, a) : a == b);
}

static address *copy_of(reader *r, const address *at) {
    address *copy = TW_NEW(r->arena, address, 1);
    *copy = *at;
    return copy;
}

const address *address_start(reader *r, block *b) {
    return copy_of(r, &(address){.block = b, .field = ""});
}

static const address *unknown(reader *r, const address *near, const char *why) {
    return copy_of(r, &(address){.block = near ? near->block : NULL,
                                 .field = near ? near->field : "",
                                 .why = why});
}

const address *address_of_pointer(reader *r, value pointer) {
    return pointer.kind == VALUE_POINTER ? pointer.address : unknown(r, NULL, value_why(pointer));
}

static const tw_expr **declared_length(reader *r, syntax *length) {
    return r->exact ? entry_length(r, length) : &length->declared_length;
}

static const tw_expr *array_length(reader *r, const c_type *array) {
    if (!array->length || *declared_length(r, array->length))
        return array->length ? *declared_length(r, array->length) : NULL;
    tw_node *statement = r->statement;
    r->statement = NULL;
    value length = evaluate(r, array->length);
    r->statement = statement;
    return length.kind == VALUE_INTEGER && !length.number->counters ? length.number : NULL;
}

const tw_expr *type_bytes(reader *r, const c_type *type) {
    if (type->bytes && !(r->exact && type->kind == TYPE_ARRAY))
        return tw_expr_number(r->arena, type->bytes);
    if (type->kind != TYPE_ARRAY)
        return NULL;
    const tw_expr *length = array_length(r, type), *each = type_bytes(r, type->element);
    return length && each ? expr_product(r->arena, length, each) : NULL;
}

void type_fix_lengths(reader *r, const c_type *type) {
    for (; type; type = type->element) {
        if (type->length) {
            *declared_length(r, type->length) = NULL;
            const tw_expr *length = array_length(r, type);
            *declared_length(r, type->length) = length;
        }
    }
}

/* The term of a stride, added if there is none; null if there is no room. */
static term *term_of(reader *r, address *at, const tw_expr *stride) {
    for (int k = at->row_count; k < at->count; k++)
        if (tw_expr_equal(at->terms[k].stride, stride))
            return &at->terms[k];
    if (at->count == TW_MAX_RANK)
        return NULL;
    at->terms[at->count] = (term){tw_expr_number(r->arena, 0), stride, NULL};
    return &at->terms[at->count++];
}

const address *address_step(reader *r, const address *at, value index, const tw_expr *stride) {
    if (at->why)
        return at;
    if (!stride)
        return unknown(r, at, "goes over rows whose length is unknown");
    address *moved = copy_of(r, at);
    term *t = term_of(r, moved, stride);
    if (!t)
        return unknown(r, at, "has more than 8 dimensions");
    index = value_apply(r, TW_ADD, value_integer(t->index), index);
    t->index = index.number;
    return index.kind == VALUE_INTEGER ? moved : unknown(r, at, index.why);
}

/* An array in a structure that is no element itself lies apart from the structure's others. */
static bool is_lone_member(const address *at) {
    return !at->why && *at->field && !at->count && !at->block->choice && !at->block->is_inside &&
           !at->block->is_transient;
}

const char *address_member_name(reader *r, const address *at) {
    const char *link = !*at->field ? "" : at->block->variable ? "." : "->";
    return tw_arena_print(r->arena, "%s%s%s", at->block->name, link, at->field);
}

const address *address_decay(reader *r, const address *at, const c_type *array) {
    if (r->exact && is_lone_member(at))
        at = address_follow(r, at, array, address_member_name(r, at));
    address *first =
        copy_of(r, address_step(r, at, value_number(r, 0), type_bytes(r, array->element)));
    if (first->count > at->count)
        first->terms[at->count].extent = array_length(r, array);
    return first;
}

const address *address_member(reader *r, const address *at, const char *name, int64_t offset) {
    address *member = copy_of(r, at);
    member->offset += offset;
    if (*name)
        member->field = *at->field ? tw_arena_print(r->arena, "%s.%s", at->field, name) : name;
    return member;
}

const address *address_field(reader *r, const address *at, const c_field *field) {
    address *inside = copy_of(r, address_member(r, at, field->name, field->offset));
    inside->member = field->member;
    return inside;
}

static block *block_choose(reader *r, const tw_expr *index, int count, block **members) {
    bool are_equal = true;
    for (int k = 1; k < count; k++)
        are_equal &= members[k] == members[0];
    if (are_equal)
        return members[0];
    block *choice = block_new(r, members[0]->name, members[0]->order);
    choice->choice = index;
    choice->member_count = count;
    choice->members = members;
    return choice;
}

/* How many plain blocks a choice has at its ends, up to a little over `most`. */
static int count_ends(const block *b, int most) {
    int count = !b->choice;
    for (int k = 0; k < b->member_count && count <= most; k++)
        count += count_ends(b->members[k], most - count);
    return count;
}

const address *address_choose(reader *r, const tw_expr *index, int count, const value *choices) {
    enum { MOST_ENDS = 64 };
    address *result = copy_of(r, choices[0].address);
    block **members = TW_NEW(r->arena, block *, count);
    for (int k = 0; k < count; k++) {
        const address *at = choices[k].address;
        members[k] = at->block;
        bool fits = at->row_count == result->row_count && at->offset == result->offset;
        for (int t = at->row_count; fits && t < at->count; t++)
            fits = term_of(r, result, at->terms[t].stride);
        if (!fits)
            return unknown(r, NULL, one_of_unlike);
    }
    const tw_expr **indices = TW_NEW(r->arena, const tw_expr *, count);
    for (int t = 0; t < result->count; t++) {
        for (int k = 0; k < count; k++) {
            address at = *choices[k].address;
            const term *own =
                t < at.row_count ? &at.terms[t] : term_of(r, &at, result->terms[t].stride);
            indices[k] = own ? own->index : tw_expr_number(r->arena, 0);
        }
        value chosen = value_integer(expr_choose(r->arena, index, count, indices));
        if (chosen.kind != VALUE_INTEGER)
            return unknown(r, NULL, chosen.why);
        result->terms[t].index = chosen.number;
    }
    result->block = block_choose(r, index, count, members);
    return count_ends(result->block, MOST_ENDS) > MOST_ENDS ? unknown(r, NULL, one_of_unlike)
                                                            : result;
}

static bool have_same_shape(const address *a, const address *b) {
    bool is_same = a->count == b->count && a->offset == b->offset;
    for (int k = 0; k < a->count && is_same; k++)
        is_same = tw_expr_equal(a->terms[k].stride, b->terms[k].stride);
    return is_same;
}

const address *address_follow(reader *r, const address *at, const c_type *type, const char *name) {
    block *from = at->block, *to = from->targets;
    while (to &&
           (strcmp(to->field, at->field) != 0 || (r->exact && !have_same_shape(to->origin, at))))
        to = to->next_target;
    if (!to) {
        if (at->count)
            name =
                tw_arena_print(r->arena, "%s%s%s", from->name, *at->field ? "[]." : "", at->field);
        to = block_new(r, name, from->order);
        to->field = at->field;
        to->is_mark = from->is_mark;
        to->is_threads_own = false;
        to->next_target = from->targets;
        from->targets = to;
        to->origin = copy_of(r, at);
    }
    if (r->exact && !(to->type && to->type->element))
        entry_give_type(to, type);
    address *row = copy_of(r, at);
    row->block = to;
    row->field = "";
    row->member = NULL;
    row->offset = 0;
    row->row_count = row->count;
    return row;
}

const tw_expr *address_position(reader *r, const address *at) {
    const tw_expr *position = tw_expr_number(r->arena, at->offset);
    for (int k = at->row_count; k < at->count; k++)
        position = expr_sum(r->arena, position,
                            expr_product(r->arena, at->terms[k].index, at->terms[k].stride));
    return position;
}

bool address_same_row(const address *a, const address *b) {
    if (a->block != b->block || a->row_count != b->row_count)
        return false;
    for (int k = 0; k < a->row_count; k++)
        if (!tw_expr_equal(a->terms[k].index, b->terms[k].index))
            return false;
    return true;
}

/* Elements of one array of structures overlap only where their members do. */
bool address_may_overlap(reader *r, const address *a, int64_t a_bytes, const address *b,
                         int64_t b_bytes) {
    const tw_expr *gap = expr_difference(r->arena, address_position(r, b), address_position(r, a));
    if (gap->op == TW_NUMBER && !a->row_count)
        return gap->value < a_bytes && -gap->value < b_bytes;
    bool are_members = *a->field && *b->field && a->count == a->row_count + 1 &&
                       b->count == a->count &&
                       tw_expr_equal(a->terms[a->row_count].stride, b->terms[a->row_count].stride);
    return !are_members || (b->offset - a->offset < a_bytes && a->offset - b->offset < b_bytes);
}

unsigned address_counters(const address *at) {
    unsigned counters = 0;
    for (int k = 0; k < at->count; k++)
        counters |= at->terms[k].index->counters;
    return counters;
}
