#include "sparse/survey.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/threads.h"
#include "machine/topology.h"
#include "sparse/format.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static int64_t row_of(const tw_csr *csr, int64_t at) {
    int64_t low = 0, high = csr->rows - 1;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (csr->starts[middle + 1] > at)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* Runs stretches of the columns through a small direct-mapped cache. A miss next to the line before
 * it does not count, as the prefetcher hides it. */
static bool is_scattered(const tw_csr *csr) {
    enum { LINES = 2048, STRETCHES = 16, STRETCH = 4 * LINES };
    const int64_t entries = tw_csr_entries(csr), size = (int64_t)tw_precision_bytes(csr->precision);
    if (csr->cols * size <= tw_topology()->caches[1].bytes ||
        entries < (int64_t)STRETCHES * STRETCH)
        return false;
    const int shift = size == sizeof(double) ? 3 : 4;
    int32_t lines[LINES] = {0};
    int64_t misses = 0;
    for (int64_t stretch = 0; stretch < STRETCHES; stretch++) {
        const int32_t *columns = csr->columns + entries / STRETCHES * stretch;
        for (int64_t i = 0; i < STRETCH; i++) {
            int32_t line = (columns[i] >> shift) + 1;
            misses += lines[line % LINES] != line && lines[(line - 1) % LINES] != line - 1;
            lines[line % LINES] = line;
        }
    }
    return misses > STRETCHES * STRETCH / 4;
}

typedef struct symmetry_check {
    const tw_csr *csr;
    int64_t *unmatched;      /* in each row: its first entry above the diagonal not yet matched */
    _Atomic int64_t balance; /* entries below the diagonal, less those above */
    _Atomic bool failed;
    bool scattered;
} symmetry_check;

/* Going down the rows meets the images of one row's entries in the order of its columns. Rows of
 * earlier threads are searched instead. Returns the position past the entries below the diagonal,
 * or -1 if one has no image. */
static int64_t match_row(const symmetry_check *check, int64_t row, int64_t first_own_row) {
    const tw_csr *csr = check->csr;
    int64_t at = csr->starts[row];
    for (int64_t end = csr->starts[row + 1]; at < end && csr->columns[at] < row; at++) {
        int64_t col = csr->columns[at], image_end = csr->starts[col + 1];
        int64_t image = col >= first_own_row
                            ? check->unmatched[col]++
                            : tw_find_column(csr->columns, csr->starts[col], image_end, row);
        if (image >= image_end || csr->columns[image] != row ||
            tw_csr_value(csr, image) != tw_csr_value(csr, at))
            return -1;
    }
    return at;
}

/* Asks for where the images of one later row's entries are, and for those of a nearer row. */
TW_PREFETCHER read_images_ahead(const symmetry_check *check, int64_t row, int64_t first_own_row) {
    const tw_csr *csr = check->csr;
    const int64_t size = (int64_t)tw_precision_bytes(csr->precision);
    for (int64_t at = csr->starts[row + 2]; at < csr->starts[row + 3] && csr->columns[at] < row;
         at++) {
        __builtin_prefetch(csr->starts + csr->columns[at] + 1);
        __builtin_prefetch(check->unmatched + csr->columns[at]);
    }
    for (int64_t at = csr->starts[row + 1]; at < csr->starts[row + 2] && csr->columns[at] < row;
         at++) {
        int64_t col = csr->columns[at], begin = csr->starts[col], end = csr->starts[col + 1];
        /* An earlier thread's row is searched, and its columns are taken to be evenly spread. */
        int64_t image =
            col >= first_own_row ? check->unmatched[col] : begin + (end - begin) * row / csr->rows;
        __builtin_prefetch(csr->columns + (col >= first_own_row ? image : (begin + end) / 2));
        __builtin_prefetch(csr->columns + image);
        __builtin_prefetch((const char *)csr->values + image * size);
    }
}

static void match_rows(void *context, int thread, int team) {
    symmetry_check *check = context;
    const tw_csr *csr = check->csr;
    int64_t first = csr->rows * thread / team, last = csr->rows * (thread + 1) / team, balance = 0;
    for (int64_t row = first; row < last; row++) {
        if (check->scattered && row + 3 <= csr->rows)
            read_images_ahead(check, row, first);
        int64_t at = match_row(check, row, first), end = csr->starts[row + 1];
        if (at < 0 || atomic_load_explicit(&check->failed, memory_order_relaxed)) {
            check->failed = true;
            return;
        }
        check->unmatched[row] = at + (at < end && csr->columns[at] == row);
        balance += (at - csr->starts[row]) - (end - check->unmatched[row]);
    }
    check->balance += balance;
}

tw_status tw_survey_symmetry(const tw_csr *csr, bool *symmetric) {
    *symmetric = csr->symmetry_is_known && csr->is_symmetric;
    if (csr->symmetry_is_known || csr->rows != csr->cols)
        return TW_OK;
    symmetry_check check = {.csr = csr,
                            .scattered = is_scattered(csr),
                            .unmatched = tw_allocate(csr->rows, sizeof(int64_t))};
    if (!check.unmatched)
        return tw_fail_memory("checking the matrix's symmetry");
    tw_run_team(tw_threads_for(tw_csr_entries(csr), 20000), match_rows, &check);
    tw_free(check.unmatched);
    *symmetric = !check.failed && check.balance == 0;
    return TW_OK;
}

/* How many aligned blocks of `size` x `size` the rows from `first` on touch. A column that collides
 * in the small table counts twice, which only makes the blocks look emptier. */
static inline int64_t count_blocks(const tw_csr *csr, int64_t first, int64_t rows, uint32_t size) {
    enum { SLOTS = 256 };
    int64_t seen[SLOTS] = {0}, blocks = 0;
    for (int64_t row = first; row < first + rows; row += size)
        for (int64_t at = csr->starts[row], end = csr->starts[row + size]; at < end; at++) {
            uint32_t col = (uint32_t)csr->columns[at] / size;
            int64_t block = row << 32 | col;
            blocks += seen[col % SLOTS] != block;
            seen[col % SLOTS] = block;
        }
    return blocks;
}

static int node_size(const tw_csr *csr) {
    enum { STRETCHES = 3, STRETCH = 24 };
    const int64_t entries = tw_csr_entries(csr);
    if (csr->rows < 20 * (int64_t)STRETCH || entries < 8 * csr->rows)
        return 1;
    for (int size = TW_MAX_BLOCK_HEIGHT; size > 1; size--) {
        int64_t sampled = 0, blocks = 0, rows = (int64_t)STRETCH / size * size;
        for (int64_t i = 1; i <= STRETCHES && csr->rows % size == 0; i++) {
            int64_t first = csr->rows / size * i / (STRETCHES + 1) * size;
            sampled += csr->starts[first + rows] - csr->starts[first];
            blocks += count_blocks(csr, first, rows, size);
        }
        if (4 * sampled > 3 * blocks * size * size)
            return size;
    }
    return 1;
}

/* In a larger matrix, windows would cut the rows to pieces and save no miss. */
static bool lines_are_reused(const tw_csr *csr) {
    enum { LEAST_USES = 2 };
    const double panel_share = fmin(1, (double)TW_WORD_RANGE / (double)csr->rows);
    const double entries = fmin(panel_share * (double)tw_csr_entries(csr), TW_MOST_PANEL_WEIGHT);
    const double lines =
        (double)csr->cols * (double)tw_precision_bytes(csr->precision) / TW_LINE_BYTES;
    return entries >= LEAST_USES * lines;
}

tw_traits tw_survey_traits(const tw_csr *csr) {
    bool scattered = is_scattered(csr);
    return (tw_traits){scattered, scattered && lines_are_reused(csr), node_size(csr)};
}

static int compare_distances(const void *left, const void *right) {
    return *(const int32_t *)left - *(const int32_t *)right;
}

int64_t tw_survey_reach(const tw_csr *csr) {
    enum { SAMPLES = 256 };
    const int64_t entries = tw_csr_entries(csr), count = tw_min(SAMPLES, entries / 256);
    int32_t distances[SAMPLES] = {0};
    uint64_t seed = 1;
    for (int64_t i = 0; i < count; i++) {
        int64_t at = tw_random_below(&seed, entries);
        distances[i] = (int32_t)llabs(csr->columns[at] - row_of(csr, at));
    }
    qsort(distances, count, sizeof *distances, compare_distances);
    return distances[count * 98 / 100];
}

enum { HASHED_BLOCK = 128 }; /* 32-bit words */

typedef struct hashing {
    const tw_csr *csr;
    uint32_t keys[HASHED_BLOCK];
    _Atomic uint64_t sum;
} hashing;

/* NH, the universal hash of UMAC, on each block; it takes one multiplication for two words. */
static uint64_t hash_block(const hashing *h, const uint32_t *words) {
    uint64_t sum = 0;
    for (int i = 0; i < HASHED_BLOCK / 2; i++)
        sum += (uint64_t)(words[i] + h->keys[i]) *
               (words[i + HASHED_BLOCK / 2] + h->keys[i + HASHED_BLOCK / 2]);
    return sum;
}

/* Each block is mixed with its place and added, so any split among threads gives the same. */
static uint64_t hash_array(const hashing *h, const void *array, int64_t words, int thread,
                           int team) {
    const int64_t blocks = tw_divide_up(words, HASHED_BLOCK);
    uint64_t sum = 0;
    for (int64_t i = blocks * thread / team; i < blocks * (thread + 1) / team; i++) {
        uint32_t block[HASHED_BLOCK];
        int64_t count = tw_min(HASHED_BLOCK, words - i * HASHED_BLOCK);
        memcpy(block, (const char *)array + i * sizeof block, count * sizeof *block);
        memset(block + count, 0, (HASHED_BLOCK - count) * sizeof *block);
        sum += tw_mix(hash_block(h, block) + tw_mix(i));
    }
    return sum;
}

static void hash_share(void *context, int thread, int team) {
    hashing *h = context;
    const tw_csr *csr = h->csr;
    h->sum += 3 * hash_array(h, csr->starts + 1, 2 * csr->rows, thread, team) +
              hash_array(h, csr->columns, tw_csr_entries(csr), thread, team);
}

uint64_t tw_survey_pattern_hash(const tw_csr *csr) {
    hashing h = {.csr = csr};
    uint64_t seed = 1;
    for (int i = 0; i < HASHED_BLOCK; i++)
        h.keys[i] = (uint32_t)tw_random(&seed);
    tw_run_team(tw_threads_for(tw_csr_entries(csr), 50000), hash_share, &h);
    return h.sum;
}
