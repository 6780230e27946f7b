/* One rank's share, without regard to the others. */
#ifndef TW_STENCIL_MPI_SHARES_H
#define TW_STENCIL_MPI_SHARES_H

#include "stencil/plan.h"
#include "tilewright/stencil_mpi.h"

tw_status tw_check_share(const tw_scheme *scheme, const tw_share *share);

/* The share in the engine's terms, without the means to communicate. */
static inline tw_partition tw_partition_of(const tw_share *share, int processes) {
    return (tw_partition){.axis = share->axis,
                          .first = share->first,
                          .count = share->count,
                          .halo = share->halo,
                          .processes = processes};
}

#endif
