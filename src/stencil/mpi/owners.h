/* Which rank answers for each plane. */
#ifndef TW_STENCIL_MPI_OWNERS_H
#define TW_STENCIL_MPI_OWNERS_H

#include "stencil/mpi/group.h"

typedef struct tw_owner {
    int64_t first, end, rank;
} tw_owner;

/* Checks that the ranks have one scheme and that their shares tile its axis; collective. Gives an
 * owner for each rank, in the order of the planes, which the caller frees even after a failure. */
tw_status tw_find_owners(tw_group *group, const tw_scheme *scheme, const tw_share *share,
                         tw_owner **owners);

#endif
