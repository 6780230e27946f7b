/* Row interchanges. Step i swaps rows i and pivots[i] - 1, both counted from 0. */
#ifndef TW_DENSE_KERNELS_SWAP_H
#define TW_DENSE_KERNELS_SWAP_H

#include "dense/kernels/view.h"

/* Makes steps [first, end) in `count` columns of a column-major matrix. */
#define swap_in_columns TW_VARIANT(tw_swap_in_columns)
void swap_in_columns(real *a, int64_t lda, int64_t count, const int32_t *pivots, int64_t first,
                     int64_t end);

/* Makes steps [0, steps), or undoes them, in `count` columns of any matrix. */
#define permute_rows TW_VARIANT(tw_permute_rows)
void permute_rows(tw_view a, int64_t count, const int32_t *pivots, int64_t steps, bool undo);

#endif
