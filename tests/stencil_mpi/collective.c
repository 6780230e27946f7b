/* What needs the ranks to act as one: errors, which all must get and none may wait on, and findings
 * that only one has made. For two ranks or more. */
#include "ranks.h"

#include "base/memory.h"

#include <pthread.h>
#include <stdlib.h>

enum { U, NX = 6, EACH = 4, HALO = 2, CELLS = NX * (EACH + 2 * HALO) };

static int ring(int64_t index) { return (int)((index + 1000 * EACH * ranks) % (EACH * ranks)); }

TW_STAGE(shift, double) { TW_OUT(U) = TW_NOW(U, 0, -1); }

TW_STAGE(push, double) { TW_OUT(U, 0, 1) = TW_NOW(U); }

TW_STAGE(from_the_first_row, double) { TW_OUT(U) = TW_NOW(U, 0, -TW_Y); }

TW_STAGE(jump_where_negative, double) {
    TW_OUT(U) = TW_NOW(U) < 0 ? TW_NOW(U, 0, *(const int *)TW_DATA) : TW_NOW(U);
}

/* MPI's profiling interface lets the tests watch the library's calls, and make one fail. */
static int communicators, sends, polls, calls_off_thread, wait_result = MPI_SUCCESS;
static pthread_t main_thread;

TW_API int MPI_Comm_dup(MPI_Comm comm, MPI_Comm *newcomm) {
    communicators++;
    return PMPI_Comm_dup(comm, newcomm);
}

TW_API int MPI_Comm_free(MPI_Comm *comm) {
    communicators--;
    return PMPI_Comm_free(comm);
}

TW_API int MPI_Isend(const void *buf, int count, MPI_Datatype datatype, int dest, int tag,
                     MPI_Comm comm, MPI_Request *request) {
    sends++;
    return PMPI_Isend(buf, count, datatype, dest, tag, comm, request);
}

TW_API int MPI_Testall(int count, MPI_Request array_of_requests[], int *flag,
                       MPI_Status array_of_statuses[]) {
    polls++, calls_off_thread += !pthread_equal(pthread_self(), main_thread);
    return PMPI_Testall(count, array_of_requests, flag, array_of_statuses);
}

TW_API int MPI_Waitall(int count, MPI_Request array_of_requests[], MPI_Status *array_of_statuses) {
    PMPI_Waitall(count, array_of_requests, array_of_statuses);
    return wait_result;
}

static double values[2][CELLS];
static tw_scheme scheme;
static tw_share share;

static double *row(int y) { return (double *)scheme.fields[U].levels[0] + (HALO + y) * NX; }

/* A periodic grid in which each row holds its number. */
static void reset(void) {
    scheme = (tw_scheme){.size = {NX, EACH * ranks},
                         .boundaries[1] = TW_PERIODIC,
                         .fields[U].levels = {values[0], values[1]},
                         .stages[0].update = shift};
    share = (tw_share){MPI_COMM_WORLD, 1, EACH * rank, EACH, HALO};
    for (int at = 0; at < EACH * NX; at++)
        row(0)[at] = (int)(share.first + at / NX);
}

static void assert_shifted(int steps) {
    for (int at = 0; at < EACH * NX; at++)
        assert_true(row(0)[at] == ring(share.first + at / NX - steps));
}

#define assert_refused(call, words) assert_fails(call, TW_BAD_INPUT, words)

/* A run is refused on every rank, after `change` on rank 1 alone. */
#define assert_spoils(change, words)                                                               \
    do {                                                                                           \
        tw_stencil_options options = {0};                                                          \
        int64_t steps = 3;                                                                         \
        reset();                                                                                   \
        if (rank == 1)                                                                             \
            (change);                                                                              \
        assert_refused(tw_mpi_stencil_run(&scheme, &share, steps, &options), words);               \
        assert_int_equal(communicators, 0);                                                        \
    } while (0)

static bool stop_on_rank_one(void *context, tw_scheme *s) {
    (void)context;
    return rank != 1 || s->step < 4;
}

TEST(shares_must_tile_the_axis) {
    assert_spoils(share.count = 0, "rank 1: the share is empty");
    assert_spoils(share.count--, "no rank's share has y = 7 to 7");
    assert_spoils(share.first--, "ranks 0 and 1 both have y = 3");
    assert_spoils(share.first = -1, "rank 1: a share of 4 planes from y = -1 does not fit");
    assert_spoils(share.count = INT64_MAX, "does not fit");
    assert_spoils(share.axis = 3, "rank 1: the axis is 3");
    assert_spoils(share.axis = 2, "cannot be shared along z");
    assert_spoils(share.halo = -1, "cannot have -1 planes");
}

TEST(ranks_must_agree) {
    static const int64_t point[1][3] = {{1, 1}};
    assert_spoils((share.axis = 0, share.first = 0), "disagree about the axis");
    assert_spoils(share.halo = 1, "disagree about the halo");
    assert_spoils(scheme.size[0]--, "disagree about the scheme's size");
    assert_spoils(scheme.boundaries[1] = TW_FIXED, "disagree about the boundaries");
    assert_spoils(scheme.fields[U].levels[1] = NULL, "disagree about the fields");
    assert_spoils(scheme.fields[U].strides[0] = 1, "disagree about the fields");
    assert_spoils(scheme.stages[1].update = shift, "disagree about the stages");
    assert_spoils(scheme.stages[0].ranges[0].count = 2, "disagree about the stages");
    assert_spoils((scheme.stages[0].points = point, scheme.stages[0].point_count = 1), "stages");
    assert_spoils(scheme.step = 1, "disagree about the scheme's step");
    assert_spoils(steps = -1, "disagree about the number of steps");
    assert_spoils(options.callback = stop_on_rank_one, "whether there is a callback");
}

TEST(one_rank_s_error_reaches_all) {
    assert_spoils(options.tile_steps = -1, "rank 1: a tile's steps");
    assert_spoils(scheme.fields[U].levels[1] = values[0], "rank 1: levels[0] of field 0");
    reset();
    tw_stencil *plan;
    assert_refused(tw_mpi_stencil_run(rank == 1 ? NULL : &scheme, &share, 1, NULL), "scheme is");
    assert_refused(tw_mpi_stencil_create(&scheme, &share, NULL, rank ? NULL : &plan), "stencil is");
    assert_refused(tw_mpi_stencil_run(&scheme, NULL, 1, NULL), "share is null");
    assert_refused(tw_mpi_stencil_run(&scheme, &(tw_share){0}, 1, NULL), "communicator is null");
    share.halo = 0;
    assert_refused(tw_mpi_stencil_run(&scheme, &share, 1, NULL), "one step needs 1");
    reset(), scheme.stages[0].update = from_the_first_row;
    assert_refused(tw_mpi_stencil_run(&scheme, &share, 1, NULL), "needs all of y");
}

TEST(gathering_checks_its_arguments) {
    reset();
    assert_refused(tw_mpi_gather(&scheme, &share, U, 0, 1, NULL), "rank 1: whole is null");
    assert_refused(tw_mpi_gather(&scheme, &share, U, 2, 0, NULL), "no levels[2] of field 0");
    assert_refused(tw_mpi_scatter(&scheme, &share, 1, 0, 0, NULL), "no levels[0] of field 1");
    assert_refused(tw_mpi_gather(&scheme, &share, U, 0, ranks, NULL), "to be the root");
    assert_refused(tw_mpi_gather(&scheme, &share, U, 0, rank, NULL), "disagree about the root");
    scheme.fields[U].strides[0] = 1;
    assert_refused(tw_mpi_gather(&scheme, &share, U, 0, 0, NULL), "does not vary along y");
}

TEST(each_allocation_may_fail_on_one_rank) {
    double *whole = malloc(NX * EACH * ranks * sizeof *whole);
    tw_status status = TW_NO_MEMORY;
    int turn = 0;
    for (; status != TW_OK; turn++) {
        reset();
        tw_fail_allocation_after(rank == 1 ? turn : -1);
        status = tw_mpi_stencil_run(&scheme, &share, 3, NULL);
        assert_shifted(status == TW_OK ? 3 : 0);
        if (status == TW_OK)
            status = tw_mpi_gather(&scheme, &share, U, 0, 0, whole);
        tw_fail_allocation_after(-1);
        if (status != TW_OK)
            assert_fails(status, TW_NO_MEMORY, "rank 1: not enough memory");
        assert_int_equal(communicators, 0);
    }
    assert_true(turn > 12);
    free(whole);
}

TEST(a_stage_may_write_into_another_share) {
    reset(), scheme.stages[0].update = push;
    assert_ok(tw_mpi_stencil_run(&scheme, &share, 7, &(tw_stencil_options){.tile_steps = 2}));
    assert_shifted(7);
}

TEST(one_callback_stops_all) {
    reset();
    const tw_stencil_options options = {.callback = stop_on_rank_one, .every = 2};
    assert_fails(tw_mpi_stencil_run(&scheme, &share, 9, &options), TW_CANCELLED, "at step 4");
    assert_shifted(4);
}

TEST(a_failure_inside_mpi_is_reported) {
    reset();
    wait_result = rank == 1 ? MPI_ERR_OTHER : MPI_SUCCESS;
    assert_fails(tw_mpi_stencil_run(&scheme, &share, 3, NULL), TW_IO_ERROR, "rank 1: MPI failed");
    wait_result = MPI_SUCCESS;
}

/* Only rank 0 has a value that takes the branch, and its offset leads to rank 1. */
TEST(an_offset_that_one_rank_finds_holds_for_all) {
    int jump = 1;
    reset();
    scheme.stages[0] = (tw_stage){.update = jump_where_negative, .data = &jump};
    row(EACH - 1)[2] *= rank ? 1 : -1;
    tw_stencil *plan;
    assert_ok(tw_mpi_stencil_create(&scheme, &share, NULL, &plan));
    assert_ok(tw_stencil_advance(plan, 1));
    assert_true(row(EACH - 1)[2] == share.first + EACH - (rank > 0));
    row(0)[2] *= rank == 1 ? -1 : 1, jump = 2;
    assert_refused(tw_stencil_advance(plan, 1), "planning did not find");
    tw_stencil_free(plan);
}

/* A receive that would take any message is left waiting on the user's communicator. */
TEST(halos_go_once_a_tile_and_apart_from_the_user_s_messages) {
    MPI_Request request;
    int received = -1;
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    reset(), sends = polls = 0;
    tw_set_threads(2);
    assert_ok(tw_mpi_stencil_run(&scheme, &share, 10, &(tw_stencil_options){.tile_steps = 2}));
    assert_shifted(10);
    assert_int_equal(sends, 2 * 5);
    assert_int_equal(calls_off_thread, 0);
    tw_set_threads(1), polls = 0;
    assert_ok(tw_mpi_stencil_run(&scheme, &share, 1, NULL));
    assert_true(polls > 0);
    MPI_Send(&rank, 1, MPI_INT, rank, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    assert_int_equal(received, rank);
}

static int axis_for(int64_t nx, int64_t ny, int64_t nz) {
    scheme = (tw_scheme){.size = {nx, ny, nz}};
    assert_ok(tw_mpi_share_evenly(&scheme, MPI_COMM_WORLD, TW_ANY_AXIS, &share));
    return share.axis;
}

TEST(even_shares_follow_one_another) {
    assert_int_equal(axis_for(100, 0, 0), 0);
    assert_int_equal(axis_for(100, 10, 0), 0);
    assert_int_equal(axis_for(512, 256, 32), 1);
    assert_int_equal(axis_for(101, 101, 101), 2);
    int64_t end;
    MPI_Scan(&share.count, &end, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    assert_int_equal(share.first + share.count, end);
    assert_in_range(share.count, 101 / ranks, 101 / ranks + 1);
    assert_true(rank + 1 < ranks || end == 101);
    scheme.size[1] = 1;
    assert_refused(tw_mpi_share_evenly(&scheme, MPI_COMM_WORLD, 1, &share), "cannot share the 1");
    assert_refused(tw_mpi_share_evenly(&scheme, MPI_COMM_NULL, 0, &share), "communicator is null");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shares_must_tile_the_axis),
        cmocka_unit_test(ranks_must_agree),
        cmocka_unit_test(one_rank_s_error_reaches_all),
        cmocka_unit_test(gathering_checks_its_arguments),
        cmocka_unit_test(each_allocation_may_fail_on_one_rank),
        cmocka_unit_test(a_stage_may_write_into_another_share),
        cmocka_unit_test(one_callback_stops_all),
        cmocka_unit_test(an_offset_that_one_rank_finds_holds_for_all),
        cmocka_unit_test(halos_go_once_a_tile_and_apart_from_the_user_s_messages),
        cmocka_unit_test(even_shares_follow_one_another),
        cmocka_unit_test(a_failure_inside_mpi_is_reported)};
    const bool refused_early =
        tw_mpi_share_evenly(&scheme, MPI_COMM_WORLD, 0, &share) == TW_BAD_INPUT &&
        strstr(tw_last_error(), "MPI is not running");
    main_thread = pthread_self();
    start_ranks();
    return finish_ranks(refused_early ? RUN_TESTS(tests) : EXIT_FAILURE);
}
