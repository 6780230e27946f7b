/* What crosses the open edges in leapfrog and upwind.
 *
 * Outflow at the cell's own value damps it, and leapfrog is unstable where damping is taken at the
 * middle level. So half of it is taken at the mean of the base and the result. */
#include "transport/kernels/unsplit.h"

enum { BASE, ENTERING, LEAVING };

/* Of cells on an edge, or of groups of them. The flows are of air during the step's span. */
typedef struct edge_cells {
    vec entering, leaving, air, base, now, result;
} edge_cells;

/* Returns the new result, and adds the tracer that came in and went out. */
TW_INLINE vec settle(const unsplit_row *row, edge_cells c, vec crossed[TW_WAYS]) {
    const tw_tracer *tracer = row->pass->given;
    const real lag = row->pass->run->stretch.leaps ? 0.25F : 0;
    const vec now = row->now_left * c.now, behind = row->base_left * c.base - now;
    const vec beyond =
        tracer->zero_gradient && lag == 0 ? now : vec_set(row->now_left * (real)tracer->inflow);
    const vec damping = lag * (c.entering + c.leaving), ahead = c.result - now;
    const vec gain =
        (c.entering * (beyond - now) - damping * (behind + ahead)) / never_empty(c.air + damping);
    const vec lagged = lag * (behind + ahead + gain);
    crossed[TW_INWARDS] += c.entering * (beyond - lagged),
        crossed[TW_OUTWARDS] += c.leaving * (now + lagged);
    return c.result + gain;
}

TW_INLINE blend inwards(const unsplit_row *row, int field, int64_t y, int64_t level,
                        bool is_before) {
    const tw_step *step = &row->pass->step;
    return blend_of(row->pass->run, field, y, level, step->wind_at,
                    is_before ? step->span : -step->span);
}

TW_INLINE blend air_after(const unsplit_row *row) {
    return blend_of(row->pass->run, TW_AIR, row->y, row->level, row->pass->step.result_at, 1);
}

TW_INLINE vec end_fluxes(const unsplit_row *row) {
    const blend west = inwards(row, TW_FLUX_X, row->y, row->level, true);
    return (vec){blend_value(west, 0), -blend_value(west, row->pass->run->nx)};
}

static void take_ends(const unsplit_row *row, const edge_notes *notes, vec crossed[TW_WAYS]) {
    const int64_t last = row->pass->run->nx - 1;
    const vec flux = end_fluxes(row);
    const blend air = air_after(row);
    const edge_cells cells = {positive_part(flux),
                              positive_part(-flux),
                              {blend_value(air, 0), blend_value(air, last)},
                              {notes->ends[0], notes->ends[1]},
                              {row->now[0], row->now[last]},
                              {row->result[0], row->result[last]}};
    const vec result = settle(row, cells, crossed);
    row->result[0] = result[0], row->result[last] = result[1];
}

/* Along y and z, before and after the row. */
TW_INLINE void find_open_sides(const unsplit_row *row, bool open[4]) {
    const tw_transport *run = row->pass->run;
    const tw_geometry *g = &run->geometry;
    open[0] = row->y == 0 && g->sides[tw_y_side(g, 0, 0)] > 0;
    open[1] = row->y == run->ny - 1 && g->sides[tw_y_side(g, 0, run->ny)] > 0;
    open[2] = row->level == 0 && run->winds->grid.open_top;
    open[3] = row->level == run->levels - 1 && run->winds->grid.open_bottom;
}

static void sum_flows(const unsplit_row *row, real *entering, real *leaving) {
    const int64_t nx = row->pass->run->nx;
    bool open[4];
    find_open_sides(row, open);
    EACH_VECTOR(x, nx) vec_store(entering + x, vec_zero()), vec_store(leaving + x, vec_zero());
    for (int side = 0; side < 4; side++) {
        if (!open[side])
            continue;
        const blend flux = inwards(row, side < 2 ? TW_FLUX_Y : TW_FLUX_Z, row->y + (side == 1),
                                   row->level + (side == 3), side % 2 == 0);
        EACH_VECTOR(x, nx) {
            vec_store(entering + x, vec_load(entering + x) + positive_part(blend_load(flux, x)));
            vec_store(leaving + x, vec_load(leaving + x) - negative_part(blend_load(flux, x)));
        }
    }
    if (row->pass->run->geometry.periodic)
        return;
    const vec ends = end_fluxes(row);
    for (int end = 0; end < 2; end++)
        (ends[end] > 0 ? entering : leaving)[end * (nx - 1)] += vec_abs(ends)[end];
}

static void take_group(const unsplit_row *row, const real *const rows[3], int64_t first,
                       int64_t end, vec crossed[TW_WAYS]) {
    const blend air = air_after(row);
    real entering = 0, leaving = 0, total = 0;
    int64_t some = first;
    for (int64_t x = first; x < end; x++) {
        entering += rows[ENTERING][x], leaving += rows[LEAVING][x], total += blend_value(air, x);
        some = air.from[x] > 0 ? x : some;
    }
    if (entering + leaving == 0)
        return;
    const edge_cells group = {{entering},         {leaving},        {total},
                              {rows[BASE][some]}, {row->now[some]}, {row->result[some]}};
    const real result = settle(row, group, crossed)[0];
    for (int64_t x = first; x < end; x++)
        row->result[x] = air.from[x] > 0 ? result : 0;
}

static void take_whole_row(const unsplit_row *row, const real *base, vec crossed[TW_WAYS]) {
    const tw_transport *run = row->pass->run;
    real *entering = scratch_row(run, row->pass->thread, ENTERING),
         *leaving = scratch_row(run, row->pass->thread, LEAVING);
    sum_flows(row, entering, leaving);
    const int64_t nx = run->nx, width = run->group_widths[row->y];
    const blend air = air_after(row);
    const unsplit_row own = *row;
    /* The ghost after the row may be infinite by now. */
    row->result[nx] = 0;
    EACH_VECTOR(x, width == 1 ? nx : 0) {
        const edge_cells cells = {vec_load(entering + x), vec_load(leaving + x),
                                  blend_load(air, x),     vec_load(base + x),
                                  vec_load(own.now + x),  vec_load(own.result + x)};
        vec_store(own.result + x, settle(&own, cells, crossed));
    }
    for (int64_t first = 0; first < nx && width > 1; first = group_end(first, width, nx))
        take_group(row, (const real *[]){base, entering, leaving}, first,
                   group_end(first, width, nx), crossed);
}

bool note_edges(const unsplit_row *row, edge_notes *notes) {
    const tw_transport *run = row->pass->run;
    bool open[4];
    find_open_sides(row, open);
    const bool has_ends = !run->geometry.periodic;
    *notes = (edge_notes){.whole_row = open[0] | open[1] | open[2] | open[3] |
                                       (has_ends && run->group_widths[row->y] > 1),
                          .base = row->base,
                          .ends = {row->base[0], row->base[run->nx - 1]}};
    if (notes->whole_row && row->base == row->result)
        notes->base =
            memcpy(scratch_row(run, row->pass->thread, BASE), row->base, run->width * sizeof(real));
    return notes->whole_row || has_ends;
}

void take_edges(const unsplit_row *row, const edge_notes *notes) {
    vec crossed[TW_WAYS] = {0};
    if (notes->whole_row)
        take_whole_row(row, notes->base, crossed);
    else
        take_ends(row, notes, crossed);
    count_crossed(row->pass, row->y, row->level, vec_total(crossed[TW_INWARDS]),
                  vec_total(crossed[TW_OUTWARDS]));
}
