#include "io/netcdf/series.h"

#include "base/memory.h"
#include "io/netcdf/members.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SAME_MOMENT 1e-3

static bool has_name(const tw_series *series, const tw_piece *piece) {
    return series->example && piece->quantity == series->example->quantity &&
           strcmp(piece->name.text, series->example->name.text) == 0;
}

static bool belongs(const tw_series *series, const tw_piece *piece) {
    const char *wanted = series->rules.member;
    return has_name(series, piece) &&
           (!wanted || !*piece->member.text || tw_is_member(piece->member.text, wanted));
}

static int64_t time_count(const tw_piece *piece) {
    return piece->axes.of[TW_TIME].length * piece->axes.of[TW_STEP].length;
}

/* The catalog kept no message, so the failure is brought about again. */
static tw_status explain_unreadable(tw_shelf *shelf, const tw_piece *piece) {
    tw_variable variable;
    tw_piece again = {0};
    tw_status status = tw_take_piece(shelf, piece, &variable);
    if (status == TW_OK)
        status = tw_inspect_piece(variable, piece->file, &again);
    tw_free(again.times.moments);
    return status != TW_OK ? status : tw_refuse(variable, "changed while it was being read");
}

static tw_status check_alike(const tw_piece *first, const tw_piece *piece) {
    if (*first->member.text && *piece->member.text &&
        !tw_is_member(first->member.text, piece->member.text))
        return tw_fail(TW_BAD_INPUT,
                       "%s: '%s' is of ensemble member %s, but in %s of member %s; choose one with "
                       "--member N",
                       piece->path, piece->name.text, piece->member.text, first->path,
                       first->member.text);
    if ((!first->times.dated || !piece->times.dated) && strcmp(first->path, piece->path) != 0)
        return tw_fail(TW_BAD_INPUT, "%s: '%s' has no time, so it cannot be joined to that in %s",
                       (first->times.dated ? piece : first)->path, piece->name.text,
                       (first->times.dated ? first : piece)->path);
    if (!tw_calendars_agree(first->times.calendar, piece->times.calendar))
        return tw_fail(TW_BAD_INPUT, "%s: '%s' has the %s calendar, but in %s the %s one",
                       piece->path, piece->name.text, tw_calendar_name(piece->times.calendar),
                       first->path, tw_calendar_name(first->times.calendar));
    return TW_OK;
}

static tw_status count_records(const tw_series *series, const tw_catalog *catalog, int64_t *count) {
    const tw_piece *first = NULL, *example = series->example;
    for (const tw_piece *piece = catalog->pieces; piece < catalog->pieces + catalog->count;
         piece++) {
        if (!belongs(series, piece))
            continue;
        first = first ? first : piece;
        tw_status status =
            piece->readable ? check_alike(first, piece) : explain_unreadable(series->shelf, piece);
        if (status != TW_OK)
            return status;
        if ((*count += time_count(piece)) > TW_MAX_TIMES)
            return tw_fail(TW_BAD_INPUT, "%s: '%s' brings the times past the limit of %d",
                           piece->path, piece->name.text, TW_MAX_TIMES);
    }
    if (!first)
        return tw_fail(
            TW_BAD_INPUT,
            "%s: '%s' is of ensemble member %s, and no file has the %s that --member names",
            example->path, example->name.text, example->member.text, series->rules.member);
    return TW_OK;
}

/* Of records at one time, the first has the shortest forecast. Paths settle the rest, so that the
 * order in which the files were named has no effect. */
static int compare_records(const void *first, const void *second) {
    const tw_record *one = first, *other = second;
    if (one->moment != other->moment)
        return one->moment < other->moment ? -1 : 1;
    int64_t later = one->position % one->piece->axes.of[TW_STEP].length -
                    other->position % other->piece->axes.of[TW_STEP].length;
    if (later == 0)
        later = strcmp(one->piece->path, other->piece->path);
    if (later == 0)
        later = one->position - other->position;
    return (later > 0) - (later < 0);
}

static void list_records(tw_series *series, const tw_catalog *catalog) {
    tw_record *records = series->records;
    int64_t listed = 0;
    for (const tw_piece *piece = catalog->pieces; piece < catalog->pieces + catalog->count; piece++)
        for (int64_t at = 0, count = belongs(series, piece) ? time_count(piece) : 0; at < count;
             at++)
            if (!isnan(piece->times.moments[at]))
                records[listed++] = (tw_record){piece->times.moments[at], piece, at};
    qsort(records, (size_t)listed, sizeof *records, compare_records);
    for (int64_t i = 0; i < listed; i++)
        if (i == 0 || records[i].moment - records[series->count - 1].moment > SAME_MOMENT)
            records[series->count++] = records[i];
    series->repeats = listed - series->count;
}

tw_status tw_series_create(tw_shelf *shelf, const tw_catalog *catalog, const tw_piece *example,
                           const tw_view_rules *rules, tw_series *series) {
    *series = (tw_series){.shelf = shelf, .example = example, .rules = *rules};
    int64_t count = 0;
    tw_status status = count_records(series, catalog, &count);
    if (status != TW_OK)
        return status;
    series->records = tw_allocate(count, sizeof *series->records);
    if (!series->records)
        return tw_fail_memory("times");
    list_records(series, catalog);
    if (series->count == 0)
        return tw_fail(TW_BAD_INPUT, "%s: the times of '%s' are all missing values", example->path,
                       example->name.text);
    return TW_OK;
}

void tw_series_free(tw_series *series) {
    tw_free(series->records);
    tw_view_free(&series->view);
    *series = (tw_series){0};
}

tw_status tw_series_check(tw_series *series, const tw_piece *piece) {
    if (!belongs(series, piece))
        return TW_OK;
    tw_variable variable;
    tw_status status = tw_take_piece(series->shelf, piece, &variable);
    if (status == TW_OK && series->viewed != piece) {
        tw_view_free(&series->view);
        status = tw_view_create(variable, &piece->axes, &series->rules, &series->view);
    }
    series->viewed = status == TW_OK ? piece : NULL;
    series->view.slab.variable = variable; /* the file may have been opened anew */
    return status;
}

static int compare_moments(const void *key, const void *element) {
    double later = ((const tw_record *)key)->moment - ((const tw_record *)element)->moment;
    return (later > SAME_MOMENT) - (later < -SAME_MOMENT);
}

const tw_record *tw_series_find(const tw_series *series, const tw_record *when) {
    const tw_times *own = tw_series_times(series), *other = &when->piece->times;
    if (!own->dated || !other->dated)
        return series->count == 1 ? series->records : NULL;
    if (!tw_calendars_agree(own->calendar, other->calendar))
        return NULL;
    return bsearch(when, series->records, (size_t)series->count, sizeof *when, compare_moments);
}

tw_status tw_refuse_time(const tw_series *series, const tw_record *when) {
    const tw_piece *own = series->records[0].piece, *other = when->piece;
    tw_calendar calendar = own->times.calendar;
    if (!other->times.dated)
        return tw_fail(TW_BAD_INPUT, "%s: '%s' has several times, but '%s' in %s has none",
                       own->path, own->name.text, other->name.text, other->path);
    if (!tw_calendars_agree(calendar, other->times.calendar))
        return check_alike(other, own);
    return tw_fail(TW_BAD_INPUT,
                   "%s: '%s' has no values for %s, a time of '%s' in %s; its own are from %s to %s",
                   own->path, own->name.text,
                   tw_format_date(when->moment, other->times.calendar).text, other->name.text,
                   other->path, tw_format_date(series->records[0].moment, calendar).text,
                   tw_format_date(series->records[series->count - 1].moment, calendar).text);
}

static bool is_all_missing(const tw_slab *slab, const double *values) {
    int64_t count = slab->sides[TW_X].count * slab->sides[TW_Y].count * slab->sides[TW_LEVEL].count;
    for (int64_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            return false;
    return true;
}

tw_status tw_series_read(tw_series *series, const tw_record *record, int64_t first_row,
                         int64_t rows, double *values) {
    /* Closing the last file releases its cached chunks. */
    if (series->viewed && series->viewed->file != record->piece->file)
        tw_shelf_put_back(series->shelf, series->viewed->file);
    tw_status status = tw_series_check(series, record->piece);
    if (status != TW_OK)
        return status;
    tw_slab slab = tw_view_at(&series->view, record->position);
    tw_slab_narrow(&slab, TW_Y, first_row, rows + (series->rules.staggered == TW_Y));
    status = tw_read_slab(&slab, values);
    const tw_axis *versions = &record->piece->axes.of[TW_EXPVER];
    for (int64_t version = 1;
         status == TW_OK && version < versions->length && is_all_missing(&slab, values);
         version++) {
        slab.start[versions->place] = (size_t)version;
        status = tw_read_slab(&slab, values);
    }
    return status;
}
