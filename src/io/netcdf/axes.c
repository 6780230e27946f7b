#include "io/netcdf/axes.h"

#include "io/netcdf/decoding.h"
#include "io/netcdf/units.h"

#include <inttypes.h>
#include <math.h>

#define EAST_UNITS "degree*e|degree*east"
#define NORTH_UNITS "degree*n|degree*north"
#define LONGITUDE_NAMES "lon|lons|long|longitude*|lon[_0-9]*|xlon|xlong|xlong_?|*_lon|*_lon_[0-9]"
#define LATITUDE_NAMES "lat|lats|latitude*|lat[_0-9]*|xlat|xlat_?|*_lat|*_lat_[0-9]"

#define LEVEL_NAMES                                                                                \
    "lev|lev[_0-9]*|level*|*_level|plev*|mlev|lv_*|isobaric*|pressure|pres|pfull|"                 \
    "hybrid*|sigma*|eta|bottom_top*|z|nz|height*"

/* The first that fits decides. */
static const struct {
    const char *attribute, *patterns;
    tw_role role;
} signs[] = {
    {"standard_name", "longitude|grid_longitude|projection_x_coordinate", TW_X},
    {"standard_name", "latitude|grid_latitude|projection_y_coordinate", TW_Y},
    {"standard_name", "air_pressure|atmosphere_*_coordinate|model_level_number|height|altitude",
     TW_LEVEL},
    {"standard_name", "time|forecast_reference_time", TW_TIME},
    {"standard_name", "forecast_period", TW_STEP},
    {"standard_name", "realization", TW_MEMBER},
    {"units", EAST_UNITS, TW_X},
    {"units", NORTH_UNITS, TW_Y},
    {"units", "* since *|day as *", TW_TIME},
    {"axis", "x", TW_X},
    {"axis", "y", TW_Y},
    {"axis", "z", TW_LEVEL},
    {"axis", "t", TW_TIME},
    {"axis", "e", TW_MEMBER},
    {"_CoordinateAxisType", "lon|geox", TW_X},
    {"_CoordinateAxisType", "lat|geoy", TW_Y},
    {"_CoordinateAxisType", "pressure|height|geoz", TW_LEVEL},
    {"_CoordinateAxisType", "ensemble", TW_MEMBER},
    {"positive", "up|down", TW_LEVEL},
    {"long_name", "longitude", TW_X},
    {"long_name", "latitude", TW_Y},
    {"long_name", "*model?level*|*hybrid level*|*sigma level*", TW_LEVEL},
    {"long_name", "*ensemble*", TW_MEMBER},
};

static const char *const usual_names[TW_ROLES] = {
    [TW_X] = LONGITUDE_NAMES "|x|x[_0-9cfht]|x_stag|rlon*|west_east*|grid_xt|nx|i|ni|xgrid*",
    [TW_Y] = LATITUDE_NAMES "|y|y[_0-9cfht]|y_stag|rlat*|south_north*|grid_yt|ny|j|nj|ygrid*",
    [TW_LEVEL] = LEVEL_NAMES,
    [TW_TIME] = "time|time[s_0-9]*|t|valid_time|xtime|reftime*|initial_time*|date",
    [TW_STEP] = "step|forecast_time*|forecast_period|lead*",
    [TW_MEMBER] = "number|member*|ens|ens[_0-9]*|ensemble*|realization",
    [TW_EXPVER] = "expver",
};

static const struct {
    const char *things;
    int64_t most;
} limits[TW_ROLES] = {{"columns", TW_MAX_SIDE},  {"rows", TW_MAX_SIDE},
                      {"levels", TW_MAX_LEVELS}, {"times", TW_MAX_TIMES},
                      {"steps", TW_MAX_TIMES},   {"members", TW_MAX_MEMBERS},
                      {"versions", 16}};

static tw_role role_by_name(const char *name) {
    tw_role role = 0;
    while (role < TW_ROLES && !tw_fits(name, usual_names[role]))
        role++;
    return role;
}

/* By its attributes, or else its name. */
static tw_role role_of(tw_variable coordinate) {
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        if (tw_says(coordinate, signs[i].attribute, signs[i].patterns))
            return signs[i].role;
    tw_role role = role_by_name(tw_name_of(coordinate).text);
    return role == TW_NO_ROLE && tw_factor_of(coordinate, "Pa") != 0 ? TW_LEVEL : role;
}

bool tw_is_geographic(tw_variable coordinate, tw_role role) {
    const char *name = role == TW_X ? "longitude" : "latitude";
    if (tw_says(coordinate, "standard_name", name))
        return true;
    if (tw_says(coordinate, "standard_name", "grid_l*") || tw_says(coordinate, NULL, "rlon*|rlat*"))
        return false;
    /* CDO calls longitudes projected as soon as there is any grid mapping. */
    if (tw_says(coordinate, "units", role == TW_X ? EAST_UNITS : NORTH_UNITS))
        return true;
    if (tw_says(coordinate, "standard_name", "projection_*") || tw_factor_of(coordinate, "m") != 0)
        return false;
    return tw_says(coordinate, "long_name", name) ||
           tw_says(coordinate, NULL, role == TW_X ? LONGITUDE_NAMES : LATITUDE_NAMES) ||
           (tw_says(coordinate, "units", "deg*") && tw_says(coordinate, "axis", role ? "y" : "x"));
}

static bool runs_along(tw_variable coordinate, int dimension) {
    tw_shape shape = tw_shape_of(coordinate);
    return shape.rank == 1 && shape.dimensions[0] == dimension;
}

/* Without a variable of the dimension's name, or where that only counts the columns or rows, a
 * coordinate is one that the variable lists, or one of a usual name. */
static tw_variable coordinate_along(tw_variable variable, int dimension) {
    tw_variable own = tw_named(variable, tw_dimension_name(variable, dimension).text);
    if (!runs_along(own, dimension))
        own.id = TW_ABSENT;
    tw_role own_role = role_of(own);
    if (tw_exists(own) && (tw_has_units(own) || (own_role > TW_Y && own_role != TW_NO_ROLE)))
        return own;
    for (int id = 0, count = tw_variable_count(variable); id < count; id++) {
        tw_variable other = tw_beside(variable, id);
        if (id == own.id || !runs_along(other, dimension))
            continue;
        if (tw_lists(variable, other) ? role_of(other) != TW_NO_ROLE
                                      : role_by_name(tw_name_of(other).text) != TW_NO_ROLE)
            return other;
    }
    return own;
}

static bool has(const tw_axes *axes, tw_role role) { return axes->of[role].place >= 0; }

tw_role tw_role_of_dimension(tw_variable variable, int dimension) {
    tw_role role = role_of(coordinate_along(variable, dimension));
    if (role == TW_NO_ROLE)
        role = role_by_name(tw_dimension_name(variable, dimension).text);
    if (role != TW_NO_ROLE)
        return role;
    /* The text of WRF's Times marks its dimension, whatever that is called. */
    tw_shape times = tw_shape_of(tw_named(variable, "Times"));
    return tw_place_of(&times, dimension) == 0 ? TW_TIME : TW_NO_ROLE;
}

/* Axes of no known role, in the variable's order. */
typedef struct leftovers {
    int count;
    tw_axis axes[TW_MAX_RANK];
} leftovers;

static void assign_known(tw_variable variable, const tw_shape *shape, tw_axes *axes,
                         leftovers *rest) {
    for (int place = 0; place < shape->rank; place++) {
        int dimension = shape->dimensions[place];
        tw_axis axis = {place, dimension, coordinate_along(variable, dimension).id,
                        shape->lengths[place]};
        tw_role role = tw_role_of_dimension(variable, dimension);
        if (role == TW_TIME && has(axes, TW_TIME))
            role = TW_STEP;
        if (role != TW_NO_ROLE && (!has(axes, role) || axes->of[role].length == 1))
            axes->of[role] = axis;
        else if (axis.length != 1)
            rest->axes[rest->count++] = axis;
    }
}

static tw_axis take_leftover(leftovers *rest, int which) {
    tw_axis axis = rest->axes[which];
    rest->count--;
    for (int i = which; i < rest->count; i++)
        rest->axes[i] = rest->axes[i + 1];
    return axis;
}

/* A two-dimensional longitude or latitude that lies within the variable's dimensions. */
static tw_variable find_map(tw_variable variable, const tw_shape *shape, tw_role role) {
    for (int id = 0, count = tw_variable_count(variable); id < count; id++) {
        tw_shape own = tw_shape_of(tw_beside(variable, id));
        bool within = own.rank >= 2 && own.rank <= 3;
        for (int place = 0; within && place < own.rank; place++)
            within = tw_place_of(shape, own.dimensions[place]) >= 0;
        if (within && tw_is_geographic(tw_beside(variable, id), role))
            return tw_beside(variable, id);
    }
    return tw_beside(variable, TW_ABSENT);
}

/* The change of a map over the first step along an axis; NaN if it cannot be read. */
static double first_step(tw_variable map, const tw_axis *axis) {
    tw_shape shape = tw_shape_of(map);
    size_t start[TW_MAX_RANK] = {0}, count[TW_MAX_RANK] = {1, 1, 1};
    int place = tw_place_of(&shape, axis->dimension);
    double values[2];
    if (place < 0)
        return NAN;
    count[place] = 2;
    return tw_read_numbers(map, start, count, values) == TW_OK
               ? remainder(values[1] - values[0], 360)
               : NAN;
}

/* A grid that is a mirror image, with latitude changing mostly along x, was transposed. */
static bool is_transposed(tw_variable lon, tw_variable lat, const tw_axis *x, const tw_axis *y) {
    double north_by_x = first_step(lat, x), north_by_y = first_step(lat, y);
    return first_step(lon, x) * north_by_y < first_step(lon, y) * north_by_x &&
           fabs(north_by_x) > fabs(north_by_y);
}

/* By convention x is the last dimension of the longitudes, and y the one before. */
static void assign_by_maps(tw_variable variable, const tw_shape *shape, tw_axes *axes,
                           leftovers *rest) {
    tw_variable lon = find_map(variable, shape, TW_X), lat = find_map(variable, shape, TW_Y);
    tw_shape map = tw_shape_of(lon);
    bool neither_known = !has(axes, TW_X) && !has(axes, TW_Y);
    for (tw_role role = TW_X; role <= TW_Y; role++)
        for (int i = rest->count - 1; i >= 0 && !has(axes, role); i--)
            if (tw_place_of(&map, rest->axes[i].dimension) >= 0)
                axes->of[role] = take_leftover(rest, i);
    tw_axis x = axes->of[TW_X], y = axes->of[TW_Y];
    if (neither_known && has(axes, TW_Y) && is_transposed(lon, lat, &x, &y)) {
        axes->of[TW_X] = y;
        axes->of[TW_Y] = x;
    }
}

/* One that the variable lists. Selecting with xarray leaves that list stale, so failing that, one
 * that the file lists or that has a usual name; a height is likely that of other variables. */
static int find_scalar(tw_variable variable, tw_role role) {
    int found = TW_ABSENT;
    for (int id = 0, count = tw_variable_count(variable); id < count; id++) {
        tw_variable other = tw_beside(variable, id);
        tw_shape shape = tw_shape_of(other);
        if (shape.rank != 0 || !tw_is_numeric(tw_type_of(other)))
            continue;
        if (tw_lists(variable, other) && role_of(other) == role)
            return id;
        if ((tw_says(other, NULL, usual_names[role]) ||
             tw_lists(tw_beside(variable, NC_GLOBAL), other)) &&
            role_of(other) == role && (found == TW_ABSENT || !tw_says(other, NULL, "height*")))
            found = id;
    }
    return found;
}

static tw_status check_sizes(tw_variable variable, const tw_axes *axes) {
    for (tw_role role = 0; role < TW_ROLES; role++) {
        const tw_axis *axis = &axes->of[role];
        if (axis->length == 0)
            return tw_refuse(variable, "is empty: its dimension '%s' has a length of 0",
                             tw_dimension_name(variable, axis->dimension).text);
        if (axis->length > limits[role].most)
            return tw_refuse(variable, "has %" PRId64 " %s; the limit is %" PRId64, axis->length,
                             limits[role].things, limits[role].most);
    }
    int64_t columns = axes->of[TW_X].length * axes->of[TW_Y].length;
    if (columns > TW_MAX_COLUMNS || columns * axes->of[TW_LEVEL].length > TW_MAX_CELLS)
        return tw_refuse(variable,
                         "has %" PRId64 " points on each of %" PRId64 " levels; the limits are %d "
                         "on a level and %" PRId64 " in all",
                         columns, axes->of[TW_LEVEL].length, TW_MAX_COLUMNS, TW_MAX_CELLS);
    if (axes->of[TW_TIME].length * axes->of[TW_STEP].length > TW_MAX_TIMES)
        return tw_refuse(variable, "has more times than the limit of %d", TW_MAX_TIMES);
    return TW_OK;
}

tw_status tw_find_axes(tw_variable variable, tw_axes *axes) {
    for (tw_role role = 0; role < TW_ROLES; role++)
        axes->of[role] = (tw_axis){-1, -1, TW_ABSENT, 1};
    tw_shape shape = tw_shape_of(variable);
    if (shape.rank > TW_MAX_RANK)
        return tw_refuse(variable, "has %d dimensions; the limit is %d", shape.rank, TW_MAX_RANK);
    leftovers rest = {0};
    assign_known(variable, &shape, axes, &rest);
    if (!has(axes, TW_X) || !has(axes, TW_Y))
        assign_by_maps(variable, &shape, axes, &rest);
    if (!has(axes, TW_X) || !has(axes, TW_Y))
        return tw_refuse(variable,
                         "has no dimension of %s. It must lie on a grid of rows and columns; "
                         "'cdo remapbil' makes one from a reduced or unstructured grid",
                         has(axes, TW_X) ? "latitude or y" : "longitude or x");
    if (rest.count == 1 && !has(axes, TW_LEVEL))
        axes->of[TW_LEVEL] = take_leftover(&rest, 0);
    if (rest.count > 0)
        return tw_refuse(variable,
                         "has a dimension '%s' of length %" PRId64 " that is not known as x, y, "
                         "level, time or member; give its coordinate units or a standard_name",
                         tw_dimension_name(variable, rest.axes[0].dimension).text,
                         rest.axes[0].length);
    static const tw_role scalars[] = {TW_LEVEL, TW_STEP, TW_MEMBER};
    for (size_t i = 0; i < sizeof scalars / sizeof *scalars; i++)
        if (!has(axes, scalars[i]))
            axes->of[scalars[i]].coordinate = find_scalar(variable, scalars[i]);
    return check_sizes(variable, axes);
}
