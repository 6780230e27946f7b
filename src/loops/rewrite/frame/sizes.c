/* The tests on sizes: first the range of each, so that the others cannot overflow. */
#include "loops/model/print.h"
#include "loops/rewrite/frame/checks.h"

#include <isl/id.h>
#include <isl/ilp.h>
#include <isl/space.h>
#include <isl/val.h>

#include <inttypes.h>

/* A size that is likely to be no larger may be a flag, or a start. */
enum { LARGEST_FLAG = 2 };

static int position_of(const tw_checks *c, isl_set *set, int size) {
    return isl_set_find_dim_by_name(set, isl_dim_param, c->copies[size]);
}

/* Takes the set. */
static isl_set *within_limits(const tw_checks *c, isl_set *set) {
    isl_ctx *isl = c->region->isl;
    for (int s = 0; set && s < c->region->script->nest.size_count; s++) {
        if (position_of(c, set, s) < 0) {
            isl_id *id = isl_id_alloc(isl, c->copies[s], NULL);
            set = isl_set_align_params(set, isl_space_add_param_id(isl_set_get_space(set), id));
        }
        int at = position_of(c, set, s);
        tw_limits limits = c->limits[s];
        set = isl_set_lower_bound_val(set, isl_dim_param, at, isl_val_int_from_si(isl, limits.low));
        set =
            isl_set_upper_bound_val(set, isl_dim_param, at, isl_val_int_from_si(isl, limits.high));
    }
    return set;
}

static bool involves_flag(const tw_checks *c, isl_set *set) {
    const tw_nest *nest = &c->region->script->nest;
    for (int s = 0; s < nest->size_count; s++) {
        int at = position_of(c, set, s);
        if (at >= 0 && nest->sizes[s].value <= LARGEST_FLAG &&
            isl_set_involves_dims(set, isl_dim_param, at, 1) == isl_bool_true)
            return true;
    }
    return false;
}

/* Takes `wanted`. Small sizes that leave an array untouched are not worth the cases in the tests of
 * overlap, so they go to the fallback. */
static isl_set *if_usual(const tw_checks *c, isl_set *wanted, isl_set *cells) {
    isl_set *touches = isl_set_coalesce(isl_set_params(isl_set_copy(cells)));
    touches = isl_set_coalesce(isl_set_gist(touches, isl_set_copy(wanted)));
    if (isl_set_n_basic_set(touches) == 1 && !involves_flag(c, touches) &&
        isl_set_is_subset(c->region->likely, touches) == isl_bool_true)
        return isl_set_intersect(wanted, touches);
    isl_set_free(touches);
    return wanted;
}

static isl_set *wanted_sizes(const tw_checks *c) {
    const tw_region *region = c->region;
    const tw_script *script = region->script;
    isl_set *wanted = isl_set_params(isl_set_copy(region->context));
    for (int v = 0; v < script->nest.variable_count; v++)
        if (region->touched[v] && script->variables[v].start_count)
            wanted = if_usual(c, wanted, region->touched[v]);
    return isl_set_coalesce(within_limits(c, wanted));
}

/* Takes the value. */
static int64_t number_or(isl_val *value, int64_t otherwise) {
    int64_t number = isl_val_is_int(value) == isl_bool_true ? isl_val_get_num_si(value) : otherwise;
    isl_val_free(value);
    return number;
}

static tw_limits range_in(const tw_checks *c, isl_set *wanted, int size) {
    isl_set *values = isl_set_move_dims(isl_set_from_params(isl_set_copy(wanted)), isl_dim_set, 0,
                                        isl_dim_param, position_of(c, wanted, size), 1);
    values = isl_set_project_out_all_params(values);
    int64_t low = number_or(isl_set_dim_min_val(isl_set_copy(values), 0), c->limits[size].low);
    return (tw_limits){low, number_or(isl_set_dim_max_val(values, 0), c->limits[size].high)};
}

static void test_range(tw_checks *c, int size) {
    tw_limits limits = c->limits[size], type = tw_limits_of_type(&c->region->script->sizes[size]);
    const char *copy = c->copies[size];
    if (limits.low == limits.high) {
        tw_add_test(c, tw_arena_print(c->arena, "%s == %" PRId64, copy, limits.low));
        return;
    }
    if (limits.low > type.low)
        tw_add_test(c, tw_arena_print(c->arena, "%s >= %" PRId64, copy, limits.low));
    if (limits.high < type.high)
        tw_add_test(c, tw_arena_print(c->arena, "%s <= %" PRId64, copy, limits.high));
}

static void test_divisors(tw_checks *c, const tw_expr *e) {
    if (!e)
        return;
    test_divisors(c, e->a);
    test_divisors(c, e->b);
    test_divisors(c, e->c);
    if (e->op >= TW_DIVIDE && e->op <= TW_MODULO && tw_least_value(c, e->b) < 1)
        tw_add_test(
            c, tw_arena_print(c->arena, "%s > 0", tw_c_of_term(c->arena, e->b, c->copies, NULL)));
}

void tw_test_sizes(tw_checks *c) {
    const tw_region *region = c->region;
    c->known = wanted_sizes(c);
    for (int s = 0; c->known && s < region->script->nest.size_count; s++) {
        c->limits[s] = range_in(c, c->known, s);
        test_range(c, s);
    }
    isl_set *box = within_limits(c, isl_set_universe(isl_set_get_space(c->known)));
    tw_add_test(c, tw_c_of_set(c->arena, c->known, box));
    isl_set_free(box);
    for (int k = 0; k < region->assumption_count; k++) {
        test_divisors(c, region->assumptions[k]);
        tw_add_test(c, tw_c_of_expr(c->arena, region->assumptions[k], c->copies));
    }
}
