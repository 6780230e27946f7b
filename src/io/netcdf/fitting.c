#include "io/netcdf/fitting.h"

#include "base/memory.h"

#include <math.h>
#include <stdio.h>

/* Over flat ground the surface pressure hardly varies, and a slope would be noise. A spread of this
 * many Pa is added in favour of a sigma level. */
#define PRIOR_SPREAD 10.0
#define WORST_MISFIT 0.02

typedef struct planes {
    int64_t points;
    double *surface, *pressure, *part;
    tw_view views[2];
    int64_t position;
    int view_count;
} planes;

/* Least squares. Returns the mean square of what is left. */
static double fit_level(const planes *data, tw_hybrid *level) {
    double mean_surface = 0, mean = 0, share = 1 / (double)data->points;
    for (int64_t i = 0; i < data->points; i++) {
        mean_surface += data->surface[i] * share;
        mean += data->pressure[i] * share;
    }
    double surface_variance = 0, covariance = 0, variance = 0, prior = PRIOR_SPREAD * PRIOR_SPREAD;
    for (int64_t i = 0; i < data->points; i++) {
        double surface = data->surface[i] - mean_surface, pressure = data->pressure[i] - mean;
        surface_variance += surface * surface * share;
        covariance += surface * pressure * share;
        variance += pressure * pressure * share;
    }
    double b = (covariance + prior * mean / mean_surface) / (surface_variance + prior);
    b = fmax(0, fmin(b, 1));
    *level = (tw_hybrid){mean - b * mean_surface, b};
    return variance - 2 * b * covariance + b * b * surface_variance;
}

static tw_status read_level(planes *data, int64_t level) {
    tw_status status = TW_OK;
    for (int which = 0; status == TW_OK && which < data->view_count; which++) {
        tw_slab slab = tw_view_at(&data->views[which], data->position);
        tw_slab_narrow(&slab, TW_LEVEL, level, 1);
        status = tw_read_slab(&slab, which == 0 ? data->pressure : data->part);
        for (int64_t i = 0; status == TW_OK && which > 0 && i < data->points; i++)
            data->pressure[i] += data->part[i];
    }
    return status;
}

static tw_status fit_all(planes *data, tw_levels *levels) {
    tw_variable field = data->views[0].slab.variable;
    tw_hybrids *middles = &levels->layers.middles;
    middles->count = data->views[0].slab.sides[TW_LEVEL].count;
    double squares = 0;
    for (int64_t k = 0; k < middles->count; k++) {
        tw_status status = read_level(data, k);
        if (status != TW_OK)
            return status;
        double square = fmax(0, fit_level(data, &middles->at[k]));
        if (!(sqrt(square) <= WORST_MISFIT * fmax(tw_usual_pressure(middles->at[k]), 100e2)) ||
            isnan(middles->at[k].a))
            return tw_refuse(field,
                             "has missing values or is not near a + b ps on level %ld; give the "
                             "levels' a and b with --coefficients FILE",
                             (long)k);
        squares += square;
    }
    levels->misfit = sqrt(squares / (double)middles->count);
    return TW_OK;
}

static tw_status view_fields(planes *data, tw_variable u, tw_view_rules rules, tw_levels *levels) {
    rules.flat = false;
    rules.units = "Pa";
    tw_status status = TW_OK;
    for (int which = 0; status == TW_OK && which < 2 && levels->fields[which] != TW_ABSENT;
         which++) {
        tw_variable field = tw_beside(u, levels->fields[which]);
        tw_axes axes;
        status = tw_find_axes(field, &axes);
        if (status == TW_OK)
            status = tw_view_create(field, &axes, &rules, &data->views[data->view_count++]);
    }
    (void)snprintf(levels->source.text, sizeof levels->source.text, "%.100s%s",
                   tw_name_of(tw_beside(u, levels->fields[0])).text,
                   data->view_count == 2 ? " + PB" : "");
    return status;
}

tw_status tw_fit_levels(tw_surface *surface, const tw_record *first, tw_levels *levels) {
    const tw_order *orders = surface->main.rules.frame->orders;
    planes data = {.position = first->position, .points = orders[TW_X].count * orders[TW_Y].count};
    data.surface = tw_allocate(3 * data.points, sizeof(double));
    if (!data.surface)
        return tw_fail_memory("the levels");
    data.pressure = data.surface + data.points;
    data.part = data.pressure + data.points;
    tw_variable u;
    tw_status status = tw_surface_read(surface, first, data.surface);
    if (status == TW_OK)
        status = tw_take_piece(surface->main.shelf, first->piece, &u);
    if (status == TW_OK)
        status = view_fields(&data, u, surface->main.rules, levels);
    if (status == TW_OK)
        status = fit_all(&data, levels);
    tw_view_free(&data.views[0]);
    tw_view_free(&data.views[1]);
    tw_free(data.surface);
    return status;
}
