#include "loops/front/script/scripts.h"

#include "loops/front/script/extent.h"
#include "loops/front/script/scribe.h"

enum { MOST_READINGS = 6 };

typedef struct survey {
    reader *ordinary;
    approach *approaches; /* one for each of its drafts */
    tw_script_file *file;
    int64_t work;
} survey;

static approach gather_hints(reader *r, const draft *d) {
    approach known = {0};
    path_restore(r, (path){d->bindings_before, r->path.guard, NULL});
    for (int k = 0; k < r->variable_count; k++) {
        const c_variable *variable = r->variables[k];
        const slot *s = variable->type->kind == TYPE_INTEGER ? variable->block->slots : NULL;
        const value *held = !s ? NULL : s->current ? s->current : s->initial;
        int64_t number;
        if (held && held->kind == VALUE_INTEGER && sizes_decide(r, held->number, &number))
            *TW_APPEND(r->arena, known.hints, known.hint_count) =
                (hint){variable, number, held->number->op == TW_NUMBER};
    }
    return known;
}

/* Of the innermost draft that has the loop. An inner loop's variables may have moved on. */
static approach first_approach(const survey *all, const syntax *loop) {
    approach known = {0};
    for (int k = 0; k < all->ordinary->draft_count; k++) {
        const syntax *outer = all->ordinary->drafts[k]->loop;
        if (outer->place.begin > loop->place.begin || outer->place.end < loop->place.end)
            continue;
        known = (approach){0};
        for (int h = 0; h < all->approaches[k].hint_count; h++)
            if (outer == loop || !syntax_changes(outer, all->approaches[k].hints[h].variable))
                *TW_APPEND(all->ordinary->arena, known.hints, known.hint_count) =
                    all->approaches[k].hints[h];
    }
    return known;
}

typedef enum verdict { WRITTEN, REFUSED, READ_AGAIN } verdict;

static verdict read_once(survey *all, const syntax *loop, approach *known, tw_script *script) {
    const reader *o = all->ordinary;
    reader r = reader_new(o->arena, o->file, o->function, o->options, o->parameter_is_used);
    r.exact = TW_COPY(r.arena, (&(exact){.loop = loop, .approach = known}), 1);
    r.work = all->work;
    int wrapping_count = known->wrapping_count;
    loops_read_alone(&r, loop);
    if (!r.nest->refusal)
        assume_sizes(&r);
    bool is_written = !r.nest->refusal && claims_settle(&r) && scribe_write(&r, script);
    reader_release(&r);
    all->work = r.work;
    if (is_written)
        return WRITTEN;
    if (known->wrapping_count > wrapping_count)
        return READ_AGAIN;
    script->refusal = r.nest->refusal;
    script->cause_line = r.nest->cause_line;
    if (known->fixes_constants || !r.exact->has_named_sizes)
        return REFUSED;
    known->fixes_constants = true;
    return READ_AGAIN;
}

static void read_nest(survey *all, const syntax *loop, tw_script *script) {
    approach known = first_approach(all, loop);
    const tw_script blank = *script;
    verdict outcome = READ_AGAIN;
    for (int k = 0; k < MOST_READINGS && outcome == READ_AGAIN; k++) {
        *script = blank;
        outcome = read_once(all, loop, &known, script);
    }
    if (outcome != WRITTEN && !script->refusal)
        script->refusal = "too many of its integers may wrap around";
}

static void add_nests(survey *all, const syntax *s, const syntax *around) {
    if (!s || !s->height)
        return;
    if (s->kind == SYNTAX_LOOP) {
        reader *o = all->ordinary;
        tw_script script = {
            .function = o->function->name, .place = s->place, .cause_line = s->place.line};
        extent_find(o, s, around, all->file->has_openmp, &script);
        if (!script.refusal)
            read_nest(all, s, &script);
        *TW_APPEND(o->arena, all->file->scripts, all->file->count) = script;
        if (!script.refusal)
            return;
        around = extent_binds_inner_loops(s) ? s : around;
    }
    for (int k = 0; k < s->count; k++)
        add_nests(all, s->parts[k], around);
}

void scripts_add(reader *ordinary, tw_script_file *file) {
    survey all = {ordinary, TW_NEW(ordinary->arena, approach, ordinary->draft_count), file, 0};
    for (int k = 0; k < ordinary->draft_count; k++)
        all.approaches[k] = gather_hints(ordinary, ordinary->drafts[k]);
    reader_release(ordinary);
    add_nests(&all, ordinary->function->body, NULL);
}
