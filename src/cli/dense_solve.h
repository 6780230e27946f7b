/* `solve` on a matrix that stayed dense: the call, its speed, and its part of the summary. */
#ifndef TW_CLI_DENSE_SOLVE_H
#define TW_CLI_DENSE_SOLVE_H

#include "cli/speed.h"
#include "cli/system.h"
#include "tilewright/solve.h"

/* Solves for all columns at once. `tolerance` bounds the residual, unless it is NaN. `summary`
 * tells the outcome as a sparse solve would; its residual is NaN if there is no X. */
tw_status cli_dense_solve(const cli_system *system, double tolerance, tw_dense_solve_report *report,
                          tw_solve_report *summary);

tw_status cli_dense_solve_speed(const cli_system *system, const tw_dense_solve_report *report,
                                cli_speed *speed);

void cli_dense_solve_record(const tw_dense_solve_report *report, const tw_solve_report *summary,
                            json_t *result);
void cli_dense_solve_add_rows(const cli_system *system, const tw_dense_solve_report *report,
                              const tw_solve_report *summary, tw_table *table);

#endif
