/* Stencils: you write the update of one point, and the engine runs it over a grid for many steps,
 * vectorised, on threads, and tiled in space and time. docs/stencil.md is the guide.
 *
 *     enum { U };
 *     TW_STAGE(heat, double) {
 *         TW_OUT(U) = 0.5 * TW_NOW(U) + 0.25 * (TW_NOW(U, -1) + TW_NOW(U, 1));
 *     }
 *     ...
 *     tw_scheme scheme = {.size = {n}, .fields[U].levels = {u, v}, .stages[0].update = heat};
 *     tw_stencil_run(&scheme, 1000, NULL);
 *
 * The result has the bits of the plain sweep: for each step, for each stage, for each point.
 * Stages are written in C, for GCC 11 or Clang 13 and later. */
#ifndef TILEWRIGHT_STENCIL_H
#define TILEWRIGHT_STENCIL_H

#include "stencil_stage.h"

/* Defines `name` as the update of one point, in fields of `type`: float or double. A block follows.
 * It may read anything that the run does not change, and has no effect but through TW_OUT. */
#define TW_STAGE(name, type) TW_DEFINE_STAGE_(name, type)
/* The same for sources and receivers, which run at the stage's `points`. */
#define TW_POINT_STAGE(name, type) TW_DEFINE_POINT_STAGE_(name, type)

/* The value of a field at an offset (dx, dy, dz) from this point. Offsets left out are 0. */
#define TW_NOW(...) TW_READ_(TW_LEVEL_NOW_, __VA_ARGS__, 0, 0, 0, 0)
/* The same one step ago; and in this step's result, as far as earlier stages have written it. */
#define TW_PREVIOUS(...) TW_READ_(TW_LEVEL_PREVIOUS_, __VA_ARGS__, 0, 0, 0, 0)
#define TW_NEXT(...) TW_READ_(TW_LEVEL_NEXT_, __VA_ARGS__, 0, 0, 0, 0)
/* This step's result, to be assigned or added to. */
#define TW_OUT(...) (*TW_CELL_(TW_LEVEL_OUT_, __VA_ARGS__, 0, 0, 0, 0))

/* This point's indices, the number of this step, and the stage's `data`. */
#define TW_X (+tw_here->point.at[0])
#define TW_Y (+tw_here->point.at[1])
#define TW_Z (+tw_here->point.at[2])
#define TW_STEP (+tw_here->point.frame->step)
#define TW_DATA ((const void *)tw_here->point.frame->data)
/* Only in a TW_POINT_STAGE: this point's place in `points`, and a store to `records[index]`. */
#define TW_POINT_NUMBER tw_number
#define TW_RECORD(index, value)                                                                    \
    ((void)tw_number, tw_record_(&tw_here->point, sizeof *tw_here->type, index,                    \
                                 &(__typeof__(*tw_here->type)){value}))

/* Before a short loop over offsets, which compilers otherwise leave to keep the stage scalar. */
#define TW_UNROLLED _Pragma("GCC unroll 32")

/* A function that uses the macros above: `TW_HELPER double f(TW_POINT(double), int more) {...}`,
 * called as `f(TW_HERE, 1)`. */
#define TW_HELPER TW_UNFUSED_ static inline __attribute__((always_inline))
#define TW_POINT(type) tw_point_##type *tw_here // NOLINT(bugprone-macro-parentheses)
#define TW_HERE TW_AT_SITE_(TW_USE_HELPER_, TW_CALL_, 0, 0, 0, 0, 0)

typedef struct tw_field {
    /* One array, updated in place; or two, now and previous, where the next overwrites the
     * previous; or three: now, previous, and room for the next. Each step moves a written field's
     * pointers round, so that levels[0] always holds the latest values. */
    void *levels[3];
    /* In elements, along x, y and z. All zeros means packed, with x fastest. A field that does not
     * vary along an axis has a stride of 0 there. Only where every x stride is 1 is a stage
     * vectorised. */
    int64_t strides[3];
} tw_field;

typedef enum tw_boundary {
    TW_FIXED = 0,    /* a stage leaves out a rim as wide as its furthest offset */
    TW_PERIODIC,     /* offsets wrap round */
    TW_ZERO_GRADIENT /* offsets stop at the last point */
} tw_boundary;

/* A negative `first` counts from the end. A count of 0 leaves the range to the boundary. */
typedef struct tw_range {
    int64_t first, count;
} tw_range;

typedef struct tw_stage {
    const tw_update *update; /* the name given to TW_STAGE or TW_POINT_STAGE */
    const void *data;
    /* Along x, y and z. A boundary of your own is a stage on a face of the grid. */
    tw_range ranges[3];
    /* For a TW_POINT_STAGE, in place of the ranges. The same point may come several times. */
    const int64_t (*points)[3];
    int64_t point_count;
    void *records; /* an array of the stage's type, for TW_RECORD */
    /* Only for offsets that planning cannot find: none is further than this. */
    int reach;
} tw_stage;

enum { TW_MAX_STAGES = 32 };

/* Both lists end at their first empty entry. */
typedef struct tw_scheme {
    int64_t size[3]; /* along x, y and z, with any fixed rim; 0 for an axis that is not used */
    tw_boundary boundaries[3];
    tw_field fields[TW_MAX_FIELDS];
    tw_stage stages[TW_MAX_STAGES];
    int64_t step; /* the number of the next step; runs advance it */
} tw_scheme;

/* All zeros, or a null pointer, gives the defaults. */
typedef struct tw_stencil_options {
    /* Called on the caller's thread whenever the scheme's step becomes a multiple of `every`. It
     * may change the fields' values. Returning false ends the run, with TW_CANCELLED. */
    bool (*callback)(void *context, tw_scheme *scheme);
    void *context;
    int64_t every;
    /* In place of the machine model's choice: the steps in a tile, and its sides, of which 0 is the
     * whole axis. They are cut down to what the scheme allows, and change no result. */
    int tile_steps;
    int64_t tile[3];
} tw_stencil_options;

/* Takes `steps` steps. Unless the message says otherwise, a failure leaves the fields as they were.
 */
TW_API tw_status tw_stencil_run(tw_scheme *scheme, int64_t steps,
                                const tw_stencil_options *options);

/* The same in parts, to plan once and run often. Planning finds each stage's reach, for which it
 * calls the stage on the fields' present values, and discards what it writes through TW_OUT. The
 * scheme must outlive the plan, and only its fields' values, `levels` and `step` may change. */
typedef struct tw_stencil tw_stencil;
TW_API tw_status tw_stencil_create(tw_scheme *scheme, const tw_stencil_options *options,
                                   tw_stencil **stencil);
TW_API tw_status tw_stencil_advance(tw_stencil *stencil, int64_t steps);
TW_API void tw_stencil_free(tw_stencil *stencil);

/* What was found and chosen, as lines of text. It lasts as long as the plan. */
TW_API const char *tw_stencil_describe(const tw_stencil *stencil);

/* Fills in a field with `levels` zeroed arrays, on huge pages, whose rows and planes are padded so
 * that they do not share cache sets. Any other arrays work too. */
TW_API tw_status tw_field_allocate(tw_field *field, tw_precision precision, const int64_t size[3],
                                   int levels);
/* Only for a field from tw_field_allocate. */
TW_API void tw_field_free(tw_field *field);

#endif
