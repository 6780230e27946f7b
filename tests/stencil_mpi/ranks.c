#include "ranks.h"

#include <stdio.h>
#include <stdlib.h>

/* Present only under the sanitizers. */
void __lsan_disable(void) __attribute__((weak));
void __lsan_enable(void) __attribute__((weak));
void __lsan_do_leak_check(void) __attribute__((weak));

/* The thread that Open MPI's launcher talks to leaks too. */
TW_API const char *__lsan_default_suppressions(void) { return "leak:libpmix\n"; }

int rank, ranks;

/* Open MPI leaks as it starts and as it finishes, so leaks are sought only between the two. */
void start_ranks(void) {
    /* A rank that went on to the next test would leave the others waiting. */
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    if (__lsan_disable)
        __lsan_disable();
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &(int){0});
    if (__lsan_enable)
        __lsan_enable();
    MPI_Comm_rank(MPI_COMM_WORLD, &rank), MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    setvbuf(stdout, NULL, _IONBF, 0);
}

int finish_ranks(int exit_status) {
    if (__lsan_do_leak_check)
        __lsan_do_leak_check();
    MPI_Finalize();
    return exit_status;
}
