/* An expression as new code: clang's text of it, with other text in the place of some parts. */
#include "loops/front/script/scribe.h"
#include "loops/front/tokens.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

typedef struct splicer {
    scribe *scribe;
    const step *own;
    const char *copied_to; /* in the printed text */
    char *text;
    size_t length;
} splicer;

access *write_own_access(const scribe *s, const step *own) {
    for (int k = own->end_access - 1; k >= own->first_access; k--)
        if (s->draft->accesses[k].step == own && !s->draft->accesses[k].reference.text)
            return &s->draft->accesses[k];
    return NULL;
}

const char *write_place(scribe *s, access *a) {
    a->is_shown = true;
    return hole_text(s->arena, TW_PIECE_PLACE, (int)(a - s->draft->accesses));
}

const char *write_local(scribe *s, const c_variable *variable) {
    for (int k = 0; k < s->local_count; k++)
        if (s->locals[k].variable == variable)
            return s->locals[k].name;
    const char *name = tw_take_name(s->arena, &s->script->names, variable->name);
    *TW_APPEND(s->arena, s->locals, s->local_count) = (struct local){variable, name};
    return name;
}

static bool has_data_in(const step *s, const c_variable *variable) {
    const syntax *e = s->source;
    if (e->kind == SYNTAX_DECLARE && e->variable == variable)
        return s->first && !value_is_known(s->last->value);
    if ((e->variable == variable || syntax_changed_variable(e) == variable) && s->parent &&
        !value_is_known(s->value))
        return true;
    for (const step *part = s->first; part; part = part->next)
        if (has_data_in(part, variable))
            return true;
    return false;
}

bool write_keeps_local(const step *within, const c_variable *variable) {
    while (within->parent)
        within = within->parent;
    return !type_is_tracked(variable->type) || variable->is_pointed_to ||
           (!variable->owner && has_data_in(within, variable));
}

static bool is_local(const syntax *e) {
    return e->kind == SYNTAX_VARIABLE && e->variable->block && e->variable->block->is_transient;
}

static bool sets_local(const step *s) {
    const syntax *e = s->source;
    if (e->kind == SYNTAX_ASSIGN && syntax_changed_variable(e) &&
        syntax_changed_variable(e)->block->is_transient &&
        write_keeps_local(s, syntax_changed_variable(e)))
        return true;
    for (const step *part = s->first; part && e->kind != SYNTAX_BLOCK_VALUE; part = part->next)
        if (part->source->kind < SYNTAX_BLOCK && sets_local(part))
            return true;
    return false;
}

static bool compares_pointers(const syntax *e) {
    return e->kind == SYNTAX_BINARY && e->op != OP_COMMA && e->parts[0]->type->element;
}

/* Arithmetic on followed integers stays as the source has it; only what it starts from is put in.
 */
static bool is_replaced(scribe *s, const step *own) {
    const syntax *e = own->source;
    if (!value_is_known(own->value) || e->type->kind == TYPE_REAL || keeping_has_effect(s, own) ||
        sets_local(own))
        return false;
    if (is_local(e))
        return !write_keeps_local(own, e->variable);
    if (own->value.kind == VALUE_POINTER)
        return !own->value.address->block->is_transient;
    return e->kind == SYNTAX_ASSIGN || e->kind == SYNTAX_BLOCK_VALUE || e->kind == SYNTAX_SIZEOF ||
           compares_pointers(e) || (e->kind == SYNTAX_CALL && e->function->body);
}

/* Whether a load gives what its place has held since the entry. */
static bool is_unchanged(scribe *s, const step *own, const access *load) {
    const address *at = &load->address;
    const slot *kept = at->count ? NULL : memory_slot(s->reader, at, load->type, "");
    if (!kept || at->block->is_inside || keeping_writes(s, at, load->type->bytes))
        return false;
    return !kept->current && kept->initial && value_equal(own->value, *kept->initial);
}

static bool sets_variable(const syntax *e, void *unused) {
    (void)unused;
    return e->kind == SYNTAX_ASSIGN && is_local(e->parts[0]);
}

/* A place has none of the code that found it. */
static void check_subscripts(scribe *s, const syntax *place) {
    if (syntax_any(place, sets_variable, NULL))
        draft_refuse(s->reader, place, "it changes a variable inside %s",
                     text_of(s->reader, place));
}

static const char *write_load(scribe *s, const step *own, access *load) {
    check_subscripts(s, load->source);
    if (!load->is_dropped)
        return write_place(s, load);
    if (value_is_known(own->value) && !is_unchanged(s, own, load))
        return spell_value(s, own->value, load->type);
    return spell_invariant(s, &load->address, load->type, IN_CODE);
}

static void append(splicer *out, const char *text, size_t length) {
    char *longer = TW_NEW(out->scribe->arena, char, out->length + length + 1);
    memcpy(mempcpy(longer, out->text, out->length), text, length);
    out->text = longer;
    out->length += length;
}

/* The results of modf and the like go to places. */
static access *result_through(scribe *s, const step *call, const step *argument) {
    for (int k = call->first_access; argument && k < call->end_access; k++) {
        access *a = &s->draft->accesses[k];
        if (a->step == call && call->source->kind == SYNTAX_CALL && a->reference.writes &&
            *call_name(call->source) != '_' &&
            value_equal(value_pointer(&a->address), argument->value))
            return a;
    }
    return NULL;
}

static bool is_skipped(const step *own, const syntax *part) {
    const syntax *e = own ? own->source : NULL;
    bool may_skip = e && (e->kind == SYNTAX_SELECT || e->op == OP_AND || e->op == OP_OR);
    return may_skip && !steps_find(own, part);
}

static const char *write_part(scribe *s, const step *own, const syntax *part) {
    const syntax *e = own ? own->source : NULL;
    access *target = !e                                                ? NULL
                     : e->kind == SYNTAX_ASSIGN && part == e->parts[0] ? write_own_access(s, own)
                                                                       : NULL;
    if (target && target->is_dropped)
        draft_refuse(s->reader, e, "it changes %s in the midst of other stores",
                     text_of(s->reader, part));
    if (target) {
        check_subscripts(s, part);
        return write_place(s, target);
    }
    access *result = e ? result_through(s, own, steps_find(own, part)) : NULL;
    if (result)
        return tw_arena_print(s->arena, "&%s", write_place(s, result));
    if (is_skipped(own, part)) /* it cannot run, but its type counts */
        return part->type->name ? tw_arena_print(s->arena, "(%s)0", part->type->name) : "0";
    return write_expression(s, own, part);
}

static void splice_parts(splicer *out, const syntax *e) {
    bool is_swapped =
        e->kind == SYNTAX_INDEX && e->parts[1]->printed.begin < e->parts[0]->printed.begin;
    for (int k = 0; k < e->count; k++) {
        const syntax *part = e->parts[is_swapped ? 1 - k : k];
        if (!part->printed.begin) { /* the 1 of ++, or the * of -> */
            splice_parts(out, part);
            continue;
        }
        append(out, out->copied_to, part->printed.begin - out->copied_to);
        const char *text = write_part(out->scribe, out->own, part);
        bool is_postfix = e->kind == SYNTAX_INDEX || e->kind == SYNTAX_DEREFERENCE;
        if (is_postfix && k == 0 && (*text == '(' || *text == '&'))
            text = tw_arena_print(out->scribe->arena, "(%s)", text);
        append(out, text, strlen(text));
        out->copied_to = part->printed.end;
    }
}

static const char *splice(scribe *s, const step *own, const syntax *e) {
    if (!e->printed.begin) { /* a leading break has become part of a loop's condition */
        const char *last = write_part(s, own, e->parts[e->count - 1]);
        return e->count == 1
                   ? tw_arena_print(s->arena, "!(%s)", last)
                   : tw_arena_print(s->arena, "(%s) && %s", write_part(s, own, e->parts[0]), last);
    }
    splicer out = {s, own, e->printed.begin, "", 0};
    splice_parts(&out, e);
    append(&out, out.copied_to, e->printed.end - out.copied_to);
    return out.text;
}

static const char *write_accessor(scribe *s, const step *call) {
    const step *statement = call->last->first;
    const syntax *result = statement->source->parts[0];
    const char *text = write_expression(s, statement, result);
    const char *type = result->kind == SYNTAX_CAST ? type_text(s->arena, call->source->type) : NULL;
    if (type)
        return tw_arena_print(s->arena, "(%s)(%s)", type, text);
    return result->kind >= SYNTAX_UNARY ? tw_arena_print(s->arena, "(%s)", text) : text;
}

static const char *write_call(scribe *s, const step *own, const syntax *call) {
    const char *name = call->function->name;
    if (own && call->function->body && keeping_expands(own))
        return write_accessor(s, own);
    if (!strncmp(name, "__tg_", 5) || !strncmp(name, "__builtin_ia32", 14))
        draft_refuse(s->reader, call, "a macro becomes %s, which only clang has", name);
    if (own)
        ((step *)own)->is_written = true;
    return splice(s, own, call);
}

/* A literal, an enumerator, or the size of a type that is written out. Any other number, such as
 * that of _Generic, may ask about a variable that has another type in the new code, or is gone. */
static bool is_self_contained(span text) {
    return tw_lexeme_at(text.begin).end >= text.end || !tw_is_in_word(*text.begin) ||
           isdigit((unsigned char)*text.begin) ||
           (!strncmp(text.begin, "sizeof(", strlen("sizeof(")) &&
            !tokens_find_word(text.begin, text.end, "typeof"));
}

static const char *write_number(scribe *s, const syntax *e) {
    if (e->spelling)
        return e->spelling;
    if (e->kind == SYNTAX_CONSTANT && tw_lexeme_is(tw_lexeme_at(e->printed.begin), "sizeof"))
        draft_refuse(s->reader, e, "it takes the size of a type whose length varies");
    if (e->kind == SYNTAX_CONSTANT || is_self_contained(e->printed))
        return splice(s, NULL, e);
    return tw_arena_print(s->arena, "(%s)%" PRId64, e->type->name ? e->type->name : "int",
                          e->number);
}

static bool casts_to_typeof(const syntax *e) {
    return e->kind == SYNTAX_CAST && e->is_explicit &&
           tokens_find_word(e->printed.begin, e->parts[0]->printed.begin, "typeof");
}

static const char *write_plain_cast(scribe *s, const step *own, const syntax *cast) {
    const char *type = type_text(s->arena, cast->type);
    if (!type)
        draft_refuse(s->reader, cast, "it casts to a type that has no plain name");
    return tw_arena_print(s->arena, cast->parts[0]->kind == SYNTAX_LIST ? "(%s)%s" : "(%s)(%s)",
                          type ? type : "", write_part(s, own, cast->parts[0]));
}

const char *write_expression(scribe *s, const step *around, const syntax *e) {
    const step *own = steps_find(around, e);
    if (e->constant)
        return e->constant->order <= s->draft->loop->place.end
                   ? e->constant->name
                   : tw_arena_print(s->arena, "(%s)", write_expression(s, NULL, e->parts[0]));
    if (e->kind == SYNTAX_NUMBER || e->kind == SYNTAX_CONSTANT)
        return write_number(s, e);
    if (own && is_replaced(s, own))
        return spell_value(s, own->value, e->type);
    access *load = own && e->kind <= SYNTAX_DEREFERENCE ? write_own_access(s, own) : NULL;
    if (load)
        return write_load(s, own, load);
    if (is_local(e))
        return write_local(s, e->variable);
    if (e->kind == SYNTAX_CALL)
        return write_call(s, own, e);
    if (casts_to_typeof(e))
        return write_plain_cast(s, own ? own : around, e);
    if (e->kind == SYNTAX_BLOCK_VALUE)
        return tw_arena_print(s->arena, "__extension__({\n%s})",
                              write_block_value(s, own, e->parts[0]));
    if (around && e->kind == SYNTAX_VARIABLE)
        draft_refuse(s->reader, e, "it uses the address of %s in a way that cannot be followed",
                     e->variable->name);
    return splice(s, own ? own : around, e);
}
