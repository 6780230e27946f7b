#include "solve/sweep.h"

#include "base/memory.h"
#include "base/threads.h"
#include "solve/sweep_pack.h"

#include <sched.h>
#include <stdatomic.h>

TW_DEFINE_VARIANTS(tw_sweep_kernels);

enum { FORWARD, BACKWARD, ENTRIES_PER_PACKER = 20000, SPINS_BEFORE_YIELDING = 4096 };

/* The thread has done all its rows before this position. */
typedef struct progress {
    _Alignas(TW_ALIGNMENT) _Atomic int64_t position;
} progress;

struct tw_sweeps {
    const tw_sweep_kernels *kernels;
    tw_sweep sweeps[2];
    progress threads[];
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
    tw_triangle triangle = tw_triangle_of(job->factors, which == FORWARD ? 1 : -1);
    job->packed[which] = tw_sweep_pack(&triangle, job->threads, &job->result->sweeps[which]);
}

tw_sweeps *tw_sweeps_create(const tw_space *space, const tw_factors *factors) {
    pack_job job = {.factors = factors, .threads = tw_threads()};
    job.result = tw_allocate_zeroed(1, sizeof(tw_sweeps) + job.threads * sizeof(progress));
    if (job.result)
        tw_run_tasks(tw_threads_for(space->a->entries, ENTRIES_PER_PACKER), 2, pack_one, &job);
    if (!job.packed[FORWARD] || !job.packed[BACKWARD]) {
        tw_sweeps_free(job.result);
        return NULL;
    }
    job.result->kernels = tw_sweep_kernels_variants[space->isa][space->a->precision];
    return job.result;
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
    void *out;
    progress *threads;
} sweep_job;

/* The wait is a few microseconds, less than it takes to wake a sleeping thread. */
static void wait_for(const progress *other, int64_t position) {
    for (int64_t spins = 0; atomic_load_explicit(&other->position, memory_order_acquire) < position;
         spins++)
        if (spins >= SPINS_BEFORE_YIELDING)
            (void)sched_yield();
}

static void run_fronts(void *context, int thread, int team) {
    const sweep_job *job = context;
    const tw_sweep_window *window = job->sweep->windows, *end = window + job->sweep->window_count;
    _Atomic int64_t *own = &job->threads[thread].position;
    for (; window < end; window++) {
        if (window->front % team != thread)
            continue;
        atomic_store_explicit(own, window->begin, memory_order_release);
        for (int other = 0; other < team; other++)
            wait_for(&job->threads[other], (other + 1) % team == thread ? window->needs_of_previous
                                                                        : window->needs_of_all);
        job->kernels->run(job->sweep, &window->start, window[1].start.group, job->in, job->out);
    }
    atomic_store_explicit(own, end->begin, memory_order_release);
}

void tw_sweeps_apply(tw_sweeps *sweeps, const void *r, void *z) {
    for (int which = FORWARD; which <= BACKWARD; which++) {
        sweep_job job = {sweeps->kernels, &sweeps->sweeps[which], r, z, sweeps->threads};
        for (int thread = 0; thread < job.sweep->threads; thread++)
            atomic_store_explicit(&job.threads[thread].position, 0, memory_order_relaxed);
        tw_run_team(job.sweep->threads, run_fronts, &job);
    }
}
