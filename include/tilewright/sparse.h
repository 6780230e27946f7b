/* A compressed sparse matrix and its products.
 *
 *     tw_sparse_arrays csr = {.format = TW_CSR, .rows = m, .cols = n,
 *                             .row_index = row_starts, .col_index = columns, .values = values};
 *     tw_sparse *a;
 *     if (tw_sparse_create(&csr, NULL, &a) != TW_OK)
 *         puts(tw_last_error());
 *     tw_sparse_multiply(a, TW_NO_TRANSPOSE, 1.0, x, 0.0, y);
 *     tw_sparse_free(a);
 *
 * Inf, NaN and stored zeros act as in a plain loop over the stored entries. On one machine a
 * product gives the same bits for any number of threads. */
#ifndef TILEWRIGHT_SPARSE_H
#define TILEWRIGHT_SPARSE_H

#include "base.h"

/* The most rows or columns. The number of entries is limited only by memory. */
#define TW_SPARSE_MAX_SIDE INT64_C(2147483000)

typedef struct tw_sparse tw_sparse;

typedef enum tw_sparse_format { TW_CSR = 0, TW_CSC, TW_COO } tw_sparse_format;
typedef enum tw_index_type { TW_INT32 = 0, TW_INT64 } tw_index_type;

/* A matrix in the caller's arrays. Entries may come in any order; duplicates add up. A field left
 * at zero means CSR, 32-bit indices, base 0 and double precision. */
typedef struct tw_sparse_arrays {
    tw_sparse_format format;
    tw_index_type index_type; /* of both index arrays */
    tw_precision precision;   /* of the values, and of the vectors in products */
    int index_base;           /* 0 or 1, in both index arrays */
    int64_t rows, cols;
    int64_t entries;       /* COO: required. CSR, CSC: the arrays' length, or 0 to skip the check */
    const void *row_index; /* CSR: rows + 1 starts. Otherwise the row of each entry */
    const void *col_index; /* CSC: cols + 1 starts. Otherwise the column of each entry */
    const void *values;
} tw_sparse_arrays;

typedef enum tw_encoding {
    TW_ENCODING_AUTO = 0,  /* each tile takes the mix that the machine model finds fastest */
    TW_ENCODING_SLICES,    /* rows sorted by length, side by side, with short indices */
    TW_ENCODING_DIAGONALS, /* runs along diagonals, with no index for an entry */
    TW_ENCODING_BLOCKS,    /* small dense blocks, with one index each */
    TW_ENCODING_CBCOO,     /* 4x4 blocks with a bitmap, which store only their entries */
    TW_ENCODING_COUNT
} tw_encoding;

typedef enum tw_choice { TW_AUTO = 0, TW_NEVER, TW_ALWAYS } tw_choice;

/* All zeros, or a null pointer, gives the defaults. */
typedef struct tw_sparse_options {
    /* A named encoding takes every entry that it can hold; slices take the rest. */
    tw_encoding encoding;
    tw_choice one_triangle; /* of a matrix that is found to be symmetric */
    tw_choice share_values; /* store repeated values once */
    tw_choice renumber; /* a square matrix, out of sight, to bring its entries near the diagonal */
} tw_sparse_options;

/* Builds the matrix. The caller's arrays are not used after the call. */
TW_API tw_status tw_sparse_create(const tw_sparse_arrays *arrays, const tw_sparse_options *options,
                                  tw_sparse **matrix);

TW_API void tw_sparse_free(tw_sparse *matrix);

/* Gives the matrix the values in `arrays`, which has the same shape, precision and pattern, in any
 * format. They are written in place. Values that break the symmetry or the repeats that the
 * encoding relied on make it encode the matrix again, in a form that no longer relies on them.
 * Nothing else may use the matrix meanwhile. After TW_NO_MEMORY its values are a mix of old and
 * new until an update succeeds; any other failure leaves it as it was. */
TW_API tw_status tw_sparse_update(tw_sparse *matrix, const tw_sparse_arrays *arrays);

/* y = alpha * op(A) * x + beta * y, with x and y in the matrix's precision and not overlapping.
 * beta = 0 never reads y, and alpha = 0 reads neither A nor x. The first transposed product of an
 * unsymmetric matrix encodes the transpose and keeps it, so that later ones run at full speed. */
TW_API tw_status tw_sparse_multiply(const tw_sparse *matrix, tw_transpose transpose, double alpha,
                                    const void *x, double beta, void *y);

/* The same for `count` vectors, the columns of X and Y; row-major is faster for many. ldx and ldy
 * are the distances, in elements, between columns (column-major) or rows (row-major). */
TW_API tw_status tw_sparse_multiply_many(const tw_sparse *matrix, tw_transpose transpose,
                                         tw_layout layout, int64_t count, double alpha,
                                         const void *x, int64_t ldx, double beta, void *y,
                                         int64_t ldy);

/* Writes the matrix as CSR with base 0 and sorted columns, into arrays of rows + 1, entries and
 * entries elements. A stored -0 comes back as +0. */
TW_API tw_status tw_sparse_export(const tw_sparse *matrix, int64_t *row_starts, int32_t *columns,
                                  void *values);

typedef struct tw_encoding_use {
    int64_t entries; /* of the whole matrix: an entry of a stored triangle counts twice */
    int64_t blocks;  /* the steps of its kernel: blocks, or one entry of each row in a slice */
    int64_t bytes;
} tw_encoding_use;

typedef struct tw_sparse_info {
    int64_t rows, cols;
    int64_t entries; /* after duplicates are summed */
    tw_precision precision;
    int64_t bytes;           /* all that a product reads of the matrix */
    int64_t transpose_bytes; /* 0 until a transposed product needs one */
    int64_t update_bytes;    /* 0 until an update maps the entries to their places */
    bool symmetric;          /* in pattern and values */
    bool one_triangle;       /* entries near the diagonal are stored once for both triangles */
    bool shares_values;      /* repeated values are stored once */
    bool renumbered; /* the matrix also holds room for two vectors, which `bytes` leaves out */
    int64_t pieces;  /* the units of work that threads share */
    tw_encoding_use encodings[TW_ENCODING_COUNT]; /* [TW_ENCODING_AUTO] holds the sums */
} tw_sparse_info;

TW_API void tw_sparse_describe(const tw_sparse *matrix, tw_sparse_info *info);

/* "auto", "slices", "diagonals", "blocks" or "cbcoo". */
TW_API const char *tw_encoding_name(tw_encoding encoding);

/* How evenly the latest timed products kept the threads busy. */
typedef struct tw_sparse_balance {
    int threads;       /* 1 if no product has run on more */
    double idle_share; /* of the threads' time, spent waiting for the slowest */
} tw_sparse_balance;

TW_API void tw_sparse_get_balance(const tw_sparse *matrix, tw_sparse_balance *balance);

/* Bytes that the matrix would take in the classic formats; docs/command.md defines them. */
typedef struct tw_format_sizes {
    int64_t coo, crs, pcrs, bcrs2x2, bcoo4x4, cbcoo;
} tw_format_sizes;

TW_API tw_status tw_sparse_format_sizes(const tw_sparse_arrays *arrays, tw_format_sizes *sizes);

#endif
