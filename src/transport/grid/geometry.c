#include "transport/grid/geometry.h"

#include "base/memory.h"
#include "transport/grid/curved.h"

/* Coordinates are often stored as floats. In degrees. */
static const double SLACK = 1e-3;

static tw_status check_rising(const double *values, int64_t count, char axis) {
    for (int64_t at = 0; at < count; at++)
        if (!isfinite(values[at]) || (at && values[at] <= values[at - 1]))
            return tw_fail(TW_BAD_INPUT, "the grid's %c must rise, but %c[%lld] is %g", axis, axis,
                           (long long)at, values[at]);
    return TW_OK;
}

static tw_status check_coordinates(const tw_wind_grid *grid) {
    const bool curved = grid->kind == TW_GRID_CURVED;
    if (!curved && (check_rising(grid->x, grid->nx, 'x') || check_rising(grid->y, grid->ny, 'y')))
        return TW_BAD_INPUT;
    if (grid->kind == TW_GRID_PLANE)
        return TW_OK;
    for (int64_t at = 0; at < grid->ny * (curved ? grid->nx : 1); at++)
        if (!(fabs(grid->y[at]) <= 90 + SLACK))
            return tw_fail(TW_BAD_INPUT, "the grid has a latitude of %g", grid->y[at]);
    if (!curved && grid->x[grid->nx - 1] - grid->x[0] > 360 - SLACK)
        return tw_fail(TW_BAD_INPUT,
                       "the longitudes from %g to %g go more than once round the earth", grid->x[0],
                       grid->x[grid->nx - 1]);
    return TW_OK;
}

static void find_edges(const double *centres, int64_t count, double *edges) {
    for (int64_t at = 1; at < count; at++)
        edges[at] = (centres[at - 1] + centres[at]) / 2;
    edges[0] = 2 * centres[0] - edges[1];
    edges[count] = 2 * centres[count - 1] - edges[count - 1];
}

static void close_round_the_earth(const tw_wind_grid *grid, tw_geometry *g) {
    double *edges = g->x_edges;
    const double gap = 360 - (edges[g->nx] - edges[0]);
    g->periodic = gap < (edges[1] - edges[0]) / 4;
    if (g->periodic) {
        edges[0] = (grid->x[g->nx - 1] - 360 + grid->x[0]) / 2;
        edges[g->nx] = edges[0] + 360;
    }
}

static void reach_the_poles(const tw_wind_grid *grid, tw_geometry *g) {
    const double *y = grid->y;
    const int64_t last = g->ny - 1;
    if (y[0] + 90 < y[1] - y[0] - SLACK || g->y_edges[0] < -90)
        g->y_edges[0] = -90;
    if (90 - y[last] < y[last] - y[last - 1] - SLACK || g->y_edges[g->ny] > 90)
        g->y_edges[g->ny] = 90;
    g->caps[0] = g->periodic && y[0] < -90 + SLACK;
    g->caps[1] = g->periodic && y[last] > 90 - SLACK;
}

/* Each is a factor on the difference in x. */
static double side_factor(const tw_wind_grid *grid, double y) {
    if (grid->kind == TW_GRID_PLANE)
        return 1;
    return fabs(y) < 90 ? TW_EARTH_RADIUS * TW_DEGREE * cos(y * TW_DEGREE) : 0;
}

static double area_factor(const tw_wind_grid *grid, double low, double high) {
    if (grid->kind == TW_GRID_PLANE)
        return high - low;
    return 2 * TW_EARTH_RADIUS * sin((high - low) / 2 * TW_DEGREE) *
           side_factor(grid, (low + high) / 2);
}

static void measure_rows(const tw_wind_grid *grid, tw_geometry *g) {
    const double *xs = g->x_edges, *ys = g->y_edges;
    const double metres = side_factor(grid, 0);
    for (int64_t y = 0; y <= g->ny; y++) {
        const double side = side_factor(grid, ys[y]);
        for (int64_t x = 0; x < g->nx; x++)
            g->sides[tw_y_side(g, x, y)] = side * (xs[x + 1] - xs[x]);
    }
    for (int64_t y = 0; y < g->ny; y++) {
        const double area = area_factor(grid, ys[y], ys[y + 1]);
        for (int64_t x = 0; x < g->nx; x++)
            g->areas[y * g->nx + x] = area * (xs[x + 1] - xs[x]);
        for (int64_t x = 0; x <= g->nx; x++)
            g->sides[tw_x_side(g, x, y)] = metres * (ys[y + 1] - ys[y]);
    }
}

static double cell_width(const tw_geometry *g, int64_t y) {
    return g->areas[y * g->nx] / g->sides[tw_x_side(g, 0, y)];
}

/* A grid round a pole has no wide row to go by, so its rows' height counts too. */
static void find_narrowing(tw_geometry *g) {
    double widest = 0, highest = 0;
    for (int64_t y = 0; y < g->ny; y++) {
        widest = fmax(widest, cell_width(g, y));
        highest = fmax(highest, g->sides[tw_x_side(g, 0, y)]);
    }
    const double on_equator = TW_EARTH_RADIUS * TW_DEGREE * (g->x_edges[1] - g->x_edges[0]);
    const double usual = fmax(widest, fmin(on_equator, highest) / 2);
    for (int64_t y = 0; y < g->ny; y++)
        g->narrowing[y] = usual / cell_width(g, y);
}

static tw_status measure_straight(const tw_wind_grid *grid, tw_geometry *g) {
    if (!(g->x_edges = tw_allocate(g->nx + g->ny + 2, sizeof(double))))
        return tw_fail_memory("the grid");
    g->y_edges = g->x_edges + g->nx + 1;
    find_edges(grid->x, g->nx, g->x_edges), find_edges(grid->y, g->ny, g->y_edges);
    g->periodic = grid->periodic;
    if (grid->kind == TW_GRID_LON_LAT)
        close_round_the_earth(grid, g), reach_the_poles(grid, g);
    measure_rows(grid, g);
    if (grid->kind == TW_GRID_LON_LAT)
        find_narrowing(g);
    return TW_OK;
}

/* Longitudes come out without a jump. Returns false unless they keep one direction. */
static bool take_axis(const double *values, int64_t count, int64_t stride, double *axis,
                      double *sign) {
    *sign = remainder(values[stride] - values[0], 360) < 0 ? -1 : 1;
    axis[0] = *sign * values[0];
    for (int64_t at = 1; at < count; at++) {
        axis[at] = *sign * values[at * stride];
        axis[at] -= 360 * round((axis[at] - axis[at - 1]) / 360);
        if (!(axis[at] > axis[at - 1]))
            return false;
    }
    return true;
}

/* A curved grid whose rows are parallels and whose columns are meridians may close round the earth,
 * and reach the poles. It is measured as a straight one, mirrored where its axes fall. */
static tw_status try_straightening(tw_geometry *g) {
    const tw_wind_grid *grid = &g->grid;
    for (int64_t cell = 0; cell < g->nx * g->ny; cell++)
        if (!(fabs(grid->x[cell] - grid->x[cell % g->nx]) < SLACK &&
              fabs(grid->y[cell] - grid->y[cell - cell % g->nx]) < SLACK))
            return TW_OK;
    double signs[2], *axes = g->own_axes = tw_allocate(g->nx + g->ny, sizeof *axes);
    if (!axes || !(g->normals = tw_allocate_zeroed(g->nx * g->ny, sizeof *g->normals)))
        return tw_fail_memory("the grid");
    if (!take_axis(grid->x, g->nx, 1, axes, &signs[0]) ||
        !take_axis(grid->y, g->ny, g->nx, axes + g->nx, &signs[1]))
        return tw_fail(TW_BAD_INPUT, "the grid's longitudes or latitudes turn back");
    for (int64_t cell = 0; cell < g->nx * g->ny; cell++)
        g->normals[cell][0] = signs[0], g->normals[cell][3] = signs[1];
    g->grid.kind = TW_GRID_LON_LAT, g->grid.x = axes, g->grid.y = axes + g->nx;
    g->signs[0] = signs[0], g->signs[1] = signs[1];
    return TW_OK;
}

static tw_status check_areas(const tw_geometry *g) {
    for (int64_t cell = 0; cell < g->nx * g->ny; cell++)
        if (!(g->areas[cell] > 0 && isfinite(g->areas[cell])))
            return tw_fail(TW_BAD_INPUT, "the coordinates give cell %lld of row %lld no area",
                           (long long)(cell % g->nx), (long long)(cell / g->nx));
    return TW_OK;
}

tw_status tw_geometry_create(const tw_wind_grid *given, tw_geometry *g) {
    *g = (tw_geometry){.grid = *given, .signs = {1, 1}, .nx = given->nx, .ny = given->ny};
    const tw_wind_grid *grid = &g->grid;
    const tw_status straightening = grid->kind == TW_GRID_CURVED ? try_straightening(g) : TW_OK;
    if (straightening != TW_OK)
        return straightening;
    if (check_coordinates(grid) != TW_OK)
        return TW_BAD_INPUT;
    if (!(g->areas = tw_allocate(g->nx * g->ny + tw_side_count(g) + g->ny, sizeof(double))))
        return tw_fail_memory("the grid");
    g->sides = g->areas + g->nx * g->ny, g->narrowing = g->sides + tw_side_count(g);
    for (int64_t y = 0; y < g->ny; y++)
        g->narrowing[y] = 1;
    const tw_status status =
        grid->kind == TW_GRID_CURVED ? tw_measure_curved(grid, g) : measure_straight(grid, g);
    return status == TW_OK ? check_areas(g) : status;
}

void tw_geometry_free(tw_geometry *g) {
    tw_free(g->areas), tw_free(g->normals), tw_free(g->x_edges), tw_free(g->own_axes);
}

static int64_t interval_of(const double *edges, int64_t count, double value) {
    if (!(value >= edges[0] && value <= edges[count]))
        return -1;
    int64_t at = 0;
    while (at + 1 < count && value >= edges[at + 1])
        at++;
    return at;
}

int64_t tw_geometry_locate(const tw_geometry *g, double x, double y) {
    const tw_wind_grid *grid = &g->grid;
    x *= g->signs[0], y *= g->signs[1];
    if (grid->kind == TW_GRID_CURVED)
        return fabs(y) <= 90 ? tw_locate_in_curved(grid, x, y) : -1;
    if (grid->kind == TW_GRID_LON_LAT)
        x -= 360 * floor((x - g->x_edges[0]) / 360);
    const int64_t column = interval_of(g->x_edges, g->nx, x),
                  row = interval_of(g->y_edges, g->ny, y);
    return column < 0 || row < 0 ? -1 : row * g->nx + column;
}

void tw_geometry_centre(const tw_wind_grid *grid, int64_t cell, double place[2]) {
    const bool curved = grid->kind == TW_GRID_CURVED;
    place[0] = grid->x[curved ? cell : cell % grid->nx];
    place[1] = grid->y[curved ? cell : cell / grid->nx];
}
