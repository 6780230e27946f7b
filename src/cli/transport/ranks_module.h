/* All that the command needs of MPI. It is a module, so that one process alone never loads MPI. */
#ifndef TW_CLI_TRANSPORT_RANKS_MODULE_H
#define TW_CLI_TRANSPORT_RANKS_MODULE_H

#include "tilewright/transport.h"

typedef struct cli_mpi {
    void (*start)(int *rank, int *ranks);
    void (*stop)(void);
    int64_t (*least)(int64_t value);
    void (*broadcast)(void *data, int bytes, int from_rank);
    tw_status (*create)(const tw_transport_setup *setup, tw_transport **run);
} cli_mpi;

#endif
