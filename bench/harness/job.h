/* What a worker is told: named values, and named arrays in memory that it shares with us. */
#ifndef TW_BENCH_HARNESS_JOB_H
#define TW_BENCH_HARNESS_JOB_H

#include "base/status.h"

enum { TW_MAX_JOB_ITEMS = 24 };

typedef struct tw_job_item {
    char *argument; /* NAME=VALUE; the value of an array is a path to map */
    void *array;
    size_t bytes;
    int file;
    bool is_output;
} tw_job_item;

/* Starts as zeros. A failure is kept in `status`, so that one test serves a row of additions. */
typedef struct tw_job {
    tw_status status;
    int count;
    tw_job_item items[TW_MAX_JOB_ITEMS];
} tw_job;

/* Adds "NAME=VALUE". */
__attribute__((format(printf, 2, 3))) void tw_job_add(tw_job *job, const char *format, ...);

void tw_job_add_input(tw_job *job, const char *name, const void *data, size_t bytes);

/* An array for each rival in turn to store its result in. Null after a failure. */
void *tw_job_add_output(tw_job *job, const char *name, size_t bytes);

/* Fills the outputs with NaN, so that no rival passes on the result of the one before. */
void tw_job_spoil_outputs(const tw_job *job);

void tw_job_free(tw_job *job);

#endif
