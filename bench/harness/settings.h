/* What the user asked a benchmark for. */
#ifndef TW_BENCH_HARNESS_SETTINGS_H
#define TW_BENCH_HARNESS_SETTINGS_H

#include "tilewright/base.h"

typedef struct tw_settings {
    /* Lists of shell patterns with commas between them. A null list selects everything. */
    const char *suites, *only, *peers;
    char **operands; /* the user's own inputs: files and folders, or shapes */
    int operand_count;
    int64_t size; /* of generated inputs, in the benchmark's own unit; 0 for its default */
    uint64_t seed;
    tw_precision precision;
    bool inputs_set_precision;
    const void *tuning; /* anything more, of a type that the benchmark names */

    int threads;              /* results are given for 1 thread and for this many */
    bool quick;               /* fewer turns */
    bool verbose;             /* print every rival's time */
    const char *peers_folder; /* holds each peer's worker, under its name; null for the PATH */
    double patience;          /* the seconds that a worker may take to answer */
} tw_settings;

bool tw_is_selected(const char *list, const char *name);

/* Inputs fall in turn into two groups: one to tune on, and one that shows whether that carries
 * over. */
static inline const char *tw_half_of(int64_t position) {
    return position % 2 ? "half-b" : "half-a";
}

#endif
