#include "solve/parts.h"

#include "base/arithmetic.h"
#include "base/memory.h"

#include <string.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, bytes)
#endif

enum { HUGE_PAGE_BYTES = 2 << 20 };

static int64_t bytes_of(const tw_part *part) { return part->count * (int64_t)part->element_bytes; }

/* With a gap after the array, in which AddressSanitizer catches overruns. */
static int64_t room_for(const tw_part *part) {
    return tw_round_up(bytes_of(part) + 1, TW_ALIGNMENT);
}

void *tw_allocate_parts(const tw_part *parts) {
    int64_t bytes = 0;
    for (const tw_part *part = parts; part->pointer; part++)
        bytes += room_for(part);
    if (bytes > HUGE_PAGE_BYTES / 4)
        bytes = tw_round_up(bytes, HUGE_PAGE_BYTES);
    char *block = tw_allocate(bytes, 1), *at = block;
    for (const tw_part *part = parts; block && part->pointer; at += room_for(part++)) {
        memcpy(part->pointer, (const void *)&at, sizeof at);
        ASAN_POISON_MEMORY_REGION(at + bytes_of(part), room_for(part) - bytes_of(part));
    }
    return block;
}
