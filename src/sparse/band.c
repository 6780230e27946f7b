#include "sparse/band.h"

#include "base/arithmetic.h"

#include <math.h>

static inline void append_entries(tw_tile *tile, const tw_csr *csr, int64_t begin, int64_t end) {
    int32_t *columns = tile->columns + tile->entries;
    double *values = tile->values + tile->entries;
    const int64_t count = end - begin;
    for (int64_t i = 0; i < count; i++)
        columns[i] = csr->columns[begin + i];
    if (csr->precision == TW_SINGLE)
        for (int64_t i = 0; i < count; i++)
            values[i] = ((const float *)csr->values)[begin + i];
    else
        for (int64_t i = 0; i < count; i++)
            values[i] = ((const double *)csr->values)[begin + i];
    tile->entries += (int32_t)count;
}

/* The same as tw_find_column, but quick where the answer is one of the ends, as it mostly is. */
static inline int64_t find_border(const tw_csr *csr, int64_t begin, int64_t end, int64_t col) {
    if (begin == end || csr->columns[begin] >= col)
        return begin;
    return csr->columns[end - 1] < col ? end : tw_find_column(csr->columns, begin, end, col);
}

static void append_row(tw_tile *tile, const tw_csr *csr, const tw_band *band, tw_part which,
                       int64_t row, int64_t begin, int64_t end) {
    int64_t near_begin = band->mirrored && which != TW_DIAGONAL ? band->near_begin : row;
    int64_t near_end = which == TW_NEAR_LOWER              ? row
                       : band->mirrored && which == TW_FAR ? band->near_end
                                                           : row + 1;
    int64_t left = find_border(csr, begin, end, near_begin);
    int64_t right = which == TW_DIAGONAL ? left + (left < end && csr->columns[left] == row)
                                         : find_border(csr, left, end, near_end);
    if (which == TW_FAR) {
        append_entries(tile, csr, begin, left);
        append_entries(tile, csr, right, end);
    } else {
        append_entries(tile, csr, left, right);
    }
}

void tw_band_load(const tw_band *band, tw_part which, int64_t first, int64_t last, tw_tile *tile) {
    const tw_csr *csr = &band->csr;
    tile->first_row = band->first_row;
    tile->rows = (int32_t)(band->end_row - band->first_row);
    tile->mirrored = which == TW_NEAR_LOWER;
    tile->col_begin = tile->mirrored ? band->near_begin : 0;
    tile->col_end = tile->mirrored ? band->end_row : csr->cols;
    tile->entries = 0;
    if (which == TW_WHOLE)
        append_entries(tile, csr, first, last);
    for (int32_t i = 0; i < tile->rows; i++) {
        int64_t row = band->first_row + i, begin = tw_clamp(csr->starts[i], first, last);
        int64_t end = tw_clamp(csr->starts[i + 1], first, last);
        tile->starts[i] = which == TW_WHOLE ? (int32_t)(begin - first) : tile->entries;
        if (which != TW_WHOLE)
            append_row(tile, csr, band, which, row, begin, end);
        tile->lengths[i] =
            which == TW_WHOLE ? (int32_t)(end - begin) : tile->entries - tile->starts[i];
    }
}

bool tw_tile_clean(tw_tile *tile) {
    double *values = tile->values;
    /* Adding one to an exponent of all ones carries into the sign bit; this form vectorises. */
    uint64_t carries = 0;
    for (int32_t i = 0, count = tile->entries; i < count; i++) {
        values[i] = tw_unlike_hole(values[i]);
        carries |= (tw_bits_of(values[i]) & tw_bits_of(INFINITY)) + (UINT64_C(1) << 52);
    }
    return !(carries >> 63);
}
