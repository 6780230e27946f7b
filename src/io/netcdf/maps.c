#include "io/netcdf/maps.h"

#include "base/memory.h"
#include "io/netcdf/ordering.h"
#include "io/netcdf/slab.h"

#include <math.h>

#define DEGREE (M_PI / 180)

/* Finds the map's dimensions of x and y. For a staggered variable one may be that of the cells,
 * which is shorter by one. */
static bool lies_on(tw_variable map, const tw_axes *axes, tw_role staggered, int dimensions[2]) {
    tw_shape shape = tw_shape_of(map);
    if (shape.rank < 2 || shape.rank > TW_MAX_RANK)
        return false;
    dimensions[TW_X] = dimensions[TW_Y] = -1;
    for (int place = 0; place < shape.rank; place++) {
        int dimension = shape.dimensions[place];
        if (dimension == axes->of[TW_X].dimension || dimension == axes->of[TW_Y].dimension)
            dimensions[dimension == axes->of[TW_Y].dimension] = dimension;
        else if (dimension == axes->of[TW_TIME].dimension || shape.lengths[place] == 1)
            continue;
        else if (staggered != TW_NO_ROLE && shape.lengths[place] == axes->of[staggered].length - 1)
            dimensions[staggered] = dimension;
        else
            return false;
    }
    return dimensions[TW_X] >= 0 && dimensions[TW_Y] >= 0;
}

static int merit(tw_variable variable, tw_variable map, bool at_centres) {
    return 1 + 4 * at_centres + 2 * tw_lists(variable, map) + tw_says(map, NULL, "xl*|l*");
}

static tw_variable find_map(tw_variable variable, const tw_axes *axes, tw_role staggered,
                            tw_role role, int dimensions[2]) {
    int best = TW_ABSENT, best_merit = 0, own[2];
    for (int id = 0, count = tw_variable_count(variable); id < count; id++) {
        tw_variable map = tw_beside(variable, id);
        if (!lies_on(map, axes, staggered, own) || !tw_is_geographic(map, role))
            continue;
        bool at_centres =
            staggered == TW_NO_ROLE || own[staggered] != axes->of[staggered].dimension;
        if (merit(variable, map, at_centres) > best_merit) {
            best = id;
            best_merit = merit(variable, map, at_centres);
            dimensions[TW_X] = own[TW_X];
            dimensions[TW_Y] = own[TW_Y];
        }
    }
    return tw_beside(variable, best);
}

tw_maps tw_find_maps(tw_variable variable, const tw_axes *axes, tw_role staggered) {
    tw_maps maps = {.nx = axes->of[TW_X].length - (staggered == TW_X),
                    .ny = axes->of[TW_Y].length - (staggered == TW_Y),
                    .dimensions = {-1, -1},
                    .time_dimension = axes->of[TW_TIME].dimension};
    int others[2] = {-1, -1};
    maps.of[TW_X] = find_map(variable, axes, staggered, TW_X, maps.dimensions);
    maps.of[TW_Y] = find_map(variable, axes, staggered, TW_Y, others);
    if (others[TW_X] != maps.dimensions[TW_X] || others[TW_Y] != maps.dimensions[TW_Y])
        maps.of[TW_X].id = maps.of[TW_Y].id = TW_ABSENT;
    maps.has_times = tw_has_dimension(maps.of[TW_X], maps.time_dimension);
    return maps;
}

void tw_maps_free(tw_maps *maps) {
    tw_free(maps->lon);
    tw_free(maps->lat);
    maps->lon = maps->lat = NULL;
}

/* From values on the cells' sides, or already at their centres, in place. */
static tw_status take_centres(tw_variable map, const tw_maps *maps, const tw_slab *slab,
                              double *values) {
    int64_t columns = slab->sides[TW_X].count;
    int64_t beyond = (columns - maps->nx) + (slab->sides[TW_Y].count - maps->ny) * columns;
    for (int64_t j = 0; j < maps->ny; j++) {
        for (int64_t i = 0; i < maps->nx; i++) {
            const double *side = &values[j * columns + i];
            double centre = beyond ? side[0] + remainder(side[beyond] - side[0], 360) / 2 : side[0];
            if (!(fabs(centre) <= (map.id == maps->of[TW_Y].id ? 90.001 : 720)))
                return tw_refuse(map, "holds %g in row %ld, column %ld", centre, (long)j, (long)i);
            values[j * maps->nx + i] = centre;
        }
    }
    return TW_OK;
}

static tw_status read_map(const tw_maps *maps, tw_variable map, int64_t time,
                          const int64_t *counting, double *values) {
    tw_shape shape = tw_shape_of(map);
    tw_slab slab = {.variable = map, .sides[TW_LEVEL] = {-1, 1, counting}};
    for (tw_role role = TW_X; role <= TW_Y; role++) {
        int place = tw_place_of(&shape, maps->dimensions[role]);
        slab.sides[role] = (struct tw_slab_side){place, shape.lengths[place], counting};
    }
    int time_place = tw_place_of(&shape, maps->time_dimension);
    if (time_place >= 0)
        slab.start[time_place] = (size_t)time;
    double factor = tw_says(map, "units", "radian*") ? 1 / DEGREE : 1;
    tw_status status = tw_find_decoding(map, factor, &slab.decoding);
    slab.decoding.low = -INFINITY; /* as in tw_read_numbers */
    slab.decoding.high = INFINITY;
    if (status == TW_OK)
        status = tw_read_slab(&slab, values);
    return status == TW_OK ? take_centres(map, maps, &slab, values) : status;
}

tw_status tw_read_maps(tw_maps *maps, int64_t time) {
    tw_maps_free(maps);
    maps->lon = tw_allocate((maps->nx + 1) * (maps->ny + 1), sizeof(double));
    maps->lat = tw_allocate((maps->nx + 1) * (maps->ny + 1), sizeof(double));
    if (!maps->lon || !maps->lat)
        return tw_fail_memory("longitudes and latitudes");
    tw_order counting;
    tw_status status = tw_order_create(maps->nx + maps->ny, &counting);
    if (status == TW_OK)
        status = read_map(maps, maps->of[TW_X], time, counting.source, maps->lon);
    if (status == TW_OK)
        status = read_map(maps, maps->of[TW_Y], time, counting.source, maps->lat);
    tw_order_free(&counting);
    return status;
}

typedef struct direction {
    double east, north;
} direction;

/* In the plane that touches the earth at the first point; this holds at the poles too. */
static direction toward(double lon, double lat, double other_lon, double other_lat) {
    double turn = (other_lon - lon) * DEGREE, from = lat * DEGREE, to = other_lat * DEGREE;
    return (direction){cos(to) * sin(turn), sin(to) * cos(from) - cos(to) * sin(from) * cos(turn)};
}

void tw_maps_find_flips(const tw_maps *maps, bool flipped[2]) {
    flipped[TW_X] = flipped[TW_Y] = false;
    if (maps->nx < 2 || maps->ny < 2)
        return;
    int64_t at = (maps->ny - 1) / 2 * maps->nx + (maps->nx - 1) / 2;
    const double *lon = maps->lon + at, *lat = maps->lat + at;
    direction x = toward(lon[0], lat[0], lon[1], lat[1]);
    direction y = toward(lon[0], lat[0], lon[maps->nx], lat[maps->nx]);
    bool mirrored = x.east * y.north < x.north * y.east;
    /* On a polar grid y may well point south. On WRF's Lambert and Mercator grids it does not. */
    double projection = tw_attribute_number(tw_beside(maps->of[TW_X], NC_GLOBAL), "MAP_PROJ", 0);
    flipped[TW_Y] = y.north < 0 && (mirrored || projection == 1 || projection == 3);
    flipped[TW_X] = mirrored != flipped[TW_Y];
}

double tw_chord(double lon, double lat, double other_lon, double other_lat) {
    double across = sin((other_lon - lon) * DEGREE / 2), up = sin((other_lat - lat) * DEGREE / 2);
    return 2 * sqrt(up * up + cos(lat * DEGREE) * cos(other_lat * DEGREE) * across * across);
}
