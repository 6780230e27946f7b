#include "loops/rewrite/emit/nesting.h"

#include "loops/rewrite/emit/storage.h"
#include "loops/rewrite/plan/estimate.h"
#include "loops/rewrite/plan/traits.h"

#include <inttypes.h>
#include <isl/local_space.h>
#include <string.h>

/* A wavefront has many rounds, and each should be worth its threads. */
enum { WAVES = 30, SHORT_EXTENT = 16 };

const char *tw_work_text(const tw_scope *scope, int block, unsigned coordinates) {
    tw_planner *planner = scope->emitter->planner;
    const char *text = "";
    double fixed = 1;
    TW_EACH (k, coordinates & ((1U << planner->region->blocks[block].depth) - 1)) {
        isl_local_space *space =
            isl_local_space_from_space(isl_set_get_space(scope->instances[block]));
        isl_map *coordinate = isl_map_from_aff(isl_aff_var_on_domain(space, isl_dim_set, k));
        isl_set *values =
            tw_keep_set(planner, isl_set_apply(isl_set_copy(scope->instances[block]), coordinate));
        tw_extent extent = tw_extent_of(scope, values);
        if (extent.count && (extent.count <= SHORT_EXTENT || !scope->counters)) {
            fixed *= (double)extent.count;
            continue;
        }
        const char *all = extent.count ? tw_whole_extent_of(scope, values).text : extent.text;
        text = extent.count
                   ? tw_arena_print(planner->arena, "%s * (double)tiled_min(%s, %" PRId64 ")", text,
                                    all, extent.count)
                   : tw_arena_print(planner->arena,
                                    strchr(all, ' ') ? "%s * (double)(%s)" : "%s * (double)%s",
                                    text, all);
    }
    return fixed == 1 && *text ? text + strlen(" * ")
                               : tw_arena_print(planner->arena, "%.1f%s", fixed, text);
}

/* Tiles differ in their work, and so do the rows of a triangle. Those of a box stay in one cache.
 */
static const char *threading_of(const tw_scope *scope, const tw_plan *node, const tw_axis *axis,
                                int rounds) {
    if (node->threaded != axis || scope->is_threaded)
        return NULL;
    const tw_planner *planner = scope->emitter->planner;
    int heaviest = tw_heaviest(planner, node->blocks);
    const char *schedule = node->kind == TW_TILES             ? "dynamic"
                           : planner->traits[heaviest].is_box ? "static"
                                                              : "guided";
    double weight = 1 + planner->region->blocks[heaviest].operations / 4;
    return tw_arena_print(planner->arena, "TILED_OMP(parallel for schedule(%s) if (%s > %.0f))",
                          schedule, tw_work_text(scope, heaviest, ~0U),
                          rounds * (double)TW_THREADED_INSTANCES / weight);
}

static tw_scope *descend(tw_nesting *loops, const tw_plan *node) {
    loops->count++;
    loops->scope = TW_COPY(loops->scope->emitter->arena, loops->scope, 1);
    loops->scope->enclosed = node->blocks;
    return loops->scope;
}

static void write_head(tw_scope *scope, const char *threading, tw_unknown counter, isl_set *values,
                       int step) {
    tw_emitter *e = scope->emitter;
    tw_range range = tw_range_of(scope, values, counter.name);
    if (threading)
        tw_write(&e->out, "%s", threading);
    tw_write_open(&e->out, "%s", tw_loop_head(scope, counter.name, &range, step));
    tw_assume(scope, range.within);
    tw_assume_last_step(scope, &range, counter.value, step);
    scope->is_threaded |= threading != NULL;
    e->is_parallel |= scope->is_threaded;
}

isl_pw_aff *tw_open_loop(tw_nesting *loops, const tw_plan *node, const tw_axis *axis, int step) {
    tw_house_scratch(loops->scope, node->blocks, axis->keeps);
    const char *threading = threading_of(loops->scope, node, axis, 1);
    tw_scope *scope = descend(loops, node);
    int way = axis->descends ? -1 : 1;
    tw_unknown counter = tw_new_unknown(scope, axis->name,
                                        node->kind == TW_TILES ? "_tile"
                                        : axis->is_skewed      ? "_skewed"
                                                               : "");
    isl_pw_aff *first = tw_scaled(scope, counter.value, way, 0);
    write_head(scope, threading, counter, tw_occupied(scope, node->blocks, axis, first, first),
               way * step);
    tw_restrict(scope, node->blocks, axis, first,
                step == 1 ? first : tw_scaled(scope, first, 1, step - 1));
    return first;
}

void tw_open_waves(tw_nesting *loops, const tw_plan *node, int place) {
    const tw_axis *axes[] = {tw_axis_at(node, place), tw_axis_at(node, place + 1)};
    tw_house_scratch(loops->scope, node->blocks, axes[0]->keeps & axes[1]->keeps);
    const char *threading = threading_of(loops->scope, node, axes[0], WAVES);
    tw_scope *scope = descend(loops, node);
    tw_planner *planner = scope->emitter->planner;
    tw_unknown wave = tw_new_unknown(scope, "wave", "");
    tw_unknown tile = tw_new_unknown(scope, axes[0]->name, "_tile");
    isl_pw_aff *other = isl_pw_aff_sub(isl_pw_aff_copy(wave.value), isl_pw_aff_copy(tile.value));
    isl_pw_aff *numbers[] = {tile.value, tw_keep_function(planner, other)};
    for (int k = 0; k < 2; k++) {
        int step = tw_step_at(node, place + k);
        tw_restrict(scope, node->blocks, axes[k], tw_scaled(scope, numbers[k], step, 0),
                    tw_scaled(scope, numbers[k], step, step - 1));
    }
    isl_set *tiles = tw_occupied(scope, node->blocks, axes[0], NULL, NULL);
    isl_set *waves = isl_set_remove_divs(isl_set_copy(tiles));
    waves = isl_set_eliminate(waves, isl_dim_param,
                              isl_set_find_dim_by_name(waves, isl_dim_param, tile.name), 1);
    write_head(scope, NULL, wave, tw_keep_set(planner, waves), 1);
    write_head(descend(loops, node), threading, tile, tiles, 1);
}

void tw_close_loops(const tw_nesting *loops) {
    for (int k = 0; k < loops->count; k++)
        tw_write_close(&loops->scope->emitter->out);
}
