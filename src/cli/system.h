/* The system A X = B that `solve` works on. */
#ifndef TW_CLI_SYSTEM_H
#define TW_CLI_SYSTEM_H

#include "cli/matrix.h"

/* Starts as all zeros. */
typedef struct cli_system {
    cli_matrix a;
    cli_dense b, x; /* in the chosen precision */

    /* In single precision A and B are rounded, so an answer is judged by them as they were given.
     */
    cli_dense unrounded_b;
} cli_system;

/* A null `a_path` gives the built-in problem, and a null `b_path` gives A times ones. */
tw_status cli_system_create(const char *a_path, const char *b_path,
                            const cli_matrix_settings *settings, bool may_stay_dense,
                            cli_system *system);

/* The largest ||b - A x|| / ||b|| of `count` columns from `first`, with A and B as they were given.
 */
tw_status cli_system_residual(const cli_system *system, int64_t first, int64_t count,
                              double *residual);

void cli_system_free(cli_system *system);

#endif
