/* On pressure levels, and on sigma levels in a steady wind, each level has the same share of every
 * column's air. Leapfrog and upwind then read a plane in place of a whole field. */
#include "transport/parts.h"

#include "base/real.h"

static const double USUAL_PRESSURE = 1e5;

static bool is_separable(const tw_transport *run) {
    const tw_load column = tw_load_between(run, 0, run->levels);
    bool alike = !run->air_varies;
    for (int64_t level = 0; level < run->levels && alike; level++) {
        const tw_load load = tw_load_between(run, level, level + 1);
        alike = fabs(load.a * column.b - load.b * column.a) <=
                1e-14 * fabs(load.b * column.b) * USUAL_PRESSURE;
    }
    return alike;
}

tw_status tw_separate_air(tw_transport *run) {
    if (run->setup.scheme == TW_PPM || !is_separable(run))
        return TW_OK;
    run->per_level_share = tw_allocate(run->levels, sizeof(double));
    run->per_column_air = tw_allocate_zeroed(run->ny * run->width, run->real_bytes);
    if (!run->per_level_share || !run->per_column_air)
        return tw_fail_memory("the run");
    const tw_load column = tw_load_between(run, 0, run->levels);
    for (int64_t level = 0; level < run->levels; level++) {
        const tw_load load = tw_load_between(run, level, level + 1);
        run->per_level_share[level] =
            (column.a + column.b * USUAL_PRESSURE) / (load.a + load.b * USUAL_PRESSURE);
    }
    for (int64_t y = 0, cell = 0; y < run->ny; y++)
        for (int64_t x = 0; x < run->nx; x++, cell++)
            tw_store_real(run->per_column_air, run->setup.precision, y * run->width + x,
                          1 / (run->geometry.areas[cell] *
                               (column.a + column.b * run->moments[0].pressures[cell])));
    return TW_OK;
}
