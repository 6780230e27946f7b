/* A benchmark is a list of suites, and a suite is a row of contests that share a target.
 *
 * To add a benchmark, define a tw_benchmark and list it in src/cli/bench.c. */
#ifndef TW_BENCH_HARNESS_BENCHMARK_H
#define TW_BENCH_HARNESS_BENCHMARK_H

#include "harness/settings.h"
#include "report/json.h"
#include "report/text.h"

/* A number that is given for each case and thread count. */
typedef struct tw_figure {
    const char *key, *heading;
    tw_text (*format)(double value);
    /* The goals for the geometric mean and for the worst case; 0 for none. A figure with a target
     * is summed up for each group. Where a run's KEY_waived is true, the run is so near the
     * machine's limit that it counts as having reached the target. The floor still holds. */
    double target, floor;
    bool lower_is_better;
    bool ignores_threads; /* so it is summed up once */
} tw_figure;

static inline tw_text tw_format_ratio(double ratio) { return tw_text_of("%.2fx", ratio); }
static inline tw_text tw_format_billions(double value) { return tw_text_of("%.2f", value / 1e9); }

/* Where a running suite puts its results. */
typedef struct tw_board {
    const tw_settings *settings;
    json_t *cases, *skipped;
    json_t *groups;  /* summaries; those of figures with a target are added for the suite */
    json_t *peers;   /* the version of each that has run */
    double peaks[2]; /* the highest measured, on 1 thread and on all */
} tw_board;

typedef struct tw_suite {
    const char *name, *title;
    double target, floor;     /* for the ratio to the fastest peer */
    const char *target_group; /* the only group that the target is for; null for every one */
    const tw_figure *figures; /* besides that ratio; ends with an empty one, or is null */
    tw_status (*run)(tw_board *board);
    /* What follows the title, for a suite whose cases are no contests; else null. */
    void (*print)(const json_t *record, bool verbose, FILE *stream);
} tw_suite;

typedef struct tw_benchmark {
    const char *name;
    const tw_suite *const *suites; /* both lists end with a null pointer */
    const char *const *peers;
} tw_benchmark;

/* Runs the chosen suites into `result`, and prints each to `text` unless that is null. Missing a
 * target is no failure, but a wrong result of our own is: TW_NOT_CONVERGED. */
tw_status tw_benchmark_run(const tw_benchmark *benchmark, const tw_settings *settings,
                           json_t *result, FILE *text);

#endif
