/* Leapfrog, with the mean of two cells on their side, and upwind, with the one that the air leaves:
 *
 *     air' (result - now) = air (base - now) - span * the sum of flux out * (side's value - now)
 *
 * It is the flux form, less continuity times the cell's own value. So it conserves mass to
 * rounding, and keeps a uniform field bit for bit. */
#include "transport/kernels/unsplit.h"

#include "base/arithmetic.h"

typedef enum change { STEADY, WINDS_CHANGE, AIR_CHANGES } change;

/* The loop has few registers to spare, so rows are found from one offset into arrays that are laid
 * out alike. The second moment's rows lie a fixed distance from the first's. */
typedef struct side_rows {
    const real *fluxes[2], *cells;
} side_rows;

typedef struct row_work {
    const real *west[2], *air[2];
    side_rows south, north, top, bottom;
    real weights[2], air_weights[2], air_lost;
} row_work;

TW_INLINE vec flux_at(const real *const rows[2], const row_work *w, int64_t x, change changes) {
    const vec from = vec_load(rows[0] + x);
    return changes == STEADY
               ? from
               : vec_fma(vec_set(w->weights[1]), vec_load(rows[1] + x), w->weights[0] * from);
}

/* Adds the side before a cell and the one after it. */
TW_INLINE vec add_axis(vec gain, vec in, vec out, vec before, vec now, vec after, bool leaps) {
    gain = vec_fma(leaps ? in : positive_part(in), before - now, gain);
    return vec_fma(leaps ? out : negative_part(out), now - after, gain);
}

TW_INLINE void update_row(const unsplit_row *row, const row_work *given, bool leaps,
                          change changes) {
    const row_work w = *given;
    const real *now = row->now, *base = row->base, base_left = row->base_left,
               now_left = row->now_left;
    real *result = row->result;
    const real scale = (real)row->pass->step.span * now_left * (leaps ? 0.5F : 1);
    const int64_t nx = row->pass->run->nx;
    EACH_VECTOR(x, nx) {
        const vec here = vec_load(now + x), from = base_left * (leaps ? vec_load(base + x) : here);
        const vec across = add_axis(vec_zero(), flux_at(w.west, &w, x, changes),
                                    flux_at(w.west, &w, x + 1, changes), vec_load(now + x - 1),
                                    here, vec_load(now + x + 1), leaps);
        const vec level =
            add_axis(across, flux_at(w.south.fluxes, &w, x, changes),
                     flux_at(w.north.fluxes, &w, x, changes), vec_load(w.south.cells + x), here,
                     vec_load(w.north.cells + x), leaps);
        vec gain =
            scale * add_axis(level, flux_at(w.top.fluxes, &w, x, changes),
                             flux_at(w.bottom.fluxes, &w, x, changes), vec_load(w.top.cells + x),
                             here, vec_load(w.bottom.cells + x), leaps);
        vec air = vec_load(w.air[0] + x);
        if (changes == AIR_CHANGES) {
            const vec later = vec_load(w.air[1] + x);
            gain = vec_fma(w.air_lost * (later - air), from - now_left * here, gain);
            air = vec_fma(vec_set(w.air_weights[1]), later, w.air_weights[0] * air);
        }
        vec_store(result + x, from + gain / never_empty(air));
    }
}

#define UPDATE(name, leaps, changes)                                                               \
    static void name(const unsplit_row *row, const row_work *w) {                                  \
        update_row(row, w, leaps, changes);                                                        \
    }
UPDATE(upwind_steady, false, STEADY)
UPDATE(upwind_in_winds, false, WINDS_CHANGE)
UPDATE(upwind_in_air, false, AIR_CHANGES)
UPDATE(leap_steady, true, STEADY)
UPDATE(leap_in_winds, true, WINDS_CHANGE)
UPDATE(leap_in_air, true, AIR_CHANGES)

static void (*const UPDATES[2][3])(const unsplit_row *, const row_work *) = {
    {upwind_steady, upwind_in_winds, upwind_in_air}, {leap_steady, leap_in_winds, leap_in_air}};

TW_INLINE side_rows side_of(const unsplit_row *row, int field, bool is_after) {
    const pass *p = row->pass;
    const tw_transport *run = p->run;
    const int64_t dy = field == TW_FLUX_Y, dz = !dy, sign = is_after ? 1 : -1;
    const blend flux =
        blend_of(run, field, row->y + is_after * dy, row->level + is_after * dz, 0, 1);
    return (side_rows){{flux.from, flux.to},
                       frame_row(p->frame, p->field, TW_LEVEL_NOW_,
                                 tw_clamp(row->y + sign * dy, 0, run->ny - 1),
                                 tw_clamp(row->level + sign * dz, 0, run->levels - 1))};
}

static void update_within_walls(const unsplit_row *row, blend air) {
    const tw_transport *run = row->pass->run;
    const tw_step *step = &row->pass->step;
    const blend west = blend_of(run, TW_FLUX_X, row->y, row->level, step->wind_at, 1);
    const row_work w = {{west.from, west.to},
                        {air.from, air.to},
                        side_of(row, TW_FLUX_Y, false),
                        side_of(row, TW_FLUX_Y, true),
                        side_of(row, TW_FLUX_Z, false),
                        side_of(row, TW_FLUX_Z, true),
                        {west.from_weight, west.to_weight},
                        {air.from_weight, air.to_weight},
                        (real)(step->base_at - step->result_at)};
    UPDATES[run->stretch.leaps][!run->steady + run->air_varies](row, &w);
}

/* Robert and Asselin's filter, on masses, so that it conserves them. A tracer that all but decays
 * in one step needs none. */
static void keep_now(const unsplit_row *row, real *kept) {
    const pass *p = row->pass;
    const tw_step *step = &p->step;
    const int64_t nx = p->run->nx;
    if (step->filter == 0 || row->now_left < 1e-6F) {
        memcpy(kept, row->now, nx * sizeof(real));
        return;
    }
    const blend before = blend_of(p->run, TW_AIR, row->y, row->level, step->base_at, 1),
                after = blend_of(p->run, TW_AIR, row->y, row->level, step->result_at, 1);
    const real left = row->now_left, back = 1 / left, twice = (real)(2 * step->filter);
    const real *present = row->now, *result = row->result;
    EACH_VECTOR(x, nx) {
        const vec now = vec_load(present + x), earlier = blend_load(before, x),
                  later = blend_load(after, x);
        const vec bend = earlier * (left * vec_load(kept + x) - now) +
                         later * (back * vec_load(result + x) - now);
        vec_store(kept + x, now + twice * bend / never_empty(earlier + later));
    }
}

static void take_row(unsplit_row *row) {
    const pass *p = row->pass;
    const tw_transport *run = p->run;
    const int64_t y = row->y, level = row->level;
    real *kept =
        run->stretch.leaps ? frame_row(p->frame, p->field + 1, TW_LEVEL_NOW_, y, level) : NULL;
    row->now = frame_row(p->frame, p->field, TW_LEVEL_NOW_, y, level);
    row->result = frame_row(p->frame, p->field, TW_LEVEL_NEXT_, y, level);
    row->base = p->step.base == TW_FROM_NOW    ? row->now
                : p->step.base == TW_FROM_KEPT ? kept
                                               : row->result;
    edge_notes notes;
    const bool has_edges = note_edges(row, &notes);
    const blend air = blend_of(run, TW_AIR, y, level, p->step.result_at, 1);
    update_within_walls(row, air);
    if (run->first_source[y] < run->first_source[y + 1])
        add_sources(p, row->result, y, level);
    if (run->group_widths[y] > 1)
        merge_groups(run, row->result, y, air);
    if (has_edges)
        take_edges(row, &notes);
    set_ghosts(run, row->result);
    if (p->step.keeps_now && kept)
        keep_now(row, kept);
}

void unsplit(const tw_frame *frame, const tw_box *box, int thread) {
    const tw_transport *run = frame->data;
    for (int number = 0; number < run->batch_count; number++) {
        const pass p = pass_of(frame, number, thread);
        unsplit_row row = {&p, .base_left = survival(&p, p.step.span),
                           .now_left = survival(&p, p.step.ahead)};
        for (row.y = box->first[2]; row.y < box->end[2]; row.y++)
            for (row.level = box->first[1]; row.level < box->end[1]; row.level++)
                take_row(&row);
    }
}
