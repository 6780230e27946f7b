/* Reading NumPy's .npy files. */
#ifndef TW_IO_NPY_H
#define TW_IO_NPY_H

#include "io/text.h"

/* Whether the source's current matrix, of which nothing has been read, is such a file. */
bool tw_npy_recognise(const tw_source *source);

/* The caller frees the file, also after a failure. */
tw_status tw_npy_read(tw_source *source, const tw_read_options *options, tw_matrix_file *file);

#endif
