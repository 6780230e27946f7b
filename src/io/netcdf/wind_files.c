#include "io/netcdf/wind_files.h"

#include "base/memory.h"
#include "io/netcdf/fitting.h"
#include "io/netcdf/pairing.h"
#include "io/netcdf/units.h"

#include <stdio.h>

static tw_status read_winds(void *context, int64_t time, int64_t first_row, int64_t rows, double *u,
                            double *v) {
    tw_wind_files *files = context;
    if (time < 0 || time >= files->winds.time_count || first_row < 0 || rows < 0 ||
        rows > files->winds.grid.ny - first_row)
        return tw_fail(TW_BAD_INPUT, "%s: the winds have no such time or rows", files->winds.name);
    if (rows == 0)
        return TW_OK;
    const tw_record *record = &files->records[time];
    tw_status status = tw_series_read(&files->u, record, first_row, rows, u);
    if (status != TW_OK)
        return status;
    return tw_series_read(&files->v, tw_series_find(&files->v, record), first_row, rows, v);
}

static tw_status read_surface_pressure(void *context, int64_t time, double *ps) {
    tw_wind_files *files = context;
    if (time < 0 || time >= files->winds.time_count)
        return tw_fail(TW_BAD_INPUT, "%s: the winds have no such time", files->winds.name);
    return tw_surface_read(&files->surface, &files->records[time], ps);
}

static bool are_staggered(const tw_axes *u, const tw_axes *v) {
    return u->of[TW_X].length == v->of[TW_X].length + 1 &&
           v->of[TW_Y].length == u->of[TW_Y].length + 1;
}

static tw_status find_winds(tw_wind_files *files, const tw_wind_options *options) {
    const char *names[TW_QUANTITIES] = {options->u, options->v, options->surface_pressure};
    const tw_piece *pair[2];
    tw_status status = tw_catalog_create(&files->shelf, names, &files->catalog);
    if (status == TW_OK)
        status = tw_choose_winds(&files->shelf, &files->catalog, names, pair);
    if (status != TW_OK)
        return status;
    files->frame.staggered = are_staggered(&pair[0]->axes, &pair[1]->axes);
    files->frame.frozen = options->freeze_grid;
    (void)snprintf(files->member.text, sizeof files->member.text, "%s",
                   options->member ? options->member : "");
    for (int which = 0; status == TW_OK && which < 2; which++) {
        tw_view_rules rules = {.frame = &files->frame,
                               .staggered = files->frame.staggered ? (tw_role)which : TW_NO_ROLE,
                               .exact = true,
                               .units = "m/s",
                               .assumed_factor = 1,
                               .member = options->member ? files->member.text : NULL};
        status = tw_series_create(&files->shelf, &files->catalog, pair[which], &rules,
                                  which == 0 ? &files->u : &files->v);
    }
    return status;
}

/* Every record of `series` within the span of `other` must be in both. Gives those records. */
static tw_status find_shared(const tw_series *series, const tw_series *other,
                             const tw_record **first, int64_t *count) {
    *count = 0;
    for (const tw_record *record = series->records; record < series->records + series->count;
         record++) {
        if (tw_series_find(other, record)) {
            if ((*count)++ == 0)
                *first = record;
        } else if (record->moment > other->records[0].moment &&
                   record->moment < other->records[other->count - 1].moment) {
            return tw_refuse_time(other, record);
        }
    }
    return *count > 0 ? TW_OK : tw_refuse_time(other, series->records);
}

static tw_status find_times(tw_wind_files *files) {
    int64_t *count = &files->winds.time_count;
    tw_status status = find_shared(&files->v, &files->u, &files->records, count);
    if (status == TW_OK)
        status = find_shared(&files->u, &files->v, &files->records, count);
    if (status != TW_OK)
        return status;
    files->winds.times = files->times = tw_allocate(*count, sizeof *files->times);
    if (!files->times)
        return tw_fail_memory("times");
    for (int64_t i = 0; i < *count; i++)
        files->times[i] = files->records[i].moment - files->records[0].moment;
    return TW_OK;
}

static tw_status find_grid(tw_wind_files *files, const tw_wind_options *options) {
    const tw_piece *piece = files->records->piece;
    const tw_axes *axes = &piece->axes;
    tw_variable u;
    tw_status status = tw_take_piece(&files->shelf, piece, &u);
    if (status != TW_OK)
        return status;
    if (options->member && axes->of[TW_MEMBER].place < 0 && !*piece->member.text)
        return tw_refuse(u, "has no ensemble members for --member to choose from");
    status =
        tw_find_frame(u, axes, files->records->position / axes->of[TW_STEP].length, &files->frame);
    /* A fault that all variables share is best reported for the wind. */
    if (status == TW_OK)
        status = tw_series_check(&files->u, piece);
    tw_series_forget_view(&files->u);
    tw_level_search search = {&files->shelf, &files->catalog, piece, &files->frame.orders[TW_LEVEL],
                              options->coefficients};
    return status == TW_OK ? tw_find_levels(&search, &files->levels) : status;
}

/* On pressure levels the surface pressure is a bonus, unless the user asked for it. */
static tw_status forgive_surface(tw_wind_files *files, const tw_wind_options *options,
                                 tw_status status) {
    if (status != TW_BAD_INPUT || files->levels.layers.follow_ground || options->surface_pressure ||
        options->log_surface_pressure)
        return status;
    (void)snprintf(files->unused_surface, sizeof files->unused_surface, "%s", tw_last_error());
    tw_surface_free(&files->surface);
    return TW_OK;
}

static tw_status find_layers(tw_wind_files *files, const tw_wind_options *options) {
    tw_status status =
        forgive_surface(files, options,
                        tw_find_surface(&files->u, files->records, files->winds.time_count,
                                        &files->catalog, &files->levels, options, &files->surface));
    if (status == TW_OK && files->levels.kind == TW_FITTED_LEVELS)
        status = tw_fit_levels(&files->surface, files->records, &files->levels);
    tw_variable u;
    if (status == TW_OK)
        status = tw_take_piece(&files->shelf, files->records->piece, &u);
    return status == TW_OK
               ? tw_make_layers(u, &files->frame.orders[TW_LEVEL], &files->levels.layers)
               : status;
}

/* So that a run does not stop at a late file. The pieces come file by file. */
static tw_status check_every_file(tw_wind_files *files, const tw_wind_options *options) {
    tw_status status = TW_OK;
    for (int64_t i = 0; status == TW_OK && i < files->catalog.count; i++) {
        const tw_piece *piece = &files->catalog.pieces[i];
        status = tw_series_check(&files->u, piece);
        if (status == TW_OK)
            status = tw_series_check(&files->v, piece);
        if (status == TW_OK)
            status = tw_series_check(&files->surface.base, piece);
        if (status == TW_OK)
            status = forgive_surface(files, options, tw_series_check(&files->surface.main, piece));
    }
    return status;
}

static void fill_winds(tw_wind_files *files, tw_variable u, tw_wind_direction direction) {
    const tw_frame *frame = &files->frame;
    const tw_layers *layers = &files->levels.layers;
    tw_winds *winds = &files->winds;
    winds->grid = (tw_wind_grid){.kind = frame->kind,
                                 .nx = frame->orders[TW_X].count,
                                 .ny = frame->orders[TW_Y].count,
                                 .levels = frame->orders[TW_LEVEL].count,
                                 .x = frame->x,
                                 .y = frame->y,
                                 .a = layers->a,
                                 .b = layers->follow_ground ? layers->b : NULL,
                                 .open_top = layers->open_top,
                                 .open_bottom = layers->open_bottom};
    bool stated = true;
    if (frame->kind != TW_GRID_CURVED || frame->staggered)
        winds->earth_relative = frame->kind == TW_GRID_LON_LAT && !frame->staggered;
    else if (direction == TW_DIRECTION_OF_FILE)
        winds->earth_relative = tw_points_east(u, &stated);
    else
        winds->earth_relative = direction == TW_EARTH_RELATIVE;
    files->direction_assumed = !stated;
    winds->staggered = frame->staggered;
    winds->context = files;
    winds->read = read_winds;
    winds->read_surface_pressure =
        tw_surface_exists(&files->surface) ? read_surface_pressure : NULL;
    winds->name = frame->path;
}

static tw_status finish(tw_wind_files *files, const tw_wind_options *options) {
    /* The cells of a staggered grid have the columns of v. */
    const tw_piece *centred = files->frame.staggered ? files->v.example : files->records->piece;
    tw_variable other, u;
    tw_status status = tw_take_piece(&files->shelf, centred, &other);
    if (status == TW_OK)
        status = tw_take_piece(&files->shelf, files->records->piece, &u);
    if (status != TW_OK)
        return status;
    fill_winds(files, u, options->direction);
    tw_fill_layout(files, u, tw_dimension_name(other, centred->axes.of[TW_X].dimension));
    tw_fill_description(files, u);
    return TW_OK;
}

tw_status tw_wind_files_open(const char *const *paths, int64_t count,
                             const tw_wind_options *options, tw_wind_files **files) {
    static const tw_wind_options defaults;
    options = options ? options : &defaults;
    *files = NULL;
    tw_wind_files *opened = tw_allocate_zeroed(1, sizeof *opened);
    if (!opened)
        return tw_fail_memory("the wind files");
    tw_status status = tw_shelf_create(paths, count, &opened->shelf);
    if (status == TW_OK)
        status = tw_units_prepare();
    if (status == TW_OK)
        status = find_winds(opened, options);
    if (status == TW_OK)
        status = find_times(opened);
    if (status == TW_OK)
        status = find_grid(opened, options);
    if (status == TW_OK)
        status = find_layers(opened, options);
    if (status == TW_OK)
        status = check_every_file(opened, options);
    if (status == TW_OK)
        status = finish(opened, options);
    if (status == TW_OK)
        *files = opened;
    else
        tw_wind_files_close(opened);
    return status;
}

void tw_wind_files_close(tw_wind_files *files) {
    if (!files)
        return;
    tw_free(files->times);
    tw_surface_free(&files->surface);
    tw_series_free(&files->u);
    tw_series_free(&files->v);
    tw_frame_free(&files->frame);
    tw_catalog_free(&files->catalog);
    tw_shelf_free(&files->shelf);
    tw_free(files);
}

const tw_winds *tw_wind_files_winds(const tw_wind_files *files) { return &files->winds; }

void tw_wind_files_date(const tw_wind_files *files, double seconds, char date[TW_DATE_BYTES]) {
    (void)snprintf(date, TW_DATE_BYTES, "%s",
                   tw_format_date(files->records->moment + seconds, tw_calendar_of(files)).text);
}

tw_status tw_wind_files_seconds(const tw_wind_files *files, const char *date, double *seconds) {
    double moment;
    if (!tw_parse_date(date, tw_calendar_of(files), &moment))
        return tw_fail(TW_BAD_INPUT, "'%s' is not a date of the %s calendar, like '%s'", date,
                       tw_calendar_name(tw_calendar_of(files)),
                       tw_format_date(files->records->moment, tw_calendar_of(files)).text);
    *seconds = moment - files->records->moment;
    return TW_OK;
}
