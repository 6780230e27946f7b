/* A block in plain numbers, at the likely sizes, so that weighing a plan needs no isl. */
#ifndef TW_LOOPS_TRAITS_H
#define TW_LOOPS_TRAITS_H

#include "loops/rewrite/plan/plan.h"

typedef struct tw_use_traits {
    /* The first use of the same bytes whose cell is always a constant `shift` away. Exact. */
    int family;
    double shift[TW_MAX_CELL_RANK];
    /* By subscript. They are exact for the coordinates that are not `uneven`, as i is in i / 2. */
    tw_row slopes[TW_MAX_CELL_RANK];
    unsigned uneven;
    double typical[TW_MAX_CELL_RANK]; /* the cell of an instance away from edges and diagonals */
} tw_use_traits;

/* Uses that stay close together, and so may share their cache lines. */
typedef struct tw_group {
    int count;
    int *uses;
    struct tw_parting *partings; /* kept by footprint.c */
} tw_group;

typedef struct tw_traits {
    double trips[TW_MAX_LOOP_DEPTH]; /* of each loop, around the typical instance */
    /* What counts those: the coordinate or, in a tile of the user's own, its distance from the
     * start. */
    tw_row counters[TW_MAX_LOOP_DEPTH];
    unsigned short_loops; /* a bit for each with a few constant trips, which compilers unroll */
    double instances;
    double density; /* the share of the coordinates' values that are instances */
    bool is_box;    /* no bound depends on a counter */
    bool has_gaps;  /* its loops skip values */
    tw_use_traits *uses;
    int group_count;
    tw_group *groups;
} tw_traits;

tw_traits tw_traits_of(const tw_region *region, const tw_block *block);

double tw_count_instances(const tw_planner *planner, tw_bits blocks);
/* The block with the most instances. */
int tw_heaviest(const tw_planner *planner, tw_bits blocks);
/* The expanded arrays that some blocks use. */
tw_bits tw_scratch_of(const tw_planner *planner, tw_bits blocks);
/* Those that several children of a sequence use. */
tw_bits tw_shared_scratch(const tw_planner *planner, const tw_plan *sequence);

/* Takes the value. */
double tw_number_of(isl_val *value);

#endif
