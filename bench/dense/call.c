#include "dense/call.h"

#include "base/memory.h"

#include <string.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20,
    /* Enough different matrices that a branch predictor cannot learn their pivots. */
    ORIGINALS_BYTES = 4 << 20,
    MOST_ORIGINALS = 2048,
    /* A batch stays in the first cache, yet takes a hundred times as long as reading the clock. */
    TARGETS_BYTES = 16 << 10
};

static int leading_dimension(const tw_shape *shape, int rows) {
    return (int)tw_round_up(rows, tw_max(shape->ld_unit, 1));
}

static size_t matrix_bytes(const tw_shape *shape, int64_t ld, int64_t columns) {
    return ld * columns * tw_precision_bytes(shape->precision);
}

static size_t reserve(tw_call *call, size_t bytes) {
    size_t offset = call->bytes;
    call->bytes += tw_round_up((int64_t)bytes, TW_ALIGNMENT);
    return offset;
}

static void reserve_factors(tw_call *call) {
    const tw_shape *s = &call->shape;
    call->lda = leading_dimension(s, s->transpose_a ? s->k : s->m);
    call->ldb = leading_dimension(s, s->transpose_b ? s->n : s->k);
    call->a = reserve(call, matrix_bytes(s, call->lda, s->transpose_a ? s->m : s->k));
    call->b = reserve(call, matrix_bytes(s, call->ldb, s->transpose_b ? s->k : s->n));
}

static void count_targets(tw_call *call) {
    const tw_shape *s = &call->shape;
    call->ld = leading_dimension(s, s->m);
    call->last_column = matrix_bytes(s, call->ld, s->n);
    int64_t bytes =
        tw_round_up((int64_t)matrix_bytes(s, call->ld, s->n + tw_shape_is_solve(s)), TW_ALIGNMENT);
    int most = s->routine == TW_GETRF ? MOST_ORIGINALS : 1;
    call->target_bytes = bytes;
    call->original_count = (int)tw_clamp(ORIGINALS_BYTES / bytes, 1, most);
    call->target_count = (int)tw_clamp(TARGETS_BYTES / bytes, 1, most);
}

tw_call tw_call_lay_out(const tw_shape *shape) {
    tw_call call = {.shape = *shape};
    size_t n = shape->n;
    if (shape->routine == TW_GEMM)
        reserve_factors(&call);
    count_targets(&call);
    call.originals = reserve(&call, call.original_count * call.target_bytes);
    call.input_bytes = call.bytes;
    call.pivots =
        reserve(&call, shape->routine == TW_GEMM ? 0 : tw_min(shape->m, shape->n) * sizeof(int));
    call.targets = reserve(&call, call.target_count * call.target_bytes);
    call.result_bytes = call.targets + call.target_bytes - call.pivots;
    size_t dsgesv_bytes = n * sizeof(double) + n * (n + 1) * sizeof(float);
    call.scratch = reserve(&call, shape->routine == TW_DSGESV ? dsgesv_bytes : 0);
    call.bytes = tw_round_up((int64_t)call.bytes, HUGE_PAGE_BYTES);
    return call;
}

void tw_call_restore(const tw_call *call, int64_t first, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        size_t original = call->originals + (first + i) % call->original_count * call->target_bytes;
        memcpy(call->memory + call->targets + i * call->target_bytes, call->memory + original,
               call->target_bytes);
    }
}

void tw_call_reset(const tw_call *call) {
    memset(call->memory + call->pivots, 0, call->bytes - call->pivots);
    tw_call_restore(call, 0, 1);
}
