/* The checked, sorted CSR form that every input passes through. */
#ifndef TW_SPARSE_CSR_H
#define TW_SPARSE_CSR_H

#include "base/real.h"
#include "base/status.h"
#include "tilewright/sparse.h"

/* Base 0, with columns that increase along each row. */
typedef struct tw_csr {
    int64_t rows, cols;
    tw_precision precision;
    int64_t *starts;
    const int32_t *columns;
    const void *values;
    void *own_columns, *own_values;       /* null where the caller's array could be borrowed */
    bool symmetry_is_known, is_symmetric; /* spares a second survey */
    bool is_disposable; /* the builder may give back the memory of the rows that it has encoded */
} tw_csr;

/* Checks `arrays` and converts them, or their transpose. Arrays that are already in this form are
 * borrowed, so they must outlive the result. */
TW_INTERNAL tw_status tw_csr_from_arrays(const tw_sparse_arrays *arrays, tw_transpose transpose,
                                         tw_csr *csr);
tw_status tw_csr_from_matrix(const tw_sparse *matrix, tw_csr *csr);
tw_status tw_csr_from_transpose(const tw_sparse *matrix, tw_csr *csr);
TW_INTERNAL void tw_csr_free(tw_csr *csr);

/* Gives the system the memory of these rows' entries, if it is the CSR's own and there is much of
 * it. That keeps a converted copy and the encoded matrix from being held whole at once. */
void tw_csr_discard_rows(const tw_csr *csr, int64_t begin, int64_t end);

/* For code that fills a tw_csr itself. Sorting works on the own arrays and keeps the order of
 * duplicates. */
tw_status tw_csr_allocate_entries(tw_csr *csr, int64_t entries);
tw_status tw_csr_sort_rows(const tw_csr *csr);

static inline int64_t tw_csr_entries(const tw_csr *csr) {
    return csr->starts[csr->rows] - csr->starts[0];
}

static inline double tw_csr_value(const tw_csr *csr, int64_t at) {
    return tw_load_real(csr->values, csr->precision, at);
}

/* The first position in [begin, end) of sorted `columns` whose column is at least `col`. */
static inline int64_t tw_find_column(const int32_t *columns, int64_t begin, int64_t end,
                                     int64_t col) {
    for (int64_t length = end - begin; length > 0;) {
        int64_t half = length / 2;
        begin = columns[begin + half] < col ? begin + length - half : begin;
        length = half;
    }
    return begin;
}

/* Replaces each count by the sum of those before it. */
static inline void tw_counts_to_starts(int64_t *counts, int64_t length) {
    for (int64_t i = 0, sum = 0; i < length; i++) {
        int64_t count = counts[i];
        counts[i] = sum;
        sum += count;
    }
}

#endif
