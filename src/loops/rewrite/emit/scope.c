#include "loops/rewrite/emit/scope.h"

#include <isl/id.h>
#include <isl/space.h>
#include <isl/val.h>
#include <stdlib.h>
#include <string.h>

tw_scope tw_top_scope(tw_emitter *emitter) {
    const tw_region *region = emitter->planner->region;
    tw_scope scope = {.emitter = emitter, .names = region->names, .context = region->context};
    emitter->names = region->names;
    for (int b = 0; b < region->block_count; b++) {
        scope.instances[b] = region->blocks[b].domain;
        isl_set *all = isl_set_universe(isl_set_get_space(region->blocks[b].domain));
        if (region->script->is_run) /* no loop is written for its root */
            all = isl_set_fix_si(all, isl_dim_set, 0, 0);
        scope.pinned[b] = tw_keep_set(emitter->planner, all);
    }
    return scope;
}

const char *tw_scope_name(tw_scope *scope, const char *stem, const char *suffix) {
    tw_emitter *e = scope->emitter;
    suffix += *stem && stem[strlen(stem) - 1] == '_' && *suffix == '_';
    const char *name =
        tw_take_name(e->arena, &scope->names, tw_arena_print(e->arena, "%s%s", stem, suffix));
    if (!tw_name_is_taken(e->names, name))
        tw_take_name(e->arena, &e->names, name);
    return name;
}

tw_unknown tw_new_unknown(tw_scope *scope, const char *stem, const char *suffix) {
    tw_planner *planner = scope->emitter->planner;
    isl_ctx *isl = planner->region->isl;
    tw_counter *counter = TW_NEW(planner->arena, tw_counter, 1);
    *counter = (tw_counter){tw_scope_name(scope, stem, suffix), scope->counters};
    scope->counters = counter;
    isl_id *id = isl_id_alloc(isl, counter->name, NULL);
    isl_space *space = isl_space_add_param_id(isl_set_get_space(scope->context), isl_id_copy(id));
    scope->context = tw_keep_set(
        planner, isl_set_align_params(isl_set_copy(scope->context), isl_space_copy(space)));
    isl_pw_aff *value = isl_pw_aff_from_aff(isl_aff_param_on_domain_space_id(space, id));
    return (tw_unknown){counter->name, tw_keep_function(planner, value)};
}

isl_pw_aff *tw_scaled(const tw_scope *scope, isl_pw_aff *value, int factor, int constant) {
    tw_planner *planner = scope->emitter->planner;
    isl_ctx *isl = planner->region->isl;
    value = isl_pw_aff_scale_val(isl_pw_aff_copy(value), isl_val_int_from_si(isl, factor));
    value = isl_pw_aff_add_constant_val(value, isl_val_int_from_si(isl, constant));
    return tw_keep_function(planner, value);
}

isl_set *tw_between(const tw_scope *scope, const tw_axis *axis, int block, isl_pw_aff *low,
                    isl_pw_aff *high) {
    isl_set *set = isl_set_universe(isl_set_get_space(scope->pinned[block]));
    for (int side = 0; side < 2; side++) {
        if (!(side ? high : low))
            continue;
        isl_pw_aff *bound = isl_pw_aff_copy(side ? high : low);
        bound = isl_pw_aff_insert_domain(bound, isl_set_get_space(scope->pinned[block]));
        isl_pw_aff *value = isl_pw_aff_copy(axis->values[block]);
        set = isl_set_intersect(set, side ? isl_pw_aff_le_set(value, bound)
                                          : isl_pw_aff_ge_set(value, bound));
    }
    return set;
}

void tw_restrict(tw_scope *scope, tw_bits blocks, const tw_axis *axis, isl_pw_aff *low,
                 isl_pw_aff *high) {
    tw_planner *planner = scope->emitter->planner;
    TW_EACH (b, blocks) {
        isl_set *slice = tw_between(scope, axis, (int)b, low, high);
        if (low == high)
            scope->pinned[b] = tw_keep_set(
                planner, isl_set_intersect(isl_set_copy(scope->pinned[b]), isl_set_copy(slice)));
        scope->instances[b] =
            tw_keep_set(planner, isl_set_intersect(isl_set_copy(scope->instances[b]), slice));
    }
}

isl_set *tw_occupied(const tw_scope *scope, tw_bits blocks, const tw_axis *axis, isl_pw_aff *low,
                     isl_pw_aff *high) {
    isl_set *all = isl_set_empty(isl_set_get_space(scope->context));
    TW_EACH (b, blocks) {
        isl_set *own = isl_set_intersect(isl_set_copy(scope->instances[b]),
                                         tw_between(scope, axis, (int)b, low, high));
        all = isl_set_union(all, isl_set_params(own));
    }
    return tw_keep_set(scope->emitter->planner, all);
}

void tw_assume(tw_scope *scope, isl_set *fact) {
    isl_set *both = isl_set_intersect(isl_set_copy(scope->context), isl_set_copy(fact));
    scope->context = tw_keep_set(scope->emitter->planner, both);
}

const char *tw_loop_head(const tw_scope *scope, const char *variable, const tw_range *range,
                         int step) {
    tw_arena *arena = scope->emitter->arena;
    const char *next = abs(step) == 1
                           ? (step > 0 ? "++" : "--")
                           : tw_arena_print(arena, " %c= %d", step > 0 ? '+' : '-', abs(step));
    return tw_arena_print(arena, "for (long long %s = %s; %s %s %s; %s%s)", variable,
                          step > 0 ? range->low : range->high, variable,
                          step > 0 ? "<=" : ">=", step > 0 ? range->high : range->low, variable,
                          next);
}
