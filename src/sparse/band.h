/* The rows of a panel as CSR, and copying parts of them into a tile. */
#ifndef TW_SPARSE_BAND_H
#define TW_SPARSE_BAND_H

#include "sparse/csr.h"
#include "sparse/encodings/encoding.h"

/* If `mirrored`, entries in the near columns [near_begin, near_end) are stored only below the
 * diagonal. */
typedef struct tw_band {
    int64_t first_row, end_row;
    bool mirrored;
    int64_t near_begin, near_end;
    tw_csr
        csr; /* of these rows alone, which the encoder fills in. The starts need not begin at 0 */
} tw_band;

/* The parts of a band that are encoded apart. Without mirroring, all but the diagonal is far. */
typedef enum tw_part { TW_WHOLE, TW_NEAR_LOWER, TW_FAR, TW_DIAGONAL } tw_part;

/* Loads the entries of one part that lie at positions [first, last) of the band's CSR. */
void tw_band_load(const tw_band *band, tw_part which, int64_t first, int64_t last, tw_tile *tile);

/* Keeps the tile's values apart from holes. Returns whether all are finite. */
bool tw_tile_clean(tw_tile *tile);

#endif
