#include "loops/rewrite/plan/traits.h"

typedef struct tw_kept {
    isl_set *set;
    isl_map *map;
    isl_pw_aff *function;
    struct tw_kept *next;
} tw_kept;

static tw_kept *add_kept(tw_planner *planner) {
    tw_kept *kept = TW_NEW(planner->arena, tw_kept, 1);
    kept->next = planner->kept;
    return planner->kept = kept;
}

isl_set *tw_keep_set(tw_planner *planner, isl_set *set) { return add_kept(planner)->set = set; }

isl_map *tw_keep_map(tw_planner *planner, isl_map *map) { return add_kept(planner)->map = map; }

isl_pw_aff *tw_keep_function(tw_planner *planner, isl_pw_aff *function) {
    return add_kept(planner)->function = function;
}

const char *tw_planner_open(tw_planner *planner, const tw_region *region, const tw_target *target) {
    tw_arena *arena = region->arena;
    *planner = (tw_planner){.region = region,
                            .target = target,
                            .arena = arena,
                            .traits = TW_NEW(arena, tw_traits, region->block_count),
                            .scratch_numbers = TW_NEW(arena, int, region->array_count),
                            .last_dimensions = TW_NEW(arena, int, region->array_count)};
    if (!region->block_count)
        return "it does nothing with data";
    const tw_nest *nest = &region->script->nest;
    for (int k = 0; k < nest->size_count; k++)
        planner->guesses_sizes |= nest->sizes[k].origin == TW_SIZE_ASSUMED;
    int expanded = 0;
    for (int a = 0; a < region->array_count; a++) {
        if (region->arrays[a].rank > TW_MAX_CELL_RANK)
            return "a temporary would need too many dimensions";
        planner->last_dimensions[a] = -1;
        planner->scratch_numbers[a] = region->arrays[a].is_expanded ? expanded++ : -1;
    }
    if (region->block_count > TW_MAX_BLOCKS || expanded > TW_MAX_BLOCKS)
        return "it has too many statements or temporaries";
    for (int b = 0; b < region->block_count; b++) {
        planner->traits[b] = tw_traits_of(region, &region->blocks[b]);
        planner->instances += planner->traits[b].instances;
    }
    return NULL;
}

void tw_planner_close(tw_planner *planner) {
    for (tw_kept *kept = planner->kept; kept; kept = kept->next) {
        isl_set_free(kept->set);
        isl_map_free(kept->map);
        isl_pw_aff_free(kept->function);
    }
}
