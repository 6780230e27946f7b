#include "dense/blas.h"

/* The arrays and scalars are untyped, so that one type serves both precisions. Fortran passes the
 * length of each string after the other arguments. */
typedef void gemm_routine(const char *transpose_a, const char *transpose_b, const int *m,
                          const int *n, const int *k, const void *alpha, const void *a,
                          const int *lda, const void *b, const int *ldb, const void *beta, void *c,
                          const int *ldc, size_t, size_t);
typedef void getrf_routine(const int *m, const int *n, void *a, const int *lda, void *pivots,
                           int *info);
typedef void gesv_routine(const int *n, const int *count, void *a, const int *lda, void *pivots,
                          void *b, const int *ldb, int *info);
typedef void dsgesv_routine(const int *n, const int *count, void *a, const int *lda, void *pivots,
                            const void *b, const int *ldb, void *x, const int *ldx, void *work,
                            void *single_work, int *iterations, int *info);

typedef struct product {
    gemm_routine *routine;
    const char *transpose_a, *transpose_b;
    const void *alpha, *beta;
} product;

static const int one_vector = 1;

const char *tw_blas_name(const tw_shape *shape) {
    static const char *const names[][2] = {[TW_GEMM] = {"dgemm_", "sgemm_"},
                                           [TW_GETRF] = {"dgetrf_", "sgetrf_"},
                                           [TW_GESV] = {"dgesv_", "sgesv_"},
                                           [TW_DSGESV] = {"dsgesv_", "dsgesv_"}};
    return names[shape->routine][shape->precision];
}

static const void *zero_or_one(tw_precision precision, int value) {
    static const double doubles[] = {0, 1};
    static const float floats[] = {0, 1};
    return precision == TW_SINGLE ? (const void *)&floats[value] : &doubles[value];
}

static inline int gemm(const tw_call *call, char *target, const void *context) {
    const product *p = context;
    p->routine(p->transpose_a, p->transpose_b, &call->shape.m, &call->shape.n, &call->shape.k,
               p->alpha, call->memory + call->a, &call->lda, call->memory + call->b, &call->ldb,
               p->beta, target, &call->ld, 1, 1);
    return 0;
}

static inline int getrf(const tw_call *call, char *target, const void *routine) {
    int info;
    ((getrf_routine *)routine)(&call->shape.m, &call->shape.n, target, &call->ld,
                               call->memory + call->pivots, &info);
    return info;
}

static inline int gesv(const tw_call *call, char *target, const void *routine) {
    int info;
    ((gesv_routine *)routine)(&call->shape.n, &one_vector, target, &call->ld,
                              call->memory + call->pivots, target + call->last_column, &call->ld,
                              &info);
    return info;
}

static inline int dsgesv(const tw_call *call, char *target, const void *routine) {
    int iterations, info;
    char *work = call->memory + call->scratch;
    ((dsgesv_routine *)routine)(
        &call->shape.n, &one_vector, target, &call->ld, call->memory + call->pivots,
        call->memory + call->originals + call->last_column, &call->ld, target + call->last_column,
        &call->ld, work, work + call->shape.n * sizeof(double), &iterations, &info);
    return info;
}

static double time_products(const tw_call *call, void *routine, int64_t runs) {
    const tw_shape *s = &call->shape;
    product p = {(gemm_routine *)routine, s->transpose_a ? "T" : "N", s->transpose_b ? "T" : "N",
                 zero_or_one(s->precision, 1), zero_or_one(s->precision, s->beta)};
    return tw_call_time(call, gemm, &p, runs);
}

double tw_blas_time(const tw_call *call, void *routine, int64_t runs) {
    switch (call->shape.routine) {
    case TW_GEMM:
        return time_products(call, routine, runs);
    case TW_GETRF:
        return tw_call_time(call, getrf, routine, runs);
    case TW_GESV:
        return tw_call_time(call, gesv, routine, runs);
    default:
        return tw_call_time(call, dsgesv, routine, runs);
    }
}
