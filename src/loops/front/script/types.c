/* Types as text, and the conditions under which they are what the model took them for. */
#include "loops/front/script/scribe.h"

#include <ctype.h>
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

void types_check_layout(scribe *s, const char *name, const c_type *type) {
    reader *r = s->reader;
    for (; r->file->has_macros && type->element; type = type->element) {
        const c_type *row = type->element;
        name = tw_arena_print(s->arena, "%s[0]", name);
        const tw_expr *bytes = row->kind == TYPE_ARRAY && row->bytes ? type_bytes(r, row) : NULL;
        const tw_expr *each = bytes ? type_bytes(r, row->element) : NULL;
        const tw_expr *length = each ? expr_divide(s->arena, bytes, each).quotient : NULL;
        if (length)
            exact_add_condition(r, tw_arena_print(s->arena, "sizeof %s == (%s) * sizeof %s[0]",
                                                  name, spell_integer(s, length, AT_ENTRY), name));
        else if (holds_array(row))
            exact_add_condition(
                r, tw_arena_print(s->arena, "sizeof %s == %lld", name, (long long)row->bytes));
    }
}

static bool is_word_part(char c) { return isalnum((unsigned char)c) || c == '_'; }

static int count_word(const char *text, const char *word) {
    int count = 0;
    for (const char *c = text; (c = strstr(c, word)); c++)
        count += (c == text || !is_word_part(c[-1])) && !is_word_part(c[strlen(word)]);
    return count;
}

/* The new code has the types that these names stood for. */
void types_check_aliases(scribe *s) {
    const c_file *file = s->reader->file;
    for (const struct c_alias *a = file->aliases; a < file->aliases + file->alias_count; a++) {
        const c_scope *hiding = s->draft->loop->scope;
        while (hiding && strcmp(hiding->name, a->name) != 0)
            hiding = hiding->outer;
        if (!hiding && a->order <= s->script->begin &&
            count_word(file->source, a->name) > (a->order > 0))
            exact_add_condition(s->reader,
                                tw_arena_print(s->arena, "__builtin_types_compatible_p(%s, %s)",
                                               a->name, a->meaning));
    }
}
