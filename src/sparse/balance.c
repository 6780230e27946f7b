#include "sparse/balance.h"

#include "base/arithmetic.h"
#include "base/clock.h"
#include "base/memory.h"

#include <math.h>
#include <stdatomic.h>

/* Reading the clock costs as much as a small task's overhead, so most calls are not timed. */
enum { FIRST_TIMED_CALLS = 4, TIMING_PERIOD = 32 };

/* On a cache line of its own, which stays with its thread unless tasks are taken from it. */
typedef struct share {
    _Alignas(TW_ALIGNMENT) _Atomic int32_t next;
    int32_t begin, end;
    double busy_seconds;
} share;

struct tw_balance {
    atomic_flag in_use;
    _Atomic bool backwards;
    int32_t tasks;
    _Atomic int threads;
    _Atomic float idle_share;
    uint64_t calls; /* since the thread count changed */
    float *seconds; /* of each task; 0 until it is timed */
    share shares[];
};

typedef struct call {
    tw_balance *balance;
    int threads;
    bool timed, backwards;
    tw_task_body *body;
    void *context;
} call;

static int64_t share_count(int64_t tasks) { return tasks < 2 ? 0 : tw_min(tasks, TW_MAX_THREADS); }

int64_t tw_balance_bytes(int64_t tasks) {
    return (int64_t)(sizeof(tw_balance) + share_count(tasks) * sizeof(share) +
                     tasks * sizeof(float));
}

tw_balance *tw_balance_create(int64_t tasks) {
    tw_balance *balance = tw_allocate_zeroed(tw_balance_bytes(tasks), 1);
    if (balance) {
        balance->tasks = (int32_t)tasks;
        balance->threads = 1;
        balance->seconds = (float *)(balance->shares + share_count(tasks));
    }
    return balance;
}

static double cost(const tw_balance *balance, int32_t task) {
    return balance->seconds[task] + 1e-12;
}

/* A task goes to the thread in whose equal part of the total its middle falls. */
static void cut_shares(tw_balance *balance, int threads) {
    double total = 0;
    for (int32_t task = 0; task < balance->tasks; task++)
        total += cost(balance, task);
    double sum = 0;
    int32_t task = 0;
    for (int thread = 0; thread < threads; thread++) {
        double goal = thread + 1 < threads ? total * (thread + 1) / threads : INFINITY;
        balance->shares[thread].begin = task;
        while (task < balance->tasks && sum + cost(balance, task) / 2 < goal)
            sum += cost(balance, task++);
        balance->shares[thread].end = task;
    }
}

/* A time more than twice the last is more likely an interruption than the task's own. */
static void run_timed(const call *c, int32_t task, int thread) {
    double start = tw_seconds();
    c->body(c->context, task, thread);
    double seconds = tw_seconds() - start;
    float *known = &c->balance->seconds[task];
    *known = (float)(*known > 0 ? (*known + fmin(seconds, 2.0 * *known)) / 2 : seconds);
    c->balance->shares[thread].busy_seconds += seconds;
}

static void run_shares(void *context, int thread, int team) {
    (void)team; /* a smaller team than asked for takes over the missing threads' shares */
    const call *c = context;
    for (int turn = 0; turn < c->threads; turn++) {
        share *from = &c->balance->shares[(thread + turn) % c->threads];
        while (atomic_load_explicit(&from->next, memory_order_relaxed) < from->end) {
            int32_t task = atomic_fetch_add_explicit(&from->next, 1, memory_order_relaxed);
            if (task >= from->end)
                break;
            task = c->backwards ? from->begin + from->end - 1 - task : task;
            if (c->timed)
                run_timed(c, task, thread);
            else
                c->body(c->context, task, thread);
        }
    }
}

static void learn(tw_balance *balance, int threads, double seconds) {
    double busy = 0;
    for (int thread = 0; thread < threads; thread++)
        busy += balance->shares[thread].busy_seconds;
    double idle = fmax(0, 1 - busy / (threads * seconds));
    bool warming_up = balance->calls <= FIRST_TIMED_CALLS;
    balance->idle_share = (float)(warming_up ? idle : (3 * balance->idle_share + idle) / 4);
    cut_shares(balance, threads);
}

void tw_balance_run(tw_balance *balance, int threads, tw_task_body *body, void *context) {
    threads = (int)tw_min(threads, balance->tasks);
    bool backwards = atomic_load_explicit(&balance->backwards, memory_order_relaxed);
    if (balance->tasks > 1)
        atomic_store_explicit(&balance->backwards, !backwards, memory_order_relaxed);
    if (threads <= 1) {
        for (int32_t task = 0; task < balance->tasks; task++)
            body(context, backwards ? balance->tasks - 1 - task : task, 0);
        return;
    }
    if (atomic_flag_test_and_set(&balance->in_use)) {
        tw_run_tasks(threads, balance->tasks, body, context);
        return;
    }
    if (threads != balance->threads) {
        balance->threads = threads;
        balance->calls = 0;
        cut_shares(balance, threads);
    }
    bool timed = balance->calls < FIRST_TIMED_CALLS || balance->calls % TIMING_PERIOD == 0;
    balance->calls++;
    for (share *s = balance->shares; s < balance->shares + threads; s++) {
        atomic_store_explicit(&s->next, s->begin, memory_order_relaxed);
        s->busy_seconds = 0;
    }
    double start = timed ? tw_seconds() : 0;
    tw_run_team(threads, run_shares, &(call){balance, threads, timed, backwards, body, context});
    if (timed)
        learn(balance, threads, tw_seconds() - start);
    atomic_flag_clear(&balance->in_use);
}

tw_sparse_balance tw_balance_report(const tw_balance *balance) {
    return (tw_sparse_balance){balance->threads, balance->idle_share};
}
