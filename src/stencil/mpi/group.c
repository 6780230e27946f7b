#include "stencil/mpi/group.h"

#include <stdio.h>

static bool is_running(void) {
    int started, finished;
    MPI_Initialized(&started), MPI_Finalized(&finished);
    return started && !finished;
}

tw_status tw_check_communicator(MPI_Comm comm) {
    if (!is_running())
        return tw_fail(TW_BAD_INPUT, "MPI is not running: call this after MPI_Init_thread and "
                                     "before MPI_Finalize");
    /* Zero is what an initialiser leaves when it does not name the communicator. */
    if (comm == MPI_COMM_NULL || !comm)
        return tw_fail(TW_BAD_INPUT, "the communicator is null");
    int between_groups = 0;
    MPI_Comm_test_inter(comm, &between_groups);
    return between_groups ? tw_fail(TW_BAD_INPUT, "an intercommunicator cannot share a grid")
                          : TW_OK;
}

static tw_status fail_in_mpi(int code) {
    char words[MPI_MAX_ERROR_STRING] = "";
    MPI_Error_string(code, words, &(int){0});
    return tw_fail(TW_IO_ERROR, "MPI failed, so the fields may no longer be valid: %s", words);
}

tw_status tw_group_open(tw_group *group, const tw_share *share) {
    const tw_status status =
        share ? tw_check_communicator(share->comm) : tw_fail(TW_BAD_INPUT, "share is null");
    if (status != TW_OK)
        return status;
    group->failure = MPI_Comm_dup(share->comm, &group->comm);
    if (group->failure != MPI_SUCCESS)
        return fail_in_mpi(group->failure);
    MPI_Comm_rank(group->comm, &group->rank), MPI_Comm_size(group->comm, &group->size);
    return TW_OK;
}

void tw_group_close(tw_group *group) {
    if (is_running())
        MPI_Comm_free(&group->comm);
}

void tw_group_maximum(tw_group *group, int64_t *values, int count) {
    tw_group_note(group,
                  MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_INT64_T, MPI_MAX, group->comm));
}

tw_status tw_group_status(tw_group *group, tw_status status) {
    if (group->failure != MPI_SUCCESS)
        status = fail_in_mpi(group->failure);
    int64_t from_end = status == TW_OK ? 0 : group->size - group->rank;
    tw_group_maximum(group, &from_end, 1);
    if (!from_end)
        return TW_OK;
    const int first = group->size - (int)from_end;
    struct {
        tw_status status;
        char message[1020];
    } report = {.status = status};
    (void)snprintf(report.message, sizeof report.message, "%s", tw_last_error());
    tw_group_note(group, MPI_Bcast(&report, sizeof report, MPI_BYTE, first, group->comm));
    return tw_fail(report.status, "rank %d: %s", first, report.message);
}
