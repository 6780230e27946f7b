#include "io/netcdf/projection.h"
#include "io/netcdf/wind_files.h"

#include <stdio.h>

static const char *keep(tw_wind_files *files, tw_words words) {
    tw_words *kept = &files->layout_names[files->layout_name_count++];
    *kept = words;
    return kept->text;
}

static tw_axis_layout axis_layout(tw_wind_files *files, tw_role role, tw_words dimension,
                                  tw_variable coordinate) {
    const tw_order *order = &files->frame.orders[role];
    return (tw_axis_layout){keep(files, dimension), keep(files, tw_name_of(coordinate)),
                            order->length, order->canonical};
}

static void fill_axes(tw_wind_files *files, tw_variable u, tw_words x_dimension) {
    const tw_axis *axes = files->records->piece->axes.of;
    tw_axis_layout *layouts[] = {&files->layout.x, &files->layout.y, &files->layout.level};
    for (tw_role role = TW_X; role <= TW_LEVEL; role++) {
        bool staggered = role == TW_X && files->frame.staggered;
        *layouts[role] = axis_layout(
            files, role, staggered ? x_dimension : tw_dimension_name(u, axes[role].dimension),
            staggered ? tw_named(u, x_dimension.text) : tw_beside(u, axes[role].coordinate));
    }
}

static void fill_maps(tw_wind_files *files, tw_variable u) {
    const tw_axes *axes = &files->records->piece->axes;
    bool staggered = files->frame.staggered;
    tw_maps maps = tw_find_maps(u, axes, staggered ? TW_X : TW_NO_ROLE);
    bool at_centres = files->frame.kind == TW_GRID_CURVED &&
                      !(staggered && maps.dimensions[TW_X] == axes->of[TW_X].dimension);
    files->layout.longitudes = at_centres ? keep(files, tw_name_of(maps.of[TW_X])) : "";
    files->layout.latitudes = at_centres ? keep(files, tw_name_of(maps.of[TW_Y])) : "";
    files->layout.mapping = keep(files, tw_name_of(tw_mapping_of(u)));
}

static void fill_time(tw_wind_files *files, tw_variable u) {
    const tw_piece *piece = files->records->piece;
    const tw_times *times = &piece->times;
    tw_variable coordinate = tw_beside(u, times->coordinate);
    tw_wind_layout *layout = &files->layout;
    layout->time_dimension = keep(files, tw_dimension_name(u, piece->axes.of[TW_TIME].dimension));
    layout->time_coordinate = keep(files, tw_name_of(coordinate));
    layout->calendar = tw_calendar_name(times->calendar);
}

void tw_fill_layout(tw_wind_files *files, tw_variable u, tw_words x_dimension) {
    files->layout.path = files->shelf.files[files->records->piece->file].local;
    files->layout.u = files->records->piece->name.text;
    fill_axes(files, u, x_dimension);
    fill_maps(files, u);
    fill_time(files, u);
}

const tw_wind_layout *tw_wind_files_layout(const tw_wind_files *files) { return &files->layout; }
