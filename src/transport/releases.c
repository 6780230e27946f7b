/* Where releases go, and when. The kernels add the continuous ones. */
#include "transport/parts.h"

#include "base/real.h"

static const double HIGHEST_PRESSURE = 1085e2; /* ever seen at the ground */

/* Of a mixing ratio. Kernels drop differences that are near to underflow. */
static const double LEAST_SINGLE = 1e-22, LEAST_DOUBLE = 1e-280;

static double interface_pressure(const tw_transport *run, int64_t cell, int64_t interface) {
    const tw_wind_grid *grid = &run->winds->grid;
    return grid->a[interface] + (grid->b ? grid->b[interface] * run->first_pressures[cell] : 0);
}

static tw_status refuse_place(const tw_transport *run, const tw_release *r) {
    double first[2], last[2];
    tw_geometry_centre(&run->winds->grid, 0, first);
    tw_geometry_centre(&run->winds->grid, run->nx * run->ny - 1, last);
    return tw_fail(
        TW_BAD_INPUT,
        "%s: the release at %g, %g is outside the grid, whose corners are at %g, %g and %g, %g",
        tw_winds_name(run), r->x, r->y, first[0], first[1], last[0], last[1]);
}

/* Pressure levels do not tell where the ground is, only that it is above the next one's middle. */
static double deepest_pressure(const tw_transport *run, int64_t cell, int64_t depth) {
    const double edge = interface_pressure(run, cell, depth);
    if (run->winds->grid.b || run->levels == 1 || tw_has_open_floor(run, (double)depth))
        return edge;
    return depth < run->levels ? (edge + interface_pressure(run, cell, depth + 1)) / 2
                               : fmax(edge, HIGHEST_PRESSURE);
}

static tw_status find_level(const tw_transport *run, int64_t cell, tw_source *source) {
    const tw_release *r = &source->given;
    const int64_t depth = (int64_t)run->depths[cell];
    const double top = interface_pressure(run, cell, 0),
                 bottom = deepest_pressure(run, cell, depth);
    if (!depth)
        return tw_fail(TW_BAD_INPUT,
                       "%s: the release at %g, %g is where all levels are under the ground",
                       tw_winds_name(run), r->x, r->y);
    if (r->pressure > 0 && (r->pressure < top || r->pressure > bottom))
        return tw_fail(
            TW_BAD_INPUT,
            "%s: the release at %g, %g and %g hPa is %s. The layers there go from %g to %g hPa",
            tw_winds_name(run), r->x, r->y, r->pressure / 100,
            r->pressure < top                                           ? "above the highest level"
            : tw_has_open_floor(run, (double)depth) || run->levels == 1 ? "below the lowest level"
                                                                        : "under the ground",
            top / 100, bottom / 100);
    source->level = depth - 1;
    while (r->pressure > 0 && source->level > 0 &&
           r->pressure <= interface_pressure(run, cell, source->level))
        source->level--;
    return TW_OK;
}

static tw_status check_amount(const tw_transport *run, int64_t cell, const tw_source *source) {
    const tw_load load = tw_load_between(run, source->level, source->level + 1);
    const double ratio = source->given.amount / run->geometry.areas[cell] /
                         (load.a + load.b * run->first_pressures[cell]);
    const bool single = run->setup.precision == TW_SINGLE;
    if (source->given.amount > 0 && ratio < (single ? LEAST_SINGLE : LEAST_DOUBLE))
        return tw_fail(
            TW_BAD_INPUT,
            "a release of %g kg gives a mixing ratio of %g, which is too small for %s precision",
            source->given.amount, ratio, single ? "single" : "double");
    return tw_check_ratio(run, "a release", ratio);
}

static tw_status place_release(const tw_transport *run, tw_source *source) {
    const int64_t cell = tw_geometry_locate(&run->geometry, source->given.x, source->given.y);
    if (cell < 0)
        return refuse_place(run, &source->given);
    source->x = cell % run->nx, source->y = cell / run->nx;
    return find_level(run, cell, source) == TW_OK ? check_amount(run, cell, source) : TW_BAD_INPUT;
}

/* By rows, and otherwise as given. */
static void sort_sources(tw_transport *run, const tw_source *placed) {
    int64_t *next = run->first_source + 1;
    for (int64_t number = 0; number < run->setup.release_count; number++)
        next[placed[number].y + 1]++;
    for (int64_t y = 0; y < run->ny; y++)
        next[y + 1] += next[y];
    for (int64_t number = 0; number < run->setup.release_count; number++)
        run->sources[next[placed[number].y]++] = placed[number];
}

tw_status tw_place_releases(tw_transport *run) {
    tw_source *placed = tw_allocate(run->setup.release_count, sizeof *placed);
    tw_status status = placed ? TW_OK : tw_fail_memory("the releases");
    for (int64_t number = 0; number < run->setup.release_count && status == TW_OK; number++) {
        placed[number] = (tw_source){.given = run->setup.releases[number]};
        status = place_release(run, &placed[number]);
    }
    if (status == TW_OK)
        sort_sources(run, placed);
    tw_free(placed);
    return status;
}

// NOLINTBEGIN(bugprone-macro-parentheses): s is a name.
#define EACH_SOURCE(run, s)                                                                        \
    for (const tw_source *s = (run)->sources; s < (run)->sources + (run)->setup.release_count; s++)
// NOLINTEND(bugprone-macro-parentheses)

double tw_next_release_change(const tw_transport *run) {
    double next = INFINITY;
    EACH_SOURCE(run, s) {
        const double change = s->given.start > run->info.time ? s->given.start : tw_end_of(s);
        next = change > run->info.time ? fmin(next, change) : next;
    }
    return next;
}

bool tw_releases_change_now(const tw_transport *run) {
    bool changes = false;
    EACH_SOURCE(run, s)
    changes |= s->given.start == run->info.time || tw_end_of(s) == run->info.time;
    return changes;
}

void tw_release_instants(tw_transport *run) {
    const tw_precision precision = run->setup.precision;
    EACH_SOURCE(run, s) {
        if (s->given.start != run->info.time || tw_end_of(s) > s->given.start)
            continue;
        tw_carried *tracer = &run->tracers[s->given.tracer];
        tracer->released += run->info.time > 0 ? s->given.amount : 0;
        if (!tw_owns(run, s->y))
            continue;
        void *row = tw_row_of(run, &tracer->ratio, 0, s->y, s->level);
        double *air = tw_scratch(run, 0, 0);
        tw_get_air_row(run, s->y, s->level, air);
        const double added = s->given.amount / air[s->x];
        tw_store_real(row, precision, s->x, tw_load_real(row, precision, s->x) + added);
        run->kernels->tidy(run, row, s->y, s->level);
    }
}

void tw_count_continuous(tw_transport *run, double seconds) {
    EACH_SOURCE(run, s)
    run->tracers[s->given.tracer].released += tw_rate_of(s, run->stretch.from) * seconds;
}
