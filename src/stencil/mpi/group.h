/* The ranks of a private communicator, and how they come to one mind. All of it is collective. */
#ifndef TW_STENCIL_MPI_GROUP_H
#define TW_STENCIL_MPI_GROUP_H

#include "base/status.h"
#include "tilewright/stencil_mpi.h"

typedef struct tw_group {
    MPI_Comm comm;
    int rank, size;
    int failure; /* the first error code that MPI returned here */
} tw_group;

/* Whether messages can be sent at all. Not collective. */
tw_status tw_check_communicator(MPI_Comm comm);

/* After a failure there is nothing to close. */
tw_status tw_group_open(tw_group *group, const tw_share *share);
void tw_group_close(tw_group *group);

/* Takes what an MPI call returned. The next agreement on a status reports it. */
static inline void tw_group_note(tw_group *group, int code) {
    if (group->failure == MPI_SUCCESS)
        group->failure = code;
}

/* Replaces each value by its largest on any rank. */
void tw_group_maximum(tw_group *group, int64_t *values, int count);

/* Gives every rank the status and message of the first that has failed. */
tw_status tw_group_status(tw_group *group, tw_status status);

#endif
