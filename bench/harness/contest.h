/* One piece of work, timed side by side in our library and in the peers. */
#ifndef TW_BENCH_HARNESS_CONTEST_H
#define TW_BENCH_HARNESS_CONTEST_H

#include "harness/settings.h"
#include "harness/statistics.h"
#include "harness/worker.h"

typedef enum tw_rival_state {
    TW_RIVAL_WAITING = 0,
    TW_RIVAL_TIMED,    /* takes every turn */
    TW_RIVAL_OUTPACED, /* correct, but behind another peer, so that it left early */
    TW_RIVAL_WRONG,    /* its result did not pass the check */
    TW_RIVAL_FAILED,
    TW_RIVAL_MISSING
} tw_rival_state;

/* Our library, or one variant of a peer, at one thread count. */
typedef struct tw_rival {
    const char *peer; /* null for our library */
    tw_text variant;
    int threads;
    bool is_aside; /* checked and timed, but on neither side of the ratio */
    tw_rival_state state;
    tw_text version, fault;
    int64_t steps;                  /* such as a solver's iterations; 0 if the work has none */
    double error;                   /* of an approximate result; 0 if the work has none */
    double samples[TW_MAX_SAMPLES]; /* seconds for one run */
    int sample_count;
    int64_t repeats;      /* runs in a turn */
    double entry_seconds; /* to start, set up and be checked */
    tw_worker worker;
} tw_rival;

/* The caller fills in all but the rivals, which start as zeros. */
typedef struct tw_contest {
    const tw_settings *settings;
    const char *name;
    tw_job job;
    bool keeps_each_peer;   /* for a ratio to each: only its own variants can outpace a peer */
    int64_t unshared_bytes; /* of inputs that a worker makes for itself */

    void *context;
    /* Does the work once in our library, on tw_threads() threads. */
    tw_status (*run)(void *context);
    /* In place of `run`, for work that keeps its own time. A rival that is still waiting is about
     * to be checked on this one run. */
    tw_status (*time)(void *context, const tw_rival *rival, int64_t runs, double *seconds);
    /* Puts the result of the latest run into the job's outputs. */
    tw_status (*store)(void *context, int64_t *steps);
    /* Compares the job's outputs with a reference. */
    tw_status (*check)(void *context);
    /* Optional: how far the job's outputs are from the exact answer. */
    double (*error)(void *context);

    tw_rival *rivals;
    int rival_count;
} tw_contest;

/* Enters a variant of a peer, unless the settings leave that peer out. A threaded one is entered
 * at the limit, at half of it, and so on down to 1. A failure is kept in the job's status. */
void tw_contest_enter(tw_contest *contest, const char *peer, const char *variant, bool threaded);

/* Enters a rival that is only reported: a peer on 1 thread, or for a null `peer` a second way into
 * our library, at 1 thread and at the limit. */
void tw_contest_enter_aside(tw_contest *contest, const char *peer, const char *variant);

/* Enters our library at 1 thread and at the limit, then checks and times everyone. What goes wrong
 * with a rival is told by its state, and does not fail the contest. */
tw_status tw_contest_run(tw_contest *contest);

/* Our library at just that thread count, in whatever state. */
const tw_rival *tw_contest_ours(const tw_contest *contest, int threads);

/* The correct peer with the least median on at most that many threads, or null. */
const tw_rival *tw_contest_fastest_peer(const tw_contest *contest, int threads);
/* The same among one peer's variants. */
const tw_rival *tw_contest_fastest_of(const tw_contest *contest, const char *peer, int threads);
/* The same among the variants that lack a word. */
const tw_rival *tw_contest_fastest_without(const tw_contest *contest, int threads,
                                           const char *word);

/* What was entered aside under that name, on the most threads up to `threads`. Null unless it was
 * correct. */
const tw_rival *tw_contest_aside(const tw_contest *contest, const char *peer, int threads);

void tw_contest_free(tw_contest *contest);

static inline tw_summary tw_rival_seconds(const tw_rival *rival) {
    return tw_summarise(rival->samples, rival->sample_count);
}

static inline bool tw_rival_is_correct(const tw_rival *rival) {
    return rival->state == TW_RIVAL_TIMED || rival->state == TW_RIVAL_OUTPACED;
}

#endif
