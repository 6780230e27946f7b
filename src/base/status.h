/* Recording why a call failed. */
#ifndef TW_BASE_STATUS_H
#define TW_BASE_STATUS_H

#include "tilewright/base.h"

/* Marks a name that the project's other libraries link to, but that users are not promised. */
#define TW_INTERNAL __attribute__((visibility("default")))

/* Sets this thread's message. The arguments may include tw_last_error(). */
TW_INTERNAL __attribute__((format(printf, 1, 2))) void tw_set_error(const char *format, ...);

/* `return tw_fail(TW_BAD_INPUT, "...", ...)`. A macro, so that analysers see the status. */
#define tw_fail(status, ...) (tw_set_error(__VA_ARGS__), (status))

#define tw_fail_memory(what) tw_fail(TW_NO_MEMORY, "not enough memory for %s", (what))

#endif
