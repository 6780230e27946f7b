/* The public face of the rewriter: read a file, rewrite each nest, and splice the results in. */
#include "loops/front/front.h"
#include "loops/jobs.h"
#include "loops/pitches.h"
#include "loops/rewrite/frame/rewriting.h"
#include "loops/rewrite/frame/vectors.h"

#include <stdlib.h>
#include <string.h>

typedef struct owner {
    tw_tiling tiling; /* first, so that the caller's pointer is the owner's */
    tw_arena arena;
    const char *path;
    const tw_tiling_options *options;
    tw_workshop shop;
    int nest_count, job_count;
    tw_rewriting *jobs; /* the nests, and then the runs */
    tw_edit *edits;
} owner;

/* The runs take longest, so they start first. */
static tw_status run_job(void *context, int turn) {
    owner *o = context;
    return tw_rewrite(&o->jobs[(o->nest_count + turn) % o->job_count]);
}

/* An earlier output's helpers are not the user's loops, and all that took a nest's place is one. */
static void add_nests(owner *o, const tw_obstacles *obstacles) {
    static const tw_obstacle SHARED_TEXT = {.reason = "its text is also that of another nest"};
    const tw_obstacle *before = NULL;
    unsigned claimed = 0;
    for (int k = 0; k < o->shop.file.count; k++) {
        const tw_script *script = &o->shop.file.scripts[k];
        tw_place at = script->place;
        const tw_obstacle *obstacle = tw_obstacle_in(obstacles, at.begin, at.end);
        if (tw_is_helper(&o->shop.helpers, script->function) ||
            (obstacle && obstacle == before && obstacle->is_rewritten))
            continue;
        before = obstacle;
        if (!obstacle && !script->refusal) {
            obstacle = script->begin < claimed ? &SHARED_TEXT : NULL;
            claimed = obstacle ? claimed : script->end;
        }
        o->jobs[o->job_count++] = (tw_rewriting){.workshop = &o->shop,
                                                 .script = script,
                                                 .obstacle = obstacle,
                                                 .report = {.function = script->function,
                                                            .line = at.line,
                                                            .column = at.column,
                                                            .last_line = at.last_line}};
    }
    o->nest_count = o->job_count;
}

/* Only if each of its nests has a job without an obstacle. */
static void add_run(owner *o, const tw_script_run *run) {
    const tw_script *scripts = o->shop.file.scripts + run->first;
    int found = 0;
    for (tw_rewriting *nest = o->jobs; nest < o->jobs + o->nest_count; nest++) {
        found += nest->script == scripts + found && !nest->obstacle;
        if (found == run->count) {
            o->jobs[o->job_count++] = (tw_rewriting){.workshop = &o->shop,
                                                     .script = &run->script,
                                                     .part_count = found,
                                                     .parts = nest + 1 - found};
            return;
        }
    }
}

static void prepare_jobs(owner *o) {
    const tw_script_file *file = &o->shop.file;
    tw_obstacles obstacles = tw_find_obstacles(&o->arena, file->source);
    o->jobs = TW_NEW(&o->arena, tw_rewriting, file->count + file->run_count);
    add_nests(o, &obstacles);
    for (int k = 0; k < file->run_count; k++)
        add_run(o, &file->runs[k]);
}

/* The job whose new text starts where a nest does: its own or its run's. Null if there is none. */
static const tw_rewriting *replacement_of(const owner *o, const tw_rewriting *nest) {
    for (const tw_rewriting *run = o->jobs + o->nest_count; run < o->jobs + o->job_count; run++)
        if (run->text && run->parts == nest)
            return run;
    return nest->text ? nest : NULL;
}

/* Copies the source up to `begin`, and puts `text` for what follows up to `end`. */
static void splice(owner *o, tw_writer *out, size_t begin, size_t end, const char *text) {
    int count = o->tiling.edit_count;
    size_t copied = count ? o->edits[count - 1].source_end : 0;
    tw_write_bytes(out, o->shop.file.source + copied, begin - copied);
    if (!text)
        return;
    *TW_APPEND(&o->arena, o->edits, o->tiling.edit_count) =
        (tw_edit){begin, end, out->length, out->length + strlen(text)};
    tw_write_bytes(out, text, strlen(text));
}

static void write_output(owner *o) {
    tw_writer prologue = {.arena = &o->arena}, out = {.arena = &o->arena};
    tw_helper_set used = 0;
    for (const tw_rewriting *j = o->jobs; j < o->jobs + o->job_count; j++)
        used |= j->text ? j->helpers : 0;
    tw_write_prologue(&prologue, &o->shop.style, &o->shop.helpers, used, o->shop.file.macros);
    size_t place = tw_prologue_place(o->shop.file.source);
    if (prologue.text)
        splice(o, &out, place, place, prologue.text);
    for (int k = 0; k < o->nest_count; k++) {
        const tw_rewriting *j = replacement_of(o, &o->jobs[k]);
        if (j)
            splice(o, &out, j->script->begin, j->script->end, j->text);
    }
    splice(o, &out, o->shop.file.source_bytes, o->shop.file.source_bytes, NULL);
    o->tiling.output = out.text;
    o->tiling.output_bytes = out.length;
    o->tiling.edits = o->edits;
}

static void collect_reports(owner *o) {
    tw_tiled_nest *nests = TW_NEW(&o->arena, tw_tiled_nest, o->nest_count);
    for (int k = 0; k < o->nest_count; k++) {
        nests[k] = o->jobs[k].report;
        nests[k].reason = tw_arena_print(&o->arena, "%s", nests[k].reason);
    }
    o->tiling.nest_count = o->nest_count;
    o->tiling.nests = nests;
    o->tiling.path = tw_arena_print(&o->arena, "%s", o->path);
    o->tiling.header_count = o->shop.file.header_count;
    o->tiling.headers = o->shop.file.headers;
    o->tiling.source = o->shop.file.source;
    o->tiling.source_bytes = o->shop.file.source_bytes;
}

/* The copies of the nests share their variables with the scripts. */
static tw_status apply_pitches(owner *o) {
    tw_program program = {0};
    const tw_script_file *file = &o->shop.file;
    for (int k = 0; k < file->count; k++)
        if (!file->scripts[k].refusal)
            *TW_APPEND(&o->arena, program.nests, program.nest_count) = file->scripts[k].nest;
    for (int k = 0; k < file->run_count; k++)
        *TW_APPEND(&o->arena, program.nests, program.nest_count) = file->runs[k].script.nest;
    return tw_apply_pitches(o->path, &o->options->analysis, &program);
}

static tw_status choose_target(const tw_analysis_options *options, tw_workshop *shop) {
    tw_setting setting;
    tw_analysis machine = {0};
    int vector_bytes = tw_vector_bytes_of_flags(shop->file.flag_count, shop->file.flags);
    tw_status status = tw_choose_setting(options, vector_bytes, &setting, &machine);
    if (status != TW_OK)
        return status;
    shop->target = (tw_target){.cache_levels = machine.cache_levels,
                               .ceilings = machine.ceilings,
                               .vector_bytes = setting.vector_bytes,
                               .threads = setting.threads,
                               .has_openmp = shop->file.has_openmp};
    memcpy(shop->target.caches, machine.caches, sizeof machine.caches);
    return TW_OK;
}

static tw_status tile_file(void *context) {
    owner *o = context;
    tw_analysis_options reading = tw_without_pitches(&o->arena, &o->options->analysis);
    tw_status status = tw_read_scripts(&o->arena, o->path, &reading, &o->shop.file);
    if (status != TW_OK || (status = apply_pitches(o)) != TW_OK ||
        (status = choose_target(&o->options->analysis, &o->shop)) != TW_OK)
        return status;
    o->shop.reassociate = o->options->reassociate;
    o->shop.style = tw_style_of(o->shop.file.source);
    o->shop.helpers = tw_find_helpers(&o->arena, o->shop.file.source);
    prepare_jobs(o);
    status = tw_run_nests(&o->options->analysis, "the rewriting", o->job_count, run_job, o);
    if (status != TW_OK)
        return status;
    for (int k = o->nest_count; k < o->job_count; k++)
        tw_settle_run(&o->arena, &o->jobs[k]);
    write_output(o);
    collect_reports(o);
    return TW_OK;
}

tw_status tw_tile(const char *path, const tw_tiling_options *options, tw_tiling **tiling) {
    static const tw_tiling_options DEFAULTS;
    if (!path || !tiling)
        return tw_fail(TW_BAD_INPUT, "tw_tile needs a path, and a place for its result");
    *tiling = NULL;
    owner *o = calloc(1, sizeof *o);
    if (!o)
        return tw_fail_memory("the rewriting of the loops");
    o->path = path;
    o->options = options ? options : &DEFAULTS;
    tw_status status = tw_arena_run(&o->arena, tile_file, o);
    for (int k = 0; k < o->job_count; k++)
        tw_arena_free(&o->jobs[k].arena);
    if (status == TW_OK)
        *tiling = &o->tiling;
    else
        tw_tiling_free(&o->tiling);
    return status;
}

void tw_tiling_free(tw_tiling *tiling) {
    owner *o = (owner *)tiling;
    if (!o)
        return;
    tw_arena_free(&o->arena);
    free(o);
}
