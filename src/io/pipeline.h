/* Threads that work on the chunks of a file side by side, while the file is read or written in
 * order. Each thread carries one chunk through all three stages, so that it stays in its cache. */
#ifndef TW_IO_PIPELINE_H
#define TW_IO_PIPELINE_H

#include "base/status.h"

/* The stages that take one thread at a time leave nothing for more to do. */
enum { TW_PIPELINE_THREADS = 16 };

typedef struct tw_pipeline_stages {
    /* One thread at a time: gives `thread` the next chunk, if there is one. */
    tw_status (*take)(void *context, int thread, bool *taken);
    /* All threads at once. */
    void (*work)(void *context, int thread);
    /* One thread at a time, in the order of taking. */
    tw_status (*deliver)(void *context, int thread);
} tw_pipeline_stages;

/* Runs until the chunks end or one fails. The earliest chunk's failure is the one returned, with
 * its message. The caller is thread 0. */
tw_status tw_run_pipeline(int threads, const tw_pipeline_stages *stages, void *context);

#endif
