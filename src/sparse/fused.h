/* A product that hands each finished range of y to the caller while it is still in cache, so that
 * a solver's vector updates and dot products need no pass of their own. */
#ifndef TW_SPARSE_FUSED_H
#define TW_SPARSE_FUSED_H

#include "tilewright/sparse.h"

/* Panels are consecutive ranges of rows. Their borders never depend on the threads, so sums kept
 * panel by panel and then added in order have the same bits for any thread count. */
int64_t tw_sparse_panel_count(const tw_sparse *matrix);

/* Called once for each panel, on any thread and in any order, when y[begin..end) is final. It may
 * change those elements of y, but not x, which other panels are still reading. */
typedef void tw_panel_finish(void *context, int64_t panel, int64_t begin, int64_t end);

/* y = alpha * A * x + beta * y, with no checks on the arguments. `finish` may be null. */
void tw_sparse_multiply_fused(const tw_sparse *matrix, double alpha, const void *x, double beta,
                              void *y, tw_panel_finish *finish, void *context);

/* The main diagonal: min(rows, cols) elements in the matrix's precision, with 0 where no entry is
 * stored. */
void tw_sparse_diagonal(const tw_sparse *matrix, void *diagonal);

/* Whether no entry is NaN or Inf. */
bool tw_sparse_is_finite(const tw_sparse *matrix);

#endif
