/* Tracers carried by winds. docs/transport.md is the guide.
 *
 *     tw_release stack = {.x = -100, .y = 45, .pressure = 500e2, .amount = 1};
 *     tw_transport_setup setup = {.winds = winds, .duration = 24 * 3600,
 *                                 .releases = &stack, .release_count = 1};
 *     tw_transport *run;
 *     tw_transport_create(&setup, &run);
 *     tw_transport_advance(run, setup.duration);
 *     tw_transport_get(run, TW_MIXING_RATIO, 0, level, plane);
 *
 * Times are in seconds from the start of the run, masses in kg, and mixing ratios in kg/kg. A plane
 * is double[ny][nx], in either precision, and level 0 is the highest. One thread at a time may use
 * a run. */
#ifndef TILEWRIGHT_TRANSPORT_H
#define TILEWRIGHT_TRANSPORT_H

#include "winds.h"

typedef enum tw_transport_scheme {
    TW_PPM = 0,  /* piecewise parabolas: conservative, monotone and never negative */
    TW_LEAPFROG, /* central differences: conservative and the fastest, but with ripples */
    TW_UPWIND    /* first order, and so diffusive */
} tw_transport_scheme;

/* "ppm", "leapfrog" or "upwind"; null for any other number. */
TW_API const char *tw_transport_scheme_name(int scheme);

enum { TW_MAX_TRACERS = 256 };

typedef struct tw_tracer {
    double initial; /* its mixing ratio everywhere at the start; or see tw_transport_set */
    double inflow;  /* that of the air that enters the grid */
    /* In place of `inflow`, entering air is like that of the cell that it enters. Leapfrog would be
     * unstable with that, and ignores it. */
    bool zero_gradient;
    double half_life; /* 0 for no decay */
} tw_tracer;

/* Into the cell that holds the point. */
typedef struct tw_release {
    int tracer;
    double x, y;            /* longitude and latitude; metres on a plane */
    double pressure;        /* in Pa; 0 for the lowest layer with air */
    double amount;          /* in all */
    double start, duration; /* a duration of 0 is an instant */
} tw_release;

/* Only `winds`, and `duration` or `steps`, are needed. The winds must outlive the run; the rest is
 * copied. */
typedef struct tw_transport_setup {
    const tw_winds *winds;
    double start; /* in seconds after the winds' first time */
    double duration;
    int64_t steps; /* in place of the duration */
    /* By default the step is about the longest that is stable, and changes with the winds. With
     * `dt` or `steps` it is fixed, and all the winds of the run are read beforehand to check it. */
    double dt;

    tw_transport_scheme scheme;
    double filter; /* Robert and Asselin's for leapfrog, from 0 to 0.5 */
    tw_precision precision;

    int tracer_count; /* 0 is one tracer, all zeros */
    const tw_tracer *tracers;
    int64_t release_count;
    const tw_release *releases;

    /* Called a few times a second while stepping. Returning false ends the advance, with
     * TW_CANCELLED. */
    bool (*progress)(void *context, double time);
    void *context;
} tw_transport_setup;

typedef struct tw_transport tw_transport;

/* Refuses a run past the winds' last time, and a release outside the air. A `dt` that is too long
 * gives TW_UNSTABLE, and the message has the largest stable one. */
TW_API tw_status tw_transport_create(const tw_transport_setup *setup, tw_transport **run);
TW_API void tw_transport_free(tw_transport *run);

/* Goes on to exactly that time. Steps are cut to fit, so the stops have some effect on the
 * result. The threads have none. */
TW_API tw_status tw_transport_advance(tw_transport *run, double until);

typedef enum tw_transport_quantity {
    TW_MIXING_RATIO = 0, /* 0 under the ground */
    TW_AIR_MASS,         /* of each cell; 0 under the ground */
    TW_CELL_AREA,        /* in square metres */
    TW_EARLIER_RATIO     /* only leapfrog has it: the mixing ratio one step ago */
} tw_transport_quantity;

TW_API tw_status tw_transport_get(tw_transport *run, tw_transport_quantity quantity, int tracer,
                                  int64_t level, double *plane);

/* Sets a level of a tracer's initial field, before the run is advanced, or asked for a tracer or a
 * budget. Releases at the start are added to it. Values under the ground are ignored; the others
 * must be finite. */
TW_API tw_status tw_transport_set(tw_transport *run, int tracer, int64_t level,
                                  const double *plane);

/* now = start + inflow + released - outflow - decayed, to rounding. `start` includes the instant
 * releases at time 0, and `released` all others. */
typedef struct tw_budget {
    double start, now, inflow, released, outflow, decayed;
} tw_budget;

TW_API tw_status tw_transport_budget(tw_transport *run, int tracer, tw_budget *budget);

typedef struct tw_transport_info {
    double time, duration;
    int64_t steps;    /* so far */
    double dt;        /* the latest step; before the first, the fixed step or the stable one */
    double stable_dt; /* in the present winds */
    int64_t cells;    /* with those under the ground */
    bool periodic;    /* along x */
    /* The root mean square of the change to the horizontal winds that continuity needed, in m/s. */
    double wind_correction;
    double reading_seconds, preparing_seconds, stepping_seconds;
} tw_transport_info;

TW_API tw_transport_info tw_transport_describe(const tw_transport *run);

/* To go on later with the same bits, keep a bookmark and the planes of TW_MIXING_RATIO, and for
 * leapfrog those of TW_EARLIER_RATIO. Give them to a new run with the same setup, which asks for
 * each plane through `read`. */
TW_API int64_t tw_transport_bookmark_length(const tw_transport *run);
TW_API tw_status tw_transport_bookmark(tw_transport *run, double *bookmark);
typedef tw_status tw_plane_reader(void *context, tw_transport_quantity quantity, int tracer,
                                  int64_t level, double *plane);
TW_API tw_status tw_transport_resume(tw_transport *run, const double *bookmark,
                                     tw_plane_reader *read, void *context);

#endif
