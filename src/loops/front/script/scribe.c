/* Puts a script together. */
#include "loops/front/script/scribe.h"

#include <string.h>

static const tw_names *visible_names(reader *r) {
    const tw_names *names = r->file->names;
    for (const c_scope *s = r->exact->loop->scope; s; s = s->outer)
        names = TW_COPY(r->arena, (&(tw_names){.name = s->name, .outer = names}), 1);
    return names;
}

static bool needs_last_value(reader *r, const slot *own) {
    return own->current && !own->is_data && value_is_known(*own->current) &&
           !(own->initial && value_equal(*own->current, *own->initial)) &&
           exact_outlives(r, own->address->block);
}

/* A value that is loaded from a table of pointers is taken before any of those is set. */
static void write_epilogue(scribe *s) {
    reader *r = s->reader;
    const char *loads = "", *stores = "";
    for (int k = 0; k < r->exact->slots.count; k++) {
        slot *own = r->exact->slots.items[k];
        if (!needs_last_value(r, own))
            continue;
        spell_watch(s, own->address, own->type);
        if (!spell_can_load(s, own->address, own->type))
            draft_refuse(r, NULL, "it sets %s, which may not be there when it does not", own->name);
        const char *place = spell_place(s, own->address, own->type, IN_CODE);
        const char *last = spell_value(s, *own->current, own->type);
        if (own->current->kind == VALUE_POINTER && own->current->address->row_count) {
            const char *name = tw_take_name(s->arena, &s->script->names, own->name);
            loads = tw_arena_print(s->arena, "%s%sconst %s = %s;\n", loads,
                                   type_of_pointer(s, own->type->element, place), name, last);
            last = name;
        }
        stores = tw_arena_print(s->arena, "%s%s = %s;\n", stores, place, last);
    }
    s->script->epilogue = tw_arena_print(s->arena, "%s%s", loads, stores);
}

static bool is_operation(const step *s) {
    const syntax *e = s->source;
    if (value_is_known(s->value) || !s->parent)
        return false;
    if (e->kind == SYNTAX_CAST)
        return !e->constant && e->parts[0]->kind > SYNTAX_CONSTANT &&
               (e->type->kind != e->parts[0]->type->kind ||
                e->type->bytes != e->parts[0]->type->bytes);
    return e->kind == SYNTAX_SELECT || (e->kind == SYNTAX_CALL && !e->function->body) ||
           (e->op != OP_NONE && e->op != OP_COMMA);
}

static void count_work(const c_file *file, const step *s, tw_script_statement *statement) {
    const syntax *e = s->source;
    statement->operations += is_operation(s) + (e->kind == SYNTAX_IF);
    bool is_slow_call =
        e->kind == SYNTAX_CALL && s->parent && !value_is_known(s->value) &&
        (e->function->body ? e->function->body->height > 0 : !call_takes_lanes(file, e));
    statement->resists_lanes |= is_slow_call || e->kind == SYNTAX_LOOP || e->kind == SYNTAX_SWITCH;
    for (const step *part = s->first; part; part = part->next)
        count_work(file, part, statement);
}

/* Places go from accesses to references, and integers from depths to a list. */
static void number_holes(scribe *s, tw_script_statement *statement) {
    for (tw_piece *p = statement->code.pieces; p < statement->code.pieces + statement->code.count;
         p++) {
        if (p->kind == TW_PIECE_PLACE)
            p->number = s->draft->accesses[p->number].reference.number;
        if (p->kind == TW_PIECE_PLACE || p->kind == TW_PIECE_TEXT)
            continue;
        int k = 0;
        while (k < statement->integer_count && statement->integers[k]->value != p->number)
            k++;
        if (k == statement->integer_count)
            *TW_APPEND(s->arena, statement->integers, statement->integer_count) =
                tw_expr_leaf(s->arena, TW_COUNTER, p->number);
        p->number = k;
    }
}

static void add_statements(scribe *s, const char *const *texts) {
    const exact *x = s->reader->exact;
    tw_script_statement *statement = s->script->statements =
        TW_NEW(s->arena, tw_script_statement, s->script->nest.statement_count);
    for (int k = 0; k < x->root_count; k++) {
        if (!texts[k])
            continue;
        statement->code = holes_split(s->arena, texts[k]);
        number_holes(s, statement);
        statement->is_decided = x->roots[k]->first_access < x->roots[k]->end_access &&
                                s->draft->accesses[x->roots[k]->first_access].is_control;
        count_work(s->reader->file, x->roots[k], statement++);
    }
}

static const tw_expr *exported(scribe *s, const tw_expr *e) {
    return finish_expression(s->reader, s->draft, &s->script->nest, e);
}

/* An assumption may bring new sizes, and a size's source new assumptions. */
static void close_sizes(scribe *s) {
    reader *r = s->reader;
    tw_script *script = s->script;
    for (int k = 0; k < s->printed_count; k++)
        exported(s, s->printed[k]);
    for (int done = 0, named = -1;
         done < r->exact->assumption_count || named < script->nest.size_count;) {
        for (; done < r->exact->assumption_count; done++) {
            const tw_expr *assumption = exported(s, r->exact->assumptions[done]);
            if (!expr_is(assumption, 1))
                *TW_APPEND(s->arena, script->assumptions, script->assumption_count) = assumption;
        }
        named = script->nest.size_count;
        for (int k = 0; k < r->size_count; k++)
            if (s->draft->size_numbers[k])
                spell_size(s, k, AT_ENTRY);
    }
}

static void add_sizes(scribe *s) {
    reader *r = s->reader;
    s->script->sizes = TW_NEW(s->arena, tw_script_size, s->script->nest.size_count);
    for (int k = 0; k < r->size_count; k++) {
        if (!s->draft->size_numbers[k])
            continue;
        const symbol *own = &r->symbols[k];
        const c_type *type = own->slot         ? own->slot->type
                             : own->expression ? own->expression->type
                                               : NULL;
        s->script->sizes[s->draft->size_numbers[k] - 1] = (tw_script_size){
            spell_size(s, k, AT_ENTRY), spell_size(s, k, IN_CODE), !type || type->bytes > 4,
            type ? type->is_unsigned : own->text != NULL};
    }
}

/* Early, as the work on them grows with their square. */
static bool has_too_many_references(reader *r) {
    int count = 0;
    for (int k = 0; k < r->nest->access_count; k++)
        count += r->nest->accesses[k].address.count && !r->nest->accesses[k].is_known;
    if (count > TW_MAX_REFERENCES)
        draft_refuse(r, NULL, "it has more than %d references", TW_MAX_REFERENCES);
    return count > TW_MAX_REFERENCES;
}

bool scribe_write(reader *r, tw_script *script) {
    if (has_too_many_references(r))
        return false;
    exact *x = r->exact;
    scribe s = {.reader = r, .arena = r->arena, .draft = r->nest, .script = script};
    for (stage when = 0; when < STAGES; when++)
        s.size_names[when] = TW_NEW(r->arena, const char *, r->size_count);
    script->names = visible_names(r);
    script->setup = script->epilogue = "";
    types_check_aliases(&s);
    keeping_decide(&s);
    const char **texts = TW_NEW(r->arena, const char *, x->root_count);
    for (int k = 0; k < x->root_count && !s.draft->refusal; k++)
        texts[k] = write_statement(&s, x->roots[k]);
    write_epilogue(&s);
    keeping_conclude(&s);
    if (s.draft->refusal || !finish_nest(r, s.draft, &script->nest))
        return false;
    if (!script->nest.statement_count)
        draft_refuse(r, NULL, "it stores no data");
    add_statements(&s, texts);
    variables_describe(&s);
    close_sizes(&s);
    add_sizes(&s);
    script->condition_count = x->condition_count;
    script->conditions = x->conditions;
    return !s.draft->refusal;
}
