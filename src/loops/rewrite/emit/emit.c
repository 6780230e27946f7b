#include "loops/rewrite/emit/emit.h"

#include "loops/rewrite/emit/kernel.h"
#include "loops/rewrite/emit/nesting.h"
#include "loops/rewrite/plan/traits.h"

#include <inttypes.h>

static void write_plan(tw_scope *scope, tw_plan *node);

static void write_sequence(tw_scope *scope, const tw_plan *node) {
    tw_house_scratch(scope, node->blocks, ~tw_shared_scratch(scope->emitter->planner, node));
    for (int c = 0; c < node->child_count; c++)
        write_plan(scope, node->children[c]);
}

static void write_loops(tw_scope *scope, const tw_plan *node) {
    tw_nesting loops = {scope, 0};
    for (int place = 0; place < node->axes.count; place++) {
        if (node->settings.wave == place + 1)
            tw_open_waves(&loops, node, place++);
        else if (tw_step_at(node, place))
            tw_open_loop(&loops, node, tw_axis_at(node, place), tw_step_at(node, place));
    }
    write_plan(loops.scope, node->children[0]);
    tw_close_loops(&loops);
}

static void write_plan(tw_scope *scope, tw_plan *node) {
    node = tw_picked(node);
    if (node->kind == TW_KERNEL)
        tw_write_kernel(scope, node);
    else if (node->kind == TW_SEQUENCE)
        write_sequence(scope, node);
    else
        write_loops(scope, node);
}

static void add_scratch(tw_emitter *e, tw_new_loops *loops) {
    if (!e->fixed_bytes && !e->sized_bytes)
        return;
    loops->scratch = e->scratch;
    loops->scratch_bytes =
        tw_arena_print(e->arena, "%s(%" PRId64 ".0%s)", e->uses_shares ? "TILED_THREADS * " : "",
                       e->fixed_bytes, e->sized_bytes ? e->sized_bytes_as_double : "");
    if (e->uses_shares)
        loops->text =
            tw_arena_print(e->arena, "const long long %s = %" PRId64 "%s;\n%s", e->share,
                           e->fixed_bytes, e->sized_bytes ? e->sized_bytes : "", loops->text);
}

tw_new_loops tw_emit(tw_planner *planner, tw_plan *plan) {
    tw_emitter e = {.planner = planner, .arena = planner->arena, .out.arena = planner->arena};
    tw_scope scope = tw_top_scope(&e);
    e.scratch = tw_scope_name(&scope, "scratch", "");
    e.share = tw_scope_name(&scope, "scratch_share", "");
    tw_new_loops loops = {0};
    write_plan(&scope, plan);
    loops.text = e.out.text;
    loops.names = e.names;
    loops.is_parallel = e.is_parallel;
    add_scratch(&e, &loops);
    return loops;
}
