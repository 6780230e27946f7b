/* A plan is a tree of loops over a region's blocks. docs/tile-method.md gives the method.
 *
 * Its shape is legal by construction, and has choices in it. Tuning settles those, and the sizes
 * and orders that each node leaves open. */
#ifndef TW_LOOPS_PLAN_H
#define TW_LOOPS_PLAN_H

#include "loops/rewrite/loops.h"

enum { TW_MAX_BLOCKS = 64, TW_MAX_CELL_RANK = 12, TW_MAX_AXES = TW_MAX_LOOP_DEPTH };

/* A bit for each block, or for each expanded array. */
typedef uint64_t tw_bits;

static inline tw_bits tw_bit(int number) { return (tw_bits)1 << number; }
static inline bool tw_has(tw_bits bits, int number) { return bits >> number & 1; }
static inline bool tw_is_single(tw_bits bits) { return !(bits & (bits - 1)); }
static inline int tw_first(tw_bits bits) { return __builtin_ctzll(bits); }
/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `number` */
#define TW_EACH(number, bits)                                                                      \
    for (tw_bits rest_of_##number = (bits), number;                                                \
         rest_of_##number && (number = tw_first(rest_of_##number), true);                          \
         rest_of_##number &= rest_of_##number - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

typedef struct tw_row {
    double of[TW_MAX_LOOP_DEPTH]; /* a factor for each coordinate of a block */
} tw_row;

/* The ways in which a dependence may run along an axis. That of a reduction has TW_ANY_ORDER too.
 */
enum { TW_BACKWARD = 1, TW_LEVEL = 2, TW_FORWARD = 4, TW_ANY_ORDER = 8 };

/* What a loop may run along: an affine function of each block's instances. */
typedef struct tw_axis {
    isl_pw_aff **values; /* these two by block */
    tw_row *rows;
    const char *name;
    bool descends; /* it is the negative of a counter */
    bool is_skewed;
    bool is_short; /* it has a few constant values */
    /* How the dependences that are open where it is used run along it: */
    int sign_count;
    unsigned char *signs;
    bool is_parallel;   /* all are level */
    bool is_permutable; /* none runs backward */
    tw_bits keeps;      /* the expanded arrays each of whose cells is used at one value of it */
} tw_axis;

typedef struct tw_axes {
    int count;
    const tw_axis *items[TW_MAX_AXES];
} tw_axes;

typedef enum tw_plan_kind {
    TW_CHOICE,   /* one of its children */
    TW_SEQUENCE, /* its children in turn */
    TW_LOOP,     /* its child for each value of one axis */
    TW_TILES,    /* its child for each tile of some permutable axes */
    TW_KERNEL    /* all the loops that are left */
} tw_plan_kind;

/* What tuning may change in a node. */
typedef struct tw_settings {
    int pick;               /* of a choice */
    int order[TW_MAX_AXES]; /* the axes, the outermost first */
    /* By axis. Of tiles: their size, or 0 for no loop. Of a kernel: how many iterations are jammed
     * into the body of its innermost loop. */
    int steps[TW_MAX_AXES];
    int wave;   /* 0, or the place in the order of the second of two axes that form wavefronts */
    bool packs; /* a kernel first copies what its innermost loop would read with a stride */
} tw_settings;

typedef struct tw_plan {
    tw_plan_kind kind;
    tw_bits blocks;
    tw_axes axes;
    int child_count;
    struct tw_plan **children;
    tw_settings settings;
    bool is_tuned;
    /* Of a kernel: the blocks that get an innermost loop of their own, and how each use of theirs
     * moves along its axes. isl scans the instances of the others. */
    tw_bits leaders;
    struct tw_motion **motions;
    tw_row *moves; /* of the heaviest block's instances, by axis, if it leads */
    struct tw_known_body *bodies;
    bool is_source; /* of a kernel: it is the user's own loop, as a compiler would translate it */
    const tw_axis
        *threaded; /* the axis whose loop threads share out, if it is one of this node's */
} tw_plan;

typedef struct tw_planner {
    const tw_region *region;
    const tw_target *target;
    tw_arena *arena;
    struct tw_traits *traits; /* by block */
    int *scratch_numbers;     /* by array: its bit among the expanded ones */
    int *last_dimensions;     /* by array: which of an expanded one is contiguous; -1 while open */
    struct tw_kept *kept;
    double instances;
    bool guesses_sizes;
    int64_t estimates; /* so far; they bound the search */
} tw_planner;

/* These take an object, and give it back to be borrowed until the planner closes. */
isl_set *tw_keep_set(tw_planner *planner, isl_set *set);
isl_map *tw_keep_map(tw_planner *planner, isl_map *map);
isl_pw_aff *tw_keep_function(tw_planner *planner, isl_pw_aff *function);

/* Returns null, or why the region cannot be planned. tw_planner_close follows either way. */
const char *tw_planner_open(tw_planner *planner, const tw_region *region, const tw_target *target);
void tw_planner_close(tw_planner *planner);

static inline tw_bits tw_all_blocks(const tw_planner *planner) {
    return ~(tw_bits)0 >> (TW_MAX_BLOCKS - planner->region->block_count);
}

static inline tw_plan *tw_picked(tw_plan *plan) {
    while (plan->kind == TW_CHOICE)
        plan = plan->children[plan->settings.pick];
    return plan;
}

/* The child of a node that has a block, or null. */
static inline tw_plan *tw_child_with(const tw_plan *node, int block) {
    for (int c = 0; c < node->child_count; c++)
        if (tw_has(node->children[c]->blocks, block))
            return tw_picked(node->children[c]);
    return NULL;
}

static inline const tw_axis *tw_axis_at(const tw_plan *plan, int place) {
    return plan->axes.items[plan->settings.order[place]];
}

static inline int tw_step_at(const tw_plan *plan, int place) {
    return plan->settings.steps[plan->settings.order[place]];
}

#endif
