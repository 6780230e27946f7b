/* The integer points within linear constraints, searched by narrowing a box around them.
 *
 * isl answers such questions in full generality, in about a tenth of a millisecond. The miss model
 * asks millions of them, nearly all so simple that narrowing settles them in a hundred
 * nanoseconds. */
#ifndef TW_LOOPS_POLYTOPE_H
#define TW_LOOPS_POLYTOPE_H

#include "base/arithmetic.h"

#include <stdbool.h>
#include <string.h>

enum { TW_MAX_UNKNOWNS = 48, TW_MAX_CONSTRAINTS = 64 };

/* No sum in a constraint reaches this, so that sums of a few of them cannot overflow. */
#define TW_FAR (INT64_C(1) << 60)

typedef struct tw_bounds {
    int64_t low, high;
} tw_bounds;

typedef struct tw_term {
    int64_t factor;
    int unknown;
} tw_term;

/* The sum of the terms lies in the range. */
typedef struct tw_constraint {
    tw_bounds range;
    uint64_t unknowns; /* a bit for each */
    int term_count;
    const tw_term *terms;
} tw_constraint;

typedef struct tw_polytope {
    int unknown_count, constraint_count;
    tw_constraint *constraints;
    uint64_t concerns[TW_MAX_UNKNOWNS]; /* a bit for each constraint that has this unknown */
    int64_t *work; /* counts steps: a clock that runs the same on every machine */
} tw_polytope;

typedef struct tw_box {
    uint64_t changed; /* unknowns whose constraints have yet to be looked at */
    tw_bounds of[TW_MAX_UNKNOWNS];
} tw_box;

static inline uint64_t tw_bit(int index) { return UINT64_C(1) << index; }
static inline int64_t tw_bounds_size(tw_bounds range) { return range.high - range.low + 1; }

static inline void tw_box_copy(const tw_polytope *polytope, tw_box *to, const tw_box *from) {
    to->changed = from->changed;
    memcpy(to->of, from->of, polytope->unknown_count * sizeof(tw_bounds));
}

/* Confines one unknown. False if it has no value left. */
static inline bool tw_box_confine(tw_box *box, int unknown, int64_t low, int64_t high) {
    tw_bounds *range = &box->of[unknown];
    if (low > range->low || high < range->high) {
        *range = (tw_bounds){tw_max(low, range->low), tw_min(high, range->high)};
        box->changed |= tw_bit(unknown);
    }
    return range->low <= range->high;
}

/* There has to be room for it. Its `unknowns` are filled in. */
tw_constraint *tw_polytope_add(tw_polytope *polytope, tw_constraint constraint);

tw_bounds tw_sum_bounds(const tw_term *terms, int count, const tw_box *box);

/* Shrinks the box without losing a point. False if that shows it to hold none. */
bool tw_box_narrow(const tw_polytope *polytope, tw_box *box);

/* Copies, confines and narrows. */
static inline bool tw_box_slice(const tw_polytope *polytope, tw_box *slice, const tw_box *box,
                                int unknown, int64_t low, int64_t high) {
    if (low > box->of[unknown].high || high < box->of[unknown].low || low > high)
        return false;
    tw_box_copy(polytope, slice, box);
    return tw_box_confine(slice, unknown, low, high) && tw_box_narrow(polytope, slice);
}

/* Shrinks a narrowed box to its first or last point, by the unknowns in `order`, which lists them
 * all. False if it has none, or if a bounded search finds none. */
bool tw_box_find(const tw_polytope *polytope, tw_box *box, const int *order, bool last);

/* The unknowns that cannot take their values freely in a narrowed box, by the first `count`
 * constraints. An unknown that only numbers the tile in which another lies restricts nothing: it
 * goes into `tiles` instead, unless it is among the `wanted`. */
uint64_t tw_box_tangles(const tw_polytope *polytope, int count, const tw_box *box, uint64_t wanted,
                        uint64_t *tiles);

/* An open unknown that numbers the islands in which another's values lie, as q in t = 100 q, or
 * else that other. Fixing it first avoids the gaps. */
int tw_box_leader(const tw_polytope *polytope, const tw_box *box, int unknown);

/* The number of points: exact for rectangles and tiles, and for other shapes a close estimate. */
double tw_box_count(const tw_polytope *polytope, const tw_box *box);

#endif
