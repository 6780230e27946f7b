/* Temporaries: variables that the iterations of a loop need not share.
 *
 * A loop owns a scalar, or an array declared in the nest, if the declaration is inside it, or if
 * each of its iterations writes what it reads and nothing else in the nest reads what it leaves.
 * Each iteration may then have a copy. Whoever gives it one has to keep the last value for the
 * code after the nest. */
#ifndef TW_LOOPS_OWNERS_H
#define TW_LOOPS_OWNERS_H

#include "loops/dependences/polyhedra.h"

/* An error if isl fails. */
isl_bool tw_loop_owns(tw_polyhedra *polyhedra, const tw_node *loop, int variable);

/* The same for any variable, as for a work array that the caller passes. */
isl_bool tw_loop_could_own(tw_polyhedra *polyhedra, const tw_node *loop, int variable);

/* Whether two references to a variable are alike in subscripts, offset and size. */
bool tw_name_one_element(const tw_reference *a, const tw_reference *b);

#endif
