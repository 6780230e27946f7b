#include "dense/ours.h"

#include "dense/blas.h"
#include "tilewright/dense.h"
#include "tilewright/solve.h"

#include <dlfcn.h>
#include <string.h>

static inline int multiply(const tw_call *call, char *target, const void *beta) {
    const tw_shape *s = &call->shape;
    return tw_gemm(s->precision, TW_COLUMN_MAJOR, s->transpose_a, s->transpose_b, s->m, s->n, s->k,
                   1, call->memory + call->a, call->lda, call->memory + call->b, call->ldb,
                   *(const double *)beta, target, call->ld);
}

static inline int factor(const tw_call *call, char *target, const void *unused) {
    (void)unused;
    return tw_lu_factor(call->shape.precision, TW_COLUMN_MAJOR, call->shape.m, call->shape.n,
                        target, call->ld, (void *)(call->memory + call->pivots), NULL);
}

static inline int solve(const tw_call *call, char *target, const void *b) {
    return tw_dense_solve(call->shape.precision, TW_COLUMN_MAJOR, call->shape.n, 1, target,
                          call->ld, b, call->ld, target + call->last_column, call->ld, NULL);
}

double tw_our_time(const tw_call *call, int64_t runs) {
    if (call->shape.routine == TW_GEMM)
        return tw_call_time(call, multiply, &(double){call->shape.beta}, runs);
    if (call->shape.routine == TW_GETRF)
        return tw_call_time(call, factor, NULL, runs);
    return tw_call_time(call, solve, call->memory + call->originals + call->last_column, runs);
}

/* By its full path, as a search could find another build's copy. It is never unloaded. */
void *tw_our_blas_routine(const tw_shape *shape, tw_text *origin) {
    Dl_info core = {.dli_fname = ""};
    dladdr((void *)tw_gemm, &core);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*slibtilewright_blas.so",
             (int)(basename(core.dli_fname) - core.dli_fname), core.dli_fname);
    void *library = dlopen(path, RTLD_NOW);
    void *routine = library ? dlsym(library, tw_blas_name(shape)) : NULL;
    *origin = tw_text_of("%s", routine ? path : dlerror());
    return routine;
}
