/* A private numbering of the rows and columns, for a mesh whose neighbours lie far apart.
 *
 * In breadth-first order (Cuthill and McKee's) such a matrix is banded. A product then pays two
 * random reads a row, to renumber x and y, in place of one for every entry; and it can mirror. */
#ifndef TW_SPARSE_NUMBERING_H
#define TW_SPARSE_NUMBERING_H

#include "sparse/csr.h"

typedef struct tw_numbering {
    int32_t *outer, *inner; /* the caller's number for each of ours, and the inverse */
    int64_t *starts;        /* of the rows in our order; freed once they are encoded */
    int64_t reach;          /* from the diagonal, of nearly all entries */
} tw_numbering;

/* Gives null for a matrix that is not square or has very long rows; and, unless `forced`, for one
 * that would not come out banded, which takes only a small part of the search to see. */
tw_status tw_numbering_find(const tw_csr *csr, bool forced, tw_numbering **numbering);
void tw_numbering_free(tw_numbering *numbering);

/* Copies band->rows rows, from our `first_row` on, to the band's starts and own arrays. */
void tw_numbering_copy_rows(const tw_numbering *numbering, const tw_csr *csr, int64_t first_row,
                            const tw_csr *band);

#endif
