/* Conjugate gradients around the multigrid cycle, which alone can be slow among mountains. */
#ifndef TW_TRANSPORT_CONTINUITY_POTENTIAL_H
#define TW_TRANSPORT_CONTINUITY_POTENTIAL_H

#include "transport/continuity/multigrid.h"

static inline int64_t tw_potential_room(int64_t nx, int64_t ny) { return 3 * nx * (ny + 2) + ny; }

/* Solves A p = the grid's source, until the residual, which it leaves there, has a norm below
 * `tolerance`. `room` starts as zeros, and holds the p that it returns. */
const double *tw_find_potential(const tw_multigrid *grid, double tolerance, double *room);

#endif
