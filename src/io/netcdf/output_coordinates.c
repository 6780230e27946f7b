/* The input's coordinates, with its names and values. Its attributes are copied only where they
 * stay true: many name other variables, which the output lacks. */
#include "io/netcdf/output.h"

#include "io/netcdf/wind_files.h"

#include <stdio.h>
#include <string.h>

enum { MOST_NUMBERS = 8 };
static const double STANDARD_PRESSURE = 101325;

static const char *or_else(const char *name, const char *other) { return *name ? name : other; }

static const tw_axis_layout *axis_of(const tw_transport_output *output, int axis) {
    const tw_wind_layout *layout = &output->layout;
    return axis == TW_CF_X ? &layout->x : axis == TW_CF_Y ? &layout->y : &layout->level;
}

static const char *dimension_name(const tw_transport_output *output, int axis) {
    static const char *const usual[] = {[TW_CF_LEVEL] = "level", [TW_CF_Y] = "y", [TW_CF_X] = "x"};
    const tw_axis_layout *layout = axis_of(output, axis);
    return or_else(layout->dimension, or_else(layout->coordinate, usual[axis]));
}

static const char *coordinate_name(const tw_transport_output *output, int axis) {
    return or_else(axis_of(output, axis)->coordinate, dimension_name(output, axis));
}

static const char *position_name(const tw_transport_output *output, int axis) {
    return axis == TW_CF_X ? or_else(output->layout.longitudes, "lon")
                           : or_else(output->layout.latitudes, "lat");
}

static tw_variable find(int file, const char *name) {
    return tw_named((tw_variable){.file = file}, name);
}

static tw_variable source_of(const tw_transport_output *output, int input, int axis) {
    return find(input, axis_of(output, axis)->coordinate);
}

static bool is_classic(nc_type type) { return type >= NC_BYTE && type <= NC_DOUBLE; }

/* netCDF-4's strings become text, and its further kinds of integer doubles. */
static void copy_attribute(tw_transport_output *output, tw_variable from, const char *name,
                           int to) {
    nc_type type;
    if (nc_inq_atttype(from.file, from.id, name, &type) != NC_NOERR)
        return;
    double values[MOST_NUMBERS];
    int64_t count = tw_attribute_numbers(from, name, values, MOST_NUMBERS);
    if (is_classic(type))
        tw_cf_note(output, nc_copy_att(from.file, from.id, name, output->file, to));
    else if (count > 0)
        tw_cf_note(output, nc_put_att_double(output->file, to, name, NC_DOUBLE, count, values));
    else
        tw_cf_put_text(output, to, name, tw_attribute(from, name).text);
}

static void define_time(tw_transport_output *output) {
    const tw_wind_layout *layout = &output->layout;
    const char *name = or_else(layout->time_dimension, or_else(layout->time_coordinate, "time"));
    /* In the input's units, such as days since 1850, most times would be rounded. */
    char date[TW_DATE_BYTES] = "1970-01-01 00:00:00", units[2 * TW_DATE_BYTES];
    if (output->setup.files)
        tw_wind_files_date(output->setup.files, 0, date);
    (void)snprintf(units, sizeof units, "seconds since %s", date);
    int *dimension = &output->dimensions[TW_CF_TIME];
    tw_cf_note(output, nc_def_dim(output->file, name, NC_UNLIMITED, dimension));
    tw_cf_note(output, nc_def_var(output->file, name, NC_DOUBLE, 1, dimension, &output->time));
    tw_cf_put_text(output, output->time, "standard_name", "time");
    tw_cf_put_text(output, output->time, "units", units);
    tw_cf_put_text(output, output->time, "calendar", layout->calendar);
    tw_cf_put_text(output, output->time, "axis", "T");
}

static void describe_degrees(tw_transport_output *output, int variable, int axis) {
    tw_cf_put_text(output, variable, "standard_name", axis == TW_CF_X ? "longitude" : "latitude");
    tw_cf_put_text(output, variable, "units", axis == TW_CF_X ? "degrees_east" : "degrees_north");
}

static void describe_copy(tw_transport_output *output, tw_variable source, int axis, int variable) {
    static const char *const always[] = {"long_name", "positive", "scale_factor", "add_offset"};
    for (size_t i = 0; i < sizeof always / sizeof *always; i++)
        copy_attribute(output, source, always[i], variable);
    /* On levels that follow the ground, these would promise a formula and its terms. */
    if (axis == TW_CF_LEVEL && output->grid->b)
        return;
    copy_attribute(output, source, "standard_name", variable);
    copy_attribute(output, source, "units", variable);
}

/* What the reader tells levels apart by where they have no coordinate, such as WRF's eta, or null.
 * An output needs the same values to serve as an initial field. */
static const double *level_keys(const tw_transport_output *output) {
    return output->setup.files ? output->setup.files->frame.orders[TW_LEVEL].keys : NULL;
}

static void describe_own(tw_transport_output *output, int axis, int variable) {
    if (axis != TW_CF_LEVEL) {
        tw_cf_put_text(output, variable, "units", "m");
        return;
    }
    /* Programs take any level in Pa for a surface of constant pressure. */
    bool is_pressure = !output->grid->b && !level_keys(output);
    tw_cf_put_text(output, variable, "long_name",
                   is_pressure ? "pressure in the middle of the layer" : "model level");
    tw_cf_put_text(output, variable, "units", is_pressure ? "Pa" : "1");
    tw_cf_put_text(output, variable, "positive", "down");
}

static void define_axis(tw_transport_output *output, int input, int axis) {
    static const char *const letters[] = {[TW_CF_LEVEL] = "Z", [TW_CF_Y] = "Y", [TW_CF_X] = "X"};
    int *dimension = &output->dimensions[axis], variable = 0;
    tw_variable source = source_of(output, input, axis);
    const char *name = coordinate_name(output, axis);
    tw_cf_note(output, nc_def_dim(output->file, dimension_name(output, axis),
                                  axis_of(output, axis)->length, dimension));
    if (!tw_exists(source) && axis != TW_CF_LEVEL && output->grid->kind == TW_GRID_CURVED)
        return;
    nc_type type = tw_type_of(source);
    tw_cf_note(output, nc_def_var(output->file, name, is_classic(type) ? type : NC_DOUBLE, 1,
                                  dimension, &variable));
    if (tw_exists(source))
        describe_copy(output, source, axis, variable);
    else
        describe_own(output, axis, variable);
    if (axis != TW_CF_LEVEL && output->grid->kind == TW_GRID_LON_LAT)
        describe_degrees(output, variable, axis);
    tw_cf_put_text(output, variable, "axis", letters[axis]);
}

static void define_position(tw_transport_output *output, int axis) {
    int variable = 0;
    tw_cf_note(output, nc_def_var(output->file, position_name(output, axis), NC_DOUBLE, 2,
                                  &output->dimensions[TW_CF_Y], &variable));
    describe_degrees(output, variable, axis);
}

static void define_mapping(tw_transport_output *output, int input) {
    tw_variable source = find(input, output->layout.mapping);
    int variable = 0, count = 0;
    if (!tw_exists(source))
        return;
    tw_cf_note(output,
               nc_def_var(output->file, output->layout.mapping, NC_INT, 0, NULL, &variable));
    tw_cf_note(output, nc_inq_varnatts(input, source.id, &count));
    for (int i = 0; i < count; i++) {
        tw_words name;
        if (nc_inq_attname(input, source.id, i, name.text) == NC_NOERR && name.text[0] != '_' &&
            strcmp(name.text, "coordinates") != 0)
            copy_attribute(output, source, name.text, variable);
    }
}

void tw_cf_define_coordinates(tw_transport_output *output, int input) {
    define_time(output);
    for (int axis = TW_CF_LEVEL; axis <= TW_CF_X; axis++)
        define_axis(output, input, axis);
    for (int axis = TW_CF_Y; axis <= TW_CF_X && output->grid->kind == TW_GRID_CURVED; axis++)
        define_position(output, axis);
    define_mapping(output, input);
}

static void list_name(char *list, size_t room, const char *name) {
    size_t used = strlen(list);
    (void)snprintf(list + used, room - used, "%s%s", used ? " " : "", name);
}

void tw_cf_locate(tw_transport_output *output, int variable) {
    char list[5 * sizeof(tw_words)] = "";
    for (int axis = TW_CF_X; axis >= TW_CF_LEVEL; axis--) {
        if (axis != TW_CF_LEVEL && output->grid->kind == TW_GRID_CURVED)
            list_name(list, sizeof list, position_name(output, axis));
        if (strcmp(coordinate_name(output, axis), dimension_name(output, axis)) != 0)
            list_name(list, sizeof list, coordinate_name(output, axis));
    }
    tw_cf_put_text(output, variable, "coordinates", list);
    if (tw_exists(find(output->file, output->layout.mapping)))
        tw_cf_put_text(output, variable, "grid_mapping", output->layout.mapping);
}

/* Any other dimension of the coordinate, such as WRF's time, is taken at its start. */
static int read_along(tw_variable source, const tw_axis_layout *axis, double *values) {
    tw_shape shape = tw_shape_of(source);
    size_t start[TW_MAX_RANK] = {0}, count[TW_MAX_RANK];
    if (shape.rank > TW_MAX_RANK)
        return NC_EMAXDIMS;
    for (int i = 0; i < shape.rank; i++) {
        tw_words dimension = tw_dimension_name(source, shape.dimensions[i]);
        count[i] = strcmp(dimension.text, axis->dimension) == 0 ? axis->length : 1;
    }
    return nc_get_vara_double(source.file, source.id, start, count, values);
}

static double own_coordinate(const tw_transport_output *output, int axis, int64_t at) {
    const tw_wind_grid *grid = output->grid;
    if (axis != TW_CF_LEVEL)
        return axis == TW_CF_X ? grid->x[at] : grid->y[at];
    if (level_keys(output))
        return level_keys(output)[at];
    double a = (grid->a[at] + grid->a[at + 1]) / 2;
    return grid->b ? a / STANDARD_PRESSURE + (grid->b[at] + grid->b[at + 1]) / 2 : a;
}

static void write_axis(tw_transport_output *output, int input, int axis) {
    const tw_axis_layout *layout = axis_of(output, axis);
    tw_variable source = source_of(output, input, axis);
    int variable = find(output->file, coordinate_name(output, axis)).id;
    if (variable == TW_ABSENT)
        return;
    if (tw_exists(source))
        tw_cf_note(output, read_along(source, layout, output->stored));
    for (int64_t i = 0; !tw_exists(source) && i < layout->length; i++)
        output->stored[i] = own_coordinate(output, axis, layout->canonical[i]);
    tw_cf_note(output, nc_put_var_double(output->file, variable, output->stored));
}

void tw_cf_write_coordinates(tw_transport_output *output, int input) {
    const tw_wind_grid *grid = output->grid;
    for (int axis = TW_CF_LEVEL; axis <= TW_CF_X; axis++)
        write_axis(output, input, axis);
    for (int axis = TW_CF_Y; axis <= TW_CF_X && grid->kind == TW_GRID_CURVED; axis++) {
        tw_cf_arrange(output, axis == TW_CF_X ? grid->x : grid->y, false);
        int variable = find(output->file, position_name(output, axis)).id;
        tw_cf_note(output, nc_put_var_double(output->file, variable, output->stored));
    }
}
