/* Brinkers' compressed blocks (CBCOO): a run is a partition of 1024 x 1024 entries, and a unit is a
 * 4 x 4 block with a byte for each coordinate, a bitmap, and only the values that it has. Blocks
 * that would stick out of the tile are left to slices. */
#include "sparse/encodings/encoding.h"

#include <stdlib.h>

enum { SIDE = TW_BITMAP_SIDE, PARTITION_BLOCKS = 256 };

typedef struct block {
    int32_t row, col; /* in blocks, from the tile's first row and col_begin */
    uint32_t bitmap;
    int32_t starts[SIDE]; /* of its entries in each row */
} block;

/* Lists the blocks of one row of blocks, and returns their number. */
static int32_t find_blocks(const tw_tile *tile, int32_t block_row, block *blocks) {
    const int32_t whole_blocks = (int32_t)((tile->col_end - tile->col_begin) / SIDE);
    int32_t at[SIDE], end[SIDE];
    for (int i = 0; i < SIDE; i++) {
        at[i] = tile->starts[block_row * SIDE + i];
        end[i] = at[i] + tile->lengths[block_row * SIDE + i];
    }
    for (int32_t count = 0;; count++) {
        block b = {.row = block_row, .col = whole_blocks};
        for (int i = 0; i < SIDE; i++)
            if (at[i] < end[i] && (tile->columns[at[i]] - tile->col_begin) / SIDE < b.col)
                b.col = (int32_t)((tile->columns[at[i]] - tile->col_begin) / SIDE);
        if (b.col == whole_blocks)
            return count;
        int64_t first_col = tile->col_begin + (int64_t)b.col * SIDE;
        for (int i = 0; i < SIDE; i++)
            for (b.starts[i] = at[i]; at[i] < end[i] && tile->columns[at[i]] < first_col + SIDE;)
                b.bitmap |= 1U << ((tile->columns[at[i]++] - first_col) * SIDE + i);
        blocks[count] = b;
    }
}

static double saving_of(const tw_tile *tile, const block *blocks, int32_t count) {
    double entries = 0;
    for (int32_t i = 0; i < count; i++)
        entries += __builtin_popcount(blocks[i].bitmap);
    return entries * tile->entry_cost + SIDE * tile->row_cost -
           tw_cost(tile->costs, count * tw_bitmap_cycles(tile->costs, tile->mirrored),
                   4.0 * count + entries * tile->costs->real_bytes);
}

/* By partition, and then column by column: neighbours then add to different rows of y, and need not
 * wait for each other. */
static int compare_blocks(const void *left, const void *right) {
    const block *a = left, *b = right;
    if (a->row / PARTITION_BLOCKS != b->row / PARTITION_BLOCKS || a->col == b->col)
        return a->row - b->row;
    return a->col - b->col;
}

static void write_block(tw_tile *tile, block b, tw_writer *writer) {
    const int32_t row = b.row % PARTITION_BLOCKS, col = b.col % PARTITION_BLOCKS;
    tw_unit unit = {.encoding = TW_ENCODING_CBCOO,
                    .form = tile->mirrored ? TW_FORM_MIRRORED : 0,
                    .steps = 1,
                    .first_row = (int64_t)(b.row - row) * SIDE,
                    .first_col = tile->col_begin + (int64_t)(b.col - col) * SIDE,
                    .word_count = 2,
                    .value_count = __builtin_popcount(b.bitmap),
                    .entries = __builtin_popcount(b.bitmap),
                    .rows = SIDE,
                    .cycles = tw_bitmap_cycles(tile->costs, tile->mirrored)};
    if (!tw_writer_begin(writer, &unit))
        return;
    unit.words[0] = (uint16_t)(row | col << 8);
    unit.words[1] = (uint16_t)b.bitmap;
    double *to = unit.values;
    for (uint32_t bits = b.bitmap; bits; bits &= bits - 1) {
        int i = __builtin_ctz(bits) % SIDE;
        *to++ = tile->values[b.starts[i]++];
        /* What stays in a row is its end, past the last whole block. */
        tile->starts[b.row * SIDE + i]++;
        tile->lengths[b.row * SIDE + i]--;
    }
    tile->entries -= (int32_t)unit.entries;
    tw_writer_commit(writer, &unit);
}

static double encode(tw_tile *tile, int32_t begin, int32_t end, tw_writer *writer) {
    /* In cache the shuffles cost more than the bytes that they save. */
    if (!tile->forced && !tile->costs->beyond_cache)
        return 0;
    block *blocks = (block *)tile->scratch;
    int32_t count = 0;
    double saved = 0;
    for (int32_t block_row = begin / SIDE; block_row < end / SIDE; block_row++) {
        int32_t found = find_blocks(tile, block_row, blocks + count);
        double saving = saving_of(tile, blocks + count, found);
        if (found > 0 && (saving > 0 || tile->forced)) {
            saved += saving;
            count += found;
        }
    }
    if (writer)
        qsort(blocks, count, sizeof *blocks, compare_blocks);
    for (int32_t i = 0; writer && i < count; i++)
        write_block(tile, blocks[i], writer);
    return saved;
}

/* Blocks differ in size, so each starts where the one before it ended. */
static void visit_unit(const tw_run *run, int64_t unit, tw_visit *visit) {
    const uint16_t *words = visit->panel->indices + run->index_at + 2 * unit;
    int64_t slot = unit == 0 ? run->value_at : visit->next_slot;
    for (uint32_t bits = words[1]; bits; bits &= bits - 1) {
        int bit = __builtin_ctz(bits);
        tw_visit_slot(visit, run->first_row + (words[0] & 255) * SIDE + bit % SIDE,
                      run->first_col + (words[0] >> 8) * SIDE + bit / SIDE, slot++);
    }
    visit->next_slot = slot;
}

const tw_encoding_methods tw_bitmaps = {"cbcoo", encode, visit_unit};
