/* Leapfrog, with the mean of two cells on their side, and upwind, with the one that the air leaves:
 *
 *     air' (result - now) = air (base - now) - span * the sum of flux out * (side's value - now)
 *
 * It is the flux form, less continuity times the cell's own value. So it conserves mass to
 * rounding, and keeps a uniform field bit for bit. */
#include "transport/kernels/unsplit.h"

/* Air that is separable is a plane times a number for each level, which spares a division. */
typedef enum air_kind { SEPARABLE_AIR, FIXED_AIR, CHANGING_AIR } air_kind;

/* The first rows of a sheet. */
typedef struct neighbours {
    blend west, south, north, top, bottom;
    const real *south_cells, *north_cells, *top_cells, *bottom_cells;
} neighbours;

TW_INLINE neighbours neighbours_of(const sheet *s) {
    const tw_transport *run = s->pass->run;
    const int64_t y = s->y, level = s->level, plane = s->pass->frame->fields[0].strides[2];
    const double at = s->pass->step.wind_at;
    return (neighbours){blend_of(run, TW_FLUX_X, y, level, at, 1),
                        blend_of(run, TW_FLUX_Y, y, level, at, 1),
                        blend_of(run, TW_FLUX_Y, y + 1, level, at, 1),
                        blend_of(run, TW_FLUX_Z, y, level, at, 1),
                        blend_of(run, TW_FLUX_Z, y, level + 1, at, 1),
                        s->now - (y > 0 ? plane : 0),
                        s->now + (y + 1 < run->ny ? plane : 0),
                        s->now - (level > 0 ? s->stride : 0),
                        s->now + (level + 1 < run->levels ? s->stride : 0)};
}

/* All blends have the weights of `like`. */
TW_INLINE vec flux_at(blend b, blend like, int64_t x, bool steady) {
    const vec from = vec_load(b.from + x);
    return steady ? from
                  : vec_fma(vec_set(like.to_weight), vec_load(b.to + x), like.from_weight * from);
}

/* Through the side before a cell and the one after it. */
TW_INLINE vec gain_along(vec in, vec out, vec before, vec now, vec after, bool leaps) {
    return vec_fma(leaps ? in : positive_part(in), before - now,
                   (leaps ? out : negative_part(out)) * (now - after));
}

TW_INLINE vec gain_at(const neighbours *n, const real *now, int64_t x, bool leaps, bool steady) {
    const vec here = vec_load(now + x);
    const blend w = n->west;
    return gain_along(flux_at(w, w, x, steady), flux_at(w, w, x + 1, steady), vec_load(now + x - 1),
                      here, vec_load(now + x + 1), leaps) +
           gain_along(flux_at(n->top, w, x, steady), flux_at(n->bottom, w, x, steady),
                      vec_load(n->top_cells + x), here, vec_load(n->bottom_cells + x), leaps) +
           gain_along(flux_at(n->south, w, x, steady), flux_at(n->north, w, x, steady),
                      vec_load(n->south_cells + x), here, vec_load(n->north_cells + x), leaps);
}

TW_INLINE void update_levels(const sheet *given, bool leaps, bool steady, air_kind kind) {
    const sheet s = *given;
    const neighbours n = neighbours_of(given);
    const tw_transport *run = s.pass->run;
    const tw_step *step = &s.pass->step;
    const real scale = (real)step->span * s.now_left * (leaps ? 0.5F : 1),
               lost = (real)(step->base_at - step->result_at);
    const int64_t nx = run->nx;
    for (int64_t level = 0, first = 0; level < s.levels; level++, first += s.stride) {
        const real *per_air = kind == SEPARABLE_AIR
                                  ? (const real *)run->per_column_air + s.y * run->width - first
                                  : NULL;
        const real factor =
            kind == SEPARABLE_AIR ? scale * (real)run->per_level_share[s.level + level] : scale;
        for (int64_t x = first; x < first + nx; x += VEC_LANES) {
            const vec gain = gain_at(&n, s.now, x, leaps, steady),
                      from = s.base_left * vec_load((leaps ? s.base : s.now) + x);
            vec result;
            if (kind == SEPARABLE_AIR) {
                result = vec_fma(factor * vec_load(per_air + x), gain, from);
            } else if (kind == FIXED_AIR) {
                result = vec_fma(factor / never_empty(vec_load(s.air.from + x)), gain, from);
            } else {
                const vec swelling = vec_load(s.air.to + x) - vec_load(s.air.from + x);
                const vec diluted = lost * swelling * (from - s.now_left * vec_load(s.now + x));
                result = vec_fma(1 / never_empty(flux_at(s.air, s.air, x, false)),
                                 vec_fma(vec_set(factor), gain, diluted), from);
            }
            vec_store(s.result + x, result);
        }
    }
}

TW_INLINE void update_by_winds(const sheet *s, bool leaps) {
    const tw_transport *run = s->pass->run;
    if (run->air_varies)
        update_levels(s, leaps, false, CHANGING_AIR);
    else if (!run->steady)
        update_levels(s, leaps, false, SEPARABLE_AIR);
    else if (run->per_column_air)
        update_levels(s, leaps, true, SEPARABLE_AIR);
    else
        update_levels(s, leaps, true, FIXED_AIR);
}

void update_within_walls(const sheet *s) {
    if (s->pass->run->stretch.leaps)
        update_by_winds(s, true);
    else
        update_by_winds(s, false);
}
