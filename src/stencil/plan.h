/* A plan: what is known about a scheme, and how it is tiled. The files that fill it in are listed
 * in the order in which they do. */
#ifndef TW_STENCIL_PLAN_H
#define TW_STENCIL_PLAN_H

#include "base/status.h"
#include "tilewright/stencil.h"

enum { TW_AXES = 3, TW_MAX_TILE_STEPS = 128 };
#define TW_EACH_AXIS(axis)                                                                         \
    for (int axis = 0; (axis) < TW_AXES; (axis)++) // NOLINT(bugprone-macro-parentheses)
#define TW_AXIS_NAME(axis) ("xyz"[axis])

/* As a reach: to any point along the axis. */
#define TW_ANYWHERE (INT64_C(1) << 40)

typedef struct tw_box {
    int64_t first[TW_AXES], end[TW_AXES];
} tw_box;

typedef struct tw_planned_field {
    int level_count;
    int64_t strides[TW_AXES];
    bool written;
} tw_planned_field;

typedef struct tw_planned_stage {
    const tw_stage *given;
    tw_reach reaches[TW_MAX_FIELDS][TW_LEVEL_COUNT_];
    int64_t constant_margins[TW_AXES][2]; /* its furthest constant offsets, down and up */
    tw_box box;                           /* the points that it updates, or a box around them */
    int64_t margins[TW_AXES][2];          /* its furthest offsets of any kind */
    bool contiguous;      /* its fields have an x stride of 1, and it writes at no offset */
    bool shares_y_stride; /* all its fields have this one: */
    int64_t y_stride;
    int64_t *point_order; /* its points, sorted along the axis of the wavefront */
} tw_planned_stage;

/* The stage that carries a field's fixed rim from step to step, and its data. */
typedef struct tw_keeper {
    tw_stage stage;
    tw_box inside;
    int real_bytes;
} tw_keeper;

/* How far a stage, in one step of a tile, stays inside the tile's low and high sides. */
typedef struct tw_lag {
    int64_t low[TW_AXES], high[TW_AXES];
} tw_lag;

typedef struct tw_tiling {
    int steps;
    bool cut[TW_AXES];      /* otherwise the lags along the axis do not apply */
    int64_t sides[TW_AXES]; /* along an axis that is cut */
    int parts[TW_AXES];     /* that threads take side by side */
    int wave_axis;          /* the last that is cut, or 0 */
    int threads;
    int64_t bytes; /* that a tile keeps in use */
} tw_tiling;

/* One process's part of a grid that several share: planes [first, first + count) along `axis`,
 * stored with `halo` more on each side. All processes call the functions in the same order. */
typedef struct tw_partition {
    int axis;
    int64_t first, count, halo;
    int processes;
    void *context;
    /* Replaces each value by its largest in any process. */
    void (*agree)(void *context, int64_t *values, int count);
    /* Gives every process the same failure, if any has failed. */
    tw_status (*agree_on_status)(void *context, tw_status status);
    /* Fill `depth` planes of the halos, of all fields or of those that are written. The planes
     * that others need are copied by the first, so they may change before the second. */
    void (*begin_exchange)(void *context, const tw_stencil *plan, int64_t depth, bool all);
    void (*end_exchange)(void *context, const tw_stencil *plan);
    /* Called often between those two, on the caller's thread, to keep messages moving. */
    void (*continue_exchange)(void *context);
    /* Before the first exchange, with the greatest depth. */
    tw_status (*prepare)(void *context, const tw_stencil *plan, int64_t depth);
    void (*release)(void *context);
} tw_partition;

struct tw_stencil {
    tw_scheme *scheme;
    tw_stencil_options options;
    int most_steps;         /* that a tile could ever take */
    tw_partition partition; /* with an axis of -1 in a single process */

    /* scheme.c */
    int64_t size[TW_AXES];
    tw_box own; /* the points that this process answers for */
    int real_bytes, isa;
    int field_count, stage_count;
    tw_planned_field fields[TW_MAX_FIELDS];
    /* reach.c, place.c */
    tw_planned_stage *stages;
    /* keeper.c */
    tw_keeper keepers[TW_MAX_FIELDS];
    /* dependences.c */
    bool whole[TW_AXES]; /* tiles must not cut the axis */
    tw_lag *lags;        /* for each step and stage of the longest tile */
    /* tiling.c */
    tw_tiling tiling;
    /* describe.c */
    char *description;
};

TW_INTERNAL tw_status tw_check_scheme(tw_stencil *plan);
tw_status tw_find_reach(tw_stencil *plan, tw_planned_stage *stage);
void tw_place_stage(const tw_stencil *plan, tw_planned_stage *stage);
bool tw_leaves_rim(const tw_stencil *plan, const tw_planned_stage *stage, int axis);
tw_status tw_check_dependences(tw_stencil *plan);
tw_status tw_check_overlaps(const tw_stencil *plan);
tw_status tw_find_lags(tw_stencil *plan);
tw_status tw_choose_tiling(tw_stencil *plan);
tw_status tw_describe_plan(tw_stencil *plan);

/* The largest lags in a tile of that many steps. */
tw_lag tw_lag_after(const tw_stencil *plan, int steps);

/* Takes over the partition's context, also if it fails. A null partition means one process. */
TW_INTERNAL tw_status tw_stencil_create_in(tw_scheme *scheme, const tw_stencil_options *options,
                                           const tw_partition *partition, tw_stencil **stencil);

/* Which of a field's arrays holds a level, `steps` after they were in the scheme's order. */
static inline int tw_array_of(const tw_planned_field *field, int level, int steps) {
    const int age = level == TW_LEVEL_NOW_        ? 0
                    : level == TW_LEVEL_PREVIOUS_ ? 1
                                                  : field->level_count - 1;
    const unsigned turns = (unsigned)(age + (field->level_count - 1) * steps * field->written);
    return (int)(field->level_count == 3 ? turns % 3 : turns & (unsigned)(field->level_count - 1));
}

/* The address that point (0, 0, 0) would have in one of a field's arrays. */
static inline char *tw_origin_of(const tw_stencil *plan, int field, int array) {
    const tw_partition *p = &plan->partition;
    const int64_t skipped =
        p->axis < 0 ? 0 : (p->first - p->halo) * plan->fields[field].strides[p->axis];
    return (char *)plan->scheme->fields[field].levels[array] - skipped * plan->real_bytes;
}

static inline int64_t tw_stored_size(const tw_stencil *plan, int axis) {
    const tw_partition *p = &plan->partition;
    return axis == p->axis ? p->count + 2 * p->halo : plan->size[axis];
}

/* Over the levels of the fields that a stage uses. */
// NOLINTBEGIN(bugprone-macro-parentheses)
#define TW_EACH_USE(plan, reaches, field, level)                                                   \
    for (int field = 0; (field) < (plan)->field_count; (field)++)                                  \
        for (int level = 0; (level) < TW_LEVEL_COUNT_; (level)++)                                  \
            if ((reaches)[field][level].used)
// NOLINTEND(bugprone-macro-parentheses)

static inline bool tw_wraps(const tw_stencil *plan, int axis) {
    return plan->scheme->boundaries[axis] == TW_PERIODIC;
}

#endif
