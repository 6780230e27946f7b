/* Rows of the winds and the tracers, as kernels see them. A row may be read and written up to a
 * whole number of vectors; the cells beyond its end have no air. */
#ifndef TW_TRANSPORT_KERNELS_ROWS_H
#define TW_TRANSPORT_KERNELS_ROWS_H

#include "simd/lanes.h"
#include "transport/run.h"

enum { LINE_REALS = TW_ALIGNMENT / TW_REAL_BYTES };

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define EACH_VECTOR(x, count) for (int64_t x = 0; (x) < (count); (x) += VEC_LANES)

/* A row of a wind field, weighted between the two ends of the interval. */
typedef struct blend {
    const real *from, *to; /* the second is null if it would be the same */
    real from_weight, to_weight;
} blend;

/* For the levels of TW_FLUX_Z, one more is the floor. */
TW_INLINE real *moment_row(const tw_transport *run, const tw_moment *moment, int field, int64_t y,
                           int64_t level) {
    const tw_field *rows =
        &moment->fields[field == TW_FLUX_Z && level == run->levels ? TW_FLOOR : field];
    const int64_t stored = y - run->ranks.first + run->ranks.halo;
    return (real *)rows->levels[0] + stored * rows->strides[2] + level * rows->strides[1] +
           LINE_REALS;
}

TW_INLINE blend blend_of(const tw_transport *run, int field, int64_t y, int64_t level, double share,
                         double scale) {
    const real *from = moment_row(run, &run->moments[0], field, y, level);
    if (field == TW_AIR ? !run->air_varies : run->steady)
        return (blend){from, NULL, (real)scale, 0};
    return (blend){from, moment_row(run, &run->moments[1], field, y, level),
                   (real)((1 - share) * scale), (real)(share * scale)};
}

TW_INLINE blend blend_from(blend b, int64_t x) {
    return (blend){b.from + x, b.to ? b.to + x : NULL, b.from_weight, b.to_weight};
}

TW_INLINE vec blend_load(blend b, int64_t x) {
    const vec from = b.from_weight * vec_load(b.from + x);
    return b.to ? vec_fma(vec_set(b.to_weight), vec_load(b.to + x), from) : from;
}

TW_INLINE real blend_value(blend b, int64_t x) {
    return b.from_weight * b.from[x] + (b.to ? b.to_weight * b.to[x] : 0);
}

TW_PREFETCHER fetch_blend(blend b, int64_t x, int64_t count) {
    tw_fetch(b.from + x, count * TW_REAL_BYTES);
    if (b.to)
        tw_fetch(b.to + x, count * TW_REAL_BYTES);
}

TW_INLINE vec positive_part(vec v) { return vec_max(v, vec_zero()); }
TW_INLINE vec negative_part(vec v) { return vec_min(v, vec_zero()); }

/* As a divisor. Where there is no air, nothing flows either. */
TW_INLINE vec never_empty(vec air) { return air + (real)1e-30; }

/* It has a cache line before it. */
TW_INLINE real *scratch_row(const tw_transport *run, int thread, int row) {
    return (real *)tw_scratch(run, thread, row) + LINE_REALS;
}

/* One tracer of the batch, in one step. */
typedef struct pass {
    const tw_transport *run;
    const tw_frame *frame;
    tw_step step;
    int thread, tracer, field;
    const tw_tracer *given;
    double decay;
} pass;

TW_INLINE pass pass_of(const tw_frame *frame, int place, int thread) {
    const tw_transport *run = frame->data;
    const tw_carried *tracer = &run->tracers[run->batch_first + place];
    return (pass){run,
                  frame,
                  tw_step_of(&run->stretch, frame->step),
                  thread,
                  run->batch_first + place,
                  place * tw_fields_a_tracer(run),
                  &tracer->given,
                  tracer->stepwise_decay};
}

TW_INLINE real *frame_row(const tw_frame *frame, int field, int time_level, int64_t y,
                          int64_t level) {
    const int64_t *strides = frame->fields[field].strides;
    return (real *)frame->fields[field].levels[time_level] + y * strides[2] + level * strides[1] +
           LINE_REALS;
}

TW_INLINE real survival(const pass *p, double seconds) {
    return p->decay > 0 ? (real)exp(-p->decay * seconds) : 1;
}

/* The tracer that crosses an edge. */
typedef struct crossing {
    vec in, out;
} crossing;

/* A row in a halo is counted by its owner. */
TW_INLINE void count_crossed(const pass *p, int64_t y, int64_t level, double in, double out) {
    if (tw_owns(p->run, y))
        tw_tally_step(tw_tally_of(p->run, y, level, p->tracer), &p->step,
                      (double[TW_WAYS]){in, out});
}

/* Where the group of merged cells that starts at `first` ends. */
TW_INLINE int64_t group_end(int64_t first, int64_t width, int64_t nx) {
    return first + 2 * width > nx ? nx : first + width;
}

/* cells.c */
#define merge_groups TW_VARIANT(tw_merge_groups)
#define add_sources TW_VARIANT(tw_add_sources)
#define tidy_row TW_VARIANT(tw_tidy_row)
/* Gives the cells of each group their mean, by mass. */
void merge_groups(const tw_transport *run, real *row, int64_t y, blend air);
/* What the continuous releases give to a row during the step's span. */
void add_sources(const pass *p, real *row, int64_t y, int64_t level);
void tidy_row(const tw_transport *run, void *row, int64_t y, int64_t level);

/* The cells before and after a row hold its other end, or else its own end again. */
TW_INLINE void set_ghosts(const tw_transport *run, real *row) {
    const int64_t last = run->nx - 1;
    row[-1] = row[run->geometry.periodic ? last : 0];
    row[last + 1] = row[run->geometry.periodic ? 0 : last];
}

#define find_surplus TW_VARIANT(tw_find_surplus)
#define build_fluxes TW_VARIANT(tw_build_fluxes)
tw_row_job find_surplus, build_fluxes;

#define before_y TW_VARIANT(tw_before_y)
#define along_y TW_VARIANT(tw_along_y)
#define after_y TW_VARIANT(tw_after_y)
#define unsplit TW_VARIANT(tw_unsplit)
tw_box_function before_y, along_y, after_y, unsplit;

#endif
