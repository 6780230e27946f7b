/* The tests on sizes: first the range of each, so that the others cannot overflow. */
#include "loops/model/lexemes.h"
#include "loops/model/print.h"
#include "loops/rewrite/frame/checks.h"

#include <isl/id.h>
#include <isl/ilp.h>
#include <isl/space.h>
#include <isl/val.h>

#include <inttypes.h>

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

/* Either may be null. */
static const char *both(tw_arena *arena, const char *a, const char *b) {
    return a && b ? tw_arena_print(arena, "%s && %s", a, b) : a ? a : b;
}

static const char *comparison(const tw_checks *c, int size, const char *sign, int64_t number) {
    return tw_arena_print(c->arena, "%s %s %" PRId64, c->copies[size], sign, number);
}

/* Null if the size's type sees to that. */
static const char *range_test(const tw_checks *c, int size, tw_limits range) {
    tw_limits type = tw_limits_of_type(&c->region->script->sizes[size]);
    if (range.low == range.high)
        return comparison(c, size, "==", range.low);
    return both(c->arena, range.low > type.low ? comparison(c, size, ">=", range.low) : NULL,
                range.high < type.high ? comparison(c, size, "<=", range.high) : NULL);
}

/* Takes the set. Only a wide size needs its range tested before the guard computes with it. */
static const char *guard_text(const tw_checks *c, isl_set *guard, isl_set *box) {
    const tw_script *script = c->region->script;
    const char *test = tw_c_of_set(c->arena, guard, box), *ranges = NULL;
    isl_set_free(guard);
    for (int s = 0; test && s < script->nest.size_count; s++)
        if (script->sizes[s].is_wide && tw_mentions(test, c->copies[s]))
            ranges = both(c->arena, ranges, range_test(c, s, c->limits[s]));
    return both(c->arena, ranges, test);
}

static void guard_loads(tw_checks *c) {
    int count = c->region->script->nest.size_count;
    isl_set **guards = TW_NEW(c->arena, isl_set *, count);
    isl_set *box = within_limits(c, isl_set_universe(isl_set_get_space(c->known)));
    tw_guard_loads(c, guards);
    c->guards = TW_NEW(c->arena, const char *, count);
    for (int s = 0; s < count; s++)
        c->guards[s] = guards[s] ? guard_text(c, guards[s], box) : NULL;
    isl_set_free(box);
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
    c->known = within_limits(c, isl_set_params(isl_set_copy(region->context)));
    guard_loads(c);
    for (int s = 0; c->known && s < region->script->nest.size_count; s++) {
        c->limits[s] = range_in(c, c->known, s);
        tw_add_test(c, range_test(c, s, c->limits[s]));
    }
    for (int k = 0; k < region->assumption_count; k++) {
        test_divisors(c, region->assumptions[k]);
        tw_add_test(c, tw_c_of_expr(c->arena, region->assumptions[k], c->copies));
    }
    /* Last, as a parameter may be a quotient whose divisor the assumptions keep from 0. */
    isl_set *box = within_limits(c, isl_set_universe(isl_set_get_space(c->known)));
    tw_add_test(c, tw_c_of_set(c->arena, c->known, box));
    isl_set_free(box);
}
