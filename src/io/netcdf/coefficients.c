#include "io/netcdf/coefficients.h"

#include "base/memory.h"
#include "io/netcdf/decoding.h"
#include "io/netcdf/units.h"

#include <math.h>

enum { ROOM = 2 * TW_MAX_LEVELS };

typedef struct terms {
    tw_variable a, b;
    bool a_is_pressure; /* by the formula, whatever its units */
} terms;

typedef struct reading {
    tw_variable level;
    double reference; /* p0, or 0 while it is not known */
    double a[ROOM + 2], b[ROOM], keys[ROOM];
} reading;

static tw_variable coordinate_of(tw_variable any, int dimension) {
    return tw_named(any, tw_dimension_name(any, dimension).text);
}

tw_status tw_read_list(tw_variable variable, double values[ROOM], int64_t *count, int *dimension) {
    tw_shape shape = tw_shape_of(variable);
    size_t start[TW_MAX_RANK] = {0}, counts[TW_MAX_RANK];
    *dimension = -1;
    for (int place = 0; place < shape.rank && shape.rank <= TW_MAX_RANK; place++) {
        int own = shape.dimensions[place];
        if (tw_role_of_dimension(variable, own) == TW_TIME)
            shape.lengths[place] = 1;
        else
            *dimension = own;
        counts[place] = (size_t)shape.lengths[place];
    }
    *count = tw_size_of(&shape);
    if (*count < 1 || *count > ROOM)
        return tw_refuse(variable, "is not a list of 1 to %d numbers", ROOM);
    tw_status status = tw_read_numbers(variable, start, counts, values);
    for (int64_t i = 0; status == TW_OK && i < *count; i++)
        if (isnan(values[i]))
            return tw_refuse(variable, "has no value at position %ld", (long)i);
    return status;
}

tw_status tw_read_pressure(tw_variable variable, double *pressure) {
    tw_status status = tw_read_along(variable, -1, pressure);
    double factor = tw_factor_of(variable, "Pa");
    if (status == TW_OK && isnan(*pressure *= factor != 0 ? factor : 1))
        return tw_refuse(variable, "has no value");
    return status;
}

static tw_variable term(tw_variable owner, const char *name) {
    return tw_named(owner, tw_formula_term(owner, name).text);
}

static tw_variable named_by(tw_variable owner, const char *attribute) {
    return tw_named(owner, tw_attribute(owner, attribute).text);
}

static bool complete(terms pair) { return tw_exists(pair.a) && tw_exists(pair.b); }

static terms from_formula(tw_variable owner) {
    tw_variable ap = term(owner, "ap");
    return (terms){tw_exists(ap) ? ap : term(owner, "a"), term(owner, "b"), tw_exists(ap)};
}

static terms from_names(tw_variable any, const char *a_names, const char *b_names) {
    tw_variable a = tw_named_like(any, a_names);
    return (terms){a, tw_named_like(any, b_names), tw_says(a, NULL, "ap*")};
}

static terms find_middles(tw_variable level) {
    terms pair = from_formula(level);
    if (!complete(pair))
        pair = (terms){named_by(level, "A_var"), named_by(level, "B_var"), false};
    return complete(pair) ? pair : from_names(level, "hyam|ap|a|akm|a_model", "hybm|b|bkm|b_model");
}

static terms find_edges(tw_variable level, terms middles) {
    terms pair = from_formula(named_by(level, "bounds"));
    if (!complete(pair) || pair.b.id == middles.b.id)
        pair = (terms){named_by(middles.a, "bounds"), named_by(middles.b, "bounds"),
                       middles.a_is_pressure};
    return complete(pair) ? pair
                          : from_names(level, "hyai|ap_bnds|a_bnds|ak|pk|a_half|a_interface",
                                       "hybi|b_bnds|bk|b_half|b_interface");
}

/* NCAR's models label each level with 1000 (A + B), which shows that P0 is 1000 hPa. */
static bool implies_reference(reading *state, int64_t count, tw_variable coordinate) {
    int64_t keys = 0;
    int dimension;
    if (!tw_exists(coordinate) || tw_read_list(coordinate, state->keys, &keys, &dimension) != TW_OK)
        return false;
    for (int64_t k = 0; k < keys && keys == count; k++)
        if (fabs(1000 * (state->a[k] + state->b[k]) - state->keys[k]) > 1e-3 * state->keys[k])
            return false;
    return keys == count;
}

/* What turns the values of `a` into Pa. */
static tw_status find_unit(reading *state, terms pair, int64_t count, int dimension, double *unit) {
    double largest = 0;
    for (int64_t k = 0; k < count; k++)
        largest = fmax(largest, fabs(state->a[k]));
    *unit = tw_factor_of(pair.a, "Pa");
    if (*unit == 0 && (pair.a_is_pressure || largest > 1 || largest == 0))
        *unit = 1;
    if (*unit != 0)
        return TW_OK;
    if (state->reference == 0 && implies_reference(state, count, coordinate_of(pair.a, dimension)))
        state->reference = 1e5;
    *unit = state->reference;
    return *unit != 0
               ? TW_OK
               : tw_refuse(pair.a, "is a fraction of a reference pressure P0, which the file "
                                   "lacks; give a file that has both with --coefficients FILE");
}

static void store(const double *a, const double *b, int64_t count, double unit, tw_hybrids *list) {
    for (list->count = 0; list->count < count; list->count++)
        list->at[list->count] = (tw_hybrid){a[list->count] * unit, b[list->count]};
}

static tw_status read_terms(reading *state, terms pair, tw_hybrids *list, int *dimension) {
    if (!complete(pair))
        return TW_OK;
    int64_t count = 0, b_count = 0;
    double unit = 0;
    tw_status status = tw_read_list(pair.a, state->a, &count, dimension);
    if (status == TW_OK)
        status = tw_read_list(pair.b, state->b, &b_count, dimension);
    if (status == TW_OK && count != b_count)
        return tw_refuse(pair.a, "has %ld values, but '%s' has %ld", (long)count,
                         tw_name_of(pair.b).text, (long)b_count);
    if (status == TW_OK)
        status = find_unit(state, pair, count, *dimension, &unit);
    if (status == TW_OK)
        store(state->a, state->b, count, unit, list);
    return status;
}

/* cfgrib can keep GRIB's list of every a and then every b. The GFS has global attributes. */
static void read_attributes(reading *state, tw_variable u, tw_hybrids *edges) {
    tw_variable global = tw_beside(u, NC_GLOBAL);
    int64_t count = tw_attribute_numbers(u, "GRIB_pv", state->a, ROOM + 2) / 2;
    if (count > 0) {
        store(state->a, state->a + count, count, 1, edges);
        return;
    }
    count = tw_attribute_numbers(global, "ak", state->a, ROOM);
    if (count == tw_attribute_numbers(global, "bk", state->b, ROOM))
        store(state->a, state->b, count, 1, edges);
}

static tw_status read_reference(reading *state) {
    tw_variable reference = term(state->level, "p0");
    if (!tw_exists(reference))
        reference = named_by(state->level, "P0_var");
    if (!tw_exists(reference))
        reference = tw_named_like(state->level, "p0");
    return tw_exists(reference) ? tw_read_pressure(reference, &state->reference) : TW_OK;
}

static tw_status read_all(reading *state, tw_variable u, tw_coefficients *found) {
    terms middles = find_middles(state->level);
    int edge_dimension;
    tw_status status = read_reference(state);
    if (status == TW_OK)
        status = read_terms(state, middles, &found->middles, &found->dimension);
    if (status == TW_OK)
        status =
            read_terms(state, find_edges(state->level, middles), &found->edges, &edge_dimension);
    if (status == TW_OK && found->edges.count == 0)
        read_attributes(state, u, &found->edges);
    found->coordinate = coordinate_of(u, found->dimension);
    return status;
}

tw_status tw_read_coefficients(tw_variable u, tw_variable level, tw_coefficients *found) {
    found->middles.count = found->edges.count = 0;
    found->dimension = -1;
    reading *state = tw_allocate_zeroed(1, sizeof *state);
    if (!state)
        return tw_fail_memory("the levels");
    state->level = level;
    tw_status status = read_all(state, u, found);
    tw_free(state);
    return status;
}
