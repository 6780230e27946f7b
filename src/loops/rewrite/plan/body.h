/* The body of a kernel's innermost loop: copies of one block, and the cells that they touch. */
#ifndef TW_LOOPS_BODY_H
#define TW_LOOPS_BODY_H

#include "loops/rewrite/plan/plan.h"

enum { TW_MAX_COPIES = 32 };

/* How the cell of a use moves with one step along each of a kernel's axes. */
typedef struct tw_motion {
    double along[TW_MAX_AXES][TW_MAX_CELL_RANK];
    unsigned moves, uneven; /* a bit for each axis */
} tw_motion;

/* One for each use. `steps` are the moves of the block's instances along the axes. */
tw_motion *tw_motions_of(const tw_planner *planner, int block, const tw_row *steps, int count);

typedef enum tw_pace { TW_STILL, TW_CONTIGUOUS, TW_STRIDING } tw_pace;

/* A cell that one iteration touches. */
typedef struct tw_value {
    int use, copy; /* that touch it first */
    int last_copy;
    int needed_from; /* the first copy that touches it, or a cell that it is for the next iteration
                      */
    double shift[TW_MAX_CELL_RANK];
    int touches;
    bool is_loaded, is_written, is_certain;
    bool may_be_held; /* in a variable: for the iteration, or for the loop if it is still */
    bool is_packed;
    tw_pace pace;
    double stride; /* in bytes; negative if it walks down */
} tw_value;

typedef struct tw_body {
    int block, inner; /* the axis of the loop */
    int copy_count, value_count;
    int offsets[TW_MAX_COPIES][TW_MAX_AXES]; /* of each copy, by axis */
    tw_value *values;
    int *value_of; /* by copy, and then by use */
    /* By array: its uses may meet anywhere, so it stays in memory. Uses of other arrays that are
     * not of one family meet at odd points at most, which the loop must leave out. */
    bool *is_tangled;
    bool has_tangle;
    bool accumulates;  /* into a still cell */
    bool only_reduces; /* all such cells, if any, may take their terms in any order */
    bool is_carried;   /* an iteration touches a moving cell that another writes */
    bool recurs;       /* and reads it afterwards */
} tw_body;

tw_body tw_body_of(const tw_planner *planner, const tw_plan *kernel, const tw_settings *settings,
                   int block);

static inline bool tw_body_is_independent(const tw_body *body) {
    return !body->has_tangle && !body->accumulates && !body->is_carried;
}

/* Whether its sums may be split into one for each lane. Compilers do badly on several copies of
 * that. */
static inline bool tw_body_has_lanes(const tw_body *body) {
    return !body->has_tangle && body->accumulates && body->only_reduces && !body->is_carried &&
           body->copy_count == 1;
}

static inline bool tw_share_bytes(const tw_use *a, const tw_use *b) {
    return a->array == b->array && a->offset < b->offset + b->bytes &&
           b->offset < a->offset + a->bytes;
}

#endif
