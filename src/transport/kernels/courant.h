/* How fast the fluxes empty the cells of a row, which limits the time step. */
#ifndef TW_TRANSPORT_KERNELS_COURANT_H
#define TW_TRANSPORT_KERNELS_COURANT_H

#include "transport/kernels/rows.h"

/* The fluxes before and after each cell, along x, y and z. */
typedef const real *row_fluxes[3][2];

typedef struct outflows {
    vec gross[3], net[3], air;
} outflows;

/* With the least air that the cells have in the interval. */
TW_INLINE outflows outflows_at(row_fluxes fluxes, blend air, int64_t x) {
    outflows o = {.air =
                      vec_min(vec_load(air.from + x), vec_load((air.to ? air.to : air.from) + x))};
    TW_UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const vec before = vec_load(fluxes[axis][0] + x), after = vec_load(fluxes[axis][1] + x);
        o.gross[axis] = positive_part(after) - negative_part(before), o.net[axis] = after - before;
    }
    return o;
}

/* The same for a group of cells, in every lane. What flows within it does not count. */
TW_INLINE outflows outflows_of_group(row_fluxes fluxes, blend air, int64_t first, int64_t end) {
    outflows sum = {0};
    for (int64_t x = first - first % VEC_LANES; x < end; x += VEC_LANES) {
        const outflows o = outflows_at(fluxes, air, x);
        const vec_mask inside = (vec_lane_numbers() >= (real_bits)(first - x)) &
                                (vec_lane_numbers() < (real_bits)(end - x));
        sum.air += vec_select(inside, o.air, vec_zero());
        for (int axis = 1; axis < 3; axis++) {
            sum.gross[axis] += vec_select(inside, o.gross[axis], vec_zero());
            sum.net[axis] += vec_select(inside, o.net[axis], vec_zero());
        }
    }
    const vec before = vec_set(fluxes[0][0][first]), after = vec_set(fluxes[0][0][end]);
    sum.gross[0] = positive_part(after) - negative_part(before), sum.net[0] = after - before;
    sum.air = vec_set(vec_total(sum.air));
    for (int axis = 1; axis < 3; axis++)
        sum.gross[axis] = vec_set(vec_total(sum.gross[axis])),
        sum.net[axis] = vec_set(vec_total(sum.net[axis]));
    return sum;
}

/* A sweep of PPM has only the air that the sweeps before it have left: z, x, y, or the reverse.
 * Along x it takes shorter steps in a narrow row, so that counts as if it were wide. */
TW_INLINE vec rate_of(outflows o, bool split, real width) {
    enum { X, Y, Z };
    vec lost = o.gross[X] + o.gross[Y] + o.gross[Z];
    if (split) {
        const vec first = vec_max(o.gross[Y], o.gross[Z]),
                  second = width * o.gross[X] + vec_max(o.net[Y], o.net[Z]),
                  third = o.net[X] + vec_max(o.gross[Y] + o.net[Z], o.gross[Z] + o.net[Y]);
        lost = vec_max(first, vec_max(second, third));
    }
    return vec_select(o.air > 0, lost / never_empty(o.air), vec_zero());
}

/* The Courant number of a step of one second. */
TW_INLINE real row_rate(const tw_transport *run, row_fluxes fluxes, int64_t y, int64_t level) {
    const blend air = blend_of(run, TW_AIR, y, level, 0, 1);
    const bool split = run->setup.scheme == TW_PPM;
    const real width = (real)(1 / run->geometry.narrowing[y]);
    const int64_t nx = run->nx, group = run->group_widths[y];
    vec most = vec_zero();
    EACH_VECTOR(x, group == 1 ? nx : 0)
    most = vec_max(most, rate_of(outflows_at(fluxes, air, x), split, width));
    for (int64_t first = 0; first < nx && group > 1; first = group_end(first, group, nx))
        most = vec_max(most,
                       rate_of(outflows_of_group(fluxes, air, first, group_end(first, group, nx)),
                               split, width));
    return vec_largest(most)[0];
}

#endif
