#include "report/map/grid.h"

#include "base/arithmetic.h"
#include "base/memory.h"

static void direction_of(tw_place place, double direction[3]) {
    double longitude = place.x * tw_degree, latitude = place.y * tw_degree;
    direction[0] = cos(latitude) * cos(longitude);
    direction[1] = cos(latitude) * sin(longitude);
    direction[2] = sin(latitude);
}

static double length_of(const double v[3]) { return hypot(hypot(v[0], v[1]), v[2]); }

static double volume_of(const double a[3], const double b[3], const double c[3]) {
    return a[0] * (b[1] * c[2] - b[2] * c[1]) + a[1] * (b[2] * c[0] - b[0] * c[2]) +
           a[2] * (b[0] * c[1] - b[1] * c[0]);
}

static bool is_periodic(const tw_wind_grid *given) {
    if (given->kind != TW_GRID_LON_LAT)
        return given->kind == TW_GRID_PLANE && given->periodic;
    return tw_mean_spacing(given->x, given->nx) * ((double)given->nx + 0.5) > 360;
}

static void choose_blocks(const tw_wind_grid *given, tw_map_grid *grid) {
    while (grid->nx * grid->ny > TW_MAP_CELLS) {
        grid->block_x += 2 * grid->nx >= grid->ny;
        grid->block_y += 2 * grid->ny >= grid->nx;
        grid->nx = tw_divide_up(given->nx, grid->block_x);
        grid->ny = tw_divide_up(given->ny, grid->block_y);
    }
}

static double *shrink_axis(const double *centres, int64_t n, int64_t block) {
    double *shrunk = tw_allocate(tw_divide_up(n, block), sizeof *shrunk);
    for (int64_t first = 0; shrunk && first < n; first += block)
        shrunk[first / block] = (centres[first] + centres[tw_min(first + block, n) - 1]) / 2;
    return shrunk;
}

static void sum_blocks(const tw_wind_grid *given, const double *areas, tw_map_grid *grid) {
    for (int64_t row = 0; row < given->ny; row++)
        for (int64_t column = 0; column < given->nx; column++) {
            int64_t from = row * given->nx + column;
            int64_t to = row / grid->block_y * grid->nx + column / grid->block_x;
            grid->areas[to] += areas[from];
            if (!grid->directions)
                continue;
            double direction[3];
            direction_of((tw_place){given->x[from], given->y[from]}, direction);
            for (int axis = 0; axis < 3; axis++)
                grid->directions[to][axis] += direction[axis];
        }
}

static void normalise_directions(tw_map_grid *grid) {
    for (int64_t cell = 0; grid->directions && cell < grid->nx * grid->ny; cell++) {
        double length = length_of(grid->directions[cell]);
        for (int axis = 0; axis < 3; axis++)
            grid->directions[cell][axis] /= length;
    }
}

tw_status tw_map_grid_create(const tw_wind_grid *given, const double *areas, tw_map_grid *grid) {
    *grid = (tw_map_grid){.kind = given->kind,
                          .periodic = is_periodic(given),
                          .nx = given->nx,
                          .ny = given->ny,
                          .block_x = 1,
                          .block_y = 1};
    choose_blocks(given, grid);
    grid->areas = tw_allocate_zeroed(grid->nx * grid->ny, sizeof *grid->areas);
    if (grid->kind == TW_GRID_CURVED) {
        grid->directions = tw_allocate_zeroed(grid->nx * grid->ny, sizeof *grid->directions);
    } else {
        grid->x = shrink_axis(given->x, given->nx, grid->block_x);
        grid->y = shrink_axis(given->y, given->ny, grid->block_y);
    }
    if (!grid->areas || !(grid->directions || (grid->x && grid->y)))
        return tw_fail_memory("a map");
    sum_blocks(given, areas, grid);
    normalise_directions(grid);
    return TW_OK;
}

void tw_map_grid_free(tw_map_grid *grid) {
    tw_free(grid->areas);
    tw_free(grid->x);
    tw_free(grid->y);
    tw_free(grid->directions);
}

static double locate_along(const double *centres, int64_t n, double value) {
    if (n == 1)
        return 0.5 + value - centres[0];
    int64_t low = 0, high = n - 1;
    while (high - low > 1) {
        int64_t middle = (low + high) / 2;
        *(centres[middle] <= value ? &low : &high) = middle;
    }
    return (double)low + 0.5 + (value - centres[low]) / (centres[high] - centres[low]);
}

/* A centre of a curved grid, and the steps from it to the next column and the next row. */
typedef struct facet {
    int64_t column, row;
    const double *origin;
    double across[3], up[3];
} facet;

static facet facet_near(const tw_map_grid *grid, tw_spot spot) {
    facet f = {.column = (int64_t)fmax(0, fmin(spot.column - 0.5, (double)grid->nx - 2)),
               .row = (int64_t)fmax(0, fmin(spot.row - 0.5, (double)grid->ny - 2))};
    int64_t cell = f.row * grid->nx + f.column;
    f.origin = grid->directions[cell];
    for (int axis = 0; axis < 3; axis++) {
        f.across[axis] = grid->directions[cell + (grid->nx > 1)][axis] - f.origin[axis];
        f.up[axis] = grid->directions[cell + (grid->ny > 1) * grid->nx][axis] - f.origin[axis];
    }
    return f;
}

/* Newton's method: each step finds where the ray to the place meets the plane of the nearest
 * facet. So it needs no projection's formula, and poles and the date line are nothing special. */
static tw_spot locate_on_curved(const tw_map_grid *grid, tw_place place) {
    enum { MOST_STEPS = 16 };
    double ray[3], facing = 0;
    direction_of(place, ray);
    tw_spot spot = {(double)grid->nx / 2, (double)grid->ny / 2};
    facet f = facet_near(grid, spot);
    for (int step = 0; step < MOST_STEPS; step++) {
        double unit = volume_of(f.across, f.up, f.origin);
        facing = volume_of(f.across, f.up, ray) / unit;
        double divisor = unit * fmax(facing, 0.5);
        spot = (tw_spot){(double)f.column + 0.5 + volume_of(ray, f.up, f.origin) / divisor,
                         (double)f.row + 0.5 + volume_of(f.across, ray, f.origin) / divisor};
        facet next = facet_near(grid, spot);
        if (next.origin == f.origin)
            break;
        f = next;
    }
    return facing > 0.5 ? spot : (tw_spot){NAN, NAN};
}

tw_spot tw_map_locate(const tw_map_grid *grid, tw_place place) {
    if (grid->kind == TW_GRID_CURVED)
        return locate_on_curved(grid, place);
    if (grid->kind == TW_GRID_LON_LAT) {
        double middle = (grid->x[0] + grid->x[grid->nx - 1]) / 2;
        place.x = middle + remainder(place.x - middle, 360);
    }
    return (tw_spot){locate_along(grid->x, grid->nx, place.x),
                     locate_along(grid->y, grid->ny, place.y)};
}

tw_place tw_map_centre_of(const tw_map_grid *grid, int64_t column, int64_t row) {
    if (grid->kind != TW_GRID_CURVED)
        return (tw_place){grid->x[column], grid->y[row]};
    const double *d = grid->directions[row * grid->nx + column];
    return (tw_place){atan2(d[1], d[0]) / tw_degree, atan2(d[2], hypot(d[0], d[1])) / tw_degree};
}

double tw_map_cell_shape(const tw_map_grid *grid, int64_t row) {
    if (grid->kind == TW_GRID_CURVED) {
        facet f = facet_near(grid, (tw_spot){(double)grid->nx / 2, (double)row});
        return grid->nx > 1 && grid->ny > 1 ? length_of(f.across) / length_of(f.up) : 1;
    }
    double shape = tw_mean_spacing(grid->x, grid->nx) / tw_mean_spacing(grid->y, grid->ny);
    return grid->kind == TW_GRID_PLANE ? shape : shape * fmax(cos(grid->y[row] * tw_degree), 0.2);
}
