/* Messages of any length, sent in pieces because MPI counts in ints. Those between two ranks are
 * matched by the order in which both start them. */
#ifndef TW_STENCIL_MPI_MESSAGES_H
#define TW_STENCIL_MPI_MESSAGES_H

#include "stencil/mpi/group.h"

typedef struct tw_messages {
    tw_group *group;
    MPI_Request *requests;
    int pending;
} tw_messages;

/* With room for that many at a time, of that many bytes in all. */
tw_status tw_messages_allocate(tw_messages *messages, tw_group *group, int64_t count,
                               int64_t bytes);
void tw_messages_free(tw_messages *messages);

void tw_messages_send(tw_messages *messages, int rank, char *start, int64_t bytes);
void tw_messages_receive(tw_messages *messages, int rank, char *start, int64_t bytes);

/* Lets MPI move them along, without waiting. */
void tw_messages_poll(tw_messages *messages);
void tw_messages_wait(tw_messages *messages);

/* The longest piece. Tests lower it, on all ranks and while no plan exists. */
TW_INTERNAL extern int64_t tw_piece_bytes;

#endif
