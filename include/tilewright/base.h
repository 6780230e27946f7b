/* Statuses, messages and threads: what every part shares.
 *
 * No function prints, exits or aborts. One that can fail returns a tw_status, and
 * tw_last_error() then gives the cause in words. Every function may be called from many threads
 * at once, unless its comment says otherwise. */
#ifndef TILEWRIGHT_BASE_H
#define TILEWRIGHT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define TW_API extern "C" __attribute__((visibility("default")))
#else
#define TW_API __attribute__((visibility("default")))
#endif

#define TW_VERSION "0.1.0"

typedef enum tw_status {
    TW_OK = 0,
    TW_BAD_INPUT,     /* an argument or a file's content is wrong */
    TW_NO_MEMORY,     /* nothing leaked; the call may be repeated */
    TW_IO_ERROR,      /* a file could not be opened, read or written */
    TW_UNAVAILABLE,   /* an optional part is not installed; the message names its package */
    TW_NOT_CONVERGED, /* the tolerance was not met */
    TW_SINGULAR,
    TW_CANCELLED, /* a callback asked to stop */
    TW_UNSTABLE   /* a time step is too long */
} tw_status;

typedef enum tw_precision { TW_DOUBLE = 0, TW_SINGLE } tw_precision;

/* How a dense array lies in memory: which index runs fastest. */
typedef enum tw_layout { TW_COLUMN_MAJOR = 0, TW_ROW_MAJOR } tw_layout;

typedef enum tw_transpose { TW_NO_TRANSPOSE = 0, TW_TRANSPOSE } tw_transpose;

/* The message of this thread's latest failure. It stays valid until the thread's next failure. */
TW_API const char *tw_last_error(void);

/* The most threads that a call made here and now would use. By default that is OpenMP's count
 * (OMP_NUM_THREADS, or else the affinity mask capped by the container's CPU quota). It is 1 inside
 * a parallel region and in a child forked from a process with threads. No result depends on it. */
TW_API int tw_threads(void);

/* Sets the thread count for the whole process; 0 restores the default. */
TW_API void tw_set_threads(int threads);

#endif
