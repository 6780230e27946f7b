/* Dates in the calendars of CF. UDUNITS knows only the standard one.
 *
 * A moment is in seconds from 1970-01-01. The calendars of the real world share that scale. */
#ifndef TW_IO_NETCDF_CALENDAR_H
#define TW_IO_NETCDF_CALENDAR_H

#include "tilewright/wind_files.h"

typedef enum tw_calendar {
    TW_STANDARD_CALENDAR = 0, /* Julian until 1582-10-04, and then Gregorian */
    TW_PROLEPTIC_GREGORIAN,
    TW_JULIAN,
    TW_NO_LEAP,
    TW_ALL_LEAP,
    TW_360_DAYS,
    TW_CALENDARS
} tw_calendar;

#define TW_DAY_SECONDS 86400.0
/* About three million years. */
#define TW_FARTHEST_MOMENT 1e14

/* An empty name is the standard calendar. */
bool tw_find_calendar(const char *name, tw_calendar *calendar);
const char *tw_calendar_name(tw_calendar calendar);
bool tw_calendars_agree(tw_calendar one, tw_calendar other);

/* Takes 2010-10-26, then optionally a time after 'T', '_' or a blank, and a zone. */
bool tw_parse_date(const char *text, tw_calendar calendar, double *moment);

typedef struct tw_date_text {
    char text[TW_DATE_BYTES];
} tw_date_text;

/* To the nearest second. */
tw_date_text tw_format_date(double moment, tw_calendar calendar);

#endif
