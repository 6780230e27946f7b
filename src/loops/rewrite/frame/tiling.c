/* The public face of the rewriter: read a file, rewrite each nest, and splice the results in. */
#include "loops/front/front.h"
#include "loops/jobs.h"
#include "loops/pitches.h"
#include "loops/rewrite/frame/frame.h"
#include "loops/rewrite/frame/obstacles.h"
#include "loops/rewrite/frame/prologue.h"
#include "loops/rewrite/frame/vectors.h"

#include <stdlib.h>
#include <string.h>

typedef struct job {
    tw_arena arena;
    const struct owner *owner;
    const tw_script *script;
    const tw_obstacle *obstacle;
    tw_region region;
    tw_tiled_nest report;
    const char *text;
    tw_helper_set helpers;
} job;

typedef struct owner {
    tw_tiling tiling; /* first, so that the caller's pointer is the owner's */
    tw_arena arena;
    const char *path;
    const tw_tiling_options *options;
    tw_target target;
    tw_script_file file;
    tw_style style;
    tw_helpers helpers;
    int job_count;
    job *jobs;
    tw_edit *edits;
} owner;

/* Returns null, or why the nest stays as it is. */
static const char *rewrite(job *j) {
    const owner *o = j->owner;
    const tw_script *script = j->script;
    const char *head, *refusal;
    if (j->obstacle)
        return j->obstacle->reason;
    if (script->refusal)
        return script->cause_line && script->cause_line != script->place.line
                   ? tw_arena_print(&j->arena, "%s (line %d)", script->refusal, script->cause_line)
                   : script->refusal;
    if (!tw_conditionals_balance(tw_arena_print(
            &j->arena, "%.*s", (int)(script->end - script->begin), o->file.source + script->begin)))
        return "it starts or ends inside an #if";
    if ((refusal = tw_region_open(&j->region, &j->arena, script, o->options->reassociate)))
        return refusal;
    tw_new_loops loops = tw_write_loops(&j->region, &o->target);
    if (!loops.text) {
        j->report.gain = loops.gain;
        return loops.reason;
    }
    if (isl_ctx_last_error(j->region.isl) != isl_error_none)
        return "it is too intricate to find new loops for";
    if ((refusal = tw_write_head(&j->region, &loops, &head)))
        return refusal;
    j->helpers = tw_helpers_for(&o->helpers, head);
    const char *clash = tw_helper_clash(&o->helpers, j->helpers, script->names);
    if (clash)
        return tw_arena_print(&j->arena, "the new code needs the name %s, which is in use", clash);
    j->text = tw_write_frame(&j->arena, o->style, o->file.source, script, head);
    j->report.changed = true;
    j->report.reason = loops.reason;
    j->report.gain = loops.gain;
    j->report.parallel = loops.is_parallel;
    return NULL;
}

static tw_status rewrite_and_report(void *context) {
    job *j = context;
    const char *refusal = rewrite(j);
    j->report.reason = refusal ? refusal : j->report.reason;
    return TW_OK;
}

static tw_status run_job(void *context, int nest) {
    job *j = &((owner *)context)->jobs[nest];
    tw_status status = tw_arena_run(&j->arena, rewrite_and_report, j);
    if (j->region.script)
        tw_region_close(&j->region);
    return status;
}

/* An earlier output's helpers are not the user's loops, and all that took a nest's place is one. */
static void prepare_jobs(owner *o) {
    static const tw_obstacle SHARED_TEXT = {.reason = "its text is also that of another nest"};
    tw_obstacles obstacles = tw_find_obstacles(&o->arena, o->file.source);
    const tw_obstacle *before = NULL;
    unsigned claimed = 0;
    o->jobs = TW_NEW(&o->arena, job, o->file.count);
    for (int k = 0; k < o->file.count; k++) {
        const tw_script *script = &o->file.scripts[k];
        tw_place at = script->place;
        const tw_obstacle *obstacle = tw_obstacle_in(&obstacles, at.begin, at.end);
        if (tw_is_helper(&o->helpers, script->function) ||
            (obstacle && obstacle == before && obstacle->is_rewritten))
            continue;
        before = obstacle;
        if (!obstacle && !script->refusal) {
            obstacle = script->begin < claimed ? &SHARED_TEXT : NULL;
            claimed = obstacle ? claimed : script->end;
        }
        o->jobs[o->job_count++] = (job){.owner = o,
                                        .script = script,
                                        .obstacle = obstacle,
                                        .report = {.function = script->function,
                                                   .line = at.line,
                                                   .column = at.column,
                                                   .last_line = at.last_line}};
    }
}

/* Copies the source up to `begin`, and puts `text` for what follows up to `end`. */
static void splice(owner *o, tw_writer *out, size_t begin, size_t end, const char *text) {
    int count = o->tiling.edit_count;
    size_t copied = count ? o->edits[count - 1].source_end : 0;
    tw_write_bytes(out, o->file.source + copied, begin - copied);
    if (!text)
        return;
    *TW_APPEND(&o->arena, o->edits, o->tiling.edit_count) =
        (tw_edit){begin, end, out->length, out->length + strlen(text)};
    tw_write_bytes(out, text, strlen(text));
}

static void write_output(owner *o) {
    tw_writer prologue = {.arena = &o->arena}, out = {.arena = &o->arena};
    tw_helper_set used = 0;
    for (const job *j = o->jobs; j < o->jobs + o->job_count; j++)
        used |= j->text ? j->helpers : 0;
    tw_write_prologue(&prologue, &o->style, &o->helpers, used);
    size_t place = tw_prologue_place(o->file.source);
    if (prologue.text)
        splice(o, &out, place, place, prologue.text);
    for (const job *j = o->jobs; j < o->jobs + o->job_count; j++)
        if (j->text)
            splice(o, &out, j->script->begin, j->script->end, j->text);
    splice(o, &out, o->file.source_bytes, o->file.source_bytes, NULL);
    o->tiling.output = out.text;
    o->tiling.output_bytes = out.length;
    o->tiling.edits = o->edits;
}

static void collect_reports(owner *o) {
    tw_tiled_nest *nests = TW_NEW(&o->arena, tw_tiled_nest, o->job_count);
    for (int k = 0; k < o->job_count; k++) {
        nests[k] = o->jobs[k].report;
        nests[k].reason = tw_arena_print(&o->arena, "%s", nests[k].reason);
    }
    o->tiling.nest_count = o->job_count;
    o->tiling.nests = nests;
    o->tiling.path = tw_arena_print(&o->arena, "%s", o->path);
    o->tiling.source = o->file.source;
    o->tiling.source_bytes = o->file.source_bytes;
}

/* The copies of the nests share their variables with the scripts. */
static tw_status apply_pitches(owner *o) {
    tw_program program = {0};
    for (int k = 0; k < o->file.count; k++)
        if (!o->file.scripts[k].refusal)
            *TW_APPEND(&o->arena, program.nests, program.nest_count) = o->file.scripts[k].nest;
    return tw_apply_pitches(o->path, &o->options->analysis, &program);
}

static tw_status tile_file(void *context) {
    owner *o = context;
    tw_analysis_options reading = tw_without_pitches(&o->arena, &o->options->analysis);
    tw_status status = tw_read_scripts(&o->arena, o->path, &reading, &o->file);
    if (status != TW_OK || (status = apply_pitches(o)) != TW_OK)
        return status;
    o->target.has_openmp = o->file.has_openmp;
    o->style = tw_style_of(o->file.source);
    o->helpers = tw_find_helpers(&o->arena, o->file.source);
    prepare_jobs(o);
    status = tw_run_nests(&o->options->analysis, "the rewriting", o->job_count, run_job, o);
    if (status != TW_OK)
        return status;
    write_output(o);
    collect_reports(o);
    return TW_OK;
}

static tw_status choose_target(const tw_analysis_options *options, tw_target *target) {
    tw_setting setting;
    tw_analysis machine = {0};
    tw_status status =
        tw_choose_setting(options, tw_vector_bytes_of_flags(options), &setting, &machine);
    if (status != TW_OK)
        return status;
    *target = (tw_target){.cache_levels = machine.cache_levels,
                          .ceilings = machine.ceilings,
                          .vector_bytes = setting.vector_bytes,
                          .threads = setting.threads};
    memcpy(target->caches, machine.caches, sizeof target->caches);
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
    tw_status status = choose_target(&o->options->analysis, &o->target);
    if (status == TW_OK)
        status = tw_arena_run(&o->arena, tile_file, o);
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
