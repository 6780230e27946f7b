/* What every test under mpirun includes. */
#ifndef TW_TESTS_STENCIL_MPI_RANKS_H
#define TW_TESTS_STENCIL_MPI_RANKS_H

#include "testing.h"

#include "tilewright/stencil_mpi.h"

/* In MPI_COMM_WORLD. */
extern int rank, ranks;

/* Around the body of main. The second returns its argument. */
void start_ranks(void);
int finish_ranks(int exit_status);

#endif
