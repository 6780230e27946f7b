#include "base/threads.h"

#include "base/arithmetic.h"
#include "base/float_mode.h"
#include "base/quota.h"

#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/single_threaded.h>

static _Atomic int chosen_threads;
static int quota_threads = TW_MAX_THREADS;
static bool parent_had_threads;
static bool forked_from_threads;

static void note_parent(void) { parent_had_threads = !__libc_single_threaded; }

/* libgomp waits forever, in a child, for pool threads that the fork did not copy. The pool may be
 * the program's own, so this does not ask whether the library started it. */
static void note_child(void) { forked_from_threads |= parent_had_threads; }

__attribute__((constructor)) static void watch_forks(void) {
    (void)pthread_atfork(note_parent, NULL, note_child);
}

static void read_quota(void) {
    /* An explicit OMP_NUM_THREADS is the user's last word. */
    if (!getenv("OMP_NUM_THREADS"))
        quota_threads = tw_quota_cpus("/proc/self/cgroup", "/sys/fs/cgroup", TW_MAX_THREADS);
}

int tw_threads(void) {
    if (forked_from_threads || omp_in_parallel())
        return 1;
    int chosen = atomic_load_explicit(&chosen_threads, memory_order_relaxed);
    if (chosen > 0)
        return chosen;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)pthread_once(&once, read_quota);
    return (int)tw_min(omp_get_max_threads(), quota_threads);
}

void tw_set_threads(int threads) { chosen_threads = (int)tw_clamp(threads, 0, TW_MAX_THREADS); }

int tw_threads_for(int64_t work, int64_t grain) {
    return work < 2 * grain ? 1 : (int)tw_min(work / grain, tw_threads());
}

void tw_run_team(int threads, tw_team_body *body, void *context) {
    if (threads <= 1) {
        body(context, 0, 1);
        return;
    }
    /* Threads from the pool must round as the caller does, or results would depend on them, and
     * the caller must learn of their overflows. */
    const uint64_t mode = tw_float_mode();
    _Atomic uint64_t raised = 0;
#pragma omp parallel num_threads(threads)
    {
        const uint64_t own_mode = tw_float_mode();
        tw_set_float_mode(mode);
        body(context, omp_get_thread_num(), omp_get_num_threads());
        const uint64_t flags = tw_float_mode() & TW_FLOAT_FLAGS & ~mode;
        if (flags)
            raised |= flags;
        tw_set_float_mode(own_mode);
    }
    if (raised)
        tw_set_float_mode(mode | raised);
}

void tw_team_barrier(int team) {
    /* A team of one may be inside the caller's parallel region, whose barrier is not ours. */
    if (team > 1) {
#pragma omp barrier
    }
}

void tw_wait_for_change(const _Atomic int *value, int seen) {
    enum { LOOKS_BEFORE_YIELDING = 20000 };
    for (int64_t looks = 0; *value == seen; looks++)
        if (looks > LOOKS_BEFORE_YIELDING)
            (void)sched_yield();
}

void tw_spin_acquire(tw_spin_lock *lock) {
    while (atomic_exchange(lock, 1))
        tw_wait_for_change(lock, 1);
}

typedef struct task_queue {
    _Atomic int64_t next;
    int64_t count;
    tw_task_body *body;
    void *context;
} task_queue;

static void drain_queue(void *context, int thread, int team) {
    (void)team;
    task_queue *queue = context;
    for (int64_t task = queue->next++; task < queue->count; task = queue->next++)
        queue->body(queue->context, task, thread);
}

void tw_run_tasks(int threads, int64_t tasks, tw_task_body *body, void *context) {
    task_queue queue = {.count = tasks, .body = body, .context = context};
    tw_run_team((int)tw_min(threads, tasks), drain_queue, &queue);
}
