#include "loops/front/script/scripts.h"

#include "loops/front/script/extent.h"
#include "loops/front/script/runs.h"
#include "loops/front/script/scribe.h"

#include <string.h>

enum { MOST_READINGS = 8 };

typedef struct survey {
    reader *ordinary;
    approach *approaches; /* one for each of its drafts */
    tw_script_file *file;
    const char *obstacle; /* to every nest */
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

/* So that a run can be compared with its nests, it is tuned for the same sizes. */
static void adopt_sizes(reader *r, const approach *known) {
    for (int k = 0; k < r->size_count; k++) {
        tw_size *size = &r->sizes[k];
        if (size->origin != TW_SIZE_ASSUMED || r->symbols[k].suggestion)
            continue;
        for (const tw_script *part = known->parts; part < known->parts + known->part_count; part++)
            for (const tw_size *same = part->nest.sizes;
                 same < part->nest.sizes + part->nest.size_count; same++)
                if (!strcmp(same->name, size->name) &&
                    (size->origin == TW_SIZE_ASSUMED || same->value < size->value))
                    *size = (tw_size){size->name, same->value, TW_SIZE_FROM_SOURCE};
    }
}

/* Fusion and tiles gain only on vectors that are too long for the caches. */
static void tune_sizes(reader *r, const syntax *loop, const approach *known) {
    const tw_size *before = TW_COPY(r->arena, r->sizes, r->size_count);
    r->expects_long_vectors = known->parts ? loop->height == 2 : !known->has_short_vectors;
    if (known->parts && !r->expects_long_vectors)
        adopt_sizes(r, known);
    assume_sizes(r);
    for (int k = 0; k < r->size_count && known->parts; k++)
        r->sizes[k].origin = before[k].origin;
}

static verdict read_once(survey *all, const syntax *loop, approach *known, tw_script *script) {
    const reader *o = all->ordinary;
    reader r = reader_new(o->arena, o->file, o->function, o->options, o->parameter_is_used);
    const syntax *last = known->parts ? loop->parts[LOOP_BODY]->parts[known->part_count - 1] : loop;
    script->is_run = known->is_enclosed;
    if (known->is_enclosed && !known->parts)
        loop = runs_enclose(r.arena, TW_COPY(r.arena, (syntax **)&last, 1), 1);
    r.exact = TW_COPY(r.arena, (&(exact){.loop = loop, .last = last, .approach = known}), 1);
    r.work = all->work;
    int wrapping_count = known->wrapping_count;
    loops_read_alone(&r, loop);
    if (!r.nest->refusal)
        tune_sizes(&r, loop, known);
    bool is_written = !r.nest->refusal && claims_settle(&r) && scribe_write(&r, script);
    reader_release(&r);
    all->work = r.work;
    if (is_written)
        return WRITTEN;
    if (known->wrapping_count > wrapping_count || known->is_enclosed != script->is_run)
        return READ_AGAIN;
    script->refusal = r.nest->refusal;
    script->cause_line = r.nest->cause_line;
    if (known->wrapping_count && loop->height == 1 && !known->has_short_vectors) {
        known->has_short_vectors = true;
        known->wrapping_count = 0;
        return READ_AGAIN;
    }
    if (known->fixes_constants || !r.exact->has_named_sizes)
        return REFUSED;
    known->fixes_constants = true;
    return READ_AGAIN;
}

static void read_nest(survey *all, const syntax *loop, approach known, tw_script *script) {
    const tw_script blank = *script;
    verdict outcome = READ_AGAIN;
    for (int k = 0; k < MOST_READINGS && outcome == READ_AGAIN; k++) {
        *script = blank;
        outcome = read_once(all, loop, &known, script);
    }
    if (outcome != WRITTEN && !script->refusal)
        script->refusal = "too many of its integers may wrap around";
}

static void add_run(survey *all, syntax **loops, tw_script_run run) {
    tw_arena *arena = all->ordinary->arena;
    const tw_script *parts = &all->file->scripts[run.first];
    const syntax *whole = runs_enclose(arena, loops, run.count);
    approach known = first_approach(all, loops[0]);
    known.is_enclosed = true;
    known.parts = parts;
    known.part_count = run.count;
    run.script = (tw_script){.function = parts->function,
                             .place = whole->place,
                             .forbids_threads = parts->forbids_threads,
                             .begin = parts->begin,
                             .end = parts[run.count - 1].end};
    for (int k = 0; k < run.count; k++)
        run.script.is_threaded |= parts[k].is_threaded;
    read_nest(all, whole, known, &run.script);
    if (!run.script.refusal)
        *TW_APPEND(arena, all->file->runs, all->file->run_count) = run;
}

/* `firsts` has the number of each statement's first script. */
static void add_runs(survey *all, const syntax *statements, const int *firsts) {
    for (int k = 0, count; k < statements->count; k += count ? count : 1) {
        count = runs_measure(all->file, firsts[k], statements->parts + k, statements->count - k);
        if (count > 1)
            add_run(all, statements->parts + k,
                    (tw_script_run){.first = firsts[k], .count = count});
    }
}

static void add_nests(survey *all, const syntax *s, const syntax *around, bool forbids_threads) {
    if (!s || !s->height)
        return;
    if (s->kind == SYNTAX_LOOP) {
        reader *o = all->ordinary;
        tw_script script = {.function = o->function->name,
                            .place = s->place,
                            .cause_line = s->place.line,
                            .refusal = all->obstacle,
                            .forbids_threads = forbids_threads};
        if (!script.refusal)
            extent_find(o, s, around, all->file->has_openmp, &script);
        if (!script.refusal)
            read_nest(all, s, first_approach(all, s), &script);
        *TW_APPEND(o->arena, all->file->scripts, all->file->count) = script;
        if (!script.refusal || all->obstacle)
            return;
        around = extent_binds_inner_loops(o, s) ? s : around;
    }
    int *firsts = TW_NEW(all->ordinary->arena, int, s->count);
    for (int k = 0; k < s->count; k++) {
        firsts[k] = all->file->count;
        add_nests(all, s->parts[k], around, forbids_threads || pragmas_give_threads(s));
    }
    if (s->kind == SYNTAX_BLOCK)
        add_runs(all, s, firsts);
}

void scripts_add(reader *ordinary, tw_script_file *file) {
    survey all = {ordinary, TW_NEW(ordinary->arena, approach, ordinary->draft_count), file,
                  extent_file_obstacle(ordinary->arena, ordinary->file), 0};
    for (int k = 0; k < ordinary->draft_count; k++)
        all.approaches[k] = gather_hints(ordinary, ordinary->drafts[k]);
    reader_release(ordinary);
    add_nests(&all, ordinary->function->body, NULL,
              pragmas_macro_against_threads(ordinary->file) != NULL);
}
