/* tilewright bench loops: the analyser against cachegrind and against the clock, and the rewriter
 * against compilers. */
#ifndef TW_BENCH_LOOPS_SUITES_H
#define TW_BENCH_LOOPS_SUITES_H

#include "harness/benchmark.h"
#include "loops/cachegrind.h"
#include "loops/inputs.h"
#include "report/loops/library.h"

/* What the suites share. It starts as zeros, but for the user's choices. */
typedef struct tw_loops_bench {
    int cache_count; /* none, or both levels */
    tw_cache caches[TW_SIMULATED_LEVELS];
    const char *kept_folder, *compiler_flags;
    bool small_sizes; /* for the suite rewriting */

    tw_kernel_inputs inputs;
    tw_loops_library library;
    tw_workshop workshop;
} tw_loops_bench;

/* Makes the bench the settings' `tuning`. Close it even if this fails. */
tw_status tw_loops_bench_open(tw_loops_bench *bench, tw_settings *settings);
void tw_loops_bench_close(tw_loops_bench *bench);

extern const tw_benchmark tw_loops_benchmark;

/* Saves a page with the plots of the tiles suite, from the benchmark's result. */
tw_status tw_save_tiles_page(const json_t *result, const char *path);

/* The rest is for the suites themselves. */
extern const tw_suite tw_misses_suite, tw_growth_suite, tw_tiles_suite, tw_rewriting_suite;

static inline tw_loops_bench *tw_loops_bench_of(const tw_board *board) {
    return (tw_loops_bench *)board->settings->tuning;
}

/* Looks for "cc" or "valgrind" unless it is left out, and records the outcome among the peers. */
bool tw_enter_tool(tw_board *board, const char *program);

/* A line for each case that has a "note", and for each skipped input. */
void tw_print_loop_notes(const json_t *record, FILE *stream);

/* The longest of the cases' "WORK_seconds", against the target. */
void tw_print_longest(const json_t *record, const char *work, int target_seconds, FILE *stream);

/* The same, for the analyser. */
void tw_print_analysis_times(const json_t *record, FILE *stream);

void tw_print_rewriting(const json_t *record, bool verbose, FILE *stream);

/* "predicted best" and the like, or nothing, for a tile of the tiles suite. */
const char *tw_best_tile_mark(const json_t *tile);

#endif
