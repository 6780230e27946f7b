/* The fluxes of air in a slab: all levels of one row. They are worked out in double precision.
 *
 * A horizontal flux is the wind on a side times the air over it. The vertical flux is what each
 * cell then has to spare, summed from the top down. */
#include "transport/kernels/courant.h"

#include "transport/parts.h"

enum { WEST, SOUTH, NORTH, SIDE_ROWS };

/* For each side: its length, that times the surface pressure, its levels with air, and the wind
 * that the balance adds. */
typedef struct side_row {
    double *restrict lengths, *restrict pressed, *restrict depths, *restrict shifts;
    double *restrict fluxes; /* of the level in hand */
} side_row;

typedef struct slab {
    const tw_transport *run;
    int64_t y;
    side_row sides[SIDE_ROWS];
    double *restrict winds, *restrict swelling, *restrict spare, *restrict sinking;
    real *north;
} slab;

TW_INLINE void describe_side(const slab *s, side_row row, int64_t x, int64_t side, int64_t before,
                             int64_t after) {
    const tw_transport *run = s->run;
    before = before < 0 ? after : before, after = after < 0 ? before : after;
    const double *pressures = run->building->pressures, *depths = run->depths;
    row.lengths[x] = run->geometry.sides[side];
    row.pressed[x] = row.lengths[x] * (pressures[before] + pressures[after]) / 2;
    row.depths[x] = depths[before] < depths[after] ? depths[before] : depths[after];
    row.shifts[x] = 0;
}

static void describe_sides(const slab *s) {
    const tw_geometry *g = &s->run->geometry;
    const int64_t y = s->y;
    for (int64_t x = 0; x <= g->nx; x++)
        describe_side(s, s->sides[WEST], x, tw_x_side(g, x, y), tw_cell_at(g, x - 1, y),
                      tw_cell_at(g, x, y));
    for (int64_t row = y; row <= y + 1; row++) {
        const int64_t before = (row > 0 ? row - 1 : row) * g->nx,
                      after = (row < g->ny ? row : row - 1) * g->nx;
        for (int64_t x = 0; x < g->nx; x++)
            describe_side(s, s->sides[SOUTH + row - y], x, tw_y_side(g, x, row), before + x,
                          after + x);
    }
}

/* A side's flow from the balance is shared among its levels by their air. */
static void add_balance(const slab *s) {
    const tw_geometry *g = &s->run->geometry;
    const int64_t firsts[] = {tw_x_side(g, 0, s->y), tw_y_side(g, 0, s->y),
                              tw_y_side(g, 0, s->y + 1)};
    for (int way = 0; way < SIDE_ROWS; way++) {
        const side_row row = s->sides[way];
        const double *flows = s->run->flows + firsts[way];
        tw_load load = {0};
        for (int64_t x = 0; x < g->nx + (way == WEST); x++) {
            if (!x || row.depths[x] != row.depths[x - 1])
                load = tw_load_between(s->run, 0, (int64_t)row.depths[x]);
            if (flows[x] != 0)
                row.shifts[x] = flows[x] / (load.a * row.lengths[x] + load.b * row.pressed[x]);
        }
    }
}

static slab slab_of(const tw_transport *run, int64_t y, int thread) {
    double *rows[5 * SIDE_ROWS + 4];
    for (int row = 0; row < 5 * SIDE_ROWS + 4; row++)
        rows[row] = tw_scratch(run, thread, row + 1);
    slab s = {run, y, .winds = rows[0], rows[1], rows[2], rows[3], scratch_row(run, thread, 0)};
    for (int way = 0; way < SIDE_ROWS; way++) {
        double **own = rows + 4 + 5 * way;
        s.sides[way] = (side_row){own[0], own[1], own[2], own[3], own[4]};
    }
    describe_sides(&s);
    const double *from = run->moments[0].pressures + y * run->nx,
                 *to = run->moments[1].pressures + y * run->nx,
                 *areas = run->geometry.areas + y * run->nx,
                 per_second = 1 / tw_interval_seconds(run);
    for (int64_t x = 0; x < run->nx; x++)
        s.swelling[x] = run->air_varies ? areas[x] * (to[x] - from[x]) * per_second : 0;
    return s;
}

/* The wind on a side is the mean of two. */
TW_INLINE void find_fluxes(side_row row, tw_load load, double level, const double *one,
                           const double *other, int64_t first, int64_t end) {
    for (int64_t x = first; x < end; x++) {
        const double wind = (one[x - first] + other[x - first]) / 2 + row.shifts[x],
                     flux = (load.a * row.lengths[x] + load.b * row.pressed[x]) * wind;
        row.fluxes[x] = level < row.depths[x] ? flux : 0;
    }
}

/* The wind one cell beyond an edge, from those of the edge's cell and the next within. */
TW_INLINE double extrapolated(double edge, double within, bool has_air) {
    return has_air ? 2 * edge - within : edge;
}

/* One level, or a sum of all. */
typedef struct layer {
    int64_t winds; /* its place among those that were read */
    double level;  /* to compare with depths */
    tw_load load;  /* by which to multiply the winds */
    double share;  /* of the change of surface pressure, over g */
} layer;

static layer layer_at(const tw_transport *run, int64_t level) {
    const tw_load load = tw_load_between(run, level, level + 1);
    return (layer){level, (double)level, load, load.b};
}

static void find_x_fluxes(const slab *s, layer l) {
    const tw_load load = l.load;
    const tw_transport *run = s->run;
    const side_row row = s->sides[WEST];
    const double *u = tw_read_row(run, 0, s->y, l.winds), k = l.level;
    const int64_t nx = run->nx, last = nx - 1;
    const bool periodic = run->geometry.periodic;
    if (run->winds->staggered) {
        find_fluxes(row, load, k, u, u, 0, nx + 1);
    } else {
        const double beyond[] = {periodic ? u[last] : extrapolated(u[0], u[1], k < row.depths[1]),
                                 extrapolated(u[last], u[last - 1], k < row.depths[last])};
        find_fluxes(row, load, k, u, beyond, 0, 1);
        find_fluxes(row, load, k, u, u + 1, 1, nx);
        find_fluxes(row, load, k, u + last, beyond + 1, nx, nx + 1);
    }
    if (periodic)
        row.fluxes[nx] = row.fluxes[0];
}

static void find_y_fluxes(const slab *s, int way, layer l) {
    const tw_transport *run = s->run;
    const int64_t side = s->y + (way == NORTH), nx = run->nx;
    const bool staggered = run->winds->staggered,
               on_edge = !staggered && (!side || side == run->ny);
    const double *one = tw_read_row(run, 1, staggered ? side : s->y, l.winds), *other = one;
    if (on_edge) {
        const double *within = tw_read_row(run, 1, side ? s->y - 1 : 1, l.winds),
                     *depths = s->sides[SOUTH + NORTH - way].depths;
        for (int64_t x = 0; x < nx; x++)
            s->winds[x] = extrapolated(one[x], within[x], l.level < depths[x]);
        other = s->winds;
    } else if (!staggered) {
        other = tw_read_row(run, 1, way == NORTH ? s->y + 1 : s->y - 1, l.winds);
    }
    find_fluxes(s->sides[way], l.load, l.level, one, other, 0, nx);
}

/* Also what each cell gains, beyond its change of air. */
static void find_layer(const slab *s, layer l) {
    const int64_t bytes = s->run->nx * (int64_t)sizeof(double);
    tw_fetch(tw_read_row(s->run, 0, s->y, l.winds + 1), bytes);
    find_x_fluxes(s, l);
    tw_fetch(tw_read_row(s->run, 1, s->y + 1, l.winds + 1), bytes);
    find_y_fluxes(s, SOUTH, l), find_y_fluxes(s, NORTH, l);
    const double *west = s->sides[WEST].fluxes, *south = s->sides[SOUTH].fluxes,
                 *north = s->sides[NORTH].fluxes, *depths = s->run->depths + s->y * s->run->nx;
    for (int64_t x = 0, nx = s->run->nx; x < nx; x++) {
        const double kept = l.share * s->swelling[x];
        s->spare[x] =
            (west[x] - west[x + 1]) + (south[x] - north[x]) - (l.level < depths[x] ? kept : 0);
    }
}

static double given_at_top(const tw_transport *run, int64_t cell) {
    return run->winds->top_omega && run->depths[cell] > 0
               ? run->winds->top_omega[cell] * run->geometry.areas[cell] / TW_GRAVITY
               : 0;
}

static bool has_ground(const slab *s) {
    bool found = false;
    for (int way = 0; way < SIDE_ROWS; way++)
        for (int64_t x = 0; x < s->run->nx; x++)
            found |= s->sides[way].depths[x] < (double)s->run->levels;
    return found;
}

/* Fluxes are linear in the winds, so without a ground the columns' sums stand in for all levels. */
void find_surplus(tw_transport *run, int64_t y, int thread) {
    const slab s = slab_of(run, y, thread);
    const int64_t nx = run->nx;
    double *restrict surplus = run->surplus + y * nx;
    for (int64_t x = 0; x < nx; x++)
        surplus[x] = given_at_top(run, y * nx + x);
    const layer sums[] = {{run->levels, 0, {1, 0}, 0},
                          {run->levels + 1, 0, {0, 1}, tw_load_between(run, 0, run->levels).b}};
    const bool summed = tw_summed_levels(run) && !has_ground(&s);
    for (int64_t level = 0; level < (summed ? 2 : run->levels); level++) {
        find_layer(&s, summed ? sums[level] : layer_at(run, level));
        for (int64_t x = 0; x < nx; x++)
            surplus[x] += s.spare[x];
    }
}

/* A polar cap is one cell, whose parts share all by their areas. */
static void share_in_cap(const slab *s, double *values) {
    const tw_geometry *g = &s->run->geometry;
    if (!tw_is_cap(g, s->y))
        return;
    const double *areas = g->areas + s->y * g->nx;
    double sum = 0, area = 0;
    for (int64_t x = 0; x < g->nx; x++)
        sum += values[x], area += areas[x];
    for (int64_t x = 0; x < g->nx; x++)
        values[x] = sum / area * areas[x];
}

/* A column's surplus leaves through its open end, or half through each. */
static void start_sinking(const slab *s) {
    const tw_transport *run = s->run;
    for (int64_t x = 0, cell = s->y * run->nx; x < run->nx; x++, cell++) {
        const double upwards = !run->winds->grid.open_top || run->depths[cell] == 0 ? 0
                               : !tw_has_open_floor(run, run->depths[cell])         ? 1
                               : run->winds->top_omega                              ? 0
                                                                                    : 0.5;
        s->sinking[x] = given_at_top(run, cell) - upwards * run->surplus[cell];
    }
    share_in_cap(s, s->sinking);
}

static void sink_through(const slab *s, int64_t level) {
    const tw_transport *run = s->run;
    const double *depths = run->depths + s->y * run->nx;
    const double needed =
        (double)level + (level + 1 == run->levels && run->winds->grid.open_bottom ? 0 : 1);
    share_in_cap(s, s->spare);
    for (int64_t x = 0, nx = run->nx; x < nx; x++) {
        const double flux = s->sinking[x] + s->spare[x];
        s->sinking[x] = needed < depths[x] ? flux : 0;
    }
}

TW_INLINE const real *store_row(real *restrict to, const double *from, int64_t count) {
    for (int64_t x = 0; x < count; x++)
        to[x] = (real)from[x];
    return to;
}

void build_fluxes(tw_transport *run, int64_t y, int thread) {
    const slab s = slab_of(run, y, thread);
    const tw_moment *moment = run->building;
    const int64_t nx = run->nx, x_sides = tw_is_cap(&run->geometry, y) ? 0 : nx + 1;
    add_balance(&s), start_sinking(&s);
    const real *top = store_row(moment_row(run, moment, TW_FLUX_Z, y, 0), s.sinking, nx);
    real most = 0;
    for (int64_t level = 0; level < run->levels; level++) {
        const int64_t bytes = nx * TW_REAL_BYTES;
        tw_fetch(moment_row(run, moment, TW_FLUX_X, y, level), bytes);
        find_layer(&s, layer_at(run, level));
        tw_fetch(moment_row(run, moment, TW_FLUX_Y, y, level), bytes);
        sink_through(&s, level);
        tw_fetch(moment_row(run, moment, TW_FLUX_Z, y, level + 1), bytes);
        /* The next slab stores the side between the two. */
        real *north = y + 1 == run->ny ? moment_row(run, moment, TW_FLUX_Y, y + 1, level) : s.north;
        const real *west =
            store_row(moment_row(run, moment, TW_FLUX_X, y, level), s.sides[WEST].fluxes, x_sides);
        row_fluxes fluxes = {
            {west, west + 1},
            {store_row(moment_row(run, moment, TW_FLUX_Y, y, level), s.sides[SOUTH].fluxes, nx),
             store_row(north, s.sides[NORTH].fluxes, nx)},
            {top, store_row(moment_row(run, moment, TW_FLUX_Z, y, level + 1), s.sinking, nx)}};
        const real rate = row_rate(run, fluxes, y, level);
        most = rate > most ? rate : most, top = fluxes[2][1];
    }
    run->row_values[y] = most;
}
