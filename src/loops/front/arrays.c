#include "loops/front/arrays.h"

#include <string.h>

static void add_block(reader *r, array *a, block *b) {
    *TW_APPEND(r->arena, a->blocks, a->block_count) = b;
    b->array = a;
}

/* Puts all that a block may stand for into one array: `into`, unless that is null. */
static array *unite(reader *r, const draft *d, block *b, array *into) {
    for (int k = 0; k < b->member_count; k++)
        into = unite(r, d, b->members[k], into);
    if (b->choice)
        return into;
    array *own = b->array && b->array->draft == d ? b->array : NULL;
    if (!own && !into) {
        into = TW_NEW(r->arena, array, 1);
        into->draft = d;
    }
    if (!own)
        add_block(r, into, b);
    for (int k = 0; own && into && own != into && k < own->block_count; k++)
        add_block(r, into, own->blocks[k]);
    return into ? into : own;
}

const tw_expr *arrays_buffer_index(reader *r, const array *a, const block *b) {
    if (!b->choice) {
        int k = 0;
        while (a->blocks[k] != b)
            k++;
        return tw_expr_number(r->arena, k);
    }
    const tw_expr **indices = TW_NEW(r->arena, const tw_expr *, b->member_count);
    for (int k = 0; k < b->member_count; k++)
        indices[k] = arrays_buffer_index(r, a, b->members[k]);
    return expr_choose(r->arena, b->choice, b->member_count, indices);
}

static bool is_scalar(const array *a) {
    for (int k = 0; k < a->access_count; k++)
        if (a->accesses[k]->address.count)
            return false;
    return !a->blocks[0]->variable || a->blocks[0]->variable->type->kind != TYPE_ARRAY;
}

/* Whether data, as opposed to values that the reader follows, pass through these bytes. */
static bool carries_data(const array *a, const access *through) {
    int64_t begin = through->address.offset, end = begin + through->reference.bytes;
    bool is_written = false, is_data = false;
    for (int k = 0; k < a->access_count && !(is_written && is_data); k++) {
        const access *other = a->accesses[k];
        if (other->address.offset < end && begin < other->address.offset + other->reference.bytes) {
            is_written |= other->reference.writes;
            is_data |= !other->is_known;
        }
    }
    return is_written && is_data;
}

static void drop_idle_accesses(array *a) {
    const access *judged = NULL;
    for (int k = 0; k < a->access_count; k++) {
        access *each = a->accesses[k];
        bool is_alike = judged && judged->address.offset == each->address.offset &&
                        judged->reference.bytes == each->reference.bytes;
        each->is_dropped = is_alike ? judged->is_dropped : !carries_data(a, each);
        judged = each;
    }
    int kept = 0;
    for (int k = 0; k < a->access_count; k++)
        if (!a->accesses[k]->is_dropped)
            a->accesses[kept++] = a->accesses[k];
    a->access_count = kept;
}

/* A sum and a product into one variable do not commute, so only the innermost kind counts. */
static void settle_reductions(const array *a) {
    const access *innermost = NULL;
    for (int k = 0; k < a->access_count; k++)
        if (a->accesses[k]->reduces &&
            (!innermost || a->accesses[k]->statement->depth > innermost->statement->depth))
            innermost = a->accesses[k];
    for (int k = 0; innermost && k < a->access_count; k++)
        a->accesses[k]->reference.reduces = a->accesses[k]->reduces == innermost->reduces;
}

static bool holds_rows(const block *b, const draft *d) {
    for (const block *target = b->targets; target; target = target->next_target)
        if (target->array && target->array->draft == d && !strcmp(target->name, b->name))
            return true;
    return false;
}

static void describe(reader *r, array *a) {
    const block *first = a->blocks[0];
    tw_variable *v = &a->variable;
    *v = (tw_variable){first->name, is_scalar(a) && (!r->exact || a->block_count == 1),
                       TW_MAX_LOOP_DEPTH, a->block_count == 1 ? first->bytes : NULL, 0};
    a->order = first->order;
    for (int k = 1; k < a->block_count; k++) {
        v->name = tw_arena_print(r->arena, "%s/%s", v->name, a->blocks[k]->name);
        a->order = a->blocks[k]->order < a->order ? a->blocks[k]->order : a->order;
    }
    if (!v->is_scalar && holds_rows(first, a->draft))
        v->name = tw_arena_print(r->arena, "%s (pointers)", v->name);
    if (v->is_scalar && !r->exact)
        drop_idle_accesses(a);
    for (int k = 0; k < a->access_count; k++)
        if (a->accesses[k]->scope_depth < v->scope_depth)
            v->scope_depth = a->accesses[k]->scope_depth;
    settle_reductions(a);
}

array_list arrays_gather(reader *r, draft *d) {
    array_list met = {0}, kept = {0};
    for (int k = 0; k < d->access_count; k++)
        if (!r->exact || !d->accesses[k].is_dropped)
            unite(r, d, d->accesses[k].address.block, NULL);
    for (int k = 0; k < d->access_count; k++) {
        if (d->accesses[k].is_dropped)
            continue;
        array *a = unite(r, d, d->accesses[k].address.block, NULL);
        if (!a->access_count)
            *TW_APPEND(r->arena, met.items, met.count) = a;
        *TW_APPEND(r->arena, a->accesses, a->access_count) = &d->accesses[k];
    }
    for (int k = 0; k < met.count; k++) {
        array *a = met.items[k];
        describe(r, a);
        if (!a->access_count)
            continue;
        array **place = TW_APPEND(r->arena, kept.items, kept.count);
        for (; place > kept.items && place[-1]->order > a->order; place--)
            *place = place[-1];
        *place = a;
    }
    return kept;
}
