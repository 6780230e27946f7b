/* The dependences of a nest, each found when it is first needed.
 *
 * Two instances conflict if they touch one place, at least one of them writes it, and no loop owns
 * a copy for each. The earlier has to stay the earlier. */
#ifndef TW_LOOPS_CONFLICTS_H
#define TW_LOOPS_CONFLICTS_H

#include "loops/dependences/polyhedra.h"

typedef struct tw_conflicts {
    tw_polyhedra polyhedra;
    signed char *owned;              /* by loop and variable: 1 yes, -1 no, 0 not yet known */
    struct tw_distances **distances; /* by the numbers of two references, the lower first */
} tw_conflicts;

/* False if there is no memory. Either way tw_conflicts_close follows. */
bool tw_conflicts_open(tw_conflicts *conflicts, const tw_nest *nest);
void tw_conflicts_close(tw_conflicts *conflicts);

/* The innermost loop around an access that owns its variable. Null if there is none, or if isl
 * fails, which errs on the safe side. */
const tw_node *tw_owner(tw_conflicts *conflicts, const tw_access *access);

/* The conflicting instances of two accesses to one variable, of which at least one writes.
 * tw_keep_ordered makes them the dependences of `b` on `a`. Null if isl fails. */
isl_map *tw_conflicting(tw_conflicts *conflicts, tw_access *a, tw_access *b);

/* Demands on the coordinates of one instance minus those of another: a bit for each depth. */
typedef struct tw_signs {
    unsigned zero, positive, negative;
} tw_signs;

/* Whether an instance of `b`, less a conflicting one of `a`, has these signs in the loops around
 * both. An error if isl fails. */
isl_bool tw_conflict_has(tw_conflicts *conflicts, tw_access *a, tw_access *b, tw_signs signs);

#endif
