/* The job's sparse matrix, for the workers of the sparse benchmark. */
#ifndef TW_BENCH_PEERS_MATRIX_H
#define TW_BENCH_PEERS_MATRIX_H

#include "peers/serve.h"

#include <string.h>

typedef struct peer_matrix {
    int rows, cols;
    bool single;
    size_t value_bytes;
    int *starts, *columns; /* CSR */
    void *values;
} peer_matrix;

/* Keeps the blocks on the diagonal whole, and those on one side of it. */
static inline void peer_keep_triangle(peer_matrix *a, int block, bool lower) {
    char *values = (char *)a->values;
    for (int row = 0, at = 0, kept = 0; row < a->rows; row++) {
        for (; at < a->starts[row + 1]; at++) {
            int side = a->columns[at] / block - row / block;
            if (lower ? side > 0 : side < 0)
                continue;
            a->columns[kept] = a->columns[at];
            memmove(values + kept++ * a->value_bytes, values + at * a->value_bytes, a->value_bytes);
        }
        a->starts[row + 1] = kept;
    }
}

/* The variant "symmetric" gets the upper triangle alone, or with "lower" the lower one. */
static inline peer_matrix peer_load_matrix(void) {
    peer_matrix a;
    a.rows = (int)peer_number("rows");
    a.cols = (int)peer_number("cols");
    a.single = peer_is("precision", "single");
    a.value_bytes = a.single ? sizeof(float) : sizeof(double);
    a.starts = (int *)peer_copy("starts");
    a.columns = (int *)peer_copy("columns");
    a.values = peer_copy("values");
    int block = peer_variant("blocks");
    if (peer_variant("symmetric"))
        peer_keep_triangle(&a, block ? block : 1, peer_variant("lower"));
    return a;
}

#endif
