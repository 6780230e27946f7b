/* Tracer transport on a grid whose rows MPI ranks share. Link with -ltilewright_mpi -ltilewright.
 * The results have the bits of one process's. */
#ifndef TILEWRIGHT_TRANSPORT_MPI_H
#define TILEWRIGHT_TRANSPORT_MPI_H

#include "transport.h"

#include <mpi.h>

/* As tw_transport_create. All ranks give the same setup, and each reads and holds only the winds
 * of its own rows. Every function on the run is then collective, except tw_transport_describe and
 * tw_transport_bookmark_length: all ranks call it with the same arguments, give or get whole
 * planes, and get the same status and message. If `progress` returns false on any rank, all stop.
 */
TW_API tw_status tw_mpi_transport_create(const tw_transport_setup *setup, MPI_Comm comm,
                                         tw_transport **run);

#endif
