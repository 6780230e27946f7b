/* The contest on one grid. */
#ifndef TW_BENCH_STENCIL_CASE_H
#define TW_BENCH_STENCIL_CASE_H

#include "harness/record.h"
#include "stencil/grid.h"

/* Adds the grid to the board, as a case of the groups named or as skipped. */
tw_status tw_run_grid(tw_board *board, const tw_grid *grid, const char *const *groups);

#endif
