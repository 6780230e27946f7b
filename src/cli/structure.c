#include "cli/structure.h"

#include "base/arithmetic.h"
#include "base/memory.h"

#include <math.h>

static void note_value(double value, cli_structure *s) {
    if (value == 0) {
        s->stored_zeros++;
    } else if (!isfinite(value)) {
        s->not_finite++;
    } else {
        s->smallest = fmin(s->smallest, fabs(value));
        s->largest = fmax(s->largest, fabs(value));
    }
}

static void note_row(const tw_csr *matrix, int64_t row, cli_structure *s) {
    int64_t begin = matrix->starts[row], end = matrix->starts[row + 1];
    s->shortest_row = row ? tw_min(s->shortest_row, end - begin) : end - begin;
    s->longest_row = tw_max(s->longest_row, end - begin);
    s->empty_rows += begin == end;
    double diagonal = 0, others = 0;
    for (int64_t at = begin; at < end; at++) {
        int64_t col = matrix->columns[at];
        double value = tw_csr_value(matrix, at);
        note_value(value, s);
        s->lower_bandwidth = tw_max(s->lower_bandwidth, row - col);
        s->upper_bandwidth = tw_max(s->upper_bandwidth, col - row);
        s->off_diagonal += col != row;
        if (col == row)
            diagonal = value;
        else
            others += fabs(value);
    }
    s->nonzero_diagonal += diagonal != 0;
    s->positive_diagonal += diagonal > 0;
    s->dominant_rows += diagonal != 0 && fabs(diagonal) >= others;
}

static tw_status count_empty_cols(const tw_csr *matrix, cli_structure *s) {
    bool *used = tw_allocate_zeroed(matrix->cols, sizeof *used);
    if (!used)
        return tw_fail_memory("the structure");
    s->empty_cols = matrix->cols;
    for (int64_t at = 0; at < tw_csr_entries(matrix); at++) {
        s->empty_cols -= !used[matrix->columns[at]];
        used[matrix->columns[at]] = true;
    }
    tw_free(used);
    return TW_OK;
}

/* The rows are visited in order, so each row is asked for ever larger columns, and a cursor in it
 * only moves forward. */
static tw_status count_mirrored(const tw_csr *matrix, cli_structure *s) {
    int32_t *passed = tw_allocate_zeroed(matrix->rows, sizeof *passed);
    if (!passed)
        return tw_fail_memory("the structure");
    for (int64_t row = 0; row < matrix->rows; row++)
        for (int64_t at = matrix->starts[row]; at < matrix->starts[row + 1]; at++) {
            int64_t col = matrix->columns[at];
            if (col == row || col >= matrix->rows)
                continue;
            const int32_t *mirror_row = matrix->columns + matrix->starts[col];
            int64_t length = matrix->starts[col + 1] - matrix->starts[col];
            while (passed[col] < length && mirror_row[passed[col]] < row)
                passed[col]++;
            s->mirrored += passed[col] < length && mirror_row[passed[col]] == row;
        }
    tw_free(passed);
    return TW_OK;
}

tw_status cli_structure_find(const tw_csr *matrix, cli_structure *structure) {
    *structure = (cli_structure){.smallest = NAN, .largest = NAN};
    for (int64_t row = 0; row < matrix->rows; row++)
        note_row(matrix, row, structure);
    tw_status status = count_empty_cols(matrix, structure);
    return status == TW_OK ? count_mirrored(matrix, structure) : status;
}
