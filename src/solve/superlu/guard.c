#include "solve/superlu/guard.h"

#include "base/memory.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* SuperLU holds about thirty blocks at a time. */
enum { MOST_BLOCKS = 128 };

typedef struct guard {
    jmp_buf escape;
    tw_status status;
    void *blocks[MOST_BLOCKS];
} guard;

/* The hooks also serve a program's own calls to SuperLU. Those find this null, and get SuperLU's
 * usual behaviour. */
static _Thread_local guard *active;

static _Noreturn void escape(tw_status status) {
    for (int i = 0; i < MOST_BLOCKS; i++)
        tw_free(active->blocks[i]);
    active->status = status;
    longjmp(active->escape, 1);
}

static void replace_block(const void *from, void *to) {
    for (int i = 0; i < MOST_BLOCKS; i++) {
        if (active->blocks[i] == from) {
            active->blocks[i] = to;
            return;
        }
    }
}

TW_INTERNAL void *superlu_malloc(size_t bytes) {
    if (!active)
        return malloc(bytes);
    /* A count that has overflowed SuperLU's int arrives as a negative size, which fails too. */
    void *block = tw_allocate((int64_t)bytes, 1);
    if (!block)
        escape(tw_fail_memory("the direct solver's factors"));
    replace_block(NULL, block);
    return block;
}

TW_INTERNAL void superlu_free(void *block) {
    if (active)
        replace_block(block, NULL);
    tw_free(block);
}

TW_INTERNAL void superlu_abort_and_exit(const char *message) {
    if (active)
        escape(
            tw_fail(TW_UNAVAILABLE, "SuperLU gave up: %.*s", (int)strcspn(message, "\n"), message));
    (void)fputs(message, stderr);
    exit(-1);
}

/* Apart from its caller, so that the guard is not a local of the function that calls setjmp. */
static __attribute__((noinline)) void run(void (*body)(void *context), void *context) {
    if (setjmp(active->escape) == 0)
        body(context);
}

tw_status tw_guard_superlu(void (*body)(void *context), void *context) {
    /* Single-threaded builds of OpenBLAS share their buffers between callers without a lock. */
    static pthread_mutex_t blas_lock = PTHREAD_MUTEX_INITIALIZER;
    guard own = {.status = TW_OK};
    (void)pthread_mutex_lock(&blas_lock);
    active = &own;
    run(body, context);
    active = NULL;
    (void)pthread_mutex_unlock(&blas_lock);
    return own.status;
}
