/* Types as text, and the conditions under which they are what the model took them for. */
#include "loops/front/script/scribe.h"
#include "loops/front/tokens.h"

#include <string.h>

const char *type_text(tw_arena *arena, const c_type *type) {
    if (type->kind != TYPE_POINTER)
        return type->name;
    const char *element = type->element ? type_text(arena, type->element) : NULL;
    if (!element || type->element->is_volatile || type->element->is_restrict)
        return NULL;
    if (type->element->kind == TYPE_POINTER)
        return tw_arena_print(arena, "%s%s*", element, type->element->is_const ? "const " : "");
    return tw_arena_print(arena, "%s%s *", type->element->is_const ? "const " : "", element);
}

/* The new code must compile, though it does not run, where a name stands for another type. */
const char *type_of_pointer(scribe *s, const c_type *element, const char *pointer) {
    const c_file *file = s->reader->file;
    const char *name = type_text(s->arena, &(c_type){.kind = TYPE_POINTER, .element = element});
    for (int k = 0; k < file->alias_count; k++)
        name = file->aliases[k].is_type ? NULL : name;
    return name ? name : tw_arena_print(s->arena, "__typeof__(*%s) *", pointer);
}

bool types_agree(reader *r, const c_type *a, const c_type *b) {
    if (a->kind != b->kind)
        return false;
    if (a->kind == TYPE_ARRAY && !tw_expr_equal(type_bytes(r, a), type_bytes(r, b)))
        return false;
    if (a->kind == TYPE_ARRAY || a->kind == TYPE_POINTER)
        return !a->element || !b->element || types_agree(r, a->element, b->element);
    return a->name && b->name ? !strcmp(a->name, b->name) : a->bytes == b->bytes;
}

static bool holds_array(const c_type *type) {
    for (int k = 0; k < type->field_count; k++)
        if (type->fields[k].type->kind == TYPE_ARRAY || holds_array(type->fields[k].type))
            return true;
    return false;
}

void types_check_layout(scribe *s, const char *object, const c_type *type) {
    reader *r = s->reader;
    if (!r->file->has_macros)
        return;
    const char *element = tw_arena_print(s->arena, "%s[0]", object);
    const tw_expr *bytes = type->kind == TYPE_ARRAY && type->bytes ? type_bytes(r, type) : NULL;
    if (bytes) {
        const tw_expr *length = expr_divide(s->arena, bytes, type_bytes(r, type->element)).quotient;
        exact_add_condition(r, tw_arena_print(s->arena,
                                              length->a ? "sizeof %s == (%s) * sizeof %s"
                                                        : "sizeof %s == %s * sizeof %s",
                                              object, spell_integer(s, length, AT_ENTRY), element));
    } else if (holds_array(type)) {
        exact_add_condition(
            r, tw_arena_print(s->arena, "sizeof %s == %lld", object, (long long)type->bytes));
    }
    if (type->element)
        types_check_layout(s, element, type->element);
}

static bool calls_own_function(const syntax *e, void *unused) {
    (void)unused;
    return e->kind == SYNTAX_CALL && e->function && e->function->body;
}

/* A function is taken to start after the last declaration or directive before its body. */
static unsigned start_of(const char *source, const c_function *function) {
    const char *at = source + function->body->place.begin;
    while (at > source && !strchr(";}#", at[-1]))
        at--;
    if (at > source && at[-1] == '#')
        while (*at && !tw_newline_bytes(at))
            at = tw_lexeme_at(at).end;
    return (unsigned)(at - source);
}

static bool is_in_other_function(const reader *r, size_t at) {
    for (int k = 0; k < r->file->function_count; k++) {
        const c_function *f = r->file->functions[k];
        if (f != r->function && f->is_in_file && f->body && at < f->body->place.end &&
            start_of(r->file->source, f) <= at)
            return true;
    }
    return false;
}

/* Outside functions, a name may be part of any declaration that the nest depends on. */
static bool may_matter(const reader *r, const struct c_alias *alias) {
    const char *source = r->file->source;
    bool inlines = syntax_any(r->exact->loop, calls_own_function, NULL);
    for (const char *at = source + alias->order; (at = tokens_find_word(at, NULL, alias->name));
         at += strlen(alias->name))
        if (inlines || !is_in_other_function(r, at - source))
            return true;
    return false;
}

/* The new code has what these names stood for. */
void types_check_aliases(scribe *s) {
    const c_file *file = s->reader->file;
    for (const struct c_alias *a = file->aliases; a < file->aliases + file->alias_count; a++) {
        bool is_used = a->order <= s->script->begin && !exact_finds_local(s->reader, a->name) &&
                       may_matter(s->reader, a);
        if (is_used)
            exact_add_condition(
                s->reader,
                tw_arena_print(s->arena,
                               a->is_type ? "__builtin_types_compatible_p(%s, %s)" : "(%s) == (%s)",
                               a->name, a->meaning));
    }
}
