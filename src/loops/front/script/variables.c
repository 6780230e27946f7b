/* Where each variable of a finished nest starts, and how its references are spelled. */
#include "loops/front/arrays.h"
#include "loops/front/script/scribe.h"

#include <string.h>

static array *array_of(const access *a) {
    const block *b = a->address.block;
    while (b->choice)
        b = b->members[0];
    return b->array;
}

static bool is_distinct(const scribe *s, const block *b) {
    if (b->variable)
        return true;
    const c_variable *pointer = b->origin && !b->origin->count ? b->origin->block->variable : NULL;
    return pointer && pointer->type->is_restrict && pointer->assignments == !pointer->owner &&
           !pointer->is_static && !syntax_changes(s->draft->loop, pointer);
}

static const char *as_pointer(scribe *s, start from) {
    return from.is_object ? tw_arena_print(s->arena, "&%s", from.text) : from.text;
}

static bool have_same_rows(const block *a, const block *b) {
    for (; a->origin && a->origin->count; a = a->origin->block, b = b->origin->block)
        if (!b->origin || a->origin->count != b->origin->count || strcmp(a->field, b->field) != 0)
            return false;
    return !b->origin || !b->origin->count;
}

/* Pointers that swap become a table, of which `text` is the element at subscript 0. */
static start buffer_table(scribe *s, const array *a) {
    start first = spell_start(s, spell_root(a->blocks[0]), AT_ENTRY), plainest = first;
    for (int k = 1; k < a->block_count; k++) {
        start other = spell_start(s, spell_root(a->blocks[k]), AT_ENTRY);
        plainest = plainest.element->is_const ? other : plainest;
        if (!types_agree(s->reader, first.element, other.element) ||
            !have_same_rows(a->blocks[0], a->blocks[k]) || a->blocks[k]->is_inside ||
            a->blocks[0]->is_inside)
            draft_refuse(s->reader, NULL, "the buffers %s differ in type, or are its own",
                         a->variable.name);
    }
    const char *type = type_of_pointer(s, plainest.element, as_pointer(s, plainest));
    const char *list = NULL;
    for (int k = 0; k < a->block_count; k++) {
        start each = spell_start(s, spell_root(a->blocks[k]), AT_ENTRY);
        const char *text = as_pointer(s, each);
        if (each.element->is_const != plainest.element->is_const)
            text = tw_arena_print(s->arena, "(%s)%s", type, text);
        list = tw_add_to_list(s->arena, list, text);
    }
    const char *name = spell_copy(s, a->variable.name, type, tw_arena_print(s->arena, "{%s}", list),
                                  a->block_count);
    return (start){tw_arena_print(s->arena, "%s[%s]", name, hole_text(s->arena, TW_PIECE_TERM, 0)),
                   plainest.element, false};
}

static const char *spell_reference(scribe *s, const access *a) {
    const array *whole = array_of(a);
    const tw_reference *model = &a->reference;
    block *b = whole->blocks[0];
    if (model->text)
        return b->name;
    int first = whole->block_count > 1, rows = a->address.row_count;
    subscript_text subscripts[TW_MAX_RANK];
    for (int k = first; k < model->rank; k++)
        subscripts[k - first] = (subscript_text){
            hole_text(s->arena, TW_PIECE_TERM, k), hole_text(s->arena, TW_PIECE_FACTOR, k),
            k - first < rows ? a->address.terms[k - first].stride : model->subscripts[k].stride,
            expr_is(model->subscripts[k].index, 0)};
    start root = first ? buffer_table(s, whole) : spell_start(s, spell_root(b), IN_CODE);
    return place_within(s, spell_rows(s, root, b, subscripts, IN_CODE), subscripts + rows,
                        model->rank - first - rows, &a->address, a->type, IN_CODE)
        .text;
}

static bool is_cast(const syntax *e, void *target) {
    return e->kind == SYNTAX_CAST && e->is_explicit &&
           syntax_equal(syntax_without_casts(e), target);
}

static bool rounds(const syntax *e, void *unused) {
    (void)unused;
    return e->type->kind == TYPE_REAL || e->is_explicit;
}

static char reduction_of(const access *a) {
    const step *update = a->step;
    while (update && update->source->kind != SYNTAX_ASSIGN)
        update = update->parent;
    if ((a->reduces != OP_ADD && a->reduces != OP_MULTIPLY) || !update || !update->is_statement ||
        a->type->is_boolean)
        return 0;
    const syntax *assignment = update->source, *operand = assignment->parts[1];
    bool is_integer = a->type->kind == TYPE_INTEGER;
    bool is_exact =
        assignment->op != OP_NONE
            ? !is_integer || operand->type->kind == TYPE_INTEGER
            : !operand->is_explicit &&
                  !syntax_any(operand, is_integer ? rounds : is_cast, assignment->parts[0]);
    return (char)(!is_exact || a->type->element ? 0 : a->reduces == OP_ADD ? '+' : '*');
}

static void describe_variable(scribe *s, const array *a, tw_script_variable *v) {
    block *first = a->blocks[0];
    const c_variable *named = first->variable;
    *v = (tw_script_variable){.is_declared_inside = first->is_inside,
                              .is_read_later =
                                  a->block_count > 1 || exact_outlives(s->reader, first),
                              .is_distinct = true};
    bool is_alone = named && a->block_count == 1 &&
                    (named->type->is_const || (!named->is_pointed_to && !named->is_external));
    if (first->is_inside || (is_alone && !exact_sees(s->reader, named)))
        return;
    for (int k = 0; k < a->block_count; k++) {
        start from = spell_start(s, spell_root(a->blocks[k]), AT_ENTRY);
        types_check_layout(
            s, from.is_object ? from.text : tw_arena_print(s->arena, "%s[0]", from.text),
            from.element);
        v->is_distinct &= is_distinct(s, a->blocks[k]);
        if (!is_alone)
            *TW_APPEND(s->arena, v->starts, v->start_count) = as_pointer(s, from);
    }
}

void variables_describe(scribe *s) {
    tw_script *script = s->script;
    script->variables = TW_NEW(s->arena, tw_script_variable, script->nest.variable_count);
    script->references = TW_NEW(s->arena, tw_script_reference, script->nest.reference_count);
    for (const access *a = s->draft->accesses; a < s->draft->accesses + s->draft->access_count;
         a++) {
        if (a->is_dropped)
            continue;
        if (array_of(a)->accesses[0] == a)
            describe_variable(s, array_of(a), &script->variables[a->reference.variable]);
        script->variables[a->reference.variable].is_condition |= a->is_control;
        tw_script_reference *own = &script->references[a->reference.number];
        own->type = type_text(s->arena, a->type);
        own->is_integer = a->type->kind == TYPE_INTEGER;
        own->reduces = reduction_of(a);
        if (a->is_shown)
            own->spelling = holes_split(s->arena, spell_reference(s, a));
    }
}
