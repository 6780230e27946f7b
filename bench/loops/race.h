/* A kernel and its rewritten form, built by several compilers, checked, and timed in turns. */
#ifndef TW_BENCH_LOOPS_RACE_H
#define TW_BENCH_LOOPS_RACE_H

#include "harness/benchmark.h"
#include "loops/workshop.h"

typedef enum tw_toolchain { TW_GCC, TW_CLANG, TW_POLLY, TW_TOOLCHAINS } tw_toolchain;
extern const char *const tw_toolchain_names[TW_TOOLCHAINS];

/* A way to make a program of the kernel. */
typedef struct tw_recipe {
    bool is_ours; /* from the rewritten source */
    tw_toolchain toolchain;
    bool is_threaded;
    const char *variant, *flags;
} tw_recipe;

/* A program at one thread count. */
typedef struct tw_runner {
    const tw_recipe *recipe;
    int threads;
    tw_text fault; /* empty while it is in the race */
    bool is_built;
    bool is_wrong;                /* the fault is its result */
    bool is_checked;              /* against the original's bits */
    bool is_outpaced;             /* so it takes no more turns */
    uint64_t code;                /* a hash of the program's file */
    const struct tw_runner *twin; /* an earlier one with the same code, which runs for both */
    uint64_t hash;                /* of the results of its latest turn */
    int turns;
    double seconds; /* the least */
} tw_runner;

/* Enough for every recipe at each halving of TW_MAX_THREADS. */
enum { TW_MAX_RUNNERS = 48 };

/* The caller fills in the first group of fields. The others start as zeros. */
typedef struct tw_race {
    const tw_settings *settings;
    tw_workshop *workshop;
    const tw_tool *tools; /* for each toolchain; those not found take no part */
    tw_kernel kernel;
    const char *rewritten[2]; /* for a build without OpenMP, and for one with it if there is any */

    tw_path original_path, rewritten_paths[2];
    uint64_t right_hash;
    int runner_count;
    tw_runner runners[TW_MAX_RUNNERS];
} tw_race;

/* Finds the compilers that the chosen peers need, and records their versions. */
void tw_find_toolchains(tw_board *board, tw_tool tools[TW_TOOLCHAINS]);

/* Fails only if the original cannot be built or run. Anything else is a runner's fault. */
tw_status tw_race_run(tw_race *race);

/* The fastest of one side on at most that many threads, or null. TW_TOOLCHAINS stands for any. Ours
 * is taken at just that count, as a user would not try others. */
const tw_runner *tw_race_fastest(const tw_race *race, bool ours, tw_toolchain toolchain,
                                 int threads);

/* The rest is for race.c. */

/* Adds a runner for each recipe that applies, at its highest thread count. */
void tw_race_enter(tw_race *race);

/* Builds the program unless it is there already. An exact one never fuses a product with a sum, so
 * that its bits do not depend on the compiler. Threads may build different runners' at once. */
tw_status tw_race_program(const tw_race *race, const tw_runner *runner, bool is_exact,
                          tw_path *program);

/* The original, by the first compiler that there is. */
tw_runner tw_race_reference(const tw_race *race);

#endif
