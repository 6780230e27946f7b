/* Cutting the rows into panels, and grouping panels into pieces. */
#ifndef TW_SPARSE_LAYOUT_H
#define TW_SPARSE_LAYOUT_H

#include "sparse/matrix.h"
#include "sparse/survey.h"

/* Makes the panels, with their rows but no content. A windowed matrix gets tall ones, so that each
 * window of x is used many times while it is in cache. It reads only the starts of the CSR. */
tw_status tw_layout_panels(tw_sparse *matrix, const tw_csr *csr, tw_traits traits);

/* Sets piece_starts and info.pieces, for mirroring entries within `reach` of the diagonal, or for
 * TW_NO_MIRRORING. */
enum { TW_NO_MIRRORING = -1 };
void tw_layout_pieces(tw_sparse *matrix, int64_t reach);

#endif
