#include "io/pipeline.h"

#include "base/threads.h"

#include <pthread.h>
#include <stdio.h>

typedef struct pipeline {
    const tw_pipeline_stages *stages;
    void *context;

    pthread_mutex_t taking;
    int64_t taken;
    bool drained;

    pthread_mutex_t delivering;
    pthread_cond_t turn_changed;
    int64_t delivered;
    tw_status status;
    char message[1024]; /* messages belong to a thread, and this one must reach the caller's */
} pipeline;

/* The chunk's number, or -1 if none is left. A failure to take one has a number too. */
static int64_t take(pipeline *line, int thread, tw_status *status) {
    int64_t chunk = -1;
    pthread_mutex_lock(&line->taking);
    if (!line->drained) {
        bool taken = false;
        *status = line->stages->take(line->context, thread, &taken);
        line->drained = !taken || *status != TW_OK;
        if (taken || *status != TW_OK)
            chunk = line->taken++;
    }
    pthread_mutex_unlock(&line->taking);
    return chunk;
}

static bool deliver(pipeline *line, int thread, int64_t chunk, tw_status status) {
    pthread_mutex_lock(&line->delivering);
    while (line->delivered != chunk)
        pthread_cond_wait(&line->turn_changed, &line->delivering);
    if (line->status == TW_OK) {
        line->status = status == TW_OK ? line->stages->deliver(line->context, thread) : status;
        if (line->status != TW_OK)
            (void)snprintf(line->message, sizeof line->message, "%s", tw_last_error());
    }
    bool sound = line->status == TW_OK;
    line->delivered++;
    pthread_cond_broadcast(&line->turn_changed);
    pthread_mutex_unlock(&line->delivering);
    return sound;
}

static void carry_chunks(void *context, int thread, int team) {
    (void)team;
    pipeline *line = context;
    for (;;) {
        tw_status status = TW_OK;
        int64_t chunk = take(line, thread, &status);
        if (chunk < 0)
            return;
        if (status == TW_OK)
            line->stages->work(line->context, thread);
        if (!deliver(line, thread, chunk, status))
            return;
    }
}

tw_status tw_run_pipeline(int threads, const tw_pipeline_stages *stages, void *context) {
    pipeline line = {.stages = stages,
                     .context = context,
                     .taking = PTHREAD_MUTEX_INITIALIZER,
                     .delivering = PTHREAD_MUTEX_INITIALIZER,
                     .turn_changed = PTHREAD_COND_INITIALIZER};
    tw_run_team(threads, carry_chunks, &line);
    return line.status == TW_OK ? TW_OK : tw_fail(line.status, "%s", line.message);
}
