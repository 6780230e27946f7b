/* Telling the user what was found in the files, and what was assumed. */
#include "io/netcdf/projection.h"
#include "io/netcdf/units.h"
#include "io/netcdf/wind_files.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 2, 3))) static void say(tw_wind_files *files, const char *format,
                                                      ...) {
    size_t used = strlen(files->description);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(files->description + used, sizeof files->description - used, format, arguments);
    va_end(arguments);
}

static void describe_winds(tw_wind_files *files, tw_variable u) {
    const tw_winds *winds = &files->winds;
    say(files, "Winds\t%s and %s, ", files->u.example->name.text, files->v.example->name.text);
    if (tw_has_units(u))
        say(files, "in %s", tw_attribute(u, "units").text);
    else
        say(files, "taken to be in m/s");
    if (winds->staggered)
        say(files, ", staggered");
    if (winds->grid.kind == TW_GRID_CURVED)
        say(files, ", %s%s", files->direction_assumed ? "taken to be " : "",
            winds->earth_relative ? "earth-relative" : "grid-relative");
    if (*files->member.text)
        say(files, ", of member %s", files->member.text);
    say(files, "\n");
}

static void describe_grid(tw_wind_files *files, tw_variable u) {
    const tw_wind_grid *grid = &files->winds.grid;
    say(files, "Grid\t%ld x %ld", (long)grid->nx, (long)grid->ny);
    if (grid->kind == TW_GRID_CURVED) {
        int64_t middle = grid->ny / 2 * grid->nx + grid->nx / 2;
        tw_words mapping = tw_attribute(tw_mapping_of(u), "grid_mapping_name");
        say(files, ", %s, round longitude %.2f, latitude %.2f%s\n",
            *mapping.text ? mapping.text : "curved", grid->x[middle], grid->y[middle],
            files->frame.frozen ? ", held at its first position" : "");
        return;
    }
    say(files,
        grid->kind == TW_GRID_PLANE ? ", a plane, x %g to %g m, y %g to %g m\n"
                                    : ", longitude %g to %g, latitude %g to %g\n",
        grid->x[0], grid->x[grid->nx - 1], grid->y[0], grid->y[grid->ny - 1]);
}

static void describe_levels(tw_wind_files *files) {
    static const char *const kinds[] = {[TW_PRESSURE_LEVELS] = "pressure",
                                        [TW_SIGMA_LEVELS] = "sigma",
                                        [TW_HYBRID_LEVELS] = "hybrid",
                                        [TW_ETA_LEVELS] = "WRF eta",
                                        [TW_FITTED_LEVELS] = "model"};
    const tw_levels *levels = &files->levels;
    const tw_layers *layers = &levels->layers;
    int64_t count = layers->middles.count;
    double highest = tw_usual_pressure(layers->middles.at[0]) / 100;
    if (count == 1) {
        if (levels->kind == TW_UNKNOWN_LEVEL)
            say(files, "Levels\tone, of no known pressure");
        else
            say(files, "Levels\tone, at %s%g hPa", levels->kind == TW_LONE_LEVEL ? "about " : "",
                highest);
        say(files, ", as a closed layer from %g to %g hPa\n", layers->a[0] / 100,
            layers->a[1] / 100);
        return;
    }
    say(files, "Levels\t%ld %s levels, %s%.4g to %.4g hPa; %s top, %s bottom\n", (long)count,
        kinds[levels->kind], layers->follow_ground ? "about " : "", highest,
        tw_usual_pressure(layers->middles.at[count - 1]) / 100,
        layers->open_top ? "open" : "closed", layers->open_bottom ? "open" : "closed");
    if (levels->kind == TW_FITTED_LEVELS)
        say(files, "Coefficients\tfitted to %s, within %.2g hPa\n", levels->source.text,
            levels->misfit / 100);
    else if (levels->kind == TW_HYBRID_LEVELS &&
             strcmp(levels->source.text, files->frame.path) != 0)
        say(files, "Coefficients\tfrom %s\n", levels->source.text);
}

static void describe_surface(tw_wind_files *files) {
    const tw_surface *surface = &files->surface;
    if (surface->base.example)
        say(files, "Surface pressure\tMU + MUB + P_TOP, that of the dry air\n");
    else if (tw_surface_exists(surface))
        say(files, "Surface pressure\t%s%s\n", surface->main.example->name.text,
            surface->logarithmic ? ", as ln(Pa)" : "");
    else if (*files->unused_surface)
        say(files, "Surface pressure\tnot used: %s\n", files->unused_surface);
}

static void describe_spacing(tw_wind_files *files) {
    enum { GAP = 5 };
    double least = INFINITY, most = 0;
    for (int64_t i = 1; i < files->winds.time_count; i++) {
        least = fmin(least, files->times[i] - files->times[i - 1]);
        most = fmax(most, files->times[i] - files->times[i - 1]);
    }
    double unit = least >= 2 * TW_DAY_SECONDS ? TW_DAY_SECONDS : least >= 3600 ? 3600 : 60;
    say(files, ", every %g", least / unit);
    if (most > least)
        say(files, " to %g", most / unit);
    say(files, unit > 3600 ? " days" : unit > 60 ? " h" : " min");
    if (most >= GAP * least)
        say(files,
            "; winds are interpolated across the long gaps, so check that no file is missing");
}

static void describe_times(tw_wind_files *files) {
    int64_t count = files->winds.time_count;
    tw_calendar calendar = tw_calendar_of(files);
    tw_date_text first = tw_format_date(files->records[0].moment, calendar);
    if (count == 1) {
        say(files, "Times\t%s, so the wind is steady",
            files->records->piece->times.dated ? first.text : "none");
    } else {
        say(files, "Times\t%ld, from %s to %s", (long)count, first.text,
            tw_format_date(files->records[count - 1].moment, calendar).text);
        describe_spacing(files);
    }
    if (calendar > TW_PROLEPTIC_GREGORIAN)
        say(files, ", in the %s calendar", tw_calendar_name(calendar));
    if (files->u.repeats > 0)
        say(files, "; %ld repeated, and left out", (long)files->u.repeats);
    if (files->u.count > count || files->v.count > count)
        say(files, "; others have only one of the winds");
    say(files, "\n");
}

void tw_fill_description(tw_wind_files *files, tw_variable u) {
    describe_winds(files, u);
    describe_grid(files, u);
    describe_levels(files);
    describe_surface(files);
    describe_times(files);
}

const char *tw_wind_files_describe(const tw_wind_files *files) { return files->description; }
