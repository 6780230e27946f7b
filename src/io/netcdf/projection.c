#include "io/netcdf/projection.h"

#include "base/earth.h"

#include <math.h>
#include <string.h>

#define DEGREE (M_PI / 180)

tw_variable tw_mapping_of(tw_variable variable) {
    /* The long form is "mapping: x y". */
    tw_words name = tw_attribute(variable, "grid_mapping");
    name.text[strcspn(name.text, ": ")] = '\0';
    tw_variable mapping = tw_named(variable, name.text);
    bool is_plain = !tw_says(mapping, "grid_mapping_name", "*") ||
                    tw_says(mapping, "grid_mapping_name", "latitude_longitude");
    return is_plain ? tw_beside(variable, TW_ABSENT) : mapping;
}

static double angle(tw_variable mapping, const char *name, double otherwise) {
    return tw_attribute_number(mapping, name, otherwise / DEGREE) * DEGREE;
}

static double isometric_latitude(const tw_projection *map, double latitude) {
    return asinh(tan(latitude)) - map->eccentricity * atanh(map->eccentricity * sin(latitude));
}

static double true_latitude(const tw_projection *map, double isometric) {
    enum { ROUNDS = 6 }; /* each gains two digits */
    double latitude = atan(sinh(isometric)), e = map->eccentricity;
    for (int round = 0; round < ROUNDS && e > 0; round++)
        latitude = atan(sinh(isometric + e * atanh(e * sin(latitude))));
    return latitude;
}

/* Of a parallel, on an earth whose equator has a radius of 1. */
static double parallel_radius(const tw_projection *map, double latitude) {
    return cos(latitude) / sqrt(1 - pow(map->eccentricity * sin(latitude), 2));
}

/* Sets the eccentricity, and the scale to the radius of the equator. */
static void find_earth(tw_variable mapping, tw_projection *map) {
    double major = tw_attribute_number(
        mapping, "semi_major_axis", tw_attribute_number(mapping, "earth_radius", TW_EARTH_RADIUS));
    double inverse = tw_attribute_number(mapping, "inverse_flattening", 0);
    double minor = tw_attribute_number(mapping, "semi_minor_axis",
                                       inverse > 0 ? major * (1 - 1 / inverse) : major);
    map->eccentricity = sqrt(1 - pow(minor / major, 2));
    /* Older THREDDS servers give kilometres. */
    map->scale = major < 1e4 ? major * 1e3 : major;
}

static void make_true_at(tw_projection *map, double latitude) {
    map->scale *= parallel_radius(map, latitude) *
                  exp(map->cone * isometric_latitude(map, latitude)) / map->cone;
}

static void find_lambert(tw_variable mapping, tw_projection *map) {
    double parallels[2] = {NAN, NAN};
    if (tw_attribute_numbers(mapping, "standard_parallel", parallels, 2) == 1)
        parallels[1] = parallels[0];
    double first = parallels[0] * DEGREE, second = parallels[1] * DEGREE;
    map->kind = TW_CONIC;
    map->longitude = angle(mapping, "longitude_of_central_meridian", NAN);
    map->cone = fabs(first - second) < 1e-8
                    ? sin(first)
                    : log(parallel_radius(map, first) / parallel_radius(map, second)) /
                          (isometric_latitude(map, second) - isometric_latitude(map, first));
    make_true_at(map, first);
    double origin = angle(mapping, "latitude_of_projection_origin", NAN);
    map->origin_radius = map->scale * exp(-map->cone * isometric_latitude(map, origin));
}

static void find_polar(tw_variable mapping, tw_projection *map) {
    double parallel = angle(mapping, "standard_parallel", NAN);
    double pole = angle(mapping, "latitude_of_projection_origin", parallel);
    map->kind = TW_CONIC;
    map->longitude = angle(mapping, "straight_vertical_longitude_from_pole",
                           angle(mapping, "longitude_of_projection_origin", NAN));
    map->cone = pole / fabs(pole);
    /* The formula has a limit at the pole, which this is near enough to give. */
    make_true_at(map, map->cone * fmin(fabs(parallel), M_PI / 2 - 1e-7));
    if (isnan(parallel))
        map->scale *= tw_attribute_number(mapping, "scale_factor_at_projection_origin", NAN);
}

static void find_mercator(tw_variable mapping, tw_projection *map) {
    map->kind = TW_MERCATOR;
    map->longitude = angle(mapping, "longitude_of_projection_origin", NAN);
    map->scale *=
        tw_attribute_number(mapping, "scale_factor_at_projection_origin",
                            parallel_radius(map, angle(mapping, "standard_parallel", NAN)));
}

static void find_rotated_pole(tw_variable mapping, tw_projection *map) {
    map->kind = TW_ROTATED_POLE;
    map->longitude = angle(mapping, "grid_north_pole_longitude", NAN);
    map->pole_latitude = angle(mapping, "grid_north_pole_latitude", NAN);
    map->pole_turn = angle(mapping, "north_pole_grid_longitude", 0);
}

static bool is_polar(tw_variable mapping) {
    return tw_says(mapping, "grid_mapping_name", "polar_stereographic") ||
           (tw_says(mapping, "grid_mapping_name", "stereographic") &&
            fabs(tw_attribute_number(mapping, "latitude_of_projection_origin", 0)) == 90);
}

tw_status tw_find_projection(tw_variable mapping, double metres, tw_projection *projection) {
    *projection = (tw_projection){
        .false_easting = metres * tw_attribute_number(mapping, "false_easting", 0),
        .false_northing = metres * tw_attribute_number(mapping, "false_northing", 0)};
    find_earth(mapping, projection);
    tw_words name = tw_attribute(mapping, "grid_mapping_name");
    if (tw_fits(name.text, "rotated_latitude_longitude"))
        find_rotated_pole(mapping, projection);
    else if (tw_fits(name.text, "lambert_conformal_conic"))
        find_lambert(mapping, projection);
    else if (tw_fits(name.text, "mercator"))
        find_mercator(mapping, projection);
    else if (is_polar(mapping))
        find_polar(mapping, projection);
    else
        return tw_refuse(mapping,
                         "is the projection '%s', which needs variables with each "
                         "point's longitude and latitude",
                         name.text);
    if (!isfinite(projection->longitude + projection->pole_latitude + projection->scale +
                  projection->origin_radius + projection->eccentricity))
        return tw_refuse(mapping, "lacks a valid attribute that CF requires for '%s'", name.text);
    if (projection->kind != TW_ROTATED_POLE && metres == 0)
        return tw_refuse(mapping, "is a projection, but x and y are not in a unit of length");
    return TW_OK;
}

static void unrotate(const tw_projection *map, double x, double y, double *east, double *north) {
    double turn = x * DEGREE - map->pole_turn, tilt = map->pole_latitude;
    double ahead = cos(y * DEGREE) * cos(turn), aside = cos(y * DEGREE) * sin(turn);
    double up = sin(y * DEGREE), toward_pole = up * cos(tilt) - ahead * sin(tilt);
    *east = atan2(-aside, toward_pole);
    *north = atan2(up * sin(tilt) + ahead * cos(tilt), hypot(aside, toward_pole));
}

void tw_unproject(const tw_projection *projection, double x, double y, double *lon, double *lat) {
    double east, north;
    double across = (x - projection->false_easting) / projection->scale;
    double along = (y - projection->false_northing - projection->origin_radius) / projection->scale;
    if (projection->kind == TW_ROTATED_POLE) {
        unrotate(projection, x, y, &east, &north);
    } else if (projection->kind == TW_MERCATOR) {
        east = across;
        north = true_latitude(projection, along);
    } else {
        east = atan2(across, -along) / projection->cone;
        north = true_latitude(projection, -log(hypot(across, along)) / projection->cone);
    }
    *lon = remainder((projection->longitude + east) / DEGREE, 360);
    *lat = north / DEGREE;
}
