/* The processes that share a run's rows. MPI enters only here. */
#ifndef TW_TRANSPORT_RANKS_H
#define TW_TRANSPORT_RANKS_H

#include "base/status.h"
#include "tilewright/stencil.h"
#include "tilewright/transport.h"

typedef struct tw_ranks tw_ranks;

/* All processes call the functions in the same order. A single one has none of them. */
struct tw_ranks {
    int rank, count;
    int64_t first, end, halo; /* this process's rows, and those that it stores on each side */
    void *context;
    /* Gives every process the same failure, if any has failed. */
    tw_status (*agree)(const tw_ranks *ranks, tw_status status);
    /* Fills in the other processes' rows of an array of `rows` rows. */
    void (*share_rows)(const tw_ranks *ranks, double *values, int64_t rows, int64_t length);
    /* For a scheme whose z is the rows. The last process also has any beyond them. */
    tw_status (*plan)(const tw_ranks *ranks, tw_scheme *scheme, const tw_stencil_options *options,
                      tw_stencil **stencil);
    void (*release)(const tw_ranks *ranks);
};

static inline int64_t tw_first_row_of(int rank, int count, int64_t rows) {
    return rows * rank / count;
}

static inline tw_status tw_agree(const tw_ranks *ranks, tw_status status) {
    const tw_status common = ranks->agree ? ranks->agree(ranks, status) : status;
    return common == TW_OK ? status : common;
}

/* Takes over the context, also if it fails. It sets the rows and the halo. */
TW_INTERNAL tw_status tw_transport_create_in(const tw_transport_setup *setup, const tw_ranks *ranks,
                                             tw_transport **run);

#endif
