#include "stencil/mpi/messages.h"

#include "base/arithmetic.h"
#include "base/memory.h"

int64_t tw_piece_bytes = 1 << 30;

tw_status tw_messages_allocate(tw_messages *m, tw_group *group, int64_t count, int64_t bytes) {
    *m =
        (tw_messages){.group = group,
                      .requests = tw_allocate(count + bytes / tw_piece_bytes, sizeof(MPI_Request))};
    return m->requests ? TW_OK : tw_fail_memory("the list of messages");
}

void tw_messages_free(tw_messages *m) { tw_free(m->requests); }

static void start_pieces(tw_messages *m, bool sending, int rank, char *start, int64_t bytes) {
    MPI_Comm comm = m->group->comm;
    for (int64_t done = 0; done < bytes; done += tw_piece_bytes) {
        const int piece = (int)tw_min(bytes - done, tw_piece_bytes);
        MPI_Request *request = &m->requests[m->pending++];
        *request = MPI_REQUEST_NULL;
        tw_group_note(m->group,
                      sending ? MPI_Isend(start + done, piece, MPI_BYTE, rank, 0, comm, request)
                              : MPI_Irecv(start + done, piece, MPI_BYTE, rank, 0, comm, request));
    }
}

void tw_messages_send(tw_messages *m, int rank, char *start, int64_t bytes) {
    start_pieces(m, true, rank, start, bytes);
}

void tw_messages_receive(tw_messages *m, int rank, char *start, int64_t bytes) {
    start_pieces(m, false, rank, start, bytes);
}

void tw_messages_poll(tw_messages *m) {
    int done = 0;
    tw_group_note(m->group, MPI_Testall(m->pending, m->requests, &done, MPI_STATUSES_IGNORE));
    m->pending = done ? 0 : m->pending;
}

void tw_messages_wait(tw_messages *m) {
    tw_group_note(m->group, MPI_Waitall(m->pending, m->requests, MPI_STATUSES_IGNORE));
    m->pending = 0;
}
