/* A peer in a process of its own. bench/peers/serve.h describes the other end. */
#ifndef TW_BENCH_HARNESS_WORKER_H
#define TW_BENCH_HARNESS_WORKER_H

#include "harness/job.h"
#include "report/text.h"

#include <sys/types.h>

typedef struct tw_worker {
    pid_t process; /* 0 if none runs */
    int channel;   /* its standard input and output */
    int log;       /* its standard error */
    double patience;
} tw_worker;

/* Starts the program and waits until it has set up. After a failure, here or in tw_worker_ask, the
 * worker is gone and the message says how it ended. */
tw_status tw_worker_start(tw_worker *worker, const char *program, const char *variant, int threads,
                          const tw_job *job, double patience, tw_text *version);

tw_status tw_worker_ask(tw_worker *worker, int64_t command, double *answer);

/* A paused worker takes no processor time, even if its threads wait by spinning. */
void tw_worker_pause(const tw_worker *worker);
void tw_worker_resume(const tw_worker *worker);

void tw_worker_stop(tw_worker *worker);

#endif
