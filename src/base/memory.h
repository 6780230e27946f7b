/* The one allocator of the library. Release its blocks with tw_free. */
#ifndef TW_BASE_MEMORY_H
#define TW_BASE_MEMORY_H

#include "base/status.h"

enum { TW_ALIGNMENT = 64 };

/* An array aligned to a cache line, on huge pages if it is large. Null if memory is short or the
 * size is negative or overflows; never null for a count of zero. */
TW_INTERNAL __attribute__((malloc)) void *tw_allocate(int64_t count, size_t element_bytes);
TW_INTERNAL __attribute__((malloc)) void *tw_allocate_zeroed(int64_t count, size_t element_bytes);
TW_INTERNAL void tw_free(void *block);

/* Gives the whole pages in part of a block back to the system. Their content is lost. */
void tw_discard(void *start, size_t bytes);

/* For tests of the failure paths: lets `successes` allocations pass and fails the next one.
 * A negative number turns that off. Returns how many were still to pass, negative if none. */
TW_INTERNAL int64_t tw_fail_allocation_after(int64_t successes);

/* For a function that only prefetches. GCC sees no effect in a call to one, and drops it. */
#define TW_PREFETCHER static inline __attribute__((always_inline)) void

static inline size_t tw_precision_bytes(tw_precision precision) {
    return precision == TW_SINGLE ? sizeof(float) : sizeof(double);
}

#endif
