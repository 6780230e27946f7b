/* Sizes, places and followed values as C. */
#include "loops/front/script/scribe.h"
#include "loops/model/print.h"

#include <ctype.h>
#include <string.h>

static const c_type no_type = {0};

static bool is_word(const char *text) {
    while (isalnum((unsigned char)*text) || *text == '_')
        text++;
    return !*text;
}

static const char *as_factor(scribe *s, const char *text) {
    bool is_hole = *text == TW_PIECE_FACTOR && !strchr(text, '\4')[1];
    return is_word(text) || is_hole ? text : tw_arena_print(s->arena, "(%s)", text);
}

static const char *size_source(scribe *s, const symbol *size) {
    reader *r = s->reader;
    if (size->slot)
        return spell_invariant(s, size->slot->address, size->slot->type, AT_ENTRY);
    if (size->exponent) {
        if (!assume_at_least(r, size->exponent, 0) ||
            !assume_at_least(r, expr_times(s->arena, size->exponent, -1), -30))
            draft_refuse(r, NULL, "a subscript or bound has a shift by more than 30");
        return tw_arena_print(s->arena, "(1LL << (%s & 31))",
                              as_factor(s, spell_integer(s, size->exponent, AT_ENTRY)));
    }
    if (size->ends[0])
        return tw_arena_print(s->arena, "(%s - %s)", spell_start(s, size->ends[0], AT_ENTRY).text,
                              spell_start(s, size->ends[1], AT_ENTRY).text);
    return as_factor(s,
                     size->expression ? write_expression(s, NULL, size->expression) : size->text);
}

const char *spell_size(scribe *s, int size, stage when) {
    const char **name = &s->size_names[when][size];
    if (!*name)
        *name = when == AT_ENTRY
                    ? size_source(s, &s->reader->symbols[size])
                    : tw_take_name(s->arena, &s->script->names, s->reader->sizes[size].name);
    return *name;
}

static void name_sizes(scribe *s, const tw_expr *e, stage when) {
    if (!e)
        return;
    if (e->op == TW_SIZE)
        spell_size(s, (int)e->value, when);
    name_sizes(s, e->a, when);
    name_sizes(s, e->b, when);
    name_sizes(s, e->c, when);
}

const char *spell_integer(scribe *s, const tw_expr *e, stage when) {
    const char *counters[TW_MAX_LOOP_DEPTH];
    for (int depth = 0; depth < TW_MAX_LOOP_DEPTH && e->counters; depth++)
        counters[depth] = hole_text(s->arena, TW_PIECE_FACTOR, depth);
    e = finish_settle(s->reader, e);
    name_sizes(s, e, when);
    if (when == IN_CODE)
        *TW_APPEND(s->arena, s->printed, s->printed_count) = e;
    return tw_c_of_term(s->arena, e, s->size_names[when], counters);
}

block *spell_root(block *b) {
    while (b->origin && b->origin->count)
        b = b->origin->block;
    return b;
}

start spell_start(scribe *s, block *root, stage when) {
    const c_variable *variable = root->variable;
    const c_type *type = variable ? variable->type : root->type;
    if (variable && !root->is_inside && !exact_sees(s->reader, variable))
        draft_refuse(s->reader, NULL, "it uses %s, which has no name where the nest begins",
                     root->name);
    if (variable && type->kind != TYPE_ARRAY)
        return (start){variable->name, type, true};
    if (!type || !type->element) {
        draft_refuse(s->reader, NULL, "it uses a pointer of unknown type");
        return (start){"", &no_type, false};
    }
    const char *text = variable                   ? variable->name
                       : type->kind == TYPE_ARRAY ? spell_place(s, root->origin, type, when)
                                                  : spell_invariant(s, root->origin, type, when);

    return (start){text, type->element, false};
}

start spell_rows(scribe *s, start root, const block *b, const subscript_text *rows, stage when) {
    const address *origin = b->origin;
    if (!origin || !origin->count)
        return root;
    start outer = spell_rows(s, root, origin->block, rows, when);
    place_text pointer = place_within(s, outer, rows + origin->row_count,
                                      origin->count - origin->row_count, origin, b->type, when);
    return (start){pointer.text, b->type->element ? b->type->element : &no_type, false};
}

static place_text place_at(scribe *s, const address *at, const c_type *type, stage when) {
    subscript_text subscripts[TW_MAX_RANK];
    for (int k = 0; k < at->count; k++) {
        const char *text = spell_integer(s, at->terms[k].index, when);
        subscripts[k] = (subscript_text){text, as_factor(s, text), at->terms[k].stride,
                                         expr_is(at->terms[k].index, 0)};
    }
    start from =
        spell_rows(s, spell_start(s, spell_root(at->block), when), at->block, subscripts, when);
    return place_within(s, from, subscripts + at->row_count, at->count - at->row_count, at, type,
                        when);
}

const char *spell_place(scribe *s, const address *at, const c_type *type, stage when) {
    return place_at(s, at, type, when).text;
}

static bool is_at_start(const address *at) {
    for (int k = 0; k < at->count; k++)
        if (!expr_is(at->terms[k].index, 0))
            return false;
    return !at->row_count && !*at->field;
}

/* The largest object at an address has a pointer's own type, or is an array that leads there. */
static const char *plain_pointer(scribe *s, const address *at, const c_type *type) {
    reader *r = s->reader;
    if (at->block->is_inside)
        draft_refuse(r, NULL, "it passes on the address of %s, which it declares itself",
                     at->block->name);
    start from = spell_start(s, spell_root(at->block), IN_CODE);
    const char *text = from.text;
    const c_type *element = from.element;
    if (from.is_object || !is_at_start(at)) {
        place_text place = place_at(s, at, NULL, IN_CODE);
        bool decays = place.type->kind == TYPE_ARRAY && !types_agree(r, place.type, type->element);
        text = decays ? place.text : tw_arena_print(s->arena, "&%s", place.text);
        element = decays ? place.type->element : place.type;
    }
    if (types_agree(r, element, type->element) && element->is_const <= type->element->is_const)
        return text;
    const char *wanted =
        type_text(s->arena, &(c_type){.kind = TYPE_POINTER, .element = type->element});
    if (!wanted)
        draft_refuse(r, NULL, "it casts %s to a type that has no plain name", at->block->name);
    return tw_arena_print(s->arena, "(%s)%s", wanted ? wanted : "", text);
}

static const char *chosen_pointer(scribe *s, const address *at, const c_type *type) {
    const block *b = at->block;
    if (!b->choice)
        return plain_pointer(s, at, type);
    const char *index = spell_integer(s, b->choice, IN_CODE), *text = NULL;
    address own = *at;
    for (int k = b->member_count - 1; k >= 0; k--) {
        own.block = b->members[k];
        const char *one = chosen_pointer(s, &own, type);
        text = text ? tw_arena_print(s->arena, "%s == %d ? %s : %s", index, k, one, text) : one;
    }
    return tw_arena_print(s->arena, "(%s)", text);
}

const char *spell_value(scribe *s, value v, const c_type *type) {
    if (v.kind == VALUE_POINTER)
        return type->element ? chosen_pointer(s, v.address, type)
                             : spell_start(s, &(block){0}, IN_CODE).text;
    const char *text = as_factor(s, spell_integer(s, v.number, IN_CODE));
    const char *name = type->name ? type->name : "int";
    bool is_int = v.number->op == TW_NUMBER && !strcmp(name, "int");
    return is_int ? text : tw_arena_print(s->arena, "(%s)%s", name, text);
}

static bool is_out_of_reach(const c_variable *variable) {
    return variable &&
           (variable->type->is_const || (!variable->is_pointed_to && !variable->is_external));
}

void spell_watch(scribe *s, const address *at, const c_type *type) {
    if (is_out_of_reach(at->block->variable) || keeping_writes(s, at, type->bytes))
        return;
    tw_script *script = s->script;
    const char *lvalue = spell_place(s, at, type, AT_ENTRY);
    for (int k = 0; k < script->watched_count; k++)
        if (!strcmp(script->watched[k].lvalue, lvalue))
            return;
    *TW_APPEND(s->arena, script->watched, script->watched_count) =
        (tw_watched){lvalue, type->kind == TYPE_POINTER ? NULL : type->name};
}

/* An element that only the inner loops load may not be there if the outer one is empty. */
bool spell_can_load(scribe *s, const address *at, const c_type *type) {
    const slot *own = at->count ? memory_slot(s->reader, at, type, "") : NULL;
    const tw_expr *position = address_position(s->reader, at);
    if (at->block->variable)
        return !at->block->is_inside &&
               (position->op == TW_NUMBER || (own && own->reach == REACHED_ALWAYS));
    if (!at->count)
        return at->block->reach > REACHED_AT_TIMES;
    bool is_first = position->op == TW_NUMBER && !at->row_count;
    return own && own->reach >= (is_first ? REACHED_UNLESS_EMPTY : REACHED_ALWAYS);
}

const char *spell_copy(scribe *s, const char *stem, const char *type, const char *source,
                       int count) {
    for (int k = 0; k < s->copy_count; k++)
        if (!strcmp(s->copies[k].source, source))
            return s->copies[k].name;
    const char *name = tw_take_name(s->arena, &s->script->names, stem);
    *TW_APPEND(s->arena, s->copies, s->copy_count) = (struct copy){source, name};
    bool is_pointer = type[strlen(type) - 1] == '*';
    type = tw_arena_print(s->arena, is_pointer ? "%sconst" : "const %s", type);
    const char *line;
    if (!count)
        line = tw_arena_print(s->arena, "%s %s = %s", type, name, source);
    else if (strstr(type,
                    "__typeof__")) /* clang's OpenMP crashes on an array of pointers to VLAs */
        line = tw_arena_print(s->arena, "%s *const %s = (%s[])%s", type, name, type, source);
    else
        line = tw_arena_print(s->arena, "%s %s[%d] = %s", type, name, count, source);
    s->script->setup = tw_arena_print(s->arena, "%s%s;\n", s->script->setup, line);
    return name;
}

/* A local that stays as it is needs no copy: compilers keep it in a register. */
const char *spell_invariant(scribe *s, const address *at, const c_type *type, stage when) {
    const char *source = spell_place(s, at, type, AT_ENTRY);
    if (!spell_can_load(s, at, type))
        draft_refuse(s->reader, NULL, "it needs %s in advance, which may not be safe to load then",
                     source);
    spell_watch(s, at, type);
    const c_variable *variable = at->block->variable;
    if (when == AT_ENTRY ||
        (is_out_of_reach(variable) && (!variable->is_static || variable->type->is_const) &&
         !at->count && !syntax_changes(s->draft->loop, variable)))
        return source;
    const char *name = type->kind == TYPE_POINTER ? type_of_pointer(s, type->element, source)
                       : type->name               ? type->name
                                    : tw_arena_print(s->arena, "__typeof__(%s)", source);
    return spell_copy(s, source, name, source, 0);
}
