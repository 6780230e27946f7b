#include "report/map/view.h"

#include "base/arithmetic.h"

enum { WIDTH = 760, HEIGHT = 500, MOST_PIXELS = 130000, FEWEST_CELLS = 20 };

/* All but the longest run of unwanted cells round a circle, or those at the two ends of a line. */
static tw_span wanted_span(const bool *wanted, int64_t n, bool periodic) {
    int64_t first = 0, last = n - 1;
    while (first < n && !wanted[first])
        first++;
    if (first == n)
        return (tw_span){0, n};
    while (!wanted[last])
        last--;
    tw_span span = {first, last - first + 1};
    for (int64_t at = first + 1, gap = 0; periodic && at <= last; at++) {
        if (wanted[at] && n - gap < span.count)
            span = (tw_span){at, n - gap};
        gap = wanted[at] ? 0 : gap + 1;
    }
    return span;
}

static tw_span widened(tw_span span, double wish, int64_t n, bool periodic) {
    int64_t count = wish > 0.8 * (double)n ? n : tw_max((int64_t)wish, span.count);
    int64_t first = span.first - (count - span.count) / 2;
    return (tw_span){periodic ? (first + n) % n : tw_clamp(first, 0, n - count), count};
}

static double with_margins(tw_span span) {
    return fmax(1.2 * (double)span.count + 4, FEWEST_CELLS);
}

static double cell_shape_in(const tw_map_view *view) {
    return tw_map_cell_shape(view->grid, view->rows.first + view->rows.count / 2);
}

/* Grows the window towards the shape of the largest frame. */
static void fit_window(tw_map_view *view) {
    const tw_map_grid *grid = view->grid;
    double columns = with_margins(view->columns), rows = with_margins(view->rows);
    double columns_a_row = (double)WIDTH / HEIGHT / cell_shape_in(view);
    view->columns =
        widened(view->columns, fmax(columns, rows * columns_a_row), grid->nx, grid->periodic);
    view->rows = widened(view->rows, fmax(rows, columns / columns_a_row), grid->ny, false);
}

static void fit_frame(tw_map_view *view) {
    double columns = (double)view->columns.count, rows = (double)view->rows.count;
    /* A very thin grid is stretched until it can be seen. */
    double shape = fmin(fmax(cell_shape_in(view) * columns / rows, 0.4), 5);
    double width = fmin(WIDTH, HEIGHT * shape);
    view->size = (tw_point){round(width), round(width / shape)};
    double across = fmin(columns, view->size.x), down = fmin(rows, view->size.y);
    double shrink = ceil(sqrt(across * down / MOST_PIXELS));
    view->pixels_across = (int64_t)ceil(across / shrink);
    view->pixels_down = (int64_t)ceil(down / shrink);
}

/* For what comes near one pole, and stays about in its hemisphere. */
static bool look_from_pole(tw_map_view *view) {
    const tw_map_grid *grid = view->grid;
    if (grid->kind != TW_GRID_LON_LAT || !grid->periodic)
        return false;
    double south = grid->y[view->rows.first];
    double north = grid->y[view->rows.first + view->rows.count - 1];
    view->pole = north >= 80 && south >= -10 ? 1 : south <= -80 && north <= 10 ? -1 : 0;
    if (!view->pole)
        return false;
    double farthest = view->pole > 0 ? 90 - south : 90 + north;
    view->reach = fmin(1.1 * farthest + 2 * tw_mean_spacing(grid->y, grid->ny), 110);
    view->size = (tw_point){HEIGHT, HEIGHT};
    view->pixels_across = view->pixels_down = (int64_t)sqrt(MOST_PIXELS);
    return true;
}

tw_map_view tw_map_view_of(const tw_map_grid *grid, const bool *wanted_columns,
                           const bool *wanted_rows) {
    tw_map_view view = {.grid = grid,
                        .columns = wanted_span(wanted_columns, grid->nx, grid->periodic),
                        .rows = wanted_span(wanted_rows, grid->ny, false)};
    if (!look_from_pole(&view)) {
        fit_window(&view);
        fit_frame(&view);
    }
    return view;
}

/* The azimuthal equidistant projection, with Greenwich below the north pole and above the south. */
static tw_point project_from_pole(const tw_map_view *view, tw_place place) {
    double radius = (90 - view->pole * place.y) / view->reach, angle = place.x * tw_degree;
    return (tw_point){view->size.x / 2 * (1 + radius * sin(angle)),
                      view->size.y / 2 * (1 + radius * cos(angle) * view->pole)};
}

tw_point tw_map_project(const tw_map_view *view, tw_place place) {
    if (view->pole)
        return project_from_pole(view, place);
    tw_spot spot = tw_map_locate(view->grid, place);
    double columns = (double)view->columns.count, rows = (double)view->rows.count;
    double from_middle = spot.column - (double)view->columns.first - columns / 2;
    if (view->grid->periodic)
        from_middle = remainder(from_middle, (double)view->grid->nx);
    return (tw_point){view->size.x * (0.5 + from_middle / columns),
                      view->size.y * (1 - (spot.row - (double)view->rows.first) / rows)};
}

tw_pen tw_map_pen(FILE *page, const tw_map_view *view, const char *attributes) {
    tw_pen pen = tw_pen_begin(page, view->size, attributes);
    if (view->grid->kind == TW_GRID_LON_LAT && !view->pole)
        pen.longest = 180 / tw_mean_spacing(view->grid->x, view->grid->nx) * view->size.x /
                      (double)view->columns.count;
    return pen;
}

static double pixel_from_pole(const tw_map_view *view, const float *values, int64_t x, int64_t y) {
    const tw_map_grid *grid = view->grid;
    double right = (2 * (double)x + 1) / (double)view->pixels_across - 1;
    double down = (2 * (double)y + 1) / (double)view->pixels_down - 1;
    tw_place place = {atan2(right, down * view->pole) / tw_degree,
                      view->pole * (90 - hypot(right, down) * view->reach)};
    tw_spot spot = tw_map_locate(grid, place);
    /* Latitudes that come within a row of a pole reach it. */
    double beyond_pole = view->pole > 0 ? spot.row - (double)grid->ny : -spot.row;
    if (beyond_pole > 0.51 || beyond_pole < -(double)grid->ny)
        return NAN;
    return values[tw_clamp((int64_t)spot.row, 0, grid->ny - 1) * grid->nx +
                  tw_clamp((int64_t)spot.column, 0, grid->nx - 1)];
}

static int64_t first_cell_of(tw_span span, int64_t pixel, int64_t pixels) {
    return span.first + pixel * span.count / pixels;
}

double tw_map_pixel(const tw_map_view *view, const float *values, int64_t x, int64_t y) {
    if (view->pole)
        return pixel_from_pole(view, values, x, y);
    const tw_map_grid *grid = view->grid;
    int64_t left = first_cell_of(view->columns, x, view->pixels_across);
    int64_t right = first_cell_of(view->columns, x + 1, view->pixels_across);
    int64_t bottom = first_cell_of(view->rows, view->pixels_down - 1 - y, view->pixels_down);
    int64_t top = first_cell_of(view->rows, view->pixels_down - y, view->pixels_down);
    double sum = 0, area = 0;
    for (int64_t row = bottom; row < top; row++)
        for (int64_t column = left; column < right; column++) {
            int64_t cell = row * grid->nx + (column < grid->nx ? column : column - grid->nx);
            sum += values[cell] * grid->areas[cell];
            area += grid->areas[cell];
        }
    return sum / area;
}

static bool holds(const tw_map_view *view, tw_place place) {
    tw_point at = tw_map_project(view, place);
    return at.x >= 0 && at.x <= view->size.x && at.y >= 0 && at.y <= view->size.y;
}

/* The centre of the cell at those shares of the window's width and height. */
static tw_place sample_window(const tw_map_view *view, double across, double up) {
    int64_t column = view->columns.first + (int64_t)(across * (double)(view->columns.count - 1));
    int64_t row = view->rows.first + (int64_t)(up * (double)(view->rows.count - 1));
    return tw_map_centre_of(view->grid, column % view->grid->nx, row);
}

static tw_map_bounds window_bounds(const tw_map_view *view) {
    enum { SAMPLES = 16 };
    tw_place middle = sample_window(view, 0.5, 0.5);
    tw_map_bounds bounds = {middle, middle, false};
    for (int row = 0; row <= SAMPLES; row++)
        for (int column = 0; column <= SAMPLES; column++) {
            tw_place at = sample_window(view, (double)column / SAMPLES, (double)row / SAMPLES);
            if (view->grid->kind != TW_GRID_PLANE)
                at.x = middle.x + remainder(at.x - middle.x, 360);
            bounds.least = (tw_place){fmin(bounds.least.x, at.x), fmin(bounds.least.y, at.y)};
            bounds.most = (tw_place){fmax(bounds.most.x, at.x), fmax(bounds.most.y, at.y)};
        }
    return bounds;
}

tw_map_bounds tw_map_bounds_of(const tw_map_view *view) {
    if (view->pole) {
        double corner = view->pole * fmax(90 - M_SQRT2 * view->reach, -80);
        return (tw_map_bounds){
            {-180, view->pole > 0 ? corner : -90}, {180, view->pole > 0 ? 90 : corner}, true};
    }
    tw_map_bounds bounds = window_bounds(view);
    if (view->grid->kind != TW_GRID_CURVED)
        return bounds;
    if (holds(view, (tw_place){0, 90}))
        return (tw_map_bounds){{-180, bounds.least.y}, {180, 90}, true};
    if (holds(view, (tw_place){0, -90}))
        return (tw_map_bounds){{-180, -90}, {180, bounds.most.y}, true};
    return bounds;
}
