/* One variable over time, from however many files. */
#ifndef TW_IO_NETCDF_SERIES_H
#define TW_IO_NETCDF_SERIES_H

#include "io/netcdf/catalog.h"
#include "io/netcdf/view.h"

typedef struct tw_record {
    double moment;
    const tw_piece *piece;
    int64_t position; /* in its times */
} tw_record;

typedef struct tw_series {
    tw_shelf *shelf;
    const tw_piece *example; /* null while the series is not in use */
    tw_view_rules rules;
    int64_t count;
    tw_record *records; /* rising */
    int64_t repeats;    /* how many others were left out, for having the same time */

    const tw_piece *viewed;
    tw_view view;
} tw_series;

/* Of the pieces with the quantity and name of `example`. Free the series even if this fails. */
tw_status tw_series_create(tw_shelf *shelf, const tw_catalog *catalog, const tw_piece *example,
                           const tw_view_rules *rules, tw_series *series);
void tw_series_free(tw_series *series);

static inline const tw_times *tw_series_times(const tw_series *series) {
    return &series->records[0].piece->times;
}

/* Refuses a piece of the series that does not fit its rules. Others are passed over. */
tw_status tw_series_check(tw_series *series, const tw_piece *piece);

/* To be called when the rules or the frame have changed. */
static inline void tw_series_forget_view(tw_series *series) { series->viewed = NULL; }

/* The record at the time of another series' record, or null. One without a date is at all times. */
const tw_record *tw_series_find(const tw_series *series, const tw_record *when);
/* Says that there is none. */
tw_status tw_refuse_time(const tw_series *series, const tw_record *when);

/* Fills values[levels][rows][columns]. A staggered v gets one row more. */
tw_status tw_series_read(tw_series *series, const tw_record *record, int64_t first_row,
                         int64_t rows, double *values);

#endif
