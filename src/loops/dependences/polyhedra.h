/* A nest in isl's terms, with its sizes put in as numbers unless it has a context.
 *
 * An instance of a node has a coordinate for each loop around it: the counter, negated if the loop
 * counts down. So instances run in lexicographic order. The thread's number is a parameter.
 *
 * Every function gives a new reference, or null if isl has run out of memory or of its allowance.
 * isl passes nulls on, so only the end of a computation needs a check. */
#ifndef TW_LOOPS_POLYHEDRA_H
#define TW_LOOPS_POLYHEDRA_H

#include "loops/model/order.h"

#include <isl/aff.h>
#include <isl/map.h>
#include <isl/set.h>
#include <isl/val.h>

/* A reference, with the statement that holds it. */
typedef struct tw_access {
    const tw_reference *reference;
    const tw_node *statement;
    struct tw_access *next; /* to the same variable, in the source's order */
    isl_map *touched;       /* kept by tw_touched */
} tw_access;

typedef struct tw_polyhedra {
    const tw_nest *nest;
    isl_ctx *isl;
    isl_set *context;     /* null, or as tw_set_context says */
    isl_set **iterations; /* by loop, once they are needed */
    tw_access *accesses;  /* by reference */
    tw_access **first;    /* by variable */
} tw_polyhedra;

/* False if there is no memory. Either way tw_polyhedra_close follows. */
bool tw_polyhedra_open(tw_polyhedra *polyhedra, const tw_nest *nest);
void tw_polyhedra_close(tw_polyhedra *polyhedra);

/* Makes the sizes parameters, with their names, and takes the set of their values. Expressions must
 * then be piecewise affine as they stand, with numbers for divisors and steps. */
void tw_set_context(tw_polyhedra *polyhedra, isl_set *context);

/* Lets isl do so many more of its elementary operations, and forgets earlier failures. */
void tw_allow_work(tw_polyhedra *polyhedra, unsigned long operations);
bool tw_work_failed(const tw_polyhedra *polyhedra);

/* An expression as a function on the instances of `node`, and the set where it is true. */
isl_pw_aff *tw_function_of(tw_polyhedra *polyhedra, const tw_node *node, const tw_expr *e);
isl_set *tw_where(tw_polyhedra *polyhedra, const tw_node *node, const tw_expr *e);

/* The same points in as few and as plain pieces as are cheap to find. Takes the set. */
isl_set *tw_simplest(isl_set *set);

/* The instances of a node that run. */
isl_set *tw_domain(tw_polyhedra *polyhedra, const tw_node *node);

/* The original schedule: of `pairs` of instances of two statements, those in which that of `a`
 * runs first. */
isl_map *tw_keep_ordered(isl_map *pairs, const tw_node *a, const tw_node *b);

/* Of `pairs`, those that agree in the counters of the outermost `loops`. */
isl_map *tw_keep_same_iteration(isl_map *pairs, int loops);

/* From instances to the places that they touch, or may touch. Two accesses to one variable overlap
 * in memory exactly where they have a place in common. */
isl_map *tw_touched(tw_polyhedra *polyhedra, tw_access *access);

/* Chooses a variable's places for tw_touched: its first `listed` subscripts, and then an address
 * that takes in the others. The caller must see to it that rows do not overlap. Gives the bytes in
 * a unit of that address, or 0 if isl fails. */
int64_t tw_list_places(tw_polyhedra *polyhedra, int variable, int listed);

/* The instances of its statement in which an access's guard holds. */
isl_set *tw_instances_of(tw_polyhedra *polyhedra, const tw_access *access);

/* How many of a reference's subscripts go through pointers. */
int tw_pointer_count(const tw_reference *reference);

/* Takes the set. A failure of isl proves nothing. */
static inline bool tw_proves_empty(isl_set *set) {
    bool is_empty = isl_set_is_empty(set) == isl_bool_true;
    isl_set_free(set);
    return is_empty;
}

#endif
