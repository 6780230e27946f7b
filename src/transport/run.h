/* The inside of a run. Each group of members names the file that fills it in.
 *
 * A field is stored by row, level and x, so the engine's y is the level and its z is the row. Each
 * flux lies on the side before its cell, in kg/s towards the higher index. */
#ifndef TW_TRANSPORT_RUN_H
#define TW_TRANSPORT_RUN_H

#include "base/memory.h"
#include "base/threads.h"
#include "stencil/boxes.h"
#include "transport/continuity/balance.h"
#include "transport/ranks.h"
#include "transport/steps.h"

/* The floor is the flux under the lowest level. */
enum { TW_FLUX_X, TW_FLUX_Y, TW_FLUX_Z, TW_FLOOR, TW_AIR, TW_WIND_FIELDS };

/* The winds at one end of the present interval. */
typedef struct tw_moment {
    tw_field fields[TW_WIND_FIELDS]; /* the second has none that would equal the first's */
    double *pressures;               /* at the surface, on hybrid levels */
    int64_t time;                    /* the index, or -1 */
    double rate;                     /* the Courant number of a step of one second */
} tw_moment;

typedef struct tw_carried {
    tw_tracer given;
    double decay;          /* per second */
    double stepwise_decay; /* the same, or 0 where it is left to the end of the stretch */
    tw_field ratio, kept;
    double start, released;
    tw_tally tally;
} tw_carried;

typedef struct tw_source {
    tw_release given;
    int64_t x, y, level;
} tw_source;

static inline double tw_end_of(const tw_source *s) { return s->given.start + s->given.duration; }

/* In kg/s, during a stretch that starts at that time. */
static inline double tw_rate_of(const tw_source *s, double time) {
    return s->given.start <= time && time < tw_end_of(s)
               ? s->given.amount / (tw_end_of(s) - s->given.start)
               : 0;
}

/* For a parabola of PPM. Half the cell's slope comes from the jumps on its two sides. Its rise from
 * a side to the mean, or on to the other, comes from the jump there and the half slopes of that
 * neighbour and of the cell. */
typedef struct tw_cell_weights {
    double slope[2], low[3], high[3];
} tw_cell_weights;

typedef void tw_row_job(tw_transport *run, int64_t y, int thread);

typedef struct tw_transport_kernels {
    /* Both take the winds as read. The second fills the moment `building`, and `row_values`. */
    tw_row_job *surplus, *fluxes;
    /* Evens out each group of cells in a row of a tracer, at the present time. */
    void (*tidy)(const tw_transport *run, void *row, int64_t y, int64_t level);
    tw_box_function *split_stages[3], *unsplit_stage;
} tw_transport_kernels;

enum { TW_SCRATCH_ROWS = 24, TW_LEAST_SCRATCH_ROW = 160, TW_MOST_STAGES = 3 };

struct tw_transport {
    /* setup.c, create.c */
    tw_transport_setup setup; /* with the duration and any fixed dt filled in */
    const tw_winds *winds;
    int64_t nx, ny, levels;
    bool steady, air_varies;
    tw_ranks ranks;
    tw_geometry geometry;
    const tw_transport_kernels *kernels;
    /* storage.c */
    int64_t real_bytes, lead, width; /* a stored row has `lead` reals before its `width` */
    int threads;
    int64_t scratch_row; /* in doubles */
    double *scratch;     /* TW_SCRATCH_ROWS for each thread */
    double *row_values;  /* one for each row */
    tw_carried *tracers;
    tw_tally *tallies; /* of this stretch, by own row, level and tracer */
    /* reading.c */
    double *u, *v;
    int64_t read_time, read_first, read_rows;
    double typical_speed;
    /* ground.c */
    double *depths;        /* how many levels of each column have air */
    int64_t *group_widths; /* of the cells that are one, in each row; the last group has the rest */
    bool ground_may_rise;  /* at times that were not looked at */
    double *first_pressures, *pressure_weights;
    /* level_weights.c */
    tw_cell_weights *level_weights;
    /* fluxes.c */
    double *conductances, *flows, *surplus;
    double side_capacity; /* the flow through a typical side at 1 m/s */
    tw_air_balance *balance;
    tw_moment moments[2], *building;
    int64_t interval; /* its first wind time */
    bool has_fluxes;
    /* separable.c; inverses, or null */
    void *per_column_air; /* [ny][width] */
    double *per_level_share;
    /* create.c; with more, the steps would outlast the ground that was surveyed */
    double longest_step;
    /* releases.c */
    tw_source *sources;
    int64_t *first_source; /* of each row, and one more */
    /* engine.c */
    tw_scheme scheme;
    tw_box_update updates[TW_MOST_STAGES];
    tw_stencil *stencil;
    bool is_beyond_cache;
    int batch, batch_first, batch_count; /* the most tracers in a pass, and those of this one */
    /* budget.c, decay.c */
    const tw_carried *in_hand;
    double share_left;
    /* advance.c */
    bool begun;
    tw_stretch stretch;
    int64_t steps_taken; /* with the parts of fixed steps that were cut */
    tw_transport_info info;
};

/* In seconds from the start of the run. */
static inline double tw_wind_time(const tw_transport *run, int64_t index) {
    const double *times = run->winds->times;
    return run->steady ? (index ? INFINITY : 0) : times[index] - times[0] - run->setup.start;
}

static inline double tw_interval_seconds(const tw_transport *run) {
    return tw_wind_time(run, run->interval + 1) - tw_wind_time(run, run->interval);
}

static inline double tw_present_share(const tw_transport *run) {
    return (run->info.time - tw_wind_time(run, run->interval)) / tw_interval_seconds(run);
}

/* The first cell of a row. */
static inline void *tw_row_of(const tw_transport *run, const tw_field *field, int array, int64_t y,
                              int64_t level) {
    const int64_t stored = y - run->ranks.first + run->ranks.halo;
    return (char *)field->levels[array] +
           (stored * field->strides[2] + level * field->strides[1] + run->lead) * run->real_bytes;
}

/* Rows are too short for the processor to foresee the next. */
TW_PREFETCHER tw_fetch(const void *row, int64_t bytes) {
#pragma GCC unroll 4
    for (int64_t at = 0; at < bytes; at += TW_ALIGNMENT)
        __builtin_prefetch((const char *)row + at, 0, 2);
}

static inline double *tw_scratch(const tw_transport *run, int thread, int row) {
    return run->scratch + (thread * TW_SCRATCH_ROWS + row) * run->scratch_row;
}

static inline bool tw_owns(const tw_transport *run, int64_t y) {
    return y >= run->ranks.first && y < run->ranks.end;
}

static inline tw_tally *tw_tally_of(const tw_transport *run, int64_t y, int64_t level, int tracer) {
    return run->tallies + ((y - run->ranks.first) * run->levels + level) * run->setup.tracer_count +
           tracer;
}

/* Between two interfaces, in kg/m^2, are `a` + `b` times the surface pressure. */
typedef struct tw_load {
    double a, b;
} tw_load;

static inline tw_load tw_load_between(const tw_transport *run, int64_t top, int64_t bottom) {
    const double *a = run->winds->grid.a, *b = run->winds->grid.b;
    return (tw_load){(a[bottom] - a[top]) / TW_GRAVITY, b ? (b[bottom] - b[top]) / TW_GRAVITY : 0};
}

/* Whether air can leave a column of that depth through its bottom. */
static inline bool tw_has_open_floor(const tw_transport *run, double depth) {
    return run->winds->grid.open_bottom && depth == (double)run->levels;
}

/* The fields of the scheme are those of the tracers in a batch, and then the winds. */
static inline int tw_fields_a_tracer(const tw_transport *run) {
    return 1 + (run->setup.scheme == TW_LEAPFROG);
}

#endif
