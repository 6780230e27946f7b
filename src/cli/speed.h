/* How close a product or a dense solve comes to the machine's limit. */
#ifndef TW_CLI_SPEED_H
#define TW_CLI_SPEED_H

#include "cli/matrix.h"
#include "tilewright/machine.h"

typedef struct cli_speed {
    const char *label;      /* of its row in the summary */
    double seconds;         /* of the fastest run */
    double operations;      /* of one run */
    int64_t bytes;          /* that one run passes over: the matrix, X and Y */
    tw_precision precision; /* of the operations */
    int threads; /* that it ran on, as a small one uses fewer than it may; 0 if unknown */
    tw_limit limit;
} cli_speed;

/* Repeats some work for a few milliseconds and measures the limit that applies to it. `speed` comes
 * with all but `threads` and `limit`. Its `seconds` is the time that the work has taken before, or
 * INFINITY; slow work is not repeated. */
typedef tw_status cli_work(const void *context);
tw_status cli_speed_measure(cli_work *work, const void *context, cli_speed *speed);

/* The same for Y = A X. */
tw_status cli_speed_of_product(const cli_matrix *a, const cli_dense *x, const cli_dense *y,
                               double seconds, cli_speed *speed);

void cli_speed_record(const cli_speed *speed, json_t *result);
void cli_speed_add_rows(const cli_speed *speed, tw_table *table);

#endif
