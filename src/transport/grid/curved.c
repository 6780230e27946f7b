/* All is worked out with vectors from the earth's centre, so poles and the date line need no care.
 */
#include "transport/grid/curved.h"

#include "base/arithmetic.h"
#include "base/memory.h"

typedef struct point {
    double x, y, z;
} point;

static point sum(point a, double weight, point b) {
    return (point){a.x + weight * b.x, a.y + weight * b.y, a.z + weight * b.z};
}

static point cross(point a, point b) {
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static double dot(point a, point b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static double length(point a) { return sqrt(dot(a, a)); }
static point unit(point a) { return sum((point){0}, 1 / length(a), a); }

static point on_sphere(double longitude, double latitude) {
    const double across = cos(latitude * TW_DEGREE);
    return (point){across * cos(longitude * TW_DEGREE), across * sin(longitude * TW_DEGREE),
                   sin(latitude * TW_DEGREE)};
}

/* Extrapolated, one step beyond the grid. */
static point centre(const tw_wind_grid *grid, int64_t x, int64_t y) {
    const int64_t near_x = tw_clamp(x, 0, grid->nx - 1), near_y = tw_clamp(y, 0, grid->ny - 1);
    if (near_x == x && near_y == y)
        return on_sphere(grid->x[y * grid->nx + x], grid->y[y * grid->nx + x]);
    const point edge = centre(grid, near_x, near_y);
    return unit(sum(sum(edge, 1, edge), -1, centre(grid, 2 * near_x - x, 2 * near_y - y)));
}

/* The one before cell (x, y) along both axes. */
static point corner(const tw_wind_grid *grid, int64_t x, int64_t y) {
    return unit(sum(sum(centre(grid, x - 1, y - 1), 1, centre(grid, x, y - 1)), 1,
                    sum(centre(grid, x - 1, y), 1, centre(grid, x, y))));
}

/* The normal of sides that run `along`, on the side of `towards`. */
static point normal(point up, point along, point towards) {
    const point across = unit(cross(along, up));
    return dot(across, towards) < 0 ? sum((point){0}, -1, across) : across;
}

/* `low` and `high` are its two corners in each of two rows. */
static void measure_cell(const tw_wind_grid *grid, tw_geometry *g, int64_t cell, const point low[2],
                         const point high[2]) {
    const point rising = sum(high[1], -1, low[0]), falling = sum(low[1], -1, high[0]);
    const point along_x = sum(rising, 1, falling), along_y = sum(rising, -1, falling);
    g->areas[cell] = TW_EARTH_RADIUS * TW_EARTH_RADIUS * length(cross(rising, falling)) / 2;
    const point up = on_sphere(grid->x[cell], grid->y[cell]),
                east = on_sphere(grid->x[cell] + 90, 0), north = cross(up, east);
    const point normals[] = {normal(up, along_y, along_x), normal(up, along_x, along_y)};
    for (int axis = 0; axis < 2; axis++) {
        g->normals[cell][2 * axis] = dot(normals[axis], east);
        g->normals[cell][2 * axis + 1] = dot(normals[axis], north);
    }
}

static double distance(point a, point b) { return TW_EARTH_RADIUS * length(sum(a, -1, b)); }

/* Its seam would act as two open edges. */
static bool closes_on_itself(const tw_wind_grid *grid) {
    const int64_t y = grid->ny / 2;
    const point first = centre(grid, 0, y);
    return grid->nx > 3 && distance(first, centre(grid, grid->nx - 1, y)) <
                               1.5 * distance(first, centre(grid, 1, y));
}

tw_status tw_measure_curved(const tw_wind_grid *grid, tw_geometry *g) {
    if (closes_on_itself(grid))
        return tw_fail(
            TW_BAD_INPUT,
            "the grid goes round the earth along rotated or curved rows, which is not supported; "
            "interpolate the winds to plain longitudes and latitudes");
    g->normals = tw_allocate(g->nx * g->ny, sizeof *g->normals);
    point *corners = g->normals ? tw_allocate(2 * (g->nx + 1), sizeof *corners) : NULL;
    if (!corners)
        return tw_fail_memory("the grid");
    for (int64_t y = 0; y <= g->ny; y++) {
        point *high = corners + y % 2 * (g->nx + 1), *low = corners + (y + 1) % 2 * (g->nx + 1);
        for (int64_t x = 0; x <= g->nx; x++) {
            high[x] = corner(grid, x, y);
            if (x)
                g->sides[tw_y_side(g, x - 1, y)] = distance(high[x - 1], high[x]);
            if (y)
                g->sides[tw_x_side(g, x, y - 1)] = distance(low[x], high[x]);
            if (x && y)
                measure_cell(grid, g, (y - 1) * g->nx + x - 1, low + x - 1, high + x - 1);
        }
    }
    tw_free(corners);
    return TW_OK;
}

/* The nearest centre, unless one in the ring beyond the grid is nearer. */
int64_t tw_locate_in_curved(const tw_wind_grid *grid, double longitude, double latitude) {
    const point target = on_sphere(longitude, latitude);
    double least = INFINITY;
    int64_t nearest = -1;
    for (int64_t y = -1; y <= grid->ny; y++) {
        const bool in_grid = y >= 0 && y < grid->ny;
        for (int64_t x = -1; x <= grid->nx; x++) {
            const bool inside = in_grid && x >= 0 && x < grid->nx;
            /* The difference in latitude rules out most cells cheaply; 0.6 < chord / arc. */
            if (inside &&
                0.6 * TW_EARTH_RADIUS * TW_DEGREE * fabs(grid->y[y * grid->nx + x] - latitude) >
                    least)
                continue;
            const double apart = distance(centre(grid, x, y), target);
            if (apart < least)
                least = apart, nearest = inside ? y * grid->nx + x : -1;
        }
    }
    return nearest;
}
