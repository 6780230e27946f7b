/* From strides and offsets back to subscripts and members, by the types on the way. */
#include "loops/front/script/scribe.h"

#include <inttypes.h>
#include <string.h>

typedef struct walk {
    scribe *scribe;
    stage when;
    const subscript_text *subscripts;
    int count;
    unsigned taken;    /* a bit for each subscript */
    const char *field; /* what is left of it */
    int64_t offset;
    const c_member *member;
    place_text place;
} walk;

static const char *scaled(const walk *w, const subscript_text *each, const tw_expr *factor) {
    if (expr_is(factor, 1))
        return each->term;
    const char *text = spell_integer(w->scribe, factor, w->when);
    bool is_sum = factor->op == TW_ADD || factor->op == TW_SUBTRACT || factor->op > TW_MULTIPLY;
    return tw_arena_print(w->scribe->arena, is_sum ? "%s * (%s)" : "%s * %s", each->factor, text);
}

/* The sum of the subscripts that move by whole elements of this size; null if there are none. */
static const char *take_index(walk *w, const tw_expr *bytes) {
    tw_arena *arena = w->scribe->arena;
    const char *sum = NULL;
    for (int k = 0; k < w->count && bytes; k++) {
        division times = expr_divide(arena, w->subscripts[k].stride, bytes);
        if (w->taken >> k & 1 || !expr_is(times.rest, 0))
            continue;
        w->taken |= 1U << k;
        const char *part = scaled(w, &w->subscripts[k], times.quotient);
        sum = sum ? tw_arena_print(arena, "%s + %s", sum, part) : part;
    }
    return sum;
}

static bool has_arrived(const walk *w) {
    for (int k = 0; k < w->count; k++)
        if (!(w->taken >> k & 1) && !w->subscripts[k].is_zero)
            return false;
    return !*w->field && !w->offset;
}

static bool has_unlisted_fields(const c_type *record) {
    int64_t end = 0;
    for (const c_field *f = record->fields; f < record->fields + record->field_count; f++) {
        if (!*f->name)
            return true;
        end = f->offset + f->type->bytes;
    }
    return record->field_count && end + 16 <= record->bytes;
}

static bool enter_member(walk *w, const char *link) {
    const c_type *record = w->place.type;
    int length = (int)strcspn(w->field, ".");
    const char *name = tw_arena_print(w->scribe->arena, "%.*s", length, w->field);
    const c_field *f = record->fields;
    while (f < record->fields + record->field_count && strcmp(f->name, name) != 0)
        f++;
    bool is_listed = f < record->fields + record->field_count;
    if (!is_listed &&
        (w->field[length] || !w->member || !w->member->type || !has_unlisted_fields(record)))
        return false;
    w->place.type = !is_listed ? w->member->type : f->member->type ? f->member->type : f->type;
    w->place.text = tw_arena_print(w->scribe->arena, "%s%s%s", w->place.text, link, name);
    w->offset -= is_listed ? f->offset : w->offset;
    w->field += length + (w->field[length] == '.');
    return true;
}

static bool enter_element(walk *w, const c_type *element) {
    const char *index = take_index(w, type_bytes(w->scribe->reader, element));
    w->place.type = element;
    if (!index && element->kind == TYPE_RECORD && *w->field)
        return enter_member(w, "->");
    w->place.text = tw_arena_print(w->scribe->arena, "%s[%s]", w->place.text, index ? index : "0");
    return element->kind != TYPE_OTHER;
}

static bool walk_types(walk *w, start from, const c_type *wanted) {
    bool goes_on = from.is_object || enter_element(w, from.element);
    while (goes_on) {
        const c_type *type = w->place.type;
        if (has_arrived(w) && (!wanted || types_agree(w->scribe->reader, type, wanted)))
            return !wanted || !type->is_const || wanted->is_const;
        goes_on = type->kind == TYPE_ARRAY
                      ? enter_element(w, type->element)
                      : type->kind == TYPE_RECORD && *w->field && enter_member(w, ".");
    }
    return false;
}

/* Where the source has cast a pointer, so does the new code. */
static place_text cast_place(const walk *fresh, start from, const c_type *type) {
    static const c_type byte = {.kind = TYPE_INTEGER, .bytes = 1, .name = "char"};
    scribe *s = fresh->scribe;
    const c_type *wanted = type ? type : &byte;
    const char *pointer = type_text(s->arena, &(c_type){.kind = TYPE_POINTER, .element = wanted});
    const char *base = tw_arena_print(s->arena, "%s%s", from.is_object ? "&" : "", from.text);
    if (!pointer) {
        draft_refuse(s->reader, NULL, "it casts %s to a type that has no plain name", from.text);
        return (place_text){"", wanted};
    }
    walk w = *fresh;
    w.field = "";
    const char *index = take_index(&w, type_bytes(s->reader, wanted));
    if (has_arrived(&w))
        return (place_text){
            tw_arena_print(s->arena, "((%s)%s)[%s]", pointer, base, index ? index : "0"), wanted};
    w = *fresh;
    index = take_index(&w, tw_expr_number(s->arena, 1));
    return (place_text){tw_arena_print(s->arena, "((%s)((%schar *)%s + %s + %" PRId64 "))[0]",
                                       pointer, wanted->is_const ? "const " : "", base,
                                       index ? index : "0", w.offset),
                        wanted};
}

place_text place_within(scribe *s, start from, const subscript_text *subscripts, int count,
                        const address *at, const c_type *type, stage when) {
    const walk fresh = {s,          when,       subscripts,
                        count,      0,          at->field,
                        at->offset, at->member, {from.text, from.element}};
    walk w = fresh;
    return walk_types(&w, from, type) ? w.place : cast_place(&fresh, from, type);
}
