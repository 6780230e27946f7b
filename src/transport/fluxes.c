/* From winds to fluxes of air that obey continuity, at both ends of an interval between wind times.
 *
 * Air and fluxes are both linear in time. So the fluxes at each end must have the divergence that
 * this interval's change of air asks for. */
#include "transport/parts.h"

#include "base/clock.h"
#include "base/real.h"

/* The share of a typical wind that the balance may leave to its tree. */
static const double TREE_SHARE = 1e-3;

typedef struct linking {
    tw_transport *run;
    double capacities, open_sides;
} linking;

/* A side on an edge is like the cell within. */
static double capacity_of(const tw_transport *run, int64_t side, int64_t before, int64_t after) {
    const tw_load load =
        tw_load_between(run, 0, (int64_t)fmin(run->depths[before], run->depths[after]));
    const double pressure = (run->first_pressures[before] + run->first_pressures[after]) / 2;
    return run->geometry.sides[side] * (load.a + load.b * pressure);
}

static inline void link_side(void *context, int64_t side, int64_t before, int64_t after) {
    linking *l = context;
    const tw_geometry *g = &l->run->geometry;
    before = before < 0 ? after : before, after = after < 0 ? before : after;
    const double capacity = capacity_of(l->run, side, before, after);
    l->run->conductances[side] =
        capacity * g->sides[side] * 2 / (g->areas[before] + g->areas[after]);
    l->capacities += capacity, l->open_sides += capacity > 0;
}

tw_status tw_link_columns(tw_transport *run) {
    const double start = tw_seconds();
    linking l = {.run = run};
    tw_visit_sides(&run->geometry, link_side, &l);
    run->side_capacity = l.capacities / fmax(l.open_sides, 1);
    bool *closed = tw_allocate(run->nx * run->ny, sizeof *closed);
    for (int64_t cell = 0; closed && cell < run->nx * run->ny; cell++)
        closed[cell] = run->depths[cell] > 0 && !run->winds->grid.open_top &&
                       !tw_has_open_floor(run, run->depths[cell]);
    run->balance = closed ? tw_air_balance_create(&run->geometry, run->conductances, closed) : NULL;
    tw_free(closed);
    run->info.preparing_seconds += tw_seconds() - start;
    return run->balance ? TW_OK : tw_fail_memory("the balance of the air");
}

int64_t tw_interval_at(const tw_transport *run, double time) {
    int64_t low = 0, high = run->winds->time_count - 2;
    while (low < high) {
        const int64_t middle = (low + high + 1) / 2;
        if (tw_wind_time(run, middle) <= time)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static void fill_air_row(tw_transport *run, int64_t y, int thread) {
    (void)thread;
    const int64_t nx = run->nx;
    const tw_precision precision = run->setup.precision;
    const double *areas = run->geometry.areas + y * nx, *depths = run->depths + y * nx,
                 *pressures = run->building->pressures + y * nx;
    for (int64_t level = 0; level < run->levels; level++) {
        const tw_load load = tw_load_between(run, level, level + 1);
        void *row = tw_row_of(run, &run->building->fields[TW_AIR], 0, y, level);
        for (int64_t x = 0; x < nx; x++) {
            const double air = areas[x] * (load.a + load.b * pressures[x]);
            tw_store_real(row, precision, x, (double)level < depths[x] ? air : 0);
        }
    }
}

static tw_status fill_air(tw_transport *run, tw_moment *moment, int64_t time) {
    const tw_status status =
        run->winds->grid.b ? tw_load_pressures(run, time, moment->pressures) : TW_OK;
    run->building = moment;
    if (status == TW_OK)
        tw_for_own_rows(run, fill_air_row);
    return status;
}

static double typical_correction(const tw_transport *run) {
    double squares = 0;
    for (int64_t side = 0; side < tw_side_count(&run->geometry); side++)
        squares += run->flows[side] * run->flows[side];
    return run->side_capacity > 0 ? sqrt(squares / (double)(run->nx * run->ny)) / run->side_capacity
                                  : 0;
}

static tw_status fill_fluxes(tw_transport *run, tw_moment *moment, int64_t time) {
    moment->time = -1;
    const tw_status status = tw_load_winds(run, time);
    if (status != TW_OK)
        return status;
    run->building = moment;
    tw_for_own_rows(run, run->kernels->surplus);
    tw_share_rows(run, run->surplus, run->nx);
    tw_air_balance_flows(run->balance, run->surplus,
                         TREE_SHARE * run->typical_speed * run->side_capacity, run->flows);
    tw_for_own_rows(run, run->kernels->fluxes);
    moment->time = time, moment->rate = tw_largest_of_rows(run);
    run->info.wind_correction = typical_correction(run);
    return TW_OK;
}

/* The air stays with the first, if there is only one array of it. */
static void swap_moments(tw_transport *run) {
    const tw_moment first = run->moments[0], second = run->moments[1];
    run->moments[0] = second, run->moments[1] = first;
    for (int number = 0; number < 2 && !run->air_varies; number++)
        run->moments[number].fields[TW_AIR] = (number ? second : first).fields[TW_AIR];
}

static tw_status fill_moments(tw_transport *run, bool is_first) {
    tw_moment *moments = run->moments;
    const int64_t time = run->interval;
    const bool follows = !is_first && moments[1].time == time;
    tw_status status = TW_OK;
    if (follows)
        swap_moments(run);
    else if (is_first || run->air_varies)
        status = fill_air(run, &moments[0], time);
    if (status == TW_OK && run->air_varies)
        status = fill_air(run, &moments[1], time + 1);
    if (status == TW_OK && (!follows || run->air_varies))
        status = fill_fluxes(run, &moments[0], time);
    return status == TW_OK && !run->steady ? fill_fluxes(run, &moments[1], time + 1) : status;
}

tw_status tw_enter_interval(tw_transport *run, int64_t interval) {
    if (run->has_fluxes && run->interval == interval)
        return TW_OK;
    const double start = tw_seconds() - run->info.reading_seconds;
    const bool is_first = !run->has_fluxes;
    run->interval = interval;
    const tw_status status = fill_moments(run, is_first);
    run->has_fluxes = status == TW_OK;
    run->info.preparing_seconds += tw_seconds() - run->info.reading_seconds - start;
    return status;
}
