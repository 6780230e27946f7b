#include "cli/transport/tracers.h"

#include "cli/command.h"
#include "cli/transport/values.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The first three also follow a release's place, as in -100,45,amount=5. */
typedef enum property { AMOUNT, DURATION, DELAY, INIT, INFLOW, HALF_LIFE, PROPERTIES } property;
static const char *const property_names[PROPERTIES] = {"amount", "duration", "delay",
                                                       "init",   "inflow",   "half-life"};
enum { LONGEST_NAME = 64 };

static cli_tracers all;

/* The tracer that is being described. */
static struct {
    bool is_named, has[PROPERTIES];
    int64_t first_release;
    tw_release usual; /* for its releases, where they hold NaN */
} latest;

static void begin_tracer(const char *name) {
    all.names[all.count++] = name ? name : "tracer";
    memset(&latest, 0, sizeof latest);
    latest.is_named = name;
    latest.first_release = all.release_count;
    latest.usual.amount = 1;
}

static int latest_index(void) {
    if (all.count == 0)
        begin_tracer(NULL);
    return all.count - 1;
}

static double or_usual(double value, double usual) { return isnan(value) ? usual : value; }

static tw_status end_tracer(void) {
    tw_text owner =
        latest.is_named ? tw_text_of("--tracer %s: ", all.names[all.count - 1]) : (tw_text){""};
    bool has_release = latest.first_release < all.release_count;
    for (property p = AMOUNT; p <= DELAY && !has_release; p++)
        if (latest.has[p])
            return tw_fail(TW_BAD_INPUT, "%s--%s needs a --release", owner.text, property_names[p]);
    if (!has_release && !latest.has[INIT] && !latest.has[INFLOW])
        return tw_fail(TW_BAD_INPUT, "%sthere is nothing to carry; add --release or --init",
                       owner.text);
    for (int64_t i = latest.first_release; i < all.release_count; i++) {
        tw_release *release = &all.releases[i];
        release->amount = or_usual(release->amount, latest.usual.amount);
        release->duration = or_usual(release->duration, latest.usual.duration);
        release->start = or_usual(release->start, latest.usual.start);
    }
    return TW_OK;
}

static tw_status check_name(const char *what, const char *name) {
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || name[length] == '_')
        length++;
    if (!isalpha((unsigned char)*name) || name[length] || length > LONGEST_NAME)
        return tw_fail(TW_BAD_INPUT,
                       "%s takes a name of up to %d letters, digits and underscores that begins "
                       "with a letter, not '%s'",
                       what, LONGEST_NAME, name);
    for (int i = 0; i < all.count; i++)
        if (strcmp(name, all.names[i]) == 0)
            return tw_fail(TW_BAD_INPUT, "two tracers are called '%s'", name);
    return TW_OK;
}

tw_status cli_take_tracer(const char *what, const char *text) {
    if (all.count > 0 && !latest.is_named)
        return tw_fail(TW_BAD_INPUT, "%s %s must come before the options that describe it", what,
                       text);
    if (all.count == TW_MAX_TRACERS)
        return tw_fail(TW_BAD_INPUT, "a run takes at most %d tracers", TW_MAX_TRACERS);
    tw_status status = all.count > 0 ? end_tracer() : TW_OK;
    if (status == TW_OK)
        status = check_name(what, text);
    if (status == TW_OK)
        begin_tracer(text);
    return status;
}

static tw_status set_release(const char *what, property which, const char *text,
                             tw_release *release) {
    if (which == AMOUNT)
        return cli_parse_number(what, text, CLI_ABOVE_ZERO, &release->amount);
    return cli_parse_span(what, text, CLI_FROM_ZERO,
                          which == DURATION ? &release->duration : &release->start);
}

static const char *release_property_name(int which) {
    return which <= DELAY ? property_names[which] : NULL;
}

static tw_status read_setting(char *setting, tw_release *release) {
    const char *name = strsep(&setting, "=");
    int which;
    tw_status status = cli_parse_choice("a release", name, release_property_name, &which);
    return status == TW_OK ? set_release(name, which, setting, release) : status;
}

static tw_status place_release(const double *numbers, int count, tw_release *release) {
    release->x = numbers[0];
    release->y = numbers[1];
    release->pressure = numbers[2] * CLI_PASCALS_PER_HPA;
    if (fabs(release->y) > 90)
        return tw_fail(TW_BAD_INPUT, "%g is no latitude; the longitude comes first", release->y);
    if (fabs(release->x) > 360)
        return tw_fail(TW_BAD_INPUT, "the longitude must be from -360 to 360");
    if (count == 3 && release->pressure <= 0)
        return tw_fail(TW_BAD_INPUT,
                       "the pressure must be above 0; leave it out for the lowest layer");
    return TW_OK;
}

static tw_status read_release(char *parts, tw_release *release) {
    double numbers[3] = {0};
    int count = 0;
    char *part = strsep(&parts, ",");
    for (; part && count < 3 && cli_is_number(part, &numbers[count]); count++)
        part = strsep(&parts, ",");
    for (; count >= 2 && part && strchr(part, '='); part = strsep(&parts, ","))
        if (read_setting(part, release) != TW_OK)
            return TW_BAD_INPUT;
    if (count < 2 || part)
        return tw_fail(TW_BAD_INPUT, "the form is LON,LAT or LON,LAT,HPA, such as -100,45,500");
    return place_release(numbers, count, release);
}

tw_status cli_take_release(const char *what, const char *text) {
    tw_release release = {.tracer = latest_index(), .amount = NAN, .start = NAN, .duration = NAN};
    tw_release *releases = reallocarray(all.releases, all.release_count + 1, sizeof release);
    if (!releases)
        return tw_fail_memory("the releases");
    all.releases = releases;
    char *parts = strdup(text);
    tw_status status = parts ? read_release(parts, &release) : tw_fail_memory("the releases");
    free(parts);
    all.releases[all.release_count++] = release;
    return status == TW_OK ? TW_OK : tw_fail(status, "%s %s: %s", what, text, tw_last_error());
}

static tw_status set_initial(const char *what, const char *text, int index) {
    tw_tracer *tracer = &all.tracers[index];
    if (cli_is_number(text, &(double){0})) {
        tw_status status = cli_parse_number(what, text, CLI_FROM_ZERO, &tracer->initial);
        if (!latest.has[INFLOW])
            tracer->inflow = tracer->initial;
        return status;
    }
    /* The last colon, as WRF's file names have some of their own. */
    const char *colon = strrchr(text, ':');
    if (!colon || colon == text || !colon[1])
        return tw_fail(TW_BAD_INPUT,
                       "%s takes a number, or FILE:VAR such as plume.nc:tracer, not '%s'", what,
                       text);
    all.fields[index] = (cli_field){strndup(text, colon - text), colon + 1};
    return all.fields[index].path ? TW_OK : tw_fail_memory("a file's name");
}

static tw_status refuse_second(const char *what, property which, const char *text) {
    if (which <= DELAY)
        return tw_fail(TW_BAD_INPUT,
                       "%s is given twice for one tracer. For one release alone, write --release "
                       "LON,LAT,%s=%s",
                       what, property_names[which], text);
    return tw_fail(TW_BAD_INPUT, "%s is given twice for one tracer; --tracer NAME begins another",
                   what);
}

tw_status cli_take_property(const char *what, const char *text) {
    property which = AMOUNT;
    while (which < HALF_LIFE && strcmp(what + strlen("--"), property_names[which]) != 0)
        which++;
    int index = latest_index();
    if (latest.has[which])
        return refuse_second(what, which, text);
    latest.has[which] = true;
    switch (which) {
    case INIT:
        return set_initial(what, text, index);
    case INFLOW:
        return cli_parse_number(what, text, CLI_FROM_ZERO, &all.tracers[index].inflow);
    case HALF_LIFE:
        return cli_parse_span(what, text, CLI_ABOVE_ZERO, &all.tracers[index].half_life);
    default:
        return set_release(what, which, text, &latest.usual);
    }
}

tw_status cli_finish_tracers(bool are_built_in, const cli_tracers **tracers) {
    if (are_built_in && all.count > 0)
        return tw_fail(TW_BAD_INPUT,
                       "--case has its own tracer; leave out the options for tracers and releases");
    *tracers = &all;
    (void)latest_index();
    return are_built_in ? TW_OK : end_tracer();
}

void cli_free_tracers(void) {
    for (int i = 0; i < all.count; i++)
        free(all.fields[i].path);
    free(all.releases);
    all = (cli_tracers){0};
}
