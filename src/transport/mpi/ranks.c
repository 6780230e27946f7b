#include "tilewright/transport_mpi.h"

#include "base/memory.h"
#include "stencil/mpi/group.h"
#include "transport/ranks.h"

#include <string.h>

typedef struct members {
    tw_group group;
    int rows[]; /* each rank's count, and then each one's first */
} members;

static tw_group *group_of(const tw_ranks *ranks) { return &((members *)ranks->context)->group; }

/* A failure of all ranks is not put down to the first. */
static tw_status agree(const tw_ranks *ranks, tw_status status) {
    int64_t any_well = status == TW_OK;
    status = tw_group_status(group_of(ranks), status);
    if (status == TW_OK)
        return TW_OK;
    tw_group_maximum(group_of(ranks), &any_well, 1);
    return any_well ? status : tw_fail(status, "%s", tw_last_error() + strlen("rank 0: "));
}

static void share_rows(const tw_ranks *ranks, double *values, int64_t rows, int64_t length) {
    members *m = ranks->context;
    int *counts = m->rows, *firsts = counts + ranks->count;
    for (int rank = 0; rank < ranks->count; rank++) {
        firsts[rank] = (int)tw_first_row_of(rank, ranks->count, rows);
        counts[rank] = (int)tw_first_row_of(rank + 1, ranks->count, rows) - firsts[rank];
    }
    MPI_Datatype row;
    MPI_Type_contiguous((int)length, MPI_DOUBLE, &row), MPI_Type_commit(&row);
    tw_group_note(&m->group,
                  MPI_Allgatherv(MPI_IN_PLACE, 0, row, values, counts, firsts, row, m->group.comm));
    MPI_Type_free(&row);
}

static tw_status plan(const tw_ranks *ranks, tw_scheme *scheme, const tw_stencil_options *options,
                      tw_stencil **stencil) {
    const int64_t end = ranks->rank + 1 < ranks->count ? ranks->end : scheme->size[2];
    const tw_share share = {group_of(ranks)->comm, 2, ranks->first, end - ranks->first,
                            ranks->halo};
    return tw_mpi_stencil_create(scheme, &share, options, stencil);
}

static void release(const tw_ranks *ranks) {
    tw_group_close(group_of(ranks));
    tw_free(ranks->context);
}

tw_status tw_mpi_transport_create(const tw_transport_setup *setup, MPI_Comm comm,
                                  tw_transport **run) {
    if (run)
        *run = NULL;
    tw_group group;
    tw_status status = tw_group_open(&group, &(tw_share){.comm = comm});
    if (status != TW_OK)
        return status;
    members *m = tw_allocate(1, sizeof *m + 2 * sizeof(int) * group.size);
    status = tw_group_status(&group, m ? TW_OK : tw_fail_memory("the run"));
    if (status != TW_OK || !m) {
        tw_group_close(&group), tw_free(m);
        return status;
    }
    m->group = group;
    const tw_ranks ranks = {.rank = group.rank,
                            .count = group.size,
                            .context = m,
                            .agree = agree,
                            .share_rows = share_rows,
                            .plan = plan,
                            .release = release};
    return tw_transport_create_in(setup, &ranks, run);
}
