/* The size of a matrix in the classic formats, from counts of the blocks that hold an entry.
 * docs/command.md defines the formats. */
#include "base/arithmetic.h"
#include "base/memory.h"
#include "sparse/csr.h"

enum {
    INDEX_BYTES = 4,
    PARTITION_SHIFT = 8, /* a partition is 256 x 256 entries or blocks, so a byte indexes it */
    PARTITION_PLACE_BYTES = 2 * INDEX_BYTES,
    PARTITION_WITH_STARTS_BYTES = PARTITION_PLACE_BYTES + 257 * 2,
    BITMAP_BYTES = 2
};

/* Counts the squares of side 2^shift that hold an entry. `seen` has a bit for each square in a row
 * of them, and is all zeros before and after. */
static int64_t count_squares(const tw_csr *csr, int shift, uint64_t *seen) {
    int64_t side = INT64_C(1) << shift, count = 0;
    for (int64_t row = 0; row < csr->rows; row += side) {
        int64_t begin = csr->starts[row], end = csr->starts[tw_min(row + side, csr->rows)];
        for (int64_t at = begin; at < end; at++) {
            int32_t square = csr->columns[at] >> shift;
            uint64_t bit = UINT64_C(1) << (square % 64);
            count += !(seen[square / 64] & bit);
            seen[square / 64] |= bit;
        }
        for (int64_t at = begin; at < end; at++)
            seen[(csr->columns[at] >> shift) / 64] = 0;
    }
    return count;
}

static tw_format_sizes sizes_of(const tw_csr *csr, uint64_t *seen) {
    int64_t entries = tw_csr_entries(csr), value = (int64_t)tw_precision_bytes(csr->precision);
    int64_t blocks2 = count_squares(csr, 1, seen), blocks4 = count_squares(csr, 2, seen);
    int64_t partitions1 = count_squares(csr, PARTITION_SHIFT, seen);
    int64_t partitions2 = count_squares(csr, PARTITION_SHIFT + 1, seen);
    int64_t places4 = count_squares(csr, PARTITION_SHIFT + 2, seen) * PARTITION_PLACE_BYTES;
    return (tw_format_sizes){
        .coo = entries * (value + 2 * INDEX_BYTES),
        .crs = entries * (value + INDEX_BYTES) + (csr->rows + 1) * INDEX_BYTES,
        .pcrs = entries * (value + 1) + partitions1 * PARTITION_WITH_STARTS_BYTES,
        .bcrs2x2 = blocks2 * (4 * value + 1) + partitions2 * PARTITION_WITH_STARTS_BYTES,
        .bcoo4x4 = blocks4 * (16 * value + 2) + places4,
        .cbcoo = entries * value + blocks4 * (2 + BITMAP_BYTES) + places4,
    };
}

tw_status tw_sparse_format_sizes(const tw_sparse_arrays *arrays, tw_format_sizes *sizes) {
    if (!arrays || !sizes)
        return tw_fail(TW_BAD_INPUT, "the arrays and the place for the sizes must not be null");
    tw_csr csr;
    tw_status status = tw_csr_from_arrays(arrays, TW_NO_TRANSPOSE, &csr);
    if (status != TW_OK)
        return status;
    uint64_t *seen = tw_allocate_zeroed(tw_divide_up(csr.cols, 2 * 64), sizeof *seen);
    if (seen)
        *sizes = sizes_of(&csr, seen);
    else
        status = tw_fail_memory("counting blocks");
    tw_free(seen);
    tw_csr_free(&csr);
    return status;
}
