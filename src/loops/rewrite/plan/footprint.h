/* The cache lines that some blocks touch while some loops run, after Wolfe: references that move
 * together count once, and a loop multiplies only those that move with it. */
#ifndef TW_LOOPS_FOOTPRINT_H
#define TW_LOOPS_FOOTPRINT_H

#include "loops/rewrite/plan/plan.h"

enum { TW_MAX_LIMITS = 4 * TW_MAX_AXES };

/* How many values the loops around leave to some axes, the fewest first. */
typedef struct tw_box {
    int count;
    struct tw_limit_of_box {
        const tw_axis *axis;
        double extent;
    } limits[TW_MAX_LIMITS];
} tw_box;

void tw_box_limit(tw_box *box, const tw_axis *axis, double extent);
double tw_instances_in(const tw_planner *planner, int block, const tw_box *box);

typedef struct tw_footprint {
    double lines, runs; /* a run is lines that follow each other */
    double written_lines;
    /* By level, the bytes that it takes up there. Short runs fall in few sets and many pages. */
    double room[TW_MAX_CACHE_LEVELS];
} tw_footprint;

/* Expanded arrays among `recycled` take room, but bring no lines in: their storage was just in use.
 * `packed` are uses of the heaviest block. */
tw_footprint tw_footprint_of(const tw_planner *planner, tw_bits blocks, const tw_box *box,
                             tw_bits recycled, tw_bits packed);

/* The bytes of some expanded arrays. */
double tw_scratch_bytes(const tw_planner *planner, tw_bits blocks, const tw_box *box,
                        tw_bits scratch);

#endif
