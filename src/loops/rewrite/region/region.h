/* A script in isl's terms, with its sizes as parameters: what may run in which order.
 *
 * A parameter is named as its size's copy, or, if it is a term such as (nx_ * ny_), by its C. All
 * isl objects here belong to the region. */
#ifndef TW_LOOPS_REGION_H
#define TW_LOOPS_REGION_H

#include "loops/model/script.h"

#include <isl/aff.h>
#include <isl/map.h>
#include <isl/set.h>

typedef struct tw_array {
    const char *name; /* an identifier to derive others from */
    int variable;     /* of the script */
    int rank;         /* of its cells; 0 for a scalar */
    /* A temporary of which each iteration of some loop has its own copy. A cell is the coordinates
     * of the loops down to that one, `copy_rank` of them, and then the variable's own subscripts.
     * It has no storage yet. All its uses have one type, and no cell is read before it is set. */
    bool is_expanded;
    int copy_rank;
    /* By dimension, the bytes between neighbouring cells at the likely sizes; a large number where
     * a pointer lies between. Not set if it is expanded. */
    int64_t strides[TW_MAX_RANK];
} tw_array;

/* One cell that each instance of a block touches. Equal references of a block are one use. */
typedef struct tw_use {
    int array;
    isl_multi_aff *cell; /* from the block's instances; it may have divisions, but has one piece */
    int64_t offset, bytes; /* within the cell. Uses overlap only where their cells are equal. */
    const char *type;      /* null if no variable can stand for it */
    bool is_integer;
    tw_code spelling; /* integer k is the cell's subscript k; empty if it is expanded or hidden */
    /* The block's code reaches it in some other way than by a place. Its cell is then only typical
     * unless it is certain, and it may overlap uses of other cells. */
    bool is_hidden;
    bool reads; /* it may need the value from before the instance, or pass that on */
    bool writes;
    bool is_certain; /* every instance reads or writes it, so it is safe to load */
    /* The block only adds to it ('+') or only multiplies it ('*'), and may do so in any order: the
     * user allows that, or it is exact. Else 0. */
    char reduces;
} tw_use;

/* Statements that follow each other in one body, and run as one; short inner loops are unrolled
 * into it. Where guards or subscripts have cases, several blocks in a row have the same positions
 * and disjoint domains, the largest first. */
typedef struct tw_block {
    int number; /* its tuple is named "S<number>" */
    int line;
    /* An instance has a coordinate for each loop around the block, which rises as the loop runs.
     * It is the counter itself if that rises by 1, and its negative if it falls by 1. With a
     * larger step it counts the trips, unless the loop's start has cases or divisions. */
    int depth;
    const tw_node *loops[TW_MAX_LOOP_DEPTH];
    isl_set *domain; /* not empty within the context */
    /* The source's order: positions[0], coordinate 0, positions[1], ..., positions[depth]. */
    int positions[TW_MAX_LOOP_DEPTH + 1];
    /* Places are its uses. Temporaries that live within one instance are declared in the text. */
    tw_code code;
    bool declares; /* so two copies of the code need braces */
    int use_count, integer_count;
    tw_use *uses;
    isl_pw_aff **integers;
    /* Of one instance: */
    double operations, flops;
    int divisions, calls;
    bool resists_lanes;
} tw_block;

/* Instances of one block that must run before those of another. */
typedef struct tw_dependence {
    int from, to, array;
    isl_map *pairs; /* not empty; those that follow from others may be left out */
    /* Between two updates by uses that `reduce`: any order will do, but not both at once. The other
     * dependences do not rely on these. */
    bool is_reduction;
} tw_dependence;

typedef struct tw_region {
    tw_arena *arena;
    isl_ctx *isl;
    /* Not always the one that was given: a flat loop may have become two, and its arrays have
     * gained a dimension. Its text does the same. */
    const tw_script *script;
    const tw_names *names; /* the script's, and those of the blocks' temporaries */
    /* The sizes for which all this is exact; the new code checks them. It has the script's
     * assumptions, subscripts that stay within their rows, and any size taken to be one number.
     * It is convex. It leaves out most sizes at which a loop never runs, but none of a flag's. */
    isl_set *context;
    /* Assumptions that isl cannot express, such as plane = nx ny. They are to be tested in order,
     * and before the context, whose parameters may divide. */
    int assumption_count;
    const tw_expr **assumptions;
    isl_set *likely; /* one point of the context: the sizes to tune for */
    int block_count, array_count, dependence_count;
    tw_block *blocks; /* in the source's order */
    tw_array *arrays;
    tw_dependence *dependences;
    /* By the script's variable: the values of its references' subscripts that may be read or
     * written, as a set with one dimension for each. Null if it has no storage outside the nest. */
    isl_set **touched;
    bool *is_written;
} tw_region;

/* Returns null, or why the nest must stay as it is. tw_region_close follows either way. isl is left
 * with a limit on its operations, for planning and writing the loops; past that it fails. */
const char *tw_region_open(tw_region *region, tw_arena *arena, const tw_script *script,
                           bool reassociate);
void tw_region_close(tw_region *region);

#endif
