#ifndef TW_BENCH_LOOPS_CALL_H
#define TW_BENCH_LOOPS_CALL_H

#include "loops/kernel.h"

/* The C text of driver_call() for the kernel at its sizes, to follow the kernel's own text. Null if
 * memory is short; free it. */
char *tw_kernel_call(const tw_kernel *kernel);

#endif
