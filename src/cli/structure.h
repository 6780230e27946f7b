/* The facts about a matrix that `inspect` reports. */
#ifndef TW_CLI_STRUCTURE_H
#define TW_CLI_STRUCTURE_H

#include "sparse/csr.h"

typedef struct cli_structure {
    int64_t shortest_row, longest_row;
    int64_t empty_rows, empty_cols;
    int64_t lower_bandwidth, upper_bandwidth; /* the farthest entries from the diagonal */
    int64_t off_diagonal;                     /* entries */
    int64_t mirrored;                         /* those of them whose mirror image is stored too */
    int64_t nonzero_diagonal, positive_diagonal;
    int64_t dominant_rows; /* whose diagonal is not zero, and no smaller than the rest together */
    int64_t stored_zeros, not_finite;
    double smallest, largest; /* magnitudes of the other values; NaN if there are none */
} cli_structure;

tw_status cli_structure_find(const tw_csr *matrix, cli_structure *structure);

#endif
