#include "dense/batch.h"

#include "base/arithmetic.h"
#include "base/threads.h"

#include <math.h>

/* In floating-point operations: what a call costs however small, what repays a thread, and what
 * keeps many threads busy by itself. */
static const double CALL_FLOPS = 1e3, THREAD_FLOPS = 3e5, LARGE_FLOPS = 1e8;
enum { RANGES_A_THREAD = 8 };

typedef struct ranges {
    int64_t batch, length;
    tw_range_body *body;
    void *context;
} ranges;

static void run_range(void *context, int64_t task, int thread) {
    (void)thread;
    const ranges *r = context;
    r->body(r->context, task * r->length, tw_min((task + 1) * r->length, r->batch));
}

void tw_run_batch(int64_t batch, double flops, tw_range_body *body, void *context) {
    const double shares = fmin((flops + CALL_FLOPS) * batch / THREAD_FLOPS, TW_MAX_THREADS);
    const int threads = tw_threads_for((int64_t)shares, 1);
    if (threads == 1 || (flops > LARGE_FLOPS && batch < 4 * threads)) {
        body(context, 0, batch);
        return;
    }
    ranges r = {batch, tw_divide_up(batch, threads * RANGES_A_THREAD), body, context};
    tw_run_tasks(threads, tw_divide_up(batch, r.length), run_range, &r);
}
