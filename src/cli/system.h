/* The system A X = B that `solve` works on. */
#ifndef TW_CLI_SYSTEM_H
#define TW_CLI_SYSTEM_H

#include "cli/matrix.h"

/* Starts as all zeros. */
typedef struct cli_system {
    cli_matrix a;
    cli_dense b, x; /* in the chosen precision */

    /* In single precision A and B are rounded, so an answer is judged by these, which are not. */
    tw_sparse *exact_a;
    cli_dense exact_b;
} cli_system;

/* A null `a_path` gives the built-in problem, and a null `b_path` gives A times ones. */
tw_status cli_system_create(const char *a_path, const char *b_path,
                            const cli_matrix_settings *settings, cli_system *system);

/* ||b - A x|| / ||b|| of one column in single precision, with A and b as they were given. */
tw_status cli_system_exact_residual(const cli_system *system, int64_t col, double *residual);

void cli_system_free(cli_system *system);

#endif
