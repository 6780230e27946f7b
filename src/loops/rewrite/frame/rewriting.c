#include "loops/rewrite/frame/rewriting.h"

#include "loops/rewrite/frame/frame.h"

#include <math.h>

/* Fused code is harder to read, and one failed check sends all its nests to their old loops. */
static const double LEAST_FUSION_GAIN = 1.2;

static const char *obstacle_to(tw_rewriting *r) {
    const tw_script *script = r->script;
    if (r->obstacle)
        return r->obstacle->reason;
    if (script->refusal)
        return script->cause_line && script->cause_line != script->place.line
                   ? tw_arena_print(&r->arena, "%s (line %d)", script->refusal, script->cause_line)
                   : script->refusal;
    const char *text = tw_arena_print(&r->arena, "%.*s", (int)(script->end - script->begin),
                                      r->workshop->file.source + script->begin);
    return tw_conditionals_balance(text) ? NULL : "it starts or ends inside an #if";
}

static const char *frame_loops(tw_rewriting *r, tw_new_loops loops) {
    const tw_workshop *shop = r->workshop;
    if (r->parts)
        loops.reason = tw_arena_print(&r->arena, "fused %d nests; %s", r->part_count, loops.reason);
    const char *head, *refusal = tw_write_head(&r->region, &loops, &head);
    if (refusal)
        return refusal;
    r->helpers = tw_helpers_for(&shop->helpers, head);
    const char *clash = tw_helper_clash(&shop->helpers, r->helpers, r->script->names);
    if (clash)
        return tw_arena_print(&r->arena, "the new code needs the name %s, which is in use", clash);
    r->text = tw_write_frame(&r->arena, shop->style, shop->file.source, r->script, head);
    return NULL;
}

/* Returns what was done, or why the nest stays as it is. */
static const char *rewrite(tw_rewriting *r) {
    const char *refusal = obstacle_to(r);
    if (refusal ||
        (refusal = tw_region_open(&r->region, &r->arena, r->script, r->workshop->reassociate)))
        return refusal;
    tw_new_loops loops = tw_write_loops(&r->region, &r->workshop->target);
    if (isl_ctx_last_error(r->region.isl) != isl_error_none)
        return "it is too intricate to find new loops for";
    r->cycles = loops.cycles;
    if (loops.text && (refusal = frame_loops(r, loops)))
        return refusal;
    r->report.changed = r->text != NULL;
    r->report.gain = loops.gain;
    r->report.parallel = loops.is_parallel;
    return loops.reason;
}

static tw_status rewrite_and_report(void *context) {
    tw_rewriting *r = context;
    r->report.reason = rewrite(r);
    return TW_OK;
}

tw_status tw_rewrite(tw_rewriting *r) {
    tw_status status = tw_arena_run(&r->arena, rewrite_and_report, r);
    if (r->region.script)
        tw_region_close(&r->region);
    return status;
}

/* A part counts with the best loops found for it even if they gain too little to be written: a run
 * must owe its gain to fusion. Gains are compared, as the likely sizes may differ. */
static bool pays_to_fuse(const tw_rewriting *run) {
    tw_forecast apart = {1, 1, 1}, fused = run->cycles;
    for (const tw_rewriting *part = run->parts; part < run->parts + run->part_count; part++) {
        apart.before += part->cycles.before;
        apart.after += fmin(part->cycles.before, part->cycles.after);
        apart.threaded += fmin(part->cycles.before, part->cycles.threaded);
    }
    return fused.before / fused.after >= LEAST_FUSION_GAIN * apart.before / apart.after &&
           fused.before / fused.threaded >= apart.before / apart.threaded;
}

void tw_settle_run(tw_arena *arena, tw_rewriting *run) {
    if (!run->text || !pays_to_fuse(run)) {
        run->text = NULL;
        return;
    }
    for (int k = 0; k < run->part_count; k++) {
        tw_tiled_nest *report = &run->parts[k].report;
        run->parts[k].text = NULL;
        report->changed = true;
        report->gain = run->report.gain;
        report->parallel = run->report.parallel;
        report->reason = tw_arena_print(arena, "fused with the loops at line %d; %s",
                                        run->parts[k == 0].report.line, run->report.reason);
    }
}
