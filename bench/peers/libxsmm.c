/* GEMM by a kernel that libxsmm generates for the one shape, before the timing. */
#include "peers/dense.h"

#include <libxsmm.h>

static libxsmm_xmmfunction kernel;

static inline int multiply(const tw_call *call, char *target, const void *unused) {
    (void)unused;
    kernel.xmm(call->memory + call->a, call->memory + call->b, target);
    return 0;
}

static double time_runs(int64_t runs) { return tw_call_time(&peer_call, multiply, NULL, runs); }

static void generate(const tw_call *call) {
    const tw_shape *s = &call->shape;
    int flags = LIBXSMM_GEMM_FLAGS(s->transpose_a ? 'T' : 'N', s->transpose_b ? 'T' : 'N');
    int prefetch = LIBXSMM_GEMM_PREFETCH_NONE;
    if (s->precision == TW_SINGLE)
        kernel.smm = libxsmm_smmdispatch(s->m, s->n, s->k, &call->lda, &call->ldb, &call->ld,
                                         &(float){1}, &(float){s->beta}, &flags, &prefetch);
    else
        kernel.dmm = libxsmm_dmmdispatch(s->m, s->n, s->k, &call->lda, &call->ldb, &call->ld,
                                         &(double){1}, &(double){s->beta}, &flags, &prefetch);
    if (!kernel.xmm)
        peer_fail("it has no kernel for this shape");
}

int main(int count, char **arguments) {
    (void)count;
    peer_start(arguments);
    peer_load_call();
    generate(&peer_call);
    peer_serve_call("libxsmm " LIBXSMM_VERSION, time_runs);
}
