/* A place in the new code. The counters of the loops around it are parameters to isl, so that each
 * loop is generated alone, from a small problem. All isl objects here are the planner's. */
#ifndef TW_LOOPS_SCOPE_H
#define TW_LOOPS_SCOPE_H

#include "loops/rewrite/plan/plan.h"
#include "loops/rewrite/text/text.h"

typedef struct tw_emitter {
    tw_planner *planner;
    tw_arena *arena;
    tw_writer out;
    const tw_names *names; /* the region's, and all that any scope has taken */
    /* Each thread has a share of the scratch memory. What they have in common is in the first. */
    const char *scratch, *share;
    bool uses_shares, is_parallel;
    int64_t fixed_bytes;
    const char *sized_bytes, *sized_bytes_as_double; /* null, or terms that start with " + " */
} tw_emitter;

typedef struct tw_counter {
    const char *name;
    const struct tw_counter *outer;
} tw_counter;

typedef struct tw_scope {
    tw_emitter *emitter;
    const tw_names *names;
    const tw_counter *counters;
    isl_set *context;
    isl_set *instances[TW_MAX_BLOCKS]; /* that run here */
    isl_set *pinned[TW_MAX_BLOCKS];    /* just the equations of the loops with steps of 1 */
    const struct tw_storage *storage[TW_MAX_BLOCKS]; /* of the expanded arrays that have any yet */
    tw_bits enclosed;                                /* the blocks between the nearest braces */
    bool is_threaded;
} tw_scope;

tw_scope tw_top_scope(tw_emitter *emitter);
const char *tw_scope_name(tw_scope *scope, const char *stem, const char *suffix);

/* A new variable of the code, and its value. */
typedef struct tw_unknown {
    const char *name;
    isl_pw_aff *value;
} tw_unknown;
tw_unknown tw_new_unknown(tw_scope *scope, const char *stem, const char *suffix);

/* factor * value + constant */
isl_pw_aff *tw_scaled(const tw_scope *scope, isl_pw_aff *value, int factor, int constant);

/* The instances of a block at which an axis lies between two bounds, of which one may be null. It
 * is a new reference. */
isl_set *tw_between(const tw_scope *scope, const tw_axis *axis, int block, isl_pw_aff *low,
                    isl_pw_aff *high);
void tw_restrict(tw_scope *scope, tw_bits blocks, const tw_axis *axis, isl_pw_aff *low,
                 isl_pw_aff *high);
/* The parameters for which any instance has an axis between two bounds. */
isl_set *tw_occupied(const tw_scope *scope, tw_bits blocks, const tw_axis *axis, isl_pw_aff *low,
                     isl_pw_aff *high);
void tw_assume(tw_scope *scope, isl_set *fact);

/* Takes the set, and leaves out limits such as n < 2^32, but for those of a variable, which may be
 * null. */
isl_set *tw_without_limits(isl_set *set, const char *variable);

/* Bounds on a variable that take in all of a set, and may take in more. */
typedef struct tw_range {
    const char *low, *high;
    isl_pw_aff *some_low, *some_high; /* one of the terms of each */
    int low_terms, high_terms;
    isl_set *within;
} tw_range;
tw_range tw_range_of(const tw_scope *scope, isl_set *set, const char *variable);
/* A loop in steps over a tile stops a whole number of them from its start, short of its bound. */
void tw_assume_last_step(tw_scope *scope, const tw_range *range, isl_pw_aff *counter, int step);

/* The values that a function takes here lie from `origin` on. There are at most `count` of them
 * or, if that is 0, `text`, which uses the sizes alone. */
typedef struct tw_extent {
    isl_pw_aff *origin;
    int64_t count;
    const char *text;
} tw_extent;
/* `values` has one dimension. */
tw_extent tw_extent_of(const tw_scope *scope, isl_set *values);
/* The same, but always by the sizes alone. */
tw_extent tw_whole_extent_of(const tw_scope *scope, isl_set *values);

/* "for (...)", from one end of a range to the other. */
const char *tw_loop_head(const tw_scope *scope, const char *variable, const tw_range *range,
                         int step);

#endif
