#include "loops/rewrite/emit/emit.h"

#include "loops/rewrite/emit/kernel.h"
#include "loops/rewrite/emit/nesting.h"
#include "loops/rewrite/plan/cycles.h"
#include "loops/rewrite/plan/traits.h"

#include <inttypes.h>
#include <math.h>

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

static tw_plan *kernel_of(tw_plan *node, int block) {
    node = tw_picked(node);
    for (int c = 0; c < node->child_count; c++)
        if (tw_has(node->children[c]->blocks, block))
            return kernel_of(node->children[c], block);
    return node;
}

static const char *and_at_least(const tw_scope *top, const char *test, const tw_axis *axis,
                                int block, int least) {
    tw_planner *planner = top->emitter->planner;
    isl_map *value = isl_map_from_pw_aff(isl_pw_aff_copy(axis->values[block]));
    isl_set *values = isl_set_apply(isl_set_copy(top->instances[block]), value);
    tw_extent extent = tw_extent_of(top, tw_keep_set(planner, values));
    return extent.count
               ? test
               : tw_arena_print(planner->arena, "%s && %s >= %d", test, extent.text, least);
}

/* The loops that the gain comes from must have some length. */
static const char *worthwhile_test(const tw_scope *top, tw_plan *plan) {
    tw_planner *planner = top->emitter->planner;
    int block = tw_heaviest(planner, plan->blocks);
    const char *test =
        tw_arena_print(planner->arena, "%s >= %d", tw_work_text(top, block), TW_FEWEST_INSTANCES);
    tw_plan *kernel = kernel_of(plan, block);
    if (!tw_has(kernel->leaders, block))
        return test;
    const tw_loop_cycles *cycles = tw_cycles_of(planner, kernel, &kernel->settings, block);
    for (int place = 0; place < kernel->axes.count; place++) {
        const tw_axis *axis = tw_axis_at(kernel, place);
        int least = place == kernel->axes.count - 1 ? (int)fmax(4, cycles->lanes) : 1;
        TW_EACH (u, cycles->packed)
            if (!(kernel->motions[block][u].moves >> kernel->settings.order[place] & 1))
                least = 4;
        if (least > 1)
            test = and_at_least(top, test, axis, block, least);
    }
    return test;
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
    tw_new_loops loops = {.worthwhile = worthwhile_test(&scope, plan)};
    write_plan(&scope, plan);
    loops.text = e.out.text;
    loops.names = e.names;
    loops.is_parallel = e.is_parallel;
    add_scratch(&e, &loops);
    return loops;
}
