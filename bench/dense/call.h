/* The arrays of a dense case, and the loop that times it. The command and the workers both compile
 * this, so that every rival has the same loop, and its arrays at the same places in a huge page. */
#ifndef TW_BENCH_DENSE_CALL_H
#define TW_BENCH_DENSE_CALL_H

#include "base/arithmetic.h"
#include "base/clock.h"
#include "dense/shape.h"

#include <math.h>

/* A routine overwrites a *target*: C, the matrix to factor, or for a solve the matrix with b as
 * one more column. Each target starts as a copy of an *original*. All are column-major. */
typedef struct tw_call {
    tw_shape shape;
    int lda, ldb, ld; /* of GEMM's A and B, and of a target */
    int original_count, target_count;
    size_t target_bytes;

    char *memory; /* the user's to allocate: `bytes` of it, aligned to a huge page */
    size_t bytes;
    size_t a, b, originals, pivots, targets, scratch; /* offsets in it, in this order */
    size_t input_bytes;                               /* all that lies before the pivots */
    size_t result_bytes;                              /* the pivots and the first target */
    size_t last_column;                               /* the offset of b or x in a solve's target */
} tw_call;

tw_call tw_call_lay_out(const tw_shape *shape);

/* Wipes out what earlier runs left, so that the next one's result can be checked. */
void tw_call_reset(const tw_call *call);

/* Fills the first `count` targets from the originals, starting at `first` and wrapping around. */
void tw_call_restore(const tw_call *call, int64_t first, int64_t count);

/* Runs the routine once, and returns 0 unless it failed. */
typedef int tw_caller(const tw_call *call, char *target, const void *context);

/* The seconds for that many runs, or NaN if one failed. It is always inlined, so that `caller` is
 * too: a run then costs only the call into the library.
 *
 * A product runs again and again on one target. A factorisation needs a fresh one, so batches of
 * them are restored while the clock stands still. */
static inline __attribute__((always_inline)) double
tw_call_time(const tw_call *call, tw_caller *caller, const void *context, int64_t runs) {
    bool is_product = call->shape.routine == TW_GEMM;
    size_t step = is_product ? 0 : call->target_bytes;
    double seconds = 0;
    int failed = 0;
    for (int64_t done = 0, batch; done < runs; done += batch) {
        batch = is_product ? runs : tw_min(runs - done, call->target_count);
        if (!is_product)
            tw_call_restore(call, done, batch);
        char *target = call->memory + call->targets;
        double start = tw_seconds();
        for (int64_t run = 0; run < batch; run++, target += step)
            failed |= caller(call, target, context);
        seconds += tw_seconds() - start;
    }
    return failed ? NAN : seconds;
}

#endif
