#include "io/netcdf/levels.h"

#include "base/memory.h"
#include "io/netcdf/coefficients.h"
#include "io/netcdf/decoding.h"
#include "io/netcdf/units.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each level is slope * key + start. */
static void set_by_keys(const double *keys, int64_t count, tw_hybrid slope, double start,
                        tw_hybrids *list) {
    for (list->count = 0; list->count < count; list->count++)
        list->at[list->count] =
            (tw_hybrid){start + slope.a * keys[list->count], slope.b * keys[list->count]};
}

/* The same for the coordinate's bounds, whose values `factor` makes like the keys. */
static tw_status set_with_bounds(tw_variable level, const tw_order *order, double factor,
                                 tw_hybrid slope, double start, tw_layers *layers) {
    set_by_keys(order->keys, order->count, slope, start, &layers->middles);
    tw_variable bounds = tw_named(level, tw_attribute(level, "bounds").text);
    if (!tw_exists(bounds))
        return TW_OK;
    double *values = tw_allocate(2 * TW_MAX_LEVELS, sizeof *values);
    if (!values)
        return tw_fail_memory("the levels");
    int64_t count;
    int dimension;
    /* Faulty bounds are passed over, since the layers can do without. */
    tw_status status = tw_read_list(bounds, values, &count, &dimension);
    if (status == TW_OK)
        set_by_keys(values, count, (tw_hybrid){slope.a * factor, slope.b * factor}, start,
                    &layers->edges);
    /* CMIP extrapolates the highest bound to below zero. */
    for (int64_t k = 0; k < layers->edges.count; k++)
        if (tw_usual_pressure(layers->edges.at[k]) < 0)
            layers->edges.at[k] = (tw_hybrid){0};
    tw_free(values);
    return status == TW_NO_MEMORY ? status : TW_OK;
}

static double largest_key(const tw_order *order) {
    double largest = -INFINITY;
    for (int64_t k = 0; order->keys && k < order->count; k++)
        largest = fmax(largest, order->keys[k]);
    return largest;
}

static bool is_hybrid(tw_variable level) {
    if (tw_names_coefficients(level) || tw_says(level, NULL, "pfull"))
        return true;
    if (tw_says(level, "standard_name", "air_pressure"))
        return false;
    return tw_says(level, "standard_name", "*hybrid*|model_level_number") ||
           tw_says(level, "long_name", "*hybrid*|*model?level*") ||
           tw_says(level, "units", "*hybrid*");
}

static bool is_sigma(tw_variable level, const tw_order *order) {
    return tw_says(level, "standard_name", "atmosphere_sigma_coordinate") ||
           (!is_hybrid(level) && largest_key(order) <= 1 &&
            (tw_says(level, NULL, "sig*") || tw_says(level, "long_name", "*sigma*") ||
             tw_says(level, "units", "sigma*")));
}

static bool is_pressure(tw_variable level) {
    if (is_hybrid(level) || tw_is_foreign_level(level))
        return false;
    return tw_factor_of(level, "Pa") != 0 ||
           (!tw_has_units(level) && (tw_says(level, "standard_name", "air_pressure") ||
                                     tw_says(level, "long_name", "*pressure*|*isobaric*") ||
                                     tw_says(level, NULL, "plev*|pres*|isobaric*")));
}

static tw_status take_pressures(tw_variable level, const tw_order *order, tw_levels *levels) {
    /* Without units, values that could be hPa are. */
    double factor = tw_factor_of(level, "Pa");
    tw_hybrid slope = {factor == 0 && largest_key(order) <= 1100 ? 100 : 1, 0};
    levels->kind = TW_PRESSURE_LEVELS;
    return set_with_bounds(level, order, factor != 0 ? factor : 1, slope, 0, &levels->layers);
}

static tw_status read_term(tw_variable level, const char *term, double *pressure) {
    tw_words name = tw_formula_term(level, term);
    tw_variable variable = tw_named(level, name.text);
    if (*name.text && !tw_exists(variable))
        return tw_refuse(level, "names '%s' as its %s, but the file has no such variable",
                         name.text, term);
    return tw_exists(variable) ? tw_read_pressure(variable, pressure) : TW_OK;
}

static tw_status take_sigmas(tw_variable level, const tw_order *order, tw_levels *levels) {
    double top = 0;
    tw_status status = read_term(level, "ptop", &top);
    levels->kind = TW_SIGMA_LEVELS;
    if (status != TW_OK)
        return status;
    return set_with_bounds(level, order, 1, (tw_hybrid){-top, 1}, top, &levels->layers);
}

static tw_status take_log_pressures(tw_variable level, const tw_order *order, tw_levels *levels) {
    double reference = TW_USUAL_SURFACE;
    tw_status status = read_term(level, "p0", &reference);
    tw_hybrids *middles = &levels->layers.middles;
    for (middles->count = 0; middles->count < order->count; middles->count++)
        middles->at[middles->count] = (tw_hybrid){reference * exp(-order->keys[middles->count]), 0};
    return status;
}

static bool is_pressure_field(tw_variable field, const tw_axis *axis) {
    tw_shape shape = tw_shape_of(field);
    return shape.rank >= 3 && tw_place_of(&shape, axis->dimension) >= 0 &&
           tw_factor_of(field, "Pa") != 0;
}

static bool find_pressure_fields(tw_variable u, const tw_axis *axis, int fields[2]) {
    fields[0] = tw_named(u, "P").id;
    fields[1] = tw_named(u, "PB").id;
    if (is_pressure_field(tw_beside(u, fields[0]), axis) &&
        is_pressure_field(tw_beside(u, fields[1]), axis))
        return true;
    fields[1] = TW_ABSENT;
    for (fields[0] = 0; fields[0] < tw_variable_count(u); fields[0]++) {
        tw_variable field = tw_beside(u, fields[0]);
        if (is_pressure_field(field, axis) &&
            (tw_says(field, "standard_name", "air_pressure") ||
             tw_says(field, NULL, "pl|pres|pressure|pfull|pmid|p_hyd|air_pressure")))
            return true;
    }
    return false;
}

static tw_status refuse_bare_levels(tw_variable u, const tw_axis *axis, const tw_order *order) {
    tw_variable level = tw_beside(u, axis->coordinate);
    tw_words name = tw_dimension_name(u, axis->dimension);
    if (tw_fits(name.text, "bottom_top"))
        return tw_refuse(u, "is on WRF's levels, but the file has neither ZNW and P_TOP, nor P and "
                            "PB; keep them when you cut the file down");
    if (!is_hybrid(level))
        return tw_refuse(u,
                         "is on levels '%s' of no known kind. If they are pressures, give them "
                         "units such as hPa; if model levels, give their hybrid coefficients a and "
                         "b with --coefficients FILE",
                         name.text);
    bool numbered = largest_key(order) == floor(largest_key(order));
    return tw_refuse(u,
                     "is on %s ('%s'), but no file has their coefficients a and b; give them with "
                     "--coefficients FILE, as netCDF with hyam and hybm or hyai and hybi, or as a "
                     "table like ECMWF's L137 model level definitions",
                     numbered ? "hybrid model level numbers" : "hybrid levels", name.text);
}

static tw_status find_model_levels(const tw_level_search *search, tw_variable u,
                                   tw_levels *levels) {
    const tw_axis *axis = &search->u->axes.of[TW_LEVEL];
    const tw_hybrids *middles = &levels->layers.middles;
    tw_status status = search->coefficients ? TW_OK : tw_find_eta_levels(u, axis, levels);
    if (status == TW_OK && middles->count == 0)
        status = tw_find_hybrid_levels(search, levels);
    if (status == TW_OK) /* the search may have closed the file */
        status = tw_take_piece(search->shelf, search->u, &u);
    if (status != TW_OK || middles->count > 0)
        return status;
    levels->kind = TW_FITTED_LEVELS;
    return find_pressure_fields(u, axis, levels->fields)
               ? TW_OK
               : refuse_bare_levels(u, axis, search->order);
}

static tw_status find_several(const tw_level_search *search, tw_variable u, tw_variable level,
                              tw_levels *levels) {
    const tw_order *order = search->order;
    bool pressure = is_pressure(level), sigma = is_sigma(level, order);
    if ((pressure || sigma) && search->coefficients)
        return tw_refuse(u, "is on %s levels, which take no --coefficients",
                         pressure ? "pressure" : "sigma");
    if (sigma)
        return take_sigmas(level, order, levels);
    if (tw_says(level, "standard_name", "atmosphere_ln_pressure_coordinate"))
        return take_log_pressures(level, order, levels);
    if (pressure)
        return take_pressures(level, order, levels);
    if (tw_is_foreign_level(level))
        return tw_refuse(u,
                         "is on levels '%s' in '%s'. Winds must be on pressure, sigma or hybrid "
                         "levels, or on one level; --u and --v choose other winds",
                         tw_name_of(level).text, tw_attribute(level, "units").text);
    return find_model_levels(search, u, levels);
}

/* As in "UGRD_500mb" or "Zonal wind at 850 hPa". 0 if there is none. */
static double pressure_in_words(const char *text) {
    for (const char *at = text; *(at += strcspn(at, "0123456789."));) {
        size_t length = strspn(at, "0123456789.");
        if (length <= 4 && !memchr(at, '.', length) &&
            tw_fits(at + length, "mb*|hpa*|[ _]mb*|[ _]hpa*"))
            return 100 * (double)strtol(at, NULL, 10);
        at += length;
    }
    return 0;
}

/* A lone level that is not one of pressure is put at its usual pressure, if that can be found. */
static tw_status find_lone_level(const tw_level_search *search, tw_variable u, tw_variable level,
                                 tw_levels *levels) {
    double pressure = fmax(pressure_in_words(tw_name_of(u).text),
                           pressure_in_words(tw_attribute(u, "long_name").text));
    tw_hybrids *middles = &levels->layers.middles;
    if (is_hybrid(level) || is_sigma(level, search->order)) {
        tw_status status = find_several(search, u, level, levels);
        if (status != TW_OK && (status != TW_BAD_INPUT || search->coefficients))
            return status;
        pressure = middles->count == 1 ? tw_usual_pressure(middles->at[0]) : pressure;
    }
    levels->kind = pressure > 0 ? TW_LONE_LEVEL : TW_UNKNOWN_LEVEL;
    middles->at[0] = (tw_hybrid){pressure > 0 ? pressure : TW_USUAL_SURFACE, 0};
    middles->count = 1;
    return TW_OK;
}

tw_status tw_find_levels(const tw_level_search *search, tw_levels *levels) {
    tw_variable u;
    tw_status status = tw_take_piece(search->shelf, search->u, &u);
    if (status != TW_OK)
        return status;
    tw_variable level = tw_beside(u, search->u->axes.of[TW_LEVEL].coordinate);
    levels->pressure = tw_linked_pressure(level);
    if (search->order->count > 1) {
        status = find_several(search, u, level, levels);
        levels->layers.follow_ground = levels->kind != TW_PRESSURE_LEVELS;
        return status;
    }
    return is_pressure(level) ? take_pressures(level, search->order, levels)
                              : find_lone_level(search, u, level, levels);
}
