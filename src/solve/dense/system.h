#ifndef TW_SOLVE_DENSE_SYSTEM_H
#define TW_SOLVE_DENSE_SYSTEM_H

#include "base/real.h"
#include "base/status.h"

/* A X = B, with A n x n and the others n x count. */
typedef struct tw_dense_system {
    tw_precision precision;
    tw_layout layout;
    int64_t n, count;
    const void *a, *b;
    void *x;
    int64_t lda, ldb, ldx;
} tw_dense_system;

static inline int64_t tw_dense_index(const tw_dense_system *system, int64_t ld, int64_t i,
                                     int64_t j) {
    return system->layout == TW_ROW_MAJOR ? i * ld + j : i + j * ld;
}

/* Of one of the system's matrices. */
static inline double tw_dense_element(const tw_dense_system *system, const void *matrix, int64_t ld,
                                      int64_t i, int64_t j) {
    return tw_load_real(matrix, system->precision, tw_dense_index(system, ld, i, j));
}

#endif
