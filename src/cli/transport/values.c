#include "cli/transport/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    double seconds;
} units[] = {
    {"", CLI_HOUR},         {"s", 1}, {"m", 60}, {"min", 60}, {"h", CLI_HOUR}, {"d", CLI_DAY},
    {"y", 365.25 * CLI_DAY}};

static bool is_in(cli_range range, double value) {
    return isfinite(value) && (range == CLI_FROM_ZERO ? value >= 0 : value > 0);
}

static const char *range_name(cli_range range) {
    return range == CLI_FROM_ZERO ? "from 0 up" : "above 0";
}

bool cli_is_number(const char *text, double *value) {
    char *end;
    *value = strtod(text, &end);
    return end != text && !*end && isfinite(*value);
}

tw_status cli_parse_number(const char *what, const char *text, cli_range range, double *value) {
    if (cli_is_number(text, value) && is_in(range, *value))
        return TW_OK;
    return tw_fail(TW_BAD_INPUT, "%s takes a number %s, not '%s'", what, range_name(range), text);
}

/* 1.1 h must not end a hair after 3,960 s, which may be the winds' last time. */
static double without_rounding(double seconds) {
    return fabs(seconds - round(seconds)) <= 1e-14 * seconds ? round(seconds) : seconds;
}

tw_status cli_parse_span(const char *what, const char *text, cli_range range, double *seconds) {
    char *unit;
    double number = strtod(text, &unit);
    for (size_t i = 0; i < sizeof units / sizeof *units && unit != text; i++) {
        *seconds = without_rounding(number * units[i].seconds);
        if (strcmp(unit, units[i].name) == 0 && is_in(range, *seconds))
            return TW_OK;
    }
    return tw_fail(
        TW_BAD_INPUT,
        "%s takes a time %s, in hours or with a unit (90s, 20min, 6h, 8d, 30y), not '%s'", what,
        range_name(range), text);
}

static bool reads_best_in(double seconds, double unit, double least_with_fraction) {
    return seconds >= least_with_fraction * unit || (seconds >= unit && fmod(seconds, unit) == 0);
}

tw_text cli_text_span(double seconds) {
    bool is_odd_hours = fmod(seconds, CLI_HOUR) == 0 && fmod(seconds, CLI_DAY) != 0;
    if (seconds > 3 * CLI_DAY && !is_odd_hours)
        return tw_text_of("%.4g d", seconds / CLI_DAY);
    if (reads_best_in(seconds, CLI_HOUR, 2))
        return tw_text_of("%.5g h", seconds / CLI_HOUR);
    if (reads_best_in(seconds, 60, 30))
        return tw_text_of("%.4g min", seconds / 60);
    return tw_text_of("%.4g s", seconds);
}
