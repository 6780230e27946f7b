/* One sweep of the piecewise parabolic method (Colella and Woodward 1984), in four passes.
 *
 * Each pass takes many cells that lie side by side, and is given their neighbours along the sweep.
 * All is in differences from a cell's own mixing ratio, so a uniform field stays so bit for bit. */
#ifndef TW_TRANSPORT_KERNELS_PARABOLAS_H
#define TW_TRANSPORT_KERNELS_PARABOLAS_H

#include "transport/kernels/rows.h"

#if TW_REAL_BYTES == 8
static const real LEAST_JUMP = 1e-300, NEARLY_ONE = 1 - 0x1p-48;
#else
static const real LEAST_JUMP = 1e-31F, NEARLY_ONE = 1 - 0x1p-19F;
#endif

/* A cell, and the side before it. */
typedef struct place {
    real *flux;  /* the air that crosses the side in this sweep */
    real *jump;  /* of the mixing ratio, across the side */
    real *slope; /* half the change across the cell */
    /* The tracer that its outflows bring to the next cell and to the one before, and that they take
     * from itself. Each is beyond what as much air holds in that cell. */
    real *to_next, *to_before, *from_itself;
    real *air; /* after the sweep */
} place;

/* There is no jump at a wall. Nor is there one so small that its products would be flushed, which
 * could leave a cell below zero. */
TW_INLINE vec jump_of(vec flux, vec before, vec after) {
    const vec jump = after - before;
    return (vec)((vec_mask)jump & (flux != 0) & (vec_abs(jump) > LEAST_JUMP));
}

TW_INLINE void find_jumps(place at, blend fluxes, const real *before, const real *after,
                          int64_t count) {
    EACH_VECTOR(x, count) {
        const vec flux = blend_load(fluxes, x);
        vec_store(at.flux + x, flux);
        vec_store(at.jump + x, jump_of(flux, vec_load(before + x), vec_load(after + x)));
    }
}

static const tw_cell_weights EVEN_WEIGHTS = {
    {0.25, 0.25}, {0.5, -1.0 / 3, 1.0 / 3}, {0.5, -1.0 / 3, 1.0 / 3}};

/* `value`, but between 0 and `limit`. */
TW_INLINE vec held(vec value, vec limit) {
    return vec_max(vec_min(value, positive_part(limit)), negative_part(limit));
}

/* A line of that slope stays between the neighbours' values. */
TW_INLINE void find_slopes(place at, place after, const tw_cell_weights *weights, int64_t count) {
    const vec low_weight = vec_set((real)weights->slope[0]),
              high_weight = vec_set((real)weights->slope[1]);
    EACH_VECTOR(x, count) {
        const vec low = vec_load(at.jump + x), high = vec_load(after.jump + x);
        const vec slope = vec_min(vec_fma(low_weight, low, high_weight * high),
                                  positive_part(vec_min(low, high)));
        vec_store(at.slope + x, vec_max(slope, negative_part(vec_max(low, high))));
    }
}

/* Between a cell's mean and the value on one of its sides. */
typedef struct rise {
    vec jump, neighbour, own;
} rise;

TW_INLINE rise rise_with(const double weights[3]) {
    return (rise){vec_set((real)weights[0]), vec_set((real)weights[1]), vec_set((real)weights[2])};
}

TW_INLINE vec rise_of(rise weights, vec jump, vec neighbour, vec own) {
    return vec_fma(weights.own, own, vec_fma(weights.neighbour, neighbour, weights.jump * jump));
}

/* The parabola rises by a to its mean and by b from there. It is monotone if neither is more than
 * twice the other. The share c at its end exceeds the mean by (1 - c) (b + c (a - b)). That 1 is a
 * little less, so that rounding cannot carry a value past its neighbour's.
 *
 * `air` is that before the sweep, or after it if `is_last`. Returns the largest share that leaves.
 */
TW_INLINE vec find_outflows(place before, place at, place after, const tw_cell_weights *weights,
                            blend air, bool is_last, int64_t count) {
    const rise to_mean = rise_with(weights->low), from_mean = rise_with(weights->high);
    vec most = vec_zero();
    EACH_VECTOR(x, count) {
        const vec slope = vec_load(at.slope + x), low_jump = vec_load(at.jump + x),
                  high_jump = vec_load(after.jump + x);
        const vec low = rise_of(to_mean, low_jump, vec_load(before.slope + x), slope),
                  high = rise_of(from_mean, high_jump, vec_load(after.slope + x), slope);
        const vec a = held(low, high + high), b = held(high, low + low);
        const vec in = vec_load(at.flux + x), out = vec_load(after.flux + x),
                  given = blend_load(air, x);
        const vec per_air = 1 / never_empty(is_last ? given + (out - in) : given);
        const vec onwards = positive_part(out), back = negative_part(in);
        const vec c_on = onwards * per_air, c_back = back * per_air;
        const vec above = (NEARLY_ONE - c_on) * vec_fma(c_on, a - b, b),
                  below = (NEARLY_ONE + c_back) * vec_fma(c_back, a - b, a);
        vec_store(at.to_next + x, onwards * (above - high_jump));
        vec_store(at.to_before + x, back * (below - low_jump));
        vec_store(at.from_itself + x, vec_fma(onwards, above, back * below));
        vec_store(at.air + x, is_last ? given : given - (out - in));
        most = vec_max(most, c_on - c_back);
    }
    return most;
}

TW_INLINE void update_cells(place before, place at, place after, const real *from, real *to,
                            int64_t count) {
    EACH_VECTOR(x, count) {
        const vec gain = vec_load(before.to_next + x) + vec_load(after.to_before + x) -
                         vec_load(at.from_itself + x);
        vec_store(to + x, vec_load(from + x) + gain / never_empty(vec_load(at.air + x)));
    }
}

/* `inwards` is the flux of air into the grid, whose edge cell is flat. Returns what the inflow
 * brings beyond the cell's own ratio. */
TW_INLINE vec cross_edge(const tw_tracer *tracer, vec inwards, vec ratio, crossing *sum) {
    const vec entering = positive_part(inwards),
              beyond = tracer->zero_gradient ? ratio : vec_set((real)tracer->inflow);
    sum->in += entering * beyond, sum->out -= negative_part(inwards) * ratio;
    return entering * (beyond - ratio);
}

#define sweep_x TW_VARIANT(tw_sweep_x)
#define sweep_z TW_VARIANT(tw_sweep_z)
/* In place, on the present level in an even step, and on the result in an odd one. */
void sweep_x(const pass *p, int64_t y, int64_t level);
void sweep_z(const pass *p, int64_t y);

TW_INLINE real *slab_row(const pass *p, int64_t y, int64_t level) {
    return frame_row(p->frame, p->field, p->step.odd ? TW_LEVEL_NEXT_ : TW_LEVEL_NOW_, y, level);
}

#endif
