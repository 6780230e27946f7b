/* Where the planes of the halos come from. */
#ifndef TW_STENCIL_MPI_ROUTES_H
#define TW_STENCIL_MPI_ROUTES_H

#include "stencil/mpi/owners.h"
#include "stencil/plan.h"

/* A run of planes from one share into one halo, as this rank sees it. */
typedef struct tw_route {
    int peer;
    bool outgoing;
    bool above;       /* whether the halo is above the receiver's share */
    int64_t distance; /* the planes between that share and the run */
    int64_t first, count;
} tw_route;

/* This rank's routes for halos of that depth, in an order on which both ends agree. Returns how
 * many there are; with null `routes` it only counts. */
int64_t tw_find_routes(const tw_stencil *plan, const tw_owner *owners, int rank, int64_t depth,
                       tw_route *routes);

/* What a shallower halo needs of a route, which may be nothing. */
tw_route tw_route_within(tw_route route, int64_t depth);

#endif
