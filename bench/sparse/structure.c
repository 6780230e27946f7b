#include "sparse/structure.h"

#include "base/arithmetic.h"
#include "base/memory.h"
#include "base/random.h"

#include <math.h>
#include <string.h>

enum { FEW_VALUES = 1 << 16, VALUE_SLOTS = 4 * FEW_VALUES, LARGEST_BLOCK = 8 };

/* NaN if it is not stored. */
static double entry(const tw_sparse_arrays *a, int64_t row, int64_t column) {
    const int32_t *starts = a->row_index, *columns = a->col_index;
    for (int64_t low = starts[row], high = starts[row + 1]; low < high;) {
        int64_t middle = (low + high) / 2;
        if (columns[middle] == column)
            return tw_real_at(a->values, a->precision, middle);
        if (columns[middle] < column)
            low = middle + 1;
        else
            high = middle;
    }
    return NAN;
}

/* Each row's entries are asked for as mirror images in the order in which they are stored. */
static bool is_symmetric(const tw_sparse_arrays *a, int32_t *next) {
    const int32_t *starts = a->row_index, *columns = a->col_index;
    memcpy(next, starts, a->rows * sizeof *next);
    for (int64_t row = 0; row < a->rows; row++)
        for (int32_t at = starts[row]; at < starts[row + 1]; at++) {
            int32_t mirror = next[columns[at]]++;
            if (mirror == starts[columns[at] + 1] || columns[mirror] != row ||
                tw_real_at(a->values, a->precision, at) !=
                    tw_real_at(a->values, a->precision, mirror))
                return false;
        }
    return true;
}

static void examine_square(const tw_sparse_arrays *a, int32_t *scratch, tw_structure *structure) {
    structure->symmetric = is_symmetric(a, scratch);
    structure->full_diagonal = structure->positive_diagonal = true;
    for (int64_t row = 0; row < a->rows; row++) {
        double diagonal = entry(a, row, row);
        structure->full_diagonal &= fabs(diagonal) > 0;
        structure->positive_diagonal &= diagonal > 0;
    }
}

/* `slots` is a hash set, and starts as zeros. It holds complements, since no value is all ones. */
static bool has_few_values(const tw_sparse_arrays *a, uint64_t *slots) {
    int64_t allowed = tw_min(FEW_VALUES, a->entries / 8);
    for (int64_t at = 0; at < a->entries && allowed >= 0; at++) {
        double value = tw_real_at(a->values, a->precision, at);
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        uint64_t slot = tw_mix(bits) % VALUE_SLOTS;
        while (slots[slot] && slots[slot] != ~bits)
            slot = (slot + 1) % VALUE_SLOTS;
        allowed -= !slots[slot];
        slots[slot] = ~bits;
    }
    return allowed >= 0;
}

/* A block costs MKL about as much as its values and four more, and an entry of CSR as much as up to
 * three of those values. Infinite if the blocks do not fit, or have no chance against CSR. */
static double cost_in_blocks(const tw_sparse_arrays *a, int side, int32_t *seen_by) {
    if (a->rows % side || a->cols % side)
        return INFINITY;
    const int32_t *starts = a->row_index, *columns = a->col_index;
    memset(seen_by, 0xff, a->cols * sizeof *seen_by);
    int64_t blocks = 0, block_cost = side * side + 4, most = 3 * a->entries / block_cost;
    for (int32_t row = 0; row < a->rows && blocks <= most; row += side)
        for (int32_t at = starts[row]; at < starts[row + side]; at++) {
            blocks += seen_by[columns[at] / side] != row;
            seen_by[columns[at] / side] = row;
        }
    return blocks <= most ? (double)(blocks * block_cost) : INFINITY;
}

static void choose_blocks(const tw_sparse_arrays *a, int32_t *scratch, int *sides) {
    double costs[LARGEST_BLOCK + 1] = {INFINITY};
    for (int side = 2; side <= LARGEST_BLOCK; side++)
        costs[side] = cost_in_blocks(a, side, scratch);
    for (int choice = 0; choice < TW_BLOCK_CHOICES; choice++) {
        for (int side = 2; side <= LARGEST_BLOCK; side++)
            if (costs[side] < costs[sides[choice]])
                sides[choice] = side;
        costs[sides[choice]] = INFINITY;
    }
}

tw_status tw_find_structure(const tw_sparse_arrays *matrix, tw_structure *structure) {
    *structure = (tw_structure){0};
    int32_t *scratch = tw_allocate(matrix->cols, sizeof *scratch);
    uint64_t *slots = tw_allocate_zeroed(VALUE_SLOTS, sizeof *slots);
    tw_status status = scratch && slots ? TW_OK : tw_fail_memory("examining a matrix");
    if (status == TW_OK) {
        if (matrix->rows == matrix->cols)
            examine_square(matrix, scratch, structure);
        structure->group = structure->symmetric ? "symmetric" : "unsymmetric";
        if (has_few_values(matrix, slots))
            structure->group = "few-valued";
        choose_blocks(matrix, scratch, structure->blocks);
    }
    tw_free(scratch);
    tw_free(slots);
    return status;
}
