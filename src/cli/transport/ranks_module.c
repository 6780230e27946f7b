/* MPI's own failures end all ranks, as is its default, so no result is checked here. */
#include "cli/transport/ranks_module.h"

#include "base/status.h"
#include "tilewright/transport_mpi.h"

static void start(int *rank, int *ranks) {
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    MPI_Comm_size(MPI_COMM_WORLD, ranks);
}

static void stop(void) { MPI_Finalize(); }

static int64_t least(int64_t value) {
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT64_T, MPI_MIN, MPI_COMM_WORLD);
    return value;
}

static void broadcast(void *data, int bytes, int from_rank) {
    MPI_Bcast(data, bytes, MPI_BYTE, from_rank, MPI_COMM_WORLD);
}

static tw_status create(const tw_transport_setup *setup, tw_transport **run) {
    return tw_mpi_transport_create(setup, MPI_COMM_WORLD, run);
}

TW_INTERNAL const cli_mpi cli_mpi_module = {start, stop, least, broadcast, create};
