/* Exchanging halos: the engine's tw_partition, carried out over MPI. */
#ifndef TW_STENCIL_MPI_HALOS_H
#define TW_STENCIL_MPI_HALOS_H

#include "stencil/mpi/owners.h"
#include "stencil/plan.h"

/* Collective. If it succeeds, the partition has taken over the group and the owners. */
tw_status tw_halos_create(tw_group *group, tw_owner *owners, const tw_share *share,
                          tw_partition *partition);

#endif
