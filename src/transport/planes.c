/* Between a run's fields and its users' planes. */
#include "transport/parts.h"

#include "base/real.h"

#include <string.h>

void tw_get_air_row(const tw_transport *run, int64_t y, int64_t level, double *air) {
    const tw_precision precision = run->setup.precision;
    const void *from = tw_row_of(run, &run->moments[0].fields[TW_AIR], 0, y, level),
               *to = tw_row_of(run, &run->moments[run->air_varies].fields[TW_AIR], 0, y, level);
    const double share = run->air_varies ? tw_present_share(run) : 0;
    for (int64_t x = 0, nx = run->nx; x < nx; x++)
        air[x] =
            (1 - share) * tw_load_real(from, precision, x) + share * tw_load_real(to, precision, x);
}

static void *tracer_row(const tw_transport *run, tw_transport_quantity quantity, int tracer,
                        int64_t y, int64_t level) {
    const tw_carried *t = &run->tracers[tracer];
    const bool earlier = quantity == TW_EARLIER_RATIO;
    return earlier && run->stretch.earlier_is_kept ? tw_row_of(run, &t->kept, 0, y, level)
                                                   : tw_row_of(run, &t->ratio, earlier, y, level);
}

static void fill_row(tw_transport *run, int64_t y, int thread) {
    (void)thread;
    const double *depths = run->depths + y * run->nx;
    for (int tracer = 0; tracer < run->setup.tracer_count; tracer++) {
        const double value = run->tracers[tracer].given.initial;
        for (int64_t level = 0; level < run->levels && value != 0; level++) {
            void *row = tracer_row(run, TW_MIXING_RATIO, tracer, y, level);
            for (int64_t x = 0; x < run->nx; x++)
                tw_store_real(row, run->setup.precision, x, (double)level < depths[x] ? value : 0);
        }
    }
}

void tw_fill_tracers(tw_transport *run) { tw_for_own_rows(run, fill_row); }

static tw_status check_request(const tw_transport *run, int tracer, int64_t level,
                               const double *plane) {
    if (!run || !plane)
        return tw_fail(TW_BAD_INPUT, "%s is null", run ? "plane" : "run");
    if (tracer < 0 || tracer >= run->setup.tracer_count || level < 0 || level >= run->levels)
        return tw_fail(TW_BAD_INPUT,
                       "there is no level %lld of tracer %d, in %lld levels of %d tracers",
                       (long long)level, tracer, (long long)run->levels, run->setup.tracer_count);
    return TW_OK;
}

static tw_status check_plane(const tw_transport *run, int64_t level, const double *plane) {
    for (int64_t cell = 0; cell < run->nx * run->ny; cell++) {
        if (fabs(plane[cell]) <= 1 || (double)level >= run->depths[cell] ||
            tw_check_ratio(run, "the initial field", plane[cell]) == TW_OK)
            continue;
        double place[2];
        tw_geometry_centre(&run->winds->grid, cell, place);
        return tw_fail(TW_BAD_INPUT, "at %g, %g, on level %lld from the top, %s", place[0],
                       place[1], (long long)level + 1,
                       isnan(plane[cell])
                           ? "the initial field has no value, though the cell has air"
                           : tw_last_error());
    }
    return TW_OK;
}

tw_status tw_store_plane(tw_transport *run, tw_transport_quantity quantity, int tracer,
                         int64_t level, const double *plane) {
    if (check_plane(run, level, plane) != TW_OK)
        return TW_BAD_INPUT;
    for (int64_t y = run->ranks.first; y < run->ranks.end; y++) {
        void *row = tracer_row(run, quantity, tracer, y, level);
        for (int64_t x = 0, cell = y * run->nx; x < run->nx; x++, cell++)
            tw_store_real(row, run->setup.precision, x,
                          (double)level < run->depths[cell] ? plane[cell] : 0);
    }
    return TW_OK;
}

tw_status tw_transport_set(tw_transport *run, int tracer, int64_t level, const double *plane) {
    if (check_request(run, tracer, level, plane) != TW_OK)
        return TW_BAD_INPUT;
    if (run->begun)
        return tw_fail(TW_BAD_INPUT,
                       "an initial field must be set before any other use of the tracers");
    return tw_store_plane(run, TW_MIXING_RATIO, tracer, level, plane);
}

static void tidy_slab(tw_transport *run, int64_t y, int thread) {
    (void)thread;
    for (int tracer = 0; tracer < run->setup.tracer_count; tracer++)
        for (int64_t level = 0; level < run->levels; level++)
            run->kernels->tidy(run, tracer_row(run, TW_MIXING_RATIO, tracer, y, level), y, level);
}

void tw_tidy_tracers(tw_transport *run) { tw_for_own_rows(run, tidy_slab); }

void tw_begin_run(tw_transport *run) {
    if (run->begun)
        return;
    run->begun = true;
    tw_tidy_tracers(run), tw_release_instants(run);
    for (int tracer = 0; tracer < run->setup.tracer_count; tracer++)
        run->tracers[tracer].start = tw_tracer_mass(run, tracer);
}

static tw_status check_quantity(const tw_transport *run, tw_transport_quantity quantity) {
    if ((unsigned)quantity > TW_EARLIER_RATIO ||
        (quantity == TW_EARLIER_RATIO && run->setup.scheme != TW_LEAPFROG))
        return tw_fail(TW_BAD_INPUT, "this run has no quantity %d", quantity);
    return quantity == TW_AIR_MASS ? tw_check_air(run) : TW_OK;
}

tw_status tw_transport_get(tw_transport *run, tw_transport_quantity quantity, int tracer,
                           int64_t level, double *plane) {
    if (check_request(run, tracer, level, plane) != TW_OK || check_quantity(run, quantity) != TW_OK)
        return TW_BAD_INPUT;
    const int64_t nx = run->nx;
    if (quantity == TW_CELL_AREA) {
        memcpy(plane, run->geometry.areas, nx * run->ny * sizeof *plane);
        return TW_OK;
    }
    if (quantity != TW_AIR_MASS)
        tw_begin_run(run);
    const tw_precision precision = run->setup.precision;
    for (int64_t y = run->ranks.first; y < run->ranks.end; y++) {
        const void *row = tracer_row(run, quantity, tracer, y, level);
        if (quantity == TW_AIR_MASS)
            tw_get_air_row(run, y, level, plane + y * nx);
        for (int64_t x = 0; x < nx && quantity != TW_AIR_MASS; x++)
            plane[y * nx + x] = tw_load_real(row, precision, x);
    }
    tw_share_rows(run, plane, nx);
    return TW_OK;
}

tw_status tw_check_air(const tw_transport *run) {
    return run->has_fluxes
               ? TW_OK
               : tw_fail(TW_BAD_INPUT, "the run has no air, since its winds failed to load");
}
