#include "solve/sweep.h"

#include "base/memory.h"
#include "base/threads.h"
#include "solve/sweep_pack.h"

#include <sched.h>
#include <stdatomic.h>

TW_DEFINE_VARIANTS(tw_sweep_kernels);

enum { FORWARD, BACKWARD, ENTRIES_PER_PACKER = 20000, SPINS_BEFORE_YIELDING = 4096 };

struct tw_sweeps {
    const tw_space *space;
    const tw_sweep_kernels *kernels;
    tw_sweep sweeps[2];
};

typedef struct pack_job {
    const tw_factors *factors;
    tw_sweeps *result;
    int threads;
    bool packed[2];
} pack_job;

static void pack_one(void *context, int64_t which, int thread) {
    (void)thread;
    pack_job *job = context;
    tw_triangle triangle = {job->factors, which == FORWARD ? 1 : -1};
    job->packed[which] = tw_sweep_pack(&triangle, job->threads, &job->result->sweeps[which]);
}

tw_status tw_sweeps_create(const tw_space *space, const tw_factors *factors, tw_sweeps **result) {
    pack_job job = {.factors = factors, .threads = tw_threads()};
    *result = job.result = tw_allocate_zeroed(1, sizeof **result);
    if (job.result)
        tw_run_tasks(tw_threads_for(space->a->entries, ENTRIES_PER_PACKER), 2, pack_one, &job);
    if (!job.packed[FORWARD] || !job.packed[BACKWARD])
        return tw_fail_memory("the incomplete factors");
    job.result->space = space;
    job.result->kernels = tw_sweep_kernels_variants[space->isa][space->a->precision];

    /* The backward sweep reads the forward sweep's result where that lies. */
    const tw_sweep *forward = &job.result->sweeps[FORWARD],
                   *backward = &job.result->sweeps[BACKWARD];
    for (int64_t slot = 0; slot < backward->pieces[backward->piece_count].start.slot; slot++)
        backward->sources[slot] = forward->slot_of_row[backward->sources[slot]];
    return TW_OK;
}

void tw_sweeps_free(tw_sweeps *sweeps) {
    for (int which = 0; sweeps && which < 2; which++)
        tw_sweep_free(&sweeps->sweeps[which]);
    tw_free(sweeps);
}

typedef struct sweep_job {
    const tw_sweep_kernels *kernels;
    const tw_sweep *sweep;
    const void *in;
    _Alignas(TW_ALIGNMENT) _Atomic int64_t pieces_done;
} sweep_job;

/* A level takes about a microsecond, which is less than an OpenMP barrier's system call. */
static void wait_for(sweep_job *job, int64_t pieces) {
    for (int64_t spins = 0; atomic_load_explicit(&job->pieces_done, memory_order_acquire) < pieces;
         spins++)
        if (spins >= SPINS_BEFORE_YIELDING)
            (void)sched_yield();
}

static void run_pieces(void *context, int thread, int team) {
    sweep_job *job = context;
    const tw_sweep_piece *piece = job->sweep->pieces, *end = piece + job->sweep->piece_count;
    if (team == 1) {
        job->kernels->run(job->sweep, &piece->start, end->start.group, job->in);
        return;
    }
    for (; piece < end; piece++) {
        if (piece->thread % team != thread)
            continue;
        wait_for(job, piece->after);
        job->kernels->run(job->sweep, &piece->start, piece[1].start.group, job->in);
        atomic_fetch_add_explicit(&job->pieces_done, 1, memory_order_release);
    }
}

static void run_sweep(const tw_sweeps *sweeps, int which, const void *in) {
    sweep_job job = {.kernels = sweeps->kernels, .sweep = &sweeps->sweeps[which], .in = in};
    tw_run_team(job.sweep->threads, run_pieces, &job);
}

double tw_sweeps_apply(const tw_sweeps *sweeps, const void *r, void *z) {
    const tw_sweep *backward = &sweeps->sweeps[BACKWARD];
    run_sweep(sweeps, FORWARD, r);
    run_sweep(sweeps, BACKWARD, sweeps->sweeps[FORWARD].out);
    tw_operands o = {.z = z, .a = backward->out, .index = backward->slot_of_row, .b = r};
    return tw_space_run(sweeps->space, sweeps->space->passes->gather, &o)[0];
}
