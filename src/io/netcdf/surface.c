#include "io/netcdf/surface.h"

#include "base/memory.h"
#include "io/netcdf/pairing.h"
#include "io/netcdf/units.h"

#include <math.h>
#include <string.h>

/* Of the mean over a grid, in Pa. */
#define LEAST_PRESSURE 200e2
#define MOST_PRESSURE 1200e2

static const tw_piece *best_piece(const tw_catalog *catalog, tw_quantity quantity,
                                  const char *favoured) {
    const tw_piece *best = NULL;
    for (int64_t i = 0; i < catalog->count; i++) {
        const tw_piece *piece = &catalog->pieces[i];
        if (piece->quantity != quantity)
            continue;
        if (strcmp(piece->name.text, favoured) == 0)
            return piece;
        if (!best || piece->evidence > best->evidence ||
            (piece->evidence == best->evidence && strcmp(piece->name.text, best->name.text) < 0))
            best = piece;
    }
    return best;
}

static int64_t point_count(const tw_series *series) {
    return series->rules.frame->orders[TW_X].count * series->rules.frame->orders[TW_Y].count;
}

static tw_status read_plane(tw_series *series, const tw_record *when, double *values) {
    return tw_series_read(series, tw_series_find(series, when), 0,
                          series->rules.frame->orders[TW_Y].count, values);
}

/* Of the values as they are stored. */
static tw_status find_mean(tw_series *series, const tw_record *when, double *mean) {
    double *values = tw_allocate(point_count(series), sizeof *values), sum = 0, count = 0;
    if (!values)
        return tw_fail_memory("the surface pressure");
    tw_status status = read_plane(series, when, values);
    for (int64_t i = 0; status == TW_OK && i < point_count(series); i++) {
        sum += isnan(values[i]) ? 0 : values[i];
        count += !isnan(values[i]);
    }
    *mean = sum / count;
    tw_free(values);
    return status;
}

static bool is_plausible(double pressure) {
    return pressure >= LEAST_PRESSURE && pressure <= MOST_PRESSURE;
}

/* Labels of surface pressure are often wrong, so they are held against the values. */
static tw_status settle_units(tw_surface *surface, const tw_record *when, bool told_logarithmic) {
    tw_series *series = &surface->main;
    double mean = 0;
    tw_status status = find_mean(series, when, &mean);
    if (status != TW_OK)
        return status;
    tw_variable variable = series->view.slab.variable;
    tw_series_forget_view(series);
    surface->logarithmic = told_logarithmic || tw_is_plainly_logarithmic(variable);
    if (isnan(mean))
        return tw_refuse(variable, "has only missing values at the first time");
    if (is_plausible(exp(mean)) && !surface->logarithmic)
        return tw_refuse(
            variable,
            "is labelled as the surface pressure, but its values, near %.3g, look like "
            "its logarithm (the units are '%s'); if it is ln(Pa), give --log-pressure",
            mean, tw_attribute(variable, "units").text);
    if (surface->logarithmic)
        return is_plausible(exp(mean))
                   ? TW_OK
                   : tw_refuse(variable, "has values near %g, so it is not ln(Pa)%s", mean,
                               told_logarithmic ? "; leave out --log-pressure" : "");
    series->rules.units = "Pa";
    series->rules.assumed_factor = is_plausible(mean) ? 1 : 100;
    double factor =
        tw_has_units(variable) ? tw_factor_of(variable, "Pa") : series->rules.assumed_factor;
    if (!is_plausible(mean * factor))
        return tw_refuse(variable,
                         "has values near %g in the units '%s', which is no surface pressure; "
                         "correct the units, or name another variable with --surface-pressure",
                         mean, tw_attribute(variable, "units").text);
    return TW_OK;
}

static tw_status create_series(const tw_series *u, const tw_record *first, int64_t count,
                               const tw_catalog *catalog, const tw_piece *piece, const char *units,
                               tw_series *series) {
    tw_view_rules rules = {.frame = u->rules.frame,
                           .staggered = TW_NO_ROLE,
                           .flat = true,
                           .units = units,
                           .assumed_factor = 1,
                           .member = u->rules.member};
    tw_status status = tw_series_create(u->shelf, catalog, piece, &rules, series);
    for (int64_t i = 0; status == TW_OK && i < count; i++)
        if (!tw_series_find(series, &first[i]))
            return tw_refuse_time(series, &first[i]);
    return status;
}

tw_status tw_find_surface(const tw_series *u, const tw_record *first, int64_t count,
                          const tw_catalog *catalog, const tw_levels *levels,
                          const tw_wind_options *options, tw_surface *surface) {
    const tw_piece *mass = best_piece(catalog, TW_DRY_MASS, "MU");
    const tw_piece *base = best_piece(catalog, TW_BASE_DRY_MASS, "MUB");
    if (levels->kind == TW_ETA_LEVELS && mass && base && !options->surface_pressure) {
        surface->offset = levels->model_top;
        tw_status status = create_series(u, first, count, catalog, mass, "Pa", &surface->main);
        return status == TW_OK ? create_series(u, first, count, catalog, base, "Pa", &surface->base)
                               : status;
    }
    const tw_piece *piece = best_piece(catalog, TW_SURFACE_PRESSURE, levels->pressure.text);
    if (!piece && (levels->layers.follow_ground || options->surface_pressure))
        return tw_refuse_absent(u->shelf, "surface pressure, which the winds' levels need,",
                                options->surface_pressure, "--surface-pressure");
    if (!piece || levels->kind == TW_LONE_LEVEL || levels->kind == TW_UNKNOWN_LEVEL)
        return TW_OK;
    tw_status status = create_series(u, first, count, catalog, piece, NULL, &surface->main);
    return status == TW_OK ? settle_units(surface, first, options->log_surface_pressure) : status;
}

void tw_surface_free(tw_surface *surface) {
    tw_series_free(&surface->main);
    tw_series_free(&surface->base);
}

tw_status tw_surface_read(tw_surface *surface, const tw_record *when, double *pressures) {
    int64_t count = point_count(&surface->main);
    tw_status status = read_plane(&surface->main, when, pressures);
    for (int64_t i = 0; status == TW_OK && surface->logarithmic && i < count; i++)
        pressures[i] = exp(pressures[i]);
    if (status != TW_OK || !surface->base.example)
        return status;
    double *base = tw_allocate(count, sizeof *base);
    if (!base)
        return tw_fail_memory("the surface pressure");
    status = read_plane(&surface->base, when, base);
    for (int64_t i = 0; status == TW_OK && i < count; i++)
        pressures[i] += base[i] + surface->offset;
    tw_free(base);
    return status;
}
