/* Any other variable on the winds' grid, such as an initial field. */
#include "io/netcdf/wind_files.h"

#include "base/memory.h"
#include "io/netcdf/pairing.h"

typedef struct field {
    tw_shelf shelf;
    tw_piece piece;
    tw_series series;
    int64_t points, levels;
    double *values;
} field;

static tw_status open_field(const tw_wind_files *files, const char *path, const char *name,
                            field *into) {
    tw_variable global;
    tw_status status = tw_shelf_create(&path, 1, &into->shelf);
    if (status == TW_OK)
        status = tw_shelf_take(&into->shelf, 0, &global);
    if (status != TW_OK)
        return status;
    tw_variable variable = tw_named(global, name);
    if (!tw_exists(variable))
        return tw_refuse_absent(&into->shelf, "field", name, "--init");
    status = tw_inspect_piece(variable, 0, &into->piece);
    if (status != TW_OK)
        return status;
    /* It need not be of the winds' member, unless it has several. */
    into->piece.member = (tw_words){""};
    tw_view_rules rules = {.frame = &files->frame,
                           .staggered = TW_NO_ROLE,
                           .flat = into->piece.axes.of[TW_LEVEL].place < 0,
                           .member = files->u.rules.member};
    into->points = files->winds.grid.nx * files->winds.grid.ny;
    into->levels = rules.flat ? 1 : files->winds.grid.levels;
    tw_catalog catalog = {.count = 1, .pieces = &into->piece};
    return tw_series_create(&into->shelf, &catalog, &into->piece, &rules, &into->series);
}

static tw_status read_record(field *from, const tw_record *record, double **values) {
    *values = tw_allocate(from->points * from->levels, sizeof **values);
    if (!*values)
        return tw_fail_memory("the field");
    return tw_series_read(&from->series, record, 0, from->series.rules.frame->orders[TW_Y].count,
                          *values);
}

static tw_status read_between(field *from, const tw_record *before, double moment) {
    double *later = NULL, share = (moment - before->moment) / (before[1].moment - before->moment);
    tw_status status = read_record(from, before, &from->values);
    if (status == TW_OK)
        status = read_record(from, before + 1, &later);
    for (int64_t i = 0; status == TW_OK && i < from->points * from->levels; i++)
        from->values[i] += share * (later[i] - from->values[i]);
    tw_free(later);
    return status;
}

static tw_status read_at(field *from, const tw_record *when) {
    const tw_series *series = &from->series;
    const tw_record *record = series->count == 1 ? series->records : tw_series_find(series, when);
    if (record)
        return read_record(from, record, &from->values);
    bool comparable = tw_calendars_agree(from->piece.times.calendar, when->piece->times.calendar);
    for (record = series->records; comparable && record + 1 < series->records + series->count;
         record++)
        if (record->moment < when->moment && when->moment < record[1].moment)
            return read_between(from, record, when->moment);
    return tw_refuse_time(series, when);
}

tw_status tw_wind_files_read_field(const tw_wind_files *files, const char *path,
                                   const char *variable, double seconds, tw_level_taker *take,
                                   void *context) {
    field from = {0};
    tw_record when = files->records[0];
    when.moment += seconds;
    tw_status status = open_field(files, path, variable, &from);
    if (status == TW_OK)
        status = read_at(&from, &when);
    for (int64_t level = 0; status == TW_OK && level < files->winds.grid.levels; level++)
        status = take(context, level, from.values + level % from.levels * from.points);
    tw_free(from.values);
    tw_series_free(&from.series);
    tw_free(from.piece.times.moments);
    tw_shelf_free(&from.shelf);
    return status;
}
