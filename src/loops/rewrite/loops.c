#include "loops/rewrite/loops.h"

#include "loops/rewrite/emit/emit.h"
#include "loops/rewrite/plan/cycles.h"
#include "loops/rewrite/plan/design.h"
#include "loops/rewrite/plan/summary.h"
#include "loops/rewrite/plan/traits.h"
#include "loops/rewrite/plan/tune.h"
#include "loops/rewrite/worth.h"

/* A smaller gain is within the model's error. That is less for tiles over time, which change only
 * the misses. */
static const double LEAST_GAIN = 1.4, LEAST_SKEWED_GAIN = 1.1, LEAST_THREADED_GAIN = 1.4;
/* The output may run on fewer threads than it was tuned for. */
static const double LEAST_GAIN_OF_A_THREAD = 0.9;

static double least_gain(const tw_planner *planner, tw_plan *plan) {
    int block = tw_heaviest(planner, plan->blocks);
    bool has_skewed_tiles = false;
    for (tw_plan *node = tw_picked(plan); node; node = tw_child_with(node, block)) {
        for (int a = 0; a < node->axes.count && node->kind == TW_TILES; a++)
            has_skewed_tiles |= node->settings.steps[a] && node->axes.items[a]->is_skewed;
        if (has_skewed_tiles && tw_has(node->leaders, block) &&
            tw_axis_at(node, node->axes.count - 1)
                    ->rows[block]
                    .of[planner->region->blocks[block].depth - 1] != 0 &&
            tw_cycles_of(planner, node, &node->settings, block)->lanes > 1)
            return LEAST_SKEWED_GAIN;
    }
    return LEAST_GAIN;
}

static const char *why_not(const tw_planner *planner, double gain) {
    if (gain < 1.02)
        return "no legal order of its loops is predicted to be faster";
    return tw_arena_print(planner->arena,
                          "the best legal order is predicted to be only %.0f%% faster, which is "
                          "within the model's error",
                          100 * (gain - 1));
}

static bool skips_main_loop(const tw_planner *planner) {
    const tw_script *script = planner->region->script;
    const tw_block *heaviest =
        &planner->region->blocks[tw_heaviest(planner, tw_all_blocks(planner))];
    for (int s = 0; s < script->nest.statement_count; s++)
        if (script->statements[s].is_decided &&
            script->nest.statements[s]->depth >= heaviest->depth)
            return true;
    return false;
}

static const char *for_threads(const tw_planner *planner, const char *test, const char *count) {
    return tw_arena_print(planner->arena, "TILED_THREADS %s && %s", count, test);
}

static tw_new_loops weigh(tw_planner *planner) {
    const tw_target *target = planner->target;
    if (planner->instances < TW_FEWEST_INSTANCES)
        return (tw_new_loops){.reason = "it has too few iterations for their order to matter"};
    if (skips_main_loop(planner))
        return (tw_new_loops){.reason = "a condition on data skips whole loops, and any other "
                                        "order would have to test it in each iteration"};
    tw_outlook top = tw_top_outlook(planner);
    tw_plan *source = tw_source_plan(planner), *plan = tw_design(planner);
    tw_time before = tw_estimate(planner, source, &top);
    tw_time after = tw_tune(planner, plan);
    double gain = before.alone / after.alone;
    bool gains_alone = gain >= least_gain(planner, plan);
    bool was_threaded = planner->region->script->is_threaded;
    bool gains_threads = target->has_openmp && target->threads > 1 && !was_threaded &&
                         !planner->region->script->forbids_threads &&
                         gain >= LEAST_GAIN_OF_A_THREAD &&
                         before.alone / after.threaded >= LEAST_THREADED_GAIN;
    tw_forecast cycles = {before.alone, after.alone,
                          target->has_openmp ? after.threaded : after.alone};
    if (!gains_alone && !gains_threads)
        return (tw_new_loops){.reason = why_not(planner, gain), .gain = gain, .cycles = cycles};
    tw_new_loops loops = tw_emit(planner, plan);
    loops.gain = gain;
    loops.cycles = cycles;
    loops.reason = tw_summary_of(planner, plan);
    /* The user's threads may share a loop that is not parallel to us, such as a sum. */
    double theirs = before.threaded < before.alone ? before.threaded : before.alone / 2;
    loops.worthwhile = gains_alone ? tw_test_of_worth(planner, source, plan, gains_threads)
                                   : tw_test_of_work(planner, 2 * TW_THREADED_INSTANCES);
    if (!gains_alone)
        loops.worthwhile = for_threads(planner, loops.worthwhile, "> 1");
    else if (was_threaded && (!loops.is_parallel || after.threaded > theirs))
        loops.worthwhile = for_threads(planner, loops.worthwhile, "== 1");
    return loops;
}

tw_new_loops tw_write_loops(const tw_region *region, const tw_target *target) {
    tw_planner planner;
    const char *refusal = tw_planner_open(&planner, region, target);
    tw_new_loops loops = refusal ? (tw_new_loops){.reason = refusal} : weigh(&planner);
    tw_planner_close(&planner);
    return loops;
}
