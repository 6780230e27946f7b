#include "base/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

static _Atomic int64_t successes_before_failure = -1;

int64_t tw_fail_allocation_after(int64_t successes) {
    return atomic_exchange(&successes_before_failure, successes);
}

static bool must_fail(void) {
    return atomic_load_explicit(&successes_before_failure, memory_order_relaxed) >= 0 &&
           atomic_fetch_sub(&successes_before_failure, 1) == 0;
}

void *tw_allocate(int64_t count, size_t element_bytes) {
    int64_t bytes;
    if (count < 0 || __builtin_mul_overflow(count, element_bytes, &bytes) || must_fail())
        return NULL;
    bool huge = bytes >= HUGE_PAGE_BYTES;
    void *block;
    if (posix_memalign(&block, huge ? HUGE_PAGE_BYTES : TW_ALIGNMENT, bytes ? bytes : 1) != 0)
        return NULL;
    /* Only advice: the block works on small pages too. */
    if (huge)
        (void)madvise(block, bytes, MADV_HUGEPAGE);
    return block;
}

void *tw_allocate_zeroed(int64_t count, size_t element_bytes) {
    void *block = tw_allocate(count, element_bytes);
    return block ? memset(block, 0, count * element_bytes) : NULL;
}

void tw_discard(void *start, size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), skipped = -(uintptr_t)start % page;
    if (bytes >= skipped + page)
        (void)madvise((char *)start + skipped, (bytes - skipped) / page * page, MADV_DONTNEED);
}

void tw_free(void *block) { free(block); }
