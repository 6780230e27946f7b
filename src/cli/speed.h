/* How close a matrix's product comes to the machine's limit. */
#ifndef TW_CLI_SPEED_H
#define TW_CLI_SPEED_H

#include "cli/matrix.h"
#include "tilewright/machine.h"

typedef struct cli_speed {
    double seconds;    /* of the fastest product */
    double operations; /* of one product */
    int64_t bytes;     /* that one product passes over: the matrix, X and Y */
    int threads;       /* that it ran on; a small one uses fewer than it may */
    tw_limit limit;
} cli_speed;

/* Y = A X, once, and its time. */
tw_status cli_multiply(const cli_matrix *a, const cli_dense *x, const cli_dense *y,
                       double *seconds);

/* Repeats that product for a few milliseconds and measures the limit that applies to it. `seconds`
 * is the time that it has taken before, or INFINITY; a slow one is not repeated. */
tw_status cli_speed_measure(const cli_matrix *a, const cli_dense *x, const cli_dense *y,
                            double seconds, cli_speed *speed);

void cli_speed_record(const cli_speed *speed, json_t *result);
void cli_speed_add_rows(const cli_speed *speed, tw_table *table);

#endif
