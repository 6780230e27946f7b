#include "harness/job.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void tw_job_add(tw_job *job, const char *format, ...) {
    if (job->status != TW_OK)
        return;
    va_list values;
    va_start(values, format);
    if (job->count == TW_MAX_JOB_ITEMS)
        job->status = tw_fail(TW_BAD_INPUT, "a job has at most %d items", TW_MAX_JOB_ITEMS);
    else if (vasprintf(&job->items[job->count].argument, format, values) < 0)
        job->status = tw_fail_memory("a worker's arguments");
    else
        job->count++;
    va_end(values);
}

/* A file without a name leaves nothing behind, however the run ends. Its path under /proc also
 * works in a process that a launcher such as mpirun starts without our descriptors. */
static void *add_array(tw_job *job, const char *name, size_t bytes, bool is_output) {
    int file = memfd_create(name, MFD_CLOEXEC);
    void *array = MAP_FAILED;
    if (file >= 0 && fallocate(file, 0, 0, (off_t)bytes) == 0)
        array = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (array == MAP_FAILED)
        job->status = tw_fail(TW_NO_MEMORY, "cannot share %zu bytes with the peers: %s", bytes,
                              strerror(errno));
    tw_job_add(job, "%s=/proc/%d/fd/%d", name, (int)getpid(), file);
    if (job->status == TW_OK) {
        tw_job_item *item = &job->items[job->count - 1];
        *item = (tw_job_item){item->argument, array, bytes, file, is_output};
        return array;
    }
    if (array != MAP_FAILED)
        munmap(array, bytes);
    if (file >= 0)
        close(file);
    return NULL;
}

void tw_job_add_input(tw_job *job, const char *name, const void *data, size_t bytes) {
    void *array = add_array(job, name, bytes, false);
    if (array)
        memcpy(array, data, bytes);
}

void *tw_job_add_output(tw_job *job, const char *name, size_t bytes) {
    return add_array(job, name, bytes, true);
}

void tw_job_spoil_outputs(const tw_job *job) {
    for (int i = 0; i < job->count; i++)
        if (job->items[i].is_output)
            memset(job->items[i].array, 0xff, job->items[i].bytes);
}

void tw_job_free(tw_job *job) {
    for (int i = 0; i < job->count; i++) {
        tw_job_item *item = &job->items[i];
        free(item->argument);
        if (item->array) {
            munmap(item->array, item->bytes);
            close(item->file);
        }
    }
    *job = (tw_job){0};
}
