/* What is kept of a transport run for its report, and the parts of the page that show it. */
#ifndef TW_REPORT_PLUME_RECORD_H
#define TW_REPORT_PLUME_RECORD_H

#include "report/html/chart.h"
#include "report/html/scale.h"
#include "report/json.h"
#include "report/map/grid.h"
#include "report/plume.h"

enum { TW_PLUME_FRAMES = 49, TW_PLUME_RELEASES = 32 };

/* One tracer at one time. */
typedef struct tw_plume_field {
    float *burden;        /* in kg/m², on the map's grid */
    double *layer_masses; /* in kg */
    double negative_mass;
    tw_spread ratios; /* of the cells with air */
} tw_plume_field;

typedef struct tw_plume_frame {
    int64_t number; /* among all that were given */
    double seconds;
    tw_text date;
    double air_mass;
    tw_plume_field fields[TW_PLUME_DRAWN];
    tw_budget *budgets; /* for each tracer; all NaN where none was given */
} tw_plume_frame;

typedef struct tw_plume_tracer {
    tw_spread ratios; /* in all frames, kept or not */
    int64_t release_count;
    tw_release releases[TW_PLUME_RELEASES]; /* the first ones */
} tw_plume_tracer;

struct tw_plume {
    tw_map_grid map;
    int64_t nx, ny, levels;
    double *a, *b; /* as in tw_wind_grid, but never null */
    int tracer_count, drawn;
    tw_plume_tracer tracers[TW_PLUME_DRAWN];
    json_t *names; /* an array */
    json_t *facts; /* under each heading, an array of labels and texts in turn */

    /* The frames kept are the latest and those whose number is a multiple of the stride. */
    int64_t frames_given, stride;
    int frame_count, capacity;
    tw_plume_frame frames[TW_PLUME_FRAMES];
};

static inline const tw_plume_frame *tw_plume_latest(const tw_plume *plume) {
    return &plume->frames[plume->frame_count - 1];
}

static inline const char *tw_plume_name(const tw_plume *plume, int tracer) {
    return json_string_value(json_array_get(plume->names, tracer));
}

static inline int tw_plume_releases_kept(const tw_plume_tracer *tracer) {
    return tracer->release_count < TW_PLUME_RELEASES ? tracer->release_count : TW_PLUME_RELEASES;
}

/* The field's mass in all layers. */
double tw_plume_mass(const tw_plume *plume, const tw_plume_field *field);

/* The time axis, and each kept frame's place on it. */
typedef struct tw_plume_clock {
    const char *unit;
    double seconds; /* in one unit */
    tw_axis axis;
    double times[TW_PLUME_FRAMES];
} tw_plume_clock;

/* This and the functions below need at least one frame. */
tw_plume_clock tw_plume_clock_of(const tw_plume *plume);
/* "6 h" */
tw_text tw_plume_time(const tw_plume_clock *clock, double seconds);

tw_status tw_plume_write_maps(const tw_plume *plume, int tracer, FILE *page);
tw_status tw_plume_write_profile(const tw_plume *plume, int tracer, FILE *page);
void tw_plume_write_mass_chart(const tw_plume *plume, int tracer, FILE *page);
void tw_plume_write_budgets(const tw_plume *plume, FILE *page);

#endif
