/* Measures the costs in the scaling model of docs/stencil-mpi.md, and checks the model against real
 * runs. Start it on 1, 2, 4 or 8 ranks, with one core each. The scheme is 3-D heat in double
 * precision, shared along a periodic z, so that even a single rank has two halos to fill. */
#include "base/arithmetic.h"
#include "tilewright/stencil_mpi.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { U, LEVELS = 2, TRIALS = 7, TILES = 4 };

/* Assumed, for a network of 100 Gbit/s, of which one rank in a node has the whole. */
static const double NETWORK_LATENCY = 2e-6, NETWORK_BYTE = 1 / 12.5e9;

TW_STAGE(heat, double) {
    TW_OUT(U) =
        0.25 * TW_NOW(U) + 0.125 * (TW_NOW(U, -1) + TW_NOW(U, 1) + TW_NOW(U, 0, -1) +
                                    TW_NOW(U, 0, 1) + TW_NOW(U, 0, 0, -1) + TW_NOW(U, 0, 0, 1));
}

typedef struct problem {
    int64_t side, planes;
    int tile_steps;
} problem;

/* In seconds: for a point's step, a byte copied, a message, and a byte of a message. */
typedef struct costs {
    double point, copy, latency, byte;
    bool overlaps; /* whether something other than the core moves the messages */
} costs;

typedef struct buffers {
    char *out, *in;
    int64_t bytes;
} buffers;

static int rank, ranks;

static void check(tw_status status) {
    if (status != TW_OK) {
        fprintf(stderr, "%s\n", tw_last_error());
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

/* The best of several trials, each as long as its slowest rank. */
static double seconds_of(void (*work)(void *), void *context, int64_t repeats) {
    double best = INFINITY;
    for (int trial = 0; trial < TRIALS; trial++) {
        MPI_Barrier(MPI_COMM_WORLD);
        double seconds = -MPI_Wtime();
        for (int64_t turn = 0; turn < repeats; turn++)
            work(context);
        seconds += MPI_Wtime();
        MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        best = fmin(best, seconds / (double)repeats);
    }
    return best;
}

static int64_t halo_bytes(const problem *p) {
    return LEVELS * p->tile_steps * p->side * p->side * (int64_t)sizeof(double);
}

/* Of a step, on that many ranks. */
static double modelled_seconds(const problem *p, const costs *c, int processes) {
    const double area = (double)(p->side * p->side), planes = (double)p->planes / processes,
                 k = p->tile_steps, bytes = 2 * (double)halo_bytes(p);
    const double computing = c->point * area * k * (planes + k - 1),
                 interior = planes < 2 * k ? 0 : c->point * area * k * (planes - k - 1),
                 travel = 2 * ceil(k / planes) * c->latency + bytes * c->byte;
    return (computing + 2 * bytes * c->copy + fmax(travel - c->overlaps * interior, 0)) / k;
}

typedef struct run {
    tw_stencil *plan;
    int steps;
} run;

static void advance(void *context) {
    const run *r = context;
    check(tw_stencil_advance(r->plan, r->steps));
}

/* Of a step: with MPI, or with each rank alone on a periodic grid the size of its share. */
static double measured_seconds(const problem *p, bool shared) {
    tw_scheme scheme = {.size = {p->side, p->side, shared ? p->planes : p->planes / ranks},
                        .boundaries[2] = TW_PERIODIC,
                        .stages[0].update = heat};
    tw_share share;
    int64_t stored[3] = {p->side, p->side, scheme.size[2]};
    if (shared) {
        check(tw_mpi_share_evenly(&scheme, MPI_COMM_WORLD, 2, &share));
        share.halo = p->tile_steps;
        tw_mpi_stored_size(&scheme, &share, stored);
    }
    check(tw_field_allocate(&scheme.fields[U], TW_DOUBLE, stored, LEVELS));
    const tw_stencil_options options = {.tile_steps = p->tile_steps, .tile = {0, 16, 1}};
    run r = {.steps = TILES * p->tile_steps};
    check(shared ? tw_mpi_stencil_create(&scheme, &share, &options, &r.plan)
                 : tw_stencil_create(&scheme, &options, &r.plan));
    const int64_t repeats = tw_divide_up(100000000, p->side * p->side * p->planes * r.steps);
    const double seconds = seconds_of(advance, &r, repeats) / r.steps;
    tw_stencil_free(r.plan);
    tw_field_free(&scheme.fields[U]);
    return seconds;
}

static void start_swap(const buffers *b, MPI_Request requests[2]) {
    const int below = (rank + ranks - 1) % ranks, above = (rank + 1) % ranks;
    MPI_Irecv(b->in, (int)b->bytes, MPI_BYTE, below, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Isend(b->out, (int)b->bytes, MPI_BYTE, above, 0, MPI_COMM_WORLD, &requests[1]);
}

static void copy(void *context) {
    const buffers *b = context;
    memcpy(b->out, b->in, b->bytes);
}

/* A message that has just been written, as a halo has, is not yet in the receiver's cache. */
static void copy_and_swap(void *context) {
    MPI_Request requests[2];
    copy(context);
    start_swap(context, requests);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static buffers buffers_of(int64_t bytes) {
    buffers b = {malloc(bytes), malloc(bytes), bytes};
    if (!b.out || !b.in)
        abort();
    memset(b.out, 1, bytes), memset(b.in, 1, bytes);
    return b;
}

static costs measure_costs(const problem *p) {
    buffers b = buffers_of(2 * halo_bytes(p)), tiny = {b.out, b.in, 8};
    const int64_t repeats = tw_divide_up(50 << 20, b.bytes);
    costs c = {.point =
                   measured_seconds(p, false) * ranks / (double)(p->side * p->side * p->planes),
               .copy = seconds_of(copy, &b, repeats) / (double)b.bytes,
               .latency = seconds_of(copy_and_swap, &tiny, 2000)};
    c.byte = seconds_of(copy_and_swap, &b, repeats) / (double)b.bytes - c.copy;
    free(b.out), free(b.in);
    return c;
}

/* How long the wait for a large message is, after 20 ms of other work with or without polls. */
static double wait_after_work(bool polling) {
    const buffers b = buffers_of(8 << 20);
    double best = INFINITY;
    for (int trial = 0; trial < TRIALS; trial++) {
        MPI_Request requests[2];
        MPI_Barrier(MPI_COMM_WORLD);
        start_swap(&b, requests);
        for (const double end = MPI_Wtime() + 0.02; MPI_Wtime() < end;)
            if (polling)
                MPI_Testall(2, requests, &(int){0}, MPI_STATUSES_IGNORE);
        double seconds = -MPI_Wtime();
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        seconds += MPI_Wtime();
        MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
        best = fmin(best, seconds);
    }
    free(b.out), free(b.in);
    return best;
}

static void print_projection(costs c, int tile_steps) {
    const problem p = {1024, 1024, tile_steps};
    c.latency = NETWORK_LATENCY, c.byte = NETWORK_BYTE, c.overlaps = true;
    printf("  Model of 1024^3 with these costs on the assumed network, ms a step (efficiency):\n ");
    for (int processes = 4; processes <= 256; processes *= 4) {
        const double seconds = modelled_seconds(&p, &c, processes);
        printf(" %d ranks %.1f (%.0f%%)", processes, 1e3 * seconds,
               100 * c.point * 0x1p30 / processes / seconds);
    }
    printf("\n");
}

static void report(const problem *p, bool project) {
    const costs c = measure_costs(p);
    const double real = measured_seconds(p, true), model = modelled_seconds(p, &c, ranks);
    if (rank)
        return;
    printf("%d^2 x %d, k = %d, %d rank(s): point %.3f ns, copy %.1f GB/s, latency %.2f us, "
           "message %.1f GB/s; model %.0f us, measured %.0f us\n",
           (int)p->side, (int)p->planes, p->tile_steps, ranks, 1e9 * c.point, 1e-9 / c.copy,
           1e6 * c.latency, 1e-9 / c.byte, 1e6 * model, 1e6 * real);
    if (project)
        print_projection(c, p->tile_steps);
}

int main(int argc, char **argv) {
    static const problem problems[] = {{256, 512, 8}, {256, 512, 2}, {256, 64, 4}, {64, 64, 4}};
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &(int){0});
    MPI_Comm_rank(MPI_COMM_WORLD, &rank), MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    tw_set_threads(1);
    for (size_t at = 0; at < sizeof problems / sizeof *problems; at++)
        report(&problems[at], problems[at].planes == 512);
    const double left_alone = wait_after_work(false), polled = wait_after_work(true);
    if (!rank)
        printf("Wait for 8 MiB after 20 ms of work: %.0f us, or with polls %.0f us\n",
               1e6 * left_alone, 1e6 * polled);
    MPI_Finalize();
}
