/* Matrix files. These functions are in their own library: link with -ltilewright_io. */
#ifndef TILEWRIGHT_IO_H
#define TILEWRIGHT_IO_H

#include "sparse.h"

typedef enum tw_symmetry { TW_GENERAL = 0, TW_SYMMETRIC, TW_SKEW_SYMMETRIC } tw_symmetry;

/* All zeros, or a null pointer, gives the defaults. */
typedef struct tw_read_options {
    bool as_stored;   /* leave the stored triangle of a sparse symmetric file unmirrored */
    bool finite_only; /* refuse NaN and Inf, naming the line or the element */
    /* Called now and then, on the caller's thread, with the share of the file read (always 0 for a
     * pipe); returning false cancels. */
    bool (*progress)(void *context, double share);
    void *context;
} tw_read_options;

/* What a file holds: a dense array or the entries of a sparse matrix, in double precision. */
typedef struct tw_matrix_file {
    int64_t rows, cols;
    bool is_dense;
    bool is_pattern;         /* the file has no values; each entry is 1 */
    bool is_vector;          /* the file declares one dimension; it is read as one column */
    tw_symmetry symmetry;    /* as the file declares it */
    double *dense;           /* if is_dense: rows * cols values, column by column */
    tw_sparse_arrays sparse; /* otherwise: COO with 32-bit indices and base 0 */
} tw_matrix_file;

/* Reads Matrix Market, Harwell-Boeing, Rutherford-Boeing or NumPy's .npy: plain, compressed, or
 * inside an archive such as a .tar.gz of the SuiteSparse collection. The kind is told from the
 * content. Values are rounded to the nearest double, and a symmetric matrix comes back whole. A
 * failure's message starts with PATH:LINE (PATH alone for .npy), and leaves nothing to free.
 * docs/files.md gives the accepted forms and the limits. */
TW_API tw_status tw_matrix_file_read(const char *path, const tw_read_options *options,
                                     tw_matrix_file *file);

TW_API void tw_matrix_file_free(tw_matrix_file *file);

/* Both write Matrix Market that reads back to the same bits, gzipped if the name ends in .gz. A
 * dense matrix is written as .npy instead if the name ends in .npy or .npy.gz. An earlier file at
 * `path` is replaced only once the new one is whole. Sparse entries are written row by row, with
 * duplicates summed. */
TW_API tw_status tw_matrix_file_write_dense(const char *path, int64_t rows, int64_t cols,
                                            const double *column_major);
TW_API tw_status tw_matrix_file_write_sparse(const char *path, const tw_sparse_arrays *arrays);

/* tw_matrix_file_write_dense for either precision, which a .npy file keeps. With `is_vector`, the
 * one column becomes a .npy array of one dimension. */
TW_API tw_status tw_matrix_file_write_array(const char *path, tw_precision precision, int64_t rows,
                                            int64_t cols, bool is_vector, const void *column_major);

#endif
