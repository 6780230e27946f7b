/* The checked, sorted CSR form that every input passes through. */
#ifndef TW_SPARSE_CSR_H
#define TW_SPARSE_CSR_H

#include "base/status.h"
#include "tilewright/sparse.h"

/* Base 0, with columns that increase along each row. */
typedef struct tw_csr {
    int64_t rows, cols;
    tw_precision precision;
    int64_t *starts;
    const int32_t *columns;
    const void *values;
    void *own_columns, *own_values; /* null where the caller's array could be borrowed */
} tw_csr;

/* Checks `arrays` and converts them, or their transpose. Arrays that are already in this form are
 * borrowed, so they must outlive the result. */
TW_INTERNAL tw_status tw_csr_from_arrays(const tw_sparse_arrays *arrays, tw_transpose transpose,
                                         tw_csr *csr);
tw_status tw_csr_from_matrix(const tw_sparse *matrix, tw_csr *csr);
TW_INTERNAL void tw_csr_free(tw_csr *csr);

static inline int64_t tw_csr_entries(const tw_csr *csr) { return csr->starts[csr->rows]; }

static inline double tw_csr_value(const tw_csr *csr, int64_t at) {
    return csr->precision == TW_SINGLE ? ((const float *)csr->values)[at]
                                       : ((const double *)csr->values)[at];
}

#endif
