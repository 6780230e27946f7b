/* The header of NumPy's .npy format: a magic string, a version, a length, and then a Python
 * dictionary that gives the array's type, order and shape. */
#ifndef TW_IO_NPY_HEADER_H
#define TW_IO_NPY_HEADER_H

#include "io/npy_types.h"
#include "io/text.h"

#define TW_NPY_MAGIC "\x93NUMPY"

enum { TW_NPY_WRITTEN_HEADER_BYTES = 128 };

typedef struct tw_npy_header {
    tw_npy_type type;
    bool by_columns;
    bool is_vector;
    int64_t rows, cols; /* a vector is one column */
} tw_npy_header;

/* Reads from the magic string up to the first value. Refuses all but real vectors and matrices. */
tw_status tw_npy_read_header(tw_source *source, tw_npy_header *header);

/* The header for values that follow column by column, in this machine's byte order. */
void tw_npy_print_header(char out[TW_NPY_WRITTEN_HEADER_BYTES], tw_precision precision,
                         int64_t rows, int64_t cols, bool is_vector);

#endif
