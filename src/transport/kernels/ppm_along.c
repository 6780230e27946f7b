/* The sweep of PPM along a row. Near a pole it takes several shorter steps. */
#include "transport/kernels/parabolas.h"

#include "base/arithmetic.h"

/* Above the limit of the time step, so that only a narrow row passes it. */
static const real TOO_MUCH = 0.98F, ENOUGH = 0.9F;

/* Keeps the cells beyond the row's end from counting. */
static const real BOUNDLESS_AIR = 1e30F;

TW_INLINE place shifted(place at, int64_t by) {
    return (place){at.flux + by,      at.jump + by,        at.slope + by, at.to_next + by,
                   at.to_before + by, at.from_itself + by, at.air + by};
}

/* In an even step z has been swept; in an odd one, x and z are still to come. */
static void find_air_before(const pass *p, int64_t y, int64_t level, real *air) {
    const tw_transport *run = p->run;
    const tw_step *step = &p->step;
    const bool odd = step->odd;
    const double span = odd ? step->span : -step->span;
    const blend given = blend_of(run, TW_AIR, y, level, odd ? step->result_at : step->base_at, 1),
                top = blend_of(run, TW_FLUX_Z, y, level, step->wind_at, span),
                bottom = blend_of(run, TW_FLUX_Z, y, level + 1, step->wind_at, span),
                west = blend_of(run, TW_FLUX_X, y, level, step->wind_at, span);
    const int64_t nx = run->nx;
    EACH_VECTOR(x, nx)
    vec_store(air + x, blend_load(given, x) + (blend_load(bottom, x) - blend_load(top, x)));
    EACH_VECTOR(x, odd ? nx : 0)
    vec_store(air + x, vec_load(air + x) + (blend_load(west, x + 1) - blend_load(west, x)));
    vec_store(air + nx, vec_set(BOUNDLESS_AIR));
}

/* Returns the largest share of a cell's air that leaves it. */
TW_INLINE real shape_row(const tw_transport *run, place at, blend fluxes, real *row,
                         const real *air) {
    const int64_t nx = run->nx;
    set_ghosts(run, row);
    find_jumps(at, fluxes, row - 1, row, nx + 1);
    find_slopes(at, shifted(at, 1), &EVEN_WEIGHTS, nx);
    at.slope[-1] = run->geometry.periodic ? at.slope[nx - 1] : 0;
    at.slope[nx] = run->geometry.periodic ? at.slope[0] : 0;
    return vec_largest(find_outflows(shifted(at, -1), at, shifted(at, 1), &EVEN_WEIGHTS,
                                     (blend){air, NULL, 1, 0}, false, nx))[0];
}

TW_INLINE void close_row(const pass *p, place at, const real *row, crossing *crossed) {
    const int64_t nx = p->run->nx;
    if (p->run->geometry.periodic) {
        at.to_next[-1] = at.to_next[nx - 1], at.to_before[nx] = at.to_before[0];
        return;
    }
    const vec brought =
        cross_edge(p->given, (vec){at.flux[0], -at.flux[nx]}, (vec){row[0], row[nx - 1]}, crossed);
    at.to_next[-1] = brought[0], at.to_before[nx] = brought[1];
}

void sweep_x(const pass *p, int64_t y, int64_t level) {
    const tw_transport *run = p->run;
    real *rows[8], *row = slab_row(p, y, level);
    for (int number = 0; number < 8; number++)
        rows[number] = scratch_row(run, p->thread, number);
    place at = {rows[0], rows[1], rows[2], rows[3], rows[4], rows[5], rows[6]};
    real *air = rows[7];
    find_air_before(p, y, level, air);
    /* The last vector of cells may look one side beyond the last vector of sides. */
    at.flux[tw_round_up(run->nx + 1, VEC_LANES)] = 0;
    crossing crossed = {0};
    double left = p->step.span;
    for (double parts = 1; parts > 0;) {
        const real most = shape_row(
            run, at, blend_of(run, TW_FLUX_X, y, level, p->step.wind_at, left / parts), row, air);
        if (most > TOO_MUCH) {
            parts = ceil(parts * most / ENOUGH);
            continue;
        }
        close_row(p, at, row, &crossed);
        update_cells(shifted(at, -1), at, shifted(at, 1), row, row, run->nx);
        real *before = air;
        air = at.air, at.air = before;
        left -= left / parts, parts--;
    }
    vec_store(row + run->nx, vec_zero());
    if (!run->geometry.periodic)
        count_crossed(p, y, level, crossed.in[0] + crossed.in[1], crossed.out[0] + crossed.out[1]);
}
