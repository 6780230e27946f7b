#include "loops/front/syntax.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_TEXT = 200 };

bool syntax_any(const syntax *tree, bool (*test)(const syntax *, void *), void *context) {
    if (!tree)
        return false;
    if (test(tree, context))
        return true;
    for (int k = 0; k < tree->count; k++)
        if (syntax_any(tree->parts[k], test, context))
            return true;
    return false;
}

c_variable *syntax_changed_variable(const syntax *node) {
    if (node->kind == SYNTAX_DECLARE)
        return node->variable;
    if (node->kind != SYNTAX_ASSIGN && node->kind != SYNTAX_ADDRESS)
        return NULL;
    const syntax *target = node->parts[0];
    while (target->kind == SYNTAX_MEMBER)
        target = target->parts[0];
    return target->kind == SYNTAX_VARIABLE ? target->variable : NULL;
}

bool syntax_is_kind(const syntax *e, void *kind) { return e->kind == *(syntax_kind *)kind; }

static bool changes_variable(const syntax *e, void *variable) {
    return syntax_changed_variable(e) == variable;
}

bool syntax_changes(const syntax *tree, const c_variable *variable) {
    return syntax_any(tree, changes_variable, (void *)variable);
}

static bool names_variable(const syntax *e, void *variable) {
    return e->kind == SYNTAX_VARIABLE && e->variable == variable;
}

bool syntax_mentions(const syntax *tree, const c_variable *variable) {
    return syntax_any(tree, names_variable, (void *)variable);
}

bool syntax_pairs_off(const c_type *type, const syntax *list) {
    for (int k = 0; k < list->count; k++) {
        const c_type *own = type->kind == TYPE_ARRAY ? type->element
                            : k < type->field_count  ? type->fields[k].type
                                                     : type;
        bool needs_braces = own->kind == TYPE_ARRAY || own->kind == TYPE_RECORD;
        const syntax *item = list->parts[k];
        if (item->kind == SYNTAX_OPAQUE ||
            (needs_braces && !item->designator && item->kind != SYNTAX_LIST &&
             item->type->kind != own->kind))
            return false;
    }
    return true;
}

int syntax_next_field(const c_type *record, const syntax *item, int previous) {
    if (!item->designator)
        return previous + 1;
    int f = 0;
    while (f < record->field_count && strcmp(record->fields[f].name, item->designator) != 0)
        f++;
    return f;
}

bool syntax_equal(const syntax *a, const syntax *b) {
    if (!a || !b || a->kind != b->kind || a->kind == SYNTAX_CONSTANT || a->kind == SYNTAX_ASSIGN)
        return false;
    if (a->op != b->op || a->number != b->number || a->variable != b->variable ||
        a->constant != b->constant || a->function != b->function || a->count != b->count)
        return false;
    for (int k = 0; k < a->count; k++)
        if (!syntax_equal(a->parts[k], b->parts[k]))
            return false;
    return true;
}

const syntax *syntax_without_casts(const syntax *e) {
    while (e->kind == SYNTAX_CAST)
        e = e->parts[0];
    return e;
}

/* Text that starts and ends like the expansion is the expression itself, not a macro around it. */
static bool is_spelled_out(span source, span printed) {
    if (source.end <= source.begin || printed.end <= printed.begin ||
        *source.begin != *printed.begin || source.end[-1] != printed.end[-1])
        return false;
    int open = 0;
    for (const char *c = source.begin; c < source.end && open >= 0; c++) {
        if (*c == '\\' || *c == '#' || (*c == '/' && (c[1] == '*' || c[1] == '/')))
            return false;
        open += (*c == '(' || *c == '[') - (*c == ')' || *c == ']');
    }
    return open == 0;
}

const char *syntax_text(tw_arena *arena, const c_file *file, const syntax *e) {
    if (e->kind == SYNTAX_VARIABLE || e->kind == SYNTAX_DECLARE)
        return e->variable->name;
    span from = {file->source + e->place.begin, file->source + e->place.end};
    if (!is_spelled_out(from, e->printed))
        from = e->printed;
    char text[LONGEST_TEXT];
    int length = 0;
    const char *c = from.begin;
    /* A cut never falls inside a character of UTF-8. */
    for (; c < from.end && length < LONGEST_TEXT - ((*c & 0xC0) == 0x80 ? 0 : 4); c++) {
        if (!isspace((unsigned char)*c))
            text[length++] = *c;
        else if (length && text[length - 1] != ' ')
            text[length++] = ' ';
    }
    return tw_arena_print(arena, "%.*s%s", length, length ? text : "", c < from.end ? "..." : "");
}
