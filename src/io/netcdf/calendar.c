#include "io/netcdf/calendar.h"

#include "io/netcdf/metadata.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct date {
    int year, month, day;
} date;

static const struct {
    const char *name, *spellings;
} calendars[TW_CALENDARS] = {
    {"standard", "standard|gregorian|utc|tai"},
    {"proleptic_gregorian", "proleptic?gregorian"},
    {"julian", "julian"},
    {"noleap", "noleap|no?leap|365?day|365?days|365"},
    {"all_leap", "all?leap|366?day|366?days|366"},
    {"360_day", "360?day|360?days|360"},
};

bool tw_find_calendar(const char *name, tw_calendar *calendar) {
    for (*calendar = 0; *calendar < TW_CALENDARS; ++*calendar)
        if (!*name || tw_fits(name, calendars[*calendar].spellings))
            return true;
    return false;
}

const char *tw_calendar_name(tw_calendar calendar) { return calendars[calendar].name; }

bool tw_calendars_agree(tw_calendar one, tw_calendar other) {
    return one == other || (one <= TW_JULIAN && other <= TW_JULIAN);
}

static int64_t divide_down(int64_t value, int64_t unit) {
    return value / unit - (value % unit < 0);
}

/* From 1970-01-01. A day past the end of its month counts on into the next. */
static int64_t day_number(date when, tw_calendar calendar) {
    if (calendar == TW_360_DAYS)
        return (when.year - 1970) * INT64_C(360) + (when.month - 1) * 30 + when.day - 1;
    /* Years that start in March end with the leap day, and their months follow one formula. */
    int64_t year = when.year - (when.month <= 2);
    int64_t days = (153 * ((when.month + 9) % 12) + 2) / 5 + when.day - 1;
    if (calendar == TW_NO_LEAP || calendar == TW_ALL_LEAP)
        return (year - 1969) * (calendar == TW_NO_LEAP ? 365 : 366) + days - 306;
    days += 365 * year + divide_down(year, 4);
    bool before_reform = when.year * INT64_C(10000) + when.month * 100 + when.day < 15821015;
    if (calendar == TW_JULIAN || (calendar == TW_STANDARD_CALENDAR && before_reform))
        return days - 719470;
    return days - divide_down(year, 100) + divide_down(year, 400) - 719468;
}

static date date_of(int64_t number, tw_calendar calendar) {
    if (calendar == TW_STANDARD_CALENDAR)
        calendar = number < day_number((date){1582, 10, 15}, calendar) ? TW_JULIAN
                                                                       : TW_PROLEPTIC_GREGORIAN;
    double year_days = (double)(day_number((date){2400, 1, 1}, calendar) -
                                day_number((date){2000, 1, 1}, calendar)) /
                       400;
    date when = {1972 + (int)floor((double)number / year_days), 1, 1};
    while (day_number(when, calendar) > number)
        when.year--;
    for (when.month = 12; day_number(when, calendar) > number;)
        when.month--;
    when.day += (int)(number - day_number(when, calendar));
    return when;
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static bool take_digits(const char **at, int most, int *value) {
    const char *start = *at;
    for (*value = 0; is_digit(**at) && *at - start < most; ++*at)
        *value = *value * 10 + (**at - '0');
    return *at > start;
}

static bool take_one_of(const char **at, const char *characters) {
    bool found = **at && strchr(characters, **at);
    *at += found;
    return found;
}

static bool take_date(const char **at, date *when) {
    *when = (date){.month = 1, .day = 1};
    bool negative = take_one_of(at, "-");
    if (strspn(*at, "0123456789") == 8)
        return take_digits(at, 4, &when->year) && take_digits(at, 2, &when->month) &&
               take_digits(at, 2, &when->day) && !negative;
    bool whole = take_digits(at, 6, &when->year) &&
                 (!take_one_of(at, "-/") || take_digits(at, 2, &when->month)) &&
                 (!take_one_of(at, "-/") || take_digits(at, 2, &when->day));
    when->year *= negative ? -1 : 1;
    return whole && when->month >= 1 && when->month <= 12;
}

/* Hours, and optionally minutes and seconds, with or without colons. */
static bool take_clock(const char **at, double *seconds) {
    int parts[3] = {0};
    for (int part = 0; part < 3 && (part == 0 || take_one_of(at, ":") || is_digit(**at)); part++)
        if (!take_digits(at, 2, &parts[part]))
            return false;
    *seconds = parts[0] * 3600 + parts[1] * 60 + parts[2];
    if (take_one_of(at, "."))
        for (int place = 1; is_digit(**at); ++*at)
            *seconds += (**at - '0') * pow(10, -place++);
    return parts[1] < 60 && parts[2] <= 60 && *seconds <= TW_DAY_SECONDS;
}

static bool take_zone(const char **at, double *seconds) {
    *at += strspn(*at, " ");
    if (!**at || tw_fits(*at, "z|utc|gmt"))
        return true;
    bool west = **at == '-';
    take_one_of(at, "+-");
    bool whole = take_clock(at, seconds) && !**at;
    *seconds *= west ? -1 : 1;
    return whole;
}

bool tw_parse_date(const char *text, tw_calendar calendar, double *moment) {
    date when;
    double clock = 0, zone = 0;
    text += strspn(text, " ");
    if (!take_date(&text, &when))
        return false;
    text += strspn(text, " T_");
    if ((is_digit(*text) && !take_clock(&text, &clock)) || !take_zone(&text, &zone))
        return false;
    int64_t number = day_number(when, calendar);
    *moment = (double)number * TW_DAY_SECONDS + clock - zone;
    return date_of(number, calendar).day == when.day;
}

tw_date_text tw_format_date(double moment, tw_calendar calendar) {
    tw_date_text out = {"no date"};
    if (!(fabs(moment) <= TW_FARTHEST_MOMENT))
        return out;
    int64_t seconds = llround(moment), number = divide_down(seconds, 86400);
    unsigned clock = (unsigned)(seconds - number * 86400) % 86400;
    date when = date_of(number, calendar);
    (void)snprintf(out.text, sizeof out.text, "%04d-%02u-%02u %02u:%02u:%02u", when.year,
                   (unsigned)when.month % 100, (unsigned)when.day % 100, clock / 3600,
                   clock / 60 % 60, clock % 60);
    return out;
}
