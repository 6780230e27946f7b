#include "io/netcdf/frame.h"

#include "base/memory.h"
#include "io/netcdf/projection.h"
#include "io/netcdf/units.h"

#include <math.h>

static tw_variable coordinate_of(tw_variable variable, const tw_axes *axes, tw_role role) {
    return tw_beside(variable, axes->of[role].coordinate);
}

/* One that only counts the columns or rows says nothing of where they are. */
static bool gives_places(tw_variable coordinate, tw_role role) {
    return tw_is_geographic(coordinate, role) || tw_factor_of(coordinate, "m") != 0 ||
           tw_says(coordinate, "units", "deg*") || tw_says(coordinate, NULL, "rlon*|rlat*") ||
           tw_says(coordinate, "standard_name", "grid_l*|projection_*");
}

static tw_variable keys_of(tw_variable variable, const tw_axes *axes, tw_role role) {
    tw_variable coordinate = coordinate_of(variable, axes, role);
    if (role != TW_LEVEL)
        return gives_places(coordinate, role) ? coordinate : tw_beside(variable, TW_ABSENT);
    tw_variable eta = tw_named(variable, "ZNU");
    return tw_has_dimension(eta, axes->of[role].dimension) ? eta : coordinate;
}

/* The only sign of the levels' direction in some WRF files is their base pressure, which differs
 * from file to file. So the keys are ranks, with a half added so as not to pass for level numbers.
 */
static tw_status rank_by_pressure(tw_variable pressure, int dimension, tw_order *order) {
    tw_status status = tw_order_read_keys(order, pressure, dimension, false);
    bool downward = status == TW_OK && order->keys[0] < order->keys[order->count - 1];
    for (int64_t k = 0; status == TW_OK && k < order->count; k++)
        order->keys[k] = (double)(downward ? k : order->count - 1 - k) + 0.5;
    return status;
}

tw_status tw_read_axis(tw_variable variable, const tw_axes *axes, tw_role role, bool staggered,
                       tw_order *order) {
    tw_status status = tw_order_create(axes->of[role].length - staggered, order);
    int dimension = axes->of[role].dimension;
    tw_variable keys = keys_of(variable, axes, role), pressure = tw_named(variable, "PB");
    if (status == TW_OK && tw_exists(keys))
        return tw_order_read_keys(order, keys, dimension, staggered);
    if (status == TW_OK && role == TW_LEVEL && tw_has_dimension(pressure, dimension))
        return rank_by_pressure(pressure, dimension, order);
    return status;
}

static bool has_keys(const tw_frame *frame) {
    return frame->orders[TW_X].keys && frame->orders[TW_Y].keys;
}

static tw_status allocate_points(tw_frame *frame, tw_grid_kind kind) {
    int64_t nx = frame->orders[TW_X].count, ny = frame->orders[TW_Y].count;
    frame->kind = kind;
    frame->x = tw_allocate(kind == TW_GRID_CURVED ? nx * ny : nx, sizeof(double));
    frame->y = tw_allocate(kind == TW_GRID_CURVED ? nx * ny : ny, sizeof(double));
    return frame->x && frame->y ? TW_OK : tw_fail_memory("the grid");
}

/* Without keys, the points are `spacing` apart. */
static tw_status lay_straight(tw_frame *frame, tw_grid_kind kind, const double spacing[2]) {
    tw_status status = allocate_points(frame, kind);
    for (tw_role role = TW_X; status == TW_OK && role <= TW_Y; role++) {
        const tw_order *order = &frame->orders[role];
        for (int64_t i = 0; i < order->count; i++)
            (role == TW_X ? frame->x : frame->y)[i] =
                order->keys ? order->keys[i] : ((double)i + 0.5) * spacing[role];
    }
    return status;
}

static tw_status lay_lon_lat(tw_frame *frame, tw_variable latitude) {
    tw_order *rows = &frame->orders[TW_Y];
    for (int64_t j = 0; j < rows->count; j++) {
        if (fabs(rows->keys[j]) > 90.001)
            return tw_refuse(latitude, "holds %g, which is not a latitude", rows->keys[j]);
        rows->keys[j] = fmax(-90, fmin(rows->keys[j], 90));
    }
    return lay_straight(frame, TW_GRID_LON_LAT, (double[2]){0});
}

static tw_status lay_by_maps(tw_frame *frame, tw_maps *maps, int64_t time) {
    tw_status status = tw_read_maps(maps, time);
    if (status == TW_OK)
        status = allocate_points(frame, TW_GRID_CURVED);
    if (status != TW_OK)
        return status;
    bool flipped[2];
    tw_maps_find_flips(maps, flipped);
    for (tw_role role = TW_X; role <= TW_Y; role++)
        if (flipped[role] && !frame->orders[role].keys)
            tw_order_reverse(&frame->orders[role]);
    const tw_order *columns = &frame->orders[TW_X], *rows = &frame->orders[TW_Y];
    for (int64_t j = 0; j < rows->count; j++) {
        for (int64_t i = 0; i < columns->count; i++) {
            int64_t at = rows->source[j] * maps->nx + columns->source[i];
            frame->x[j * columns->count + i] = maps->lon[at];
            frame->y[j * columns->count + i] = maps->lat[at];
        }
    }
    return TW_OK;
}

static tw_status lay_by_mapping(tw_frame *frame, tw_variable mapping, double metres) {
    tw_projection projection;
    tw_status status = tw_find_projection(mapping, metres, &projection);
    if (status == TW_OK)
        status = allocate_points(frame, TW_GRID_CURVED);
    const tw_order *columns = &frame->orders[TW_X], *rows = &frame->orders[TW_Y];
    for (int64_t j = 0, at = 0; status == TW_OK && j < rows->count; j++)
        for (int64_t i = 0; i < columns->count; i++, at++)
            tw_unproject(&projection, columns->keys[i], rows->keys[j], &frame->x[at],
                         &frame->y[at]);
    return status;
}

static tw_status lay_other_grid(tw_variable u, const tw_axes *axes, int64_t time, tw_frame *frame) {
    /* WRF's idealised cases fill XLAT and XLONG with zeros. */
    tw_variable global = tw_beside(u, NC_GLOBAL), mapping = tw_mapping_of(u);
    double spacing[2] = {tw_attribute_number(global, "DX", 0),
                         tw_attribute_number(global, "DY", 0)};
    if (tw_attribute_number(global, "MAP_PROJ", -1) == 0 && spacing[0] > 0 && spacing[1] > 0)
        return lay_straight(frame, TW_GRID_PLANE, spacing);

    tw_maps maps = tw_find_maps(u, axes, frame->staggered ? TW_X : TW_NO_ROLE);
    if (tw_exists(maps.of[TW_X])) {
        tw_status status = lay_by_maps(frame, &maps, time);
        tw_maps_free(&maps);
        return status;
    }
    double metres = tw_factor_of(coordinate_of(u, axes, TW_X), "m");
    if (has_keys(frame) && tw_exists(mapping))
        return lay_by_mapping(frame, mapping, metres);
    if (metres != 0 && tw_factor_of(coordinate_of(u, axes, TW_Y), "m") != 0)
        return lay_straight(frame, TW_GRID_PLANE, spacing);
    return tw_refuse(u,
                     "has no longitudes and latitudes, and its dimensions '%s' and '%s' have "
                     "neither coordinates in metres nor coordinates with a grid mapping",
                     tw_dimension_name(u, axes->of[TW_X].dimension).text,
                     tw_dimension_name(u, axes->of[TW_Y].dimension).text);
}

static bool is_lon_lat(tw_variable u, const tw_axes *axes) {
    tw_variable x = coordinate_of(u, axes, TW_X), y = coordinate_of(u, axes, TW_Y);
    bool rotated = tw_says(tw_mapping_of(u), "grid_mapping_name", "rotated*") &&
                   !tw_says(x, "standard_name", "longitude");
    return tw_is_geographic(x, TW_X) && tw_is_geographic(y, TW_Y) && !rotated;
}

tw_status tw_find_frame(tw_variable u, const tw_axes *axes, int64_t time, tw_frame *frame) {
    frame->path = u.path;
    bool lon_lat = is_lon_lat(u, axes);
    tw_status status = TW_OK;
    for (tw_role role = TW_X; status == TW_OK && role <= TW_LEVEL; role++) {
        tw_order *order = &frame->orders[role];
        tw_variable coordinate = coordinate_of(u, axes, role);
        status = tw_read_axis(u, axes, role, frame->staggered && role == TW_X, order);
        if (status == TW_OK && role != TW_LEVEL && order->keys)
            status = tw_order_by_keys(order, coordinate,
                                      role == TW_X && tw_factor_of(coordinate, "m") == 0 &&
                                          (lon_lat || tw_says(coordinate, "units", "deg*")));
    }
    if (status != TW_OK)
        return status;
    return lon_lat ? lay_lon_lat(frame, coordinate_of(u, axes, TW_Y))
                   : lay_other_grid(u, axes, time, frame);
}

void tw_frame_free(tw_frame *frame) {
    for (tw_role role = TW_X; role <= TW_LEVEL; role++)
        tw_order_free(&frame->orders[role]);
    tw_free(frame->x);
    tw_free(frame->y);
}
