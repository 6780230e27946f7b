/* The bounds of loops and buffers, by isl's projections. */
#include "loops/rewrite/emit/scope.h"

#include "loops/rewrite/plan/sieve.h"
#include "loops/rewrite/plan/traits.h"

#include <isl/constraint.h>
#include <isl/fixed_box.h>
#include <isl/id.h>
#include <isl/ilp.h>
#include <isl/space.h>
#include <isl/val.h>
#include <stdlib.h>

/* Beyond this, a constant extent comes from the limits of the sizes, and not from a tile. */
enum { LARGEST_FIXED_EXTENT = 1 << 14 };
enum { LEAST_LIMIT = 1 << 20 };

/* Takes the bound. */
static void add_bound(const tw_scope *scope, tw_range *range, bool is_low, isl_pw_aff *bound) {
    tw_planner *planner = scope->emitter->planner;
    const char **text = is_low ? &range->low : &range->high;
    const char *own =
        tw_c_of_function(planner->arena, tw_keep_function(planner, bound), scope->context);
    *text = *text ? tw_arena_print(planner->arena, "tiled_%s(%s, %s)", is_low ? "max" : "min",
                                   *text, own)
                  : own;
    isl_pw_aff **some = is_low ? &range->some_low : &range->some_high;
    *some = *some ? *some : bound;
    ++*(is_low ? &range->low_terms : &range->high_terms);
}

static void add_constraint(const tw_scope *scope, tw_range *range, isl_constraint *constraint,
                           int position) {
    double factor =
        tw_number_of(isl_constraint_get_coefficient_val(constraint, isl_dim_param, position));
    if (factor == 0)
        return;
    bool is_equality = isl_constraint_is_equality(constraint) == isl_bool_true;
    for (int is_low = 0; is_low < 2; is_low++) {
        if (!is_equality && (factor > 0) != is_low)
            continue;
        isl_aff *bound = isl_constraint_get_bound(constraint, isl_dim_param, position);
        add_bound(scope, range, is_low,
                  isl_pw_aff_from_aff(is_low ? isl_aff_ceil(bound) : isl_aff_floor(bound)));
    }
    isl_basic_set *half = isl_basic_set_from_constraint(isl_constraint_copy(constraint));
    range->within = isl_set_intersect(range->within, isl_set_from_basic_set(half));
}

/* Where the pieces of a set have no bound in common, such as n and m. */
static void add_extreme(const tw_scope *scope, tw_range *range, bool is_low, isl_set *set,
                        const char *variable) {
    int position = isl_set_find_dim_by_name(set, isl_dim_param, variable);
    isl_set *values = isl_set_from_params(isl_set_copy(set));
    values = isl_set_move_dims(values, isl_dim_set, 0, isl_dim_param, position, 1);
    isl_pw_aff *extreme = is_low ? isl_set_dim_min(values, 0) : isl_set_dim_max(values, 0);
    add_bound(scope, range, is_low, isl_pw_aff_coalesce(extreme));
}

static bool is_no_limit(isl_constraint *inequality, const void *variable) {
    int position = *(const int *)variable;
    return tw_number_of(isl_constraint_get_constant_val(inequality)) < LEAST_LIMIT ||
           (position >= 0 &&
            isl_constraint_involves_dims(inequality, isl_dim_param, position, 1) != isl_bool_false);
}

isl_set *tw_without_limits(isl_set *set, const char *variable) {
    int position = variable ? isl_set_find_dim_by_name(set, isl_dim_param, variable) : -1;
    return tw_sift(set, is_no_limit, &position);
}

tw_range tw_range_of(const tw_scope *scope, isl_set *set, const char *variable) {
    isl_set *context = isl_set_copy(scope->context);
    set = isl_set_intersect(isl_set_remove_divs(isl_set_copy(set)), isl_set_copy(context));
    set = isl_set_coalesce(isl_set_remove_divs(set));
    tw_range range = {.within = isl_set_universe(isl_set_get_space(set))};
    if (isl_set_is_empty(set) != isl_bool_false) {
        isl_set_free(context);
        isl_pw_aff *zero = isl_pw_aff_val_on_domain(isl_set_copy(range.within),
                                                    isl_val_zero(isl_set_get_ctx(scope->context)));
        add_bound(scope, &range, false, isl_pw_aff_copy(zero));
        add_bound(scope, &range, true,
                  isl_pw_aff_add_constant_val(zero, isl_val_one(isl_set_get_ctx(scope->context))));
    } else {
        int position = isl_set_find_dim_by_name(set, isl_dim_param, variable);
        /* A hull of several pieces would make a bound from a limit, and just as far away. */
        if (isl_set_n_basic_set(set) > 1)
            set = tw_without_limits(set, variable);
        isl_basic_set *hull = isl_basic_set_gist(isl_set_simple_hull(isl_set_copy(set)),
                                                 isl_set_simple_hull(isl_set_remove_divs(context)));
        hull = isl_basic_set_remove_divs(hull);
        isl_constraint_list *constraints = isl_basic_set_get_constraint_list(hull);
        for (int k = 0; k < isl_constraint_list_size(constraints); k++) {
            isl_constraint *constraint = isl_constraint_list_get_at(constraints, k);
            add_constraint(scope, &range, constraint, position);
            isl_constraint_free(constraint);
        }
        isl_constraint_list_free(constraints);
        isl_basic_set_free(hull);
    }
    if (!range.low)
        add_extreme(scope, &range, true, set, variable);
    if (!range.high)
        add_extreme(scope, &range, false, set, variable);
    isl_set_free(set);
    tw_keep_set(scope->emitter->planner, range.within);
    return range;
}

static bool is_plain(isl_pw_aff *function) {
    if (isl_pw_aff_isa_aff(function) != isl_bool_true)
        return false;
    isl_aff *value = isl_pw_aff_as_aff(isl_pw_aff_copy(function));
    bool has_no_division = isl_aff_dim(value, isl_dim_div) == 0;
    isl_aff_free(value);
    return has_no_division;
}

void tw_assume_last_step(tw_scope *scope, const tw_range *range, isl_pw_aff *counter, int step) {
    tw_planner *planner = scope->emitter->planner;
    isl_pw_aff *start = step > 0 ? range->some_low : range->some_high;
    if (abs(step) == 1 || (step > 0 ? range->low_terms : range->high_terms) > 1 || !is_plain(start))
        return;
    isl_pw_aff *gone = isl_pw_aff_sub(isl_pw_aff_copy(counter), isl_pw_aff_copy(start));
    gone = tw_scaled(scope, tw_keep_function(planner, gone), step > 0 ? 1 : -1, 0);
    double most = tw_number_of(isl_pw_aff_max_val(
        isl_pw_aff_intersect_params(isl_pw_aff_copy(gone), isl_set_copy(scope->context))));
    if (!(most >= 0 && most <= LARGEST_FIXED_EXTENT))
        return;
    isl_pw_aff *left = tw_scaled(scope, gone, -1, (int)most / step * step);
    tw_assume(scope, tw_keep_set(planner, isl_pw_aff_nonneg_set(isl_pw_aff_copy(left))));
}

tw_extent tw_whole_extent_of(const tw_scope *scope, isl_set *values) {
    tw_planner *planner = scope->emitter->planner;
    isl_ctx *isl = planner->region->isl;
    tw_scope top = {
        .emitter = scope->emitter, .names = scope->names, .context = planner->region->context};
    tw_unknown value = tw_new_unknown(&top, "value", "");
    isl_set *set = isl_set_intersect_params(isl_set_copy(values), isl_set_copy(scope->context));
    for (const tw_counter *counter = scope->counters; counter; counter = counter->outer)
        set = isl_set_project_out_param_id(set, isl_id_alloc(isl, counter->name, NULL));
    set = isl_set_set_dim_name(isl_set_reset_tuple_id(set), isl_dim_set, 0, value.name);
    set = isl_set_move_dims(set, isl_dim_param, isl_set_dim(set, isl_dim_param), isl_dim_set, 0, 1);
    tw_range range = tw_range_of(&top, tw_keep_set(planner, isl_set_params(set)), value.name);
    isl_pw_aff *span =
        isl_pw_aff_sub(isl_pw_aff_copy(range.some_high), isl_pw_aff_copy(range.some_low));
    span = tw_scaled(scope, tw_keep_function(planner, span), 1, 1);
    isl_pw_aff *origin = isl_pw_aff_drop_unused_params(isl_pw_aff_copy(range.some_low));
    return (tw_extent){tw_keep_function(planner, origin), 0,
                       tw_c_of_function(planner->arena, span, top.context)};
}

tw_extent tw_extent_of(const tw_scope *scope, isl_set *values) {
    isl_set *known = isl_set_intersect_params(isl_set_copy(values), isl_set_copy(scope->context));
    known = isl_set_remove_divs(known);
    isl_fixed_box *box =
        isl_set_is_empty(known) == isl_bool_false ? isl_set_get_simple_fixed_box_hull(known) : NULL;
    isl_set_free(known);
    tw_extent extent = {0};
    if (box && isl_fixed_box_is_valid(box) == isl_bool_true) {
        isl_multi_val *sizes = isl_fixed_box_get_size(box);
        isl_multi_aff *offsets = isl_fixed_box_get_offset(box);
        double count = tw_number_of(isl_multi_val_get_at(sizes, 0));
        extent.count = count <= LARGEST_FIXED_EXTENT ? (int64_t)count : 0;
        extent.origin = tw_keep_function(scope->emitter->planner,
                                         isl_pw_aff_from_aff(isl_multi_aff_get_at(offsets, 0)));
        isl_multi_val_free(sizes);
        isl_multi_aff_free(offsets);
    }
    isl_fixed_box_free(box);
    return extent.count > 0 ? extent : tw_whole_extent_of(scope, values);
}
